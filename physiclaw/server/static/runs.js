// Past runs, step by step, a page at a time.

import { get, picture, post } from "./api.js";
import { $, action, all, box, call, complain, entry, make, shot, touch } from "./dom.js";
import { ending } from "./task.js";

const RUNS_A_PAGE = 20;
let listed = [], chosen = "", shown;

const title = (run) => run.goal || (run.name.startsWith("manual-") ? "By hand" : run.name.replace(/^flow-\d+-\d+-/, "Flow: "));
const route = (name) => `console/runs/${encodeURIComponent(name)}`;

async function figure(name, caption, marks) {
  const src = name && (await picture(`console/pictures/${encodeURIComponent(name)}`));
  return make("figure", {}, shot(src, caption, marks), make("figcaption", {}, caption));
}

async function step({ number, tool, arguments: given, pictures, target, touched, mark, words, error, approved }) {
  const at = mark ?? (tool !== "open_app" && touched?.[0]);
  const marks = [target && !mark && box(target, "target"), at && touch(at)].filter(Boolean);
  const figures = pictures ? [await figure(pictures[0], "Before", marks), await figure(pictures[1], "After", [])] : [];
  return make("li", {},
    make("label", {}, make("input", { type: "checkbox", value: number, checked: !error, disabled: Boolean(error) }),
      `${number}. ${call(tool, given)}`, approved && make("span.tag.good", {}, "approved")),
    make("div.beside", {}, ...figures, words && make(`pre.${error ? "bad" : ""}`, {}, words)),
  );
}

/** Steps are only ever added, so the ticks stay as they were left. */
async function moreSteps() {
  const run = shown, list = $("#run-steps"), after = list.childElementCount;
  const steps = await Promise.all((await get(`${route(run.name)}?after=${after}`)).map(step));
  if (shown?.name !== run.name || list.childElementCount !== after) return;
  list.append(...steps);
  $("#more-steps").hidden = list.childElementCount >= run.steps;
}

async function showRun(name) {
  const run = await get(`${route(name)}/about`);
  if (chosen !== name) return;
  if (shown?.name !== name) {
    for (const image of all("#run-steps img")) URL.revokeObjectURL(image.src);
    $("#run-steps").replaceChildren();
    $("#recorded").hidden = true;
  }
  shown = run;
  $("#run-title").textContent = title(run);
  $("#run-ending").replaceChildren(...(run.status ? [ending(run)] : []));
  $("#record").hidden = !run.steps;
  await moreSteps();
}

function drawList() {
  const none = make("li.muted", {}, "Nothing yet. Tasks, flows and your own taps will be listed here.");
  $("#run-list").replaceChildren(...(listed.length ? listed : [null]).map((run) => {
    if (!run) return none;
    const time = new Date(run.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const about = [time, `${run.steps} step${run.steps === 1 ? "" : "s"}`, run.status?.replace("_", " ")];
    return entry(`#runs/${encodeURIComponent(run.name)}`, run.name === chosen, title(run), make("span.muted", {}, about.filter(Boolean).join(" · ")));
  }));
}

async function load(name) {
  const newest = await get("console/runs");
  if (newest[0]?.name !== listed[0]?.name) [listed, $("#older").hidden] = [[], newest.length < RUNS_A_PAGE];
  listed = [...newest, ...listed.slice(newest.length)];
  if (!name && listed.length && !$("#runs").hidden) return location.replace(`#runs/${encodeURIComponent(listed[0].name)}`);
  const hadFocus = $("#run-list").contains(document.activeElement);
  drawList();
  if (hadFocus) $('#run-list [aria-current="true"]')?.focus();
  if (name) await showRun(name);
}

export function open(name) {
  load((chosen = name)).catch(complain);
}

$("#older").onclick = action(async () => {
  const older = await get(`console/runs?before=${encodeURIComponent(listed.at(-1).name)}`);
  [listed, $("#older").hidden] = [[...listed, ...older], older.length < RUNS_A_PAGE];
  drawList();
});
$("#more-steps").onclick = action(moreSteps);
$("#record").onsubmit = action(async () => {
  const steps = all("#run-steps input:checked").map((tick) => Number(tick.value));
  const { path, text } = await post(`${route(shown.name)}/flow`, { name: $("#record input").value, steps });
  Object.assign($("#recorded"), { textContent: `# Saved as ${path}\n${text}`, hidden: false });
});
