// Past runs, step by step, a page at a time.

import { get, picture, post, remove } from "./api.js";
import { $, action, all, box, call, entry, inTurn, make, redraw, shot, touch } from "./dom.js";
import { ending } from "./task.js";

const RUNS_A_PAGE = 20, STEPS_A_PAGE = 50;
let listed = [], chosen = "", shown, lastStep, wanted = STEPS_A_PAGE;
const leftOut = new Set();

const title = (run) => run.goal || (run.name.startsWith("manual-") ? "By hand" : run.name.replace(/^flow-\d+-\d+-/, "Flow: "));
const route = (name) => `console/runs/${encodeURIComponent(name)}`;

async function figure(name, caption, marks) {
  const src = name && (await picture(`console/pictures/${encodeURIComponent(name)}`));
  return make("figure", {}, shot(src, caption, marks), make("figcaption", {}, caption));
}

async function step({ number, tool, arguments: given, pictures, target, touched, mark, words, error, approved, recordable }) {
  const at = mark ?? (tool !== "open_app" && touched?.[0]);
  const marks = [target && !mark && box(target, "target"), at && touch(at)].filter(Boolean);
  const figures = pictures ? [await figure(pictures[0], "Before", marks), await figure(pictures[1], "After", [])] : [];
  const onchange = ({ target: { checked } }) => leftOut[checked ? "delete" : "add"](number);
  return make("li", {},
    make("label", {}, make("input", { type: "checkbox", checked: recordable && !leftOut.has(number), disabled: !recordable, onchange }),
      `${number}. ${call(tool, given)}`, approved && make("span.tag.good", {}, "approved")),
    make("div.beside", {}, ...figures, words && make(`pre.${error ? "bad" : ""}`, {}, words)),
  );
}

/** Only a run's last step can change, as when it has been approved. */
async function showSteps(run) {
  const list = $("#run-steps"), kept = Math.max(0, list.childElementCount - 1);
  const steps = (await get(`${route(run.name)}?after=${kept}`)).slice(0, wanted - kept);
  const isSame = list.childElementCount > 0 && JSON.stringify(steps[0]) === lastStep;
  const items = await Promise.all(steps.slice(Number(isSame)).map(step));
  if (!isSame) list.lastElementChild?.remove();
  list.append(...items);
  lastStep = JSON.stringify(steps.at(-1));
  $("#more-steps").hidden = list.childElementCount >= run.steps;
  if (items.length && list.childElementCount < Math.min(wanted, run.steps)) await showSteps(run);
}

async function showRun(name) {
  const run = await get(`${route(name)}/about`);
  if (shown?.name !== name) {
    for (const image of all("#run-steps img")) URL.revokeObjectURL(image.src);
    $("#run-steps").replaceChildren();
    [$("#recorded").hidden, wanted] = [true, STEPS_A_PAGE];
    leftOut.clear();
  }
  shown = run;
  $("#run-title").textContent = title(run);
  redraw($("#run-ending"), run, () => [
    run.status && ending(run),
    ...run.questions.map(([question, answer]) => make("p", {}, `It asked: ${question} `, make("span.muted", {}, answer || "No answer."))),
  ]);
  $("#run-cancel").hidden = run.status !== "running";
  $("#record").hidden = !run.steps || run.status === "running";
  await showSteps(run);
}

function drawList() {
  const none = make("li.muted", {}, "Nothing yet. Tasks, flows and your own taps will be listed here.");
  redraw($("#run-list"), [listed, chosen], () => (listed.length ? listed.map((run) => {
    const time = new Date(run.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const about = [time, run.steps && `${run.steps} step${run.steps === 1 ? "" : "s"}`, run.status?.replace("_", " ")];
    return entry(`#runs/${encodeURIComponent(run.name)}`, run.name === chosen, title(run), make("span.muted", {}, about.filter(Boolean).join(" · ")));
  }) : [none]));
}

const load = inTurn(async () => {
  const newest = await get("console/runs");
  if (newest[0]?.name !== listed[0]?.name) [listed, $("#older").hidden] = [[], newest.length < RUNS_A_PAGE];
  listed = [...newest, ...listed.slice(newest.length)];
  if (!chosen && listed.length && !$("#runs").hidden) return location.replace(`#runs/${encodeURIComponent(listed[0].name)}`);
  drawList();
  if (chosen) await showRun(chosen);
});

export function open(name) {
  if (name !== chosen) scrollTo(0, 0);
  chosen = name;
}

export function show() {
  if (!$("#runs").hidden) load();
}

$("#older").onclick = action(async () => {
  const older = await get(`console/runs?before=${encodeURIComponent(listed.at(-1).name)}`);
  [listed, $("#older").hidden] = [[...listed, ...older], older.length < RUNS_A_PAGE];
  drawList();
});
$("#more-steps").onclick = action(() => ((wanted += STEPS_A_PAGE), load()));
$("#run-cancel").onclick = action(() => remove(route(shown.name)).then(load));
$("#record").onsubmit = action(async () => {
  const { path, text } = await post(`${route(shown.name)}/flow`, { name: $("#record input").value, left_out: [...leftOut] });
  Object.assign($("#recorded"), { textContent: `# Saved as ${path}\n${text}`, hidden: false });
});
