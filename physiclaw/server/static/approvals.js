// What waits for the owner, with its target marked on the picture.

import { get, post } from "./api.js";
import { $, action, complain, make, sentence, shot, touch } from "./dom.js";

const cards = new Map();
const waiting = new Map();

/** Run `again` once the approval that a click of ours needs has been given here. */
export const onceApproved = (id, again) => waiting.set(id, again);

function card(id, text) {
  const answer = (approve) => action(async () => {
    const again = waiting.get(id);
    waiting.delete(id);
    await post(`approvals/${encodeURIComponent(id)}`, { approve });
    if (approve) await again?.();
  });
  const element = make("section.notice", { ariaLabel: "Approval" }, make("div", {},
    make("h2", {}, "Allow this?"),
    make("p", {}, sentence(text)),
    make("div.row", {}, make("button", { onclick: answer(false) }, "Refuse"), make("button.primary", { onclick: answer(true) }, "Approve")),
  ));
  get(`console/approvals/${encodeURIComponent(id)}`).then(({ image, at }) => {
    const marks = at ? [touch(at)] : [];
    if (image) element.prepend(shot(image, "The screen, with the target marked", marks));
  }, complain);
  return element;
}

export function show({ approvals }) {
  for (const [id, element] of cards) {
    if (id in approvals) continue;
    element.remove();
    cards.delete(id);
  }
  for (const [id, text] of Object.entries(approvals)) {
    if (cards.has(id)) continue;
    cards.set(id, card(id, text));
    $("#approvals").append(cards.get(id));
    scrollTo(0, 0);
  }
  document.title = cards.size ? `(${cards.size}) physiclaw` : "physiclaw";
}
