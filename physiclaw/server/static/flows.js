// Saved flows: read one, run it, and see which step ended it.

import { get, post, remove } from "./api.js";
import { $, action, entry, explain, inTurn, make, redraw } from "./dom.js";
import { ending, isWorking } from "./task.js";

let chosen = "", run;

const route = (file) => `console/flows/${encodeURIComponent(file)}`;

const load = inTurn(async () => {
  const file = chosen, files = await get("console/flows");
  if (!files.includes(file) && files.length && !$("#flows").hidden) return location.replace(`#flows/${encodeURIComponent(files[0])}`);
  const none = make("li.muted", {}, "None is saved yet. Tick some steps under Runs, and save them.");
  redraw($("#flow-list"), [files, file], () => (files.length ? files.map((each) => entry(`#flows/${encodeURIComponent(each)}`, each === file, each)) : [none]));
  $("#flow").hidden = !files.includes(file);
  if (!$("#flow").hidden) draw(file, await get(route(file)));
});

function draw(file, { name, text, inputs = {}, warnings = [], error, run: latest }) {
  const problems = [error, ...warnings.map((reason) => ({ reason: reason.replaceAll("`", "") }))].filter(Boolean);
  const { taken = [], line, where, edited } = (run = latest) ?? {};
  $("#flow-title").textContent = name;
  $("#flow-run").hidden = Boolean(error);
  $("#flow-cancel").hidden = !isWorking(run);
  redraw($("#flow-problems"), problems, () => problems.map((each) => make("div.notice", {}, explain(each))));
  redraw($("#flow-inputs"), [file, inputs], () => Object.entries(inputs).map(([key, value]) =>
    make("label.row", {}, key, make("input", { name: key, value, required: true }))));
  redraw($("#flow-ending"), run, () => [
    run && !isWorking(run) && ending(run),
    where && make("p.bad", {}, `It ended in ${where}.`),
    edited && make("p.muted", {}, "The file has been changed since this run."),
  ]);
  redraw($("#flow-steps"), taken, () => taken.map(({ text: words, verdict }, index) =>
    make(`li.${verdict === "failed" ? "bad" : ""}`, {}, `${index + 1}. ${words} `, verdict !== "ok" && make("span.tag", {}, verdict))));
  redraw($("#flow-text"), [text, line], () => text.trimEnd().split(/\r?\n/).map((words, index) => make(`li.${index + 1 === line ? "failed" : ""}`, {}, words)));
}

export function open(file) {
  chosen = file;
}

export function show(state) {
  $("#flow-run button").disabled = state.busy || isWorking(state.task);
  if (!$("#flows").hidden) load();
}

$("#flow-run").onsubmit = action(() => post(route(chosen), { inputs: Object.fromEntries(new FormData($("#flow-run"))) }).then(load));
$("#flow-cancel").onclick = action(() => post("tools/cancel_task", { run: run.run }));
$("#flow-delete").onclick = action(() => confirm(`Delete ${chosen}?`) && remove(route(chosen)).then(load));
