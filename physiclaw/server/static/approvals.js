// What waits for the owner, with its target marked on the picture, and what they have answered.

import { get, post, remove } from "./api.js";
import { $, action, make, redraw, shot, touch } from "./dom.js";

const route = (id) => `approvals/${encodeURIComponent(id)}`;

function question([id, text]) {
  const answer = (approve) => action(() => post(route(id), { approve }));
  const element = make("section.notice", { ariaLabel: `Approval ${id}` }, make("div", {},
    make("h2", {}, "Allow this?"),
    make("p", {}, text),
    make("div.row", {}, make("button", { onclick: answer(false) }, "Refuse"), make("button.primary", { onclick: answer(true) }, "Approve")),
  ));
  get(`console/${route(id)}`).then(({ image, at }) => {
    if (image) element.prepend(shot(image, "The screen, with the target marked", at ? [touch(at)] : []));
  }, () => {}); // the words are enough to answer by
  return element;
}

const refusal = ([id, text]) => make("div.notice", {},
  make("div", {}, make("strong", {}, "You refused this, and it will not be asked again for five minutes."), make("p", {}, text)),
  make("button", { onclick: action(() => remove(route(id))) }, "Undo"));

const promise = ([, text]) => make("div.notice", {},
  make("div", {}, make("strong", {}, "Approved. It is checked and pressed when its caller tries again."), make("p", {}, text)));

export function show({ approvals, approved, refused, busy }) {
  const asked = $("#approvals"), before = asked.childElementCount, count = Object.keys(approvals).length;
  redraw(asked, approvals, () => Object.entries(approvals).map(question));
  const unused = busy ? {} : approved;
  redraw($("#answered"), [unused, refused], () => [...Object.entries(unused).map(promise), ...Object.entries(refused).map(refusal)]);
  if (count > before) scrollTo(0, 0);
  document.title = count ? `(${count}) physiclaw` : "physiclaw";
}
