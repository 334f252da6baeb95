// What is scheduled, and the tokens of each day.

import { get, remove } from "./api.js";
import { $, action, complain, make, redraw } from "./dom.js";

const REFRESH_MS = 5000;

function job({ name, about, device, last }) {
  const drop = action(async () => {
    if (confirm(`Remove the job ${name}?`)) await remove(`console/jobs/${encodeURIComponent(name)}`).then(load);
  });
  return make("li.row", {},
    make("div", {}, make("strong", {}, name), " ", make("span.tag", {}, device), make("p", {}, about), last && make("p.muted", {}, last)),
    make("button", { onclick: drop, ariaLabel: `Remove ${name}` }, "Remove"));
}

async function load() {
  const { jobs, tokens } = await get("console/jobs");
  const none = (words) => [make("li.muted", {}, words)];
  redraw($("#job-list"), jobs, () => (jobs.length ? jobs.map(job) : none("There is no job. Ask for one in a message, or add one with the job command.")));
  const day = (each) => make("li.row", {}, make("div", {}, each.day), each.tokens.toLocaleString());
  redraw($("#tokens"), tokens, () => (tokens.length ? tokens.map(day) : none("No task has run in two weeks.")));
}

export function open() {
  load().catch(complain);
}

setInterval(() => $("#jobs").hidden || document.hidden || load().catch(() => {}), REFRESH_MS);
