// Saved flows: read one, run it, and see which step failed.

import { get, post } from "./api.js";
import { $, action, all, complain, entry, explain, make, redraw } from "./dom.js";
import { ending, isWorking } from "./task.js";

let chosen = "", state;

const route = (file) => `console/flows/${encodeURIComponent(file)}`;

async function load(file) {
  const files = await get("console/flows");
  if (!file && files.length && !$("#flows").hidden) return location.replace(`#flows/${encodeURIComponent(files[0])}`);
  const none = make("li.muted", {}, "None is saved yet. Tick some steps under Runs, and save them.");
  redraw($("#flow-list"), [files, file], () => (files.length ? files.map((each) => entry(`#flows/${encodeURIComponent(each)}`, each === file, each)) : [none]));
  $("#flow").hidden = !file;
  if (!file) return;
  const { name, text, inputs = {}, warnings = [], error } = await get(route(file));
  if (chosen !== file) return;
  $("#flow-title").textContent = name;
  $("#flow-run").hidden = Boolean(error);
  $("#flow-problems").replaceChildren(...[error, ...warnings.map((reason) => ({ reason }))].filter(Boolean).map((each) => make("div.notice", {}, explain(each))));
  redraw($("#flow-inputs"), [file, inputs], () => Object.entries(inputs).map(([key, value]) =>
    make("label.row", {}, key, make("input", { name: key, value, required: true }))));
  redraw($("#flow-text"), text, () => text.trimEnd().split(/\r?\n/).map((line) => make("li", {}, line)));
  if (state) show(state);
}

export function open(file) {
  load((chosen = file)).catch(complain);
}

export function show(latest) {
  state = latest;
  const task = state.task?.flow === chosen ? state.task : null, events = task?.events ?? [];
  const taken = events.filter(({ event }) => event === "flow"), end = events.find(({ event }) => event === "end");
  $("#flow-run button").disabled = state.busy || isWorking(state.task);
  $("#flow-cancel").hidden = !isWorking(task);
  redraw($("#flow-steps"), [taken, end], () => [
    ...taken.map(({ text, verdict }) => make(`li.${verdict === "failed" ? "bad" : ""}`, {}, text)),
    end && make("li", {}, ending({ ...end, ...end.evidence })),
  ]);
  const failed = taken.find(({ verdict, file }) => verdict === "failed" && file === chosen);
  all("#flow-text li").forEach((line, index) => line.classList.toggle("failed", index + 1 === failed?.line));
}

$("#flow-run").onsubmit = action(() => post(route(chosen), { inputs: Object.fromEntries(new FormData($("#flow-run"))) }));
$("#flow-cancel").onclick = action(() => post("tools/cancel_task", { run: state.task.run }));
