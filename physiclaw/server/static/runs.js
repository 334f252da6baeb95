// Past runs, step by step.

import { get, picture, post } from "./api.js";
import { $, action, all, box, call, complain, make, shot, summary, touch } from "./dom.js";

let chosen;

const title = (run) => run.goal ?? (run.name.startsWith("manual-") ? "By hand" : run.name.replace(/^flow-\d+-\d+-/, "Flow: "));

async function figure(name, caption, marks) {
  const src = name && (await picture(`console/pictures/${encodeURIComponent(name)}`));
  return make("figure", {}, shot(src, caption, marks), make("figcaption", {}, caption));
}

async function step({ number, tool, arguments: given, pictures, target, touched, report, outcome, diff, error }) {
  const marks = [target && box(target, "target"), touched?.length && touch(touched[0])].filter(Boolean);
  const figures = pictures ? [await figure(pictures[0], "Before", marks), await figure(pictures[1], "After", [])] : [];
  const done = outcome ? summary({ outcome, diff }) : report ?? "Nothing was recorded."; // version 1 has only the report
  const words = error && !outcome ? `${error.reason}\n${error.recovery}` : done;
  return make("li", {},
    make("label", {}, make("input", { type: "checkbox", value: number, checked: !error, disabled: Boolean(error) }), `${number}. ${call(tool, given)}`),
    make("div.beside", {}, ...figures, words && make(`pre.${error ? "bad" : ""}`, {}, words)),
  );
}

async function choose(run, button) {
  chosen = run;
  for (const each of all("#run-list button")) each.ariaCurrent = String(each === button);
  const steps = await Promise.all((await get(`console/runs/${encodeURIComponent(run.name)}`)).map(step));
  if (chosen !== run) return;
  for (const image of all("#run-steps img")) URL.revokeObjectURL(image.src);
  $("#run-title").textContent = title(run);
  $("#run-steps").replaceChildren(...steps);
  [$("#record").hidden, $("#recorded").hidden] = [false, true];
}

function entry(run) {
  const about = [new Date(run.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }), `${run.steps} step${run.steps > 1 ? "s" : ""}`, run.status];
  return make("li", {}, make("button", { onclick: action((button) => choose(run, button)) },
    title(run), make("span.muted", {}, about.filter(Boolean).join(" · "))));
}

export function open() {
  get("console/runs").then((runs) => {
    const none = make("li.muted", {}, "Nothing yet. Tasks, flows and your own taps will be listed here.");
    $("#run-list").replaceChildren(...(runs.length ? runs.map(entry) : [none]));
    $("#run-list button")?.click();
  }, complain);
}

$("#record").onsubmit = action(async () => {
  const steps = all("#run-steps input:checked").map((tick) => Number(tick.value));
  const { path, text } = await post(`console/runs/${encodeURIComponent(chosen.name)}/flow`, { name: $("#record input").value, steps });
  Object.assign($("#recorded"), { textContent: `# Saved as ${path}\n${text}`, hidden: false });
});
