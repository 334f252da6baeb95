// What is scheduled, and the tokens of each day.

import { get, remove } from "./api.js";
import { $, action, inTurn, make, redraw } from "./dom.js";

function job({ name, about, device, last, run }) {
  const drop = action(async () => {
    if (confirm(`Remove the job ${name}${run ? ", and stop it" : ""}?`)) await remove(`console/jobs/${encodeURIComponent(name)}`).then(load);
  });
  return make("li.row", {},
    make("div", {}, make("strong", {}, name), " ", make("span.tag", {}, device), make("p", {}, about), last && make("p.muted", {}, last)),
    run && make("a.button", { href: `#runs/${encodeURIComponent(run)}` }, "Steps"),
    run && make("button", { onclick: action(() => remove(`console/runs/${encodeURIComponent(run)}`)) }, "Cancel"),
    make("button", { onclick: drop, ariaLabel: `Remove ${name}` }, "Remove"));
}

const load = inTurn(async () => {
  const { jobs, tokens } = await get("console/jobs");
  const none = (words) => [make("li.muted", {}, words)];
  redraw($("#job-list"), jobs, () => (jobs.length ? jobs.map(job) : none("There is no job. Ask for one in a message, or add one with the job command.")));
  const day = (each) => make("li.row", {}, make("div", {}, each.day), each.tokens.toLocaleString());
  redraw($("#tokens"), tokens, () => (tokens.length ? tokens.map(day) : none("No task has run in two weeks.")));
});

export function show() {
  if (!$("#jobs").hidden) load();
}
