// Starting a task, watching its steps and answering its questions.

import { post } from "./api.js";
import { $, action, call, make, redraw, sentence } from "./dom.js";

const HINT = $("#task-hint").textContent;
let task, asked = "";

export const isWorking = (some) => ["running", "waiting"].includes(some?.status);

/** How a task or a flow ended, and why. */
export function ending({ status, summary, answer, checks = [], error }) {
  return make("div", {},
    make(`strong.${["succeeded", "passed"].includes(status) ? "good" : status === "running" ? "" : "bad"}`, {}, sentence(status.replace("_", " "))),
    ` ${[summary, answer, status === "interrupted" && "Its process ended before it did. Check how far it got."].filter(Boolean).join(" ")}`,
    error?.recovery && make("p.muted", {}, error.recovery.replaceAll("`", "")),
    ...checks.map((check) => make("p.muted", {}, `${check.met ? "Met" : "Not met"}: ${check.criterion} (${check.reason})`)));
}

function line(event) {
  const item = (tone, ...parts) => make(`li.${event.event}.${tone}`, {}, ...parts);
  switch (event.event) {
    case "start":
      return item("", make("strong", {}, event.contract.goal));
    case "step":
      return item("", event.said && make("p.muted", {}, event.said), `${event.steps ? `${event.steps}. ` : ""}${call(event.tool, event.arguments)}`);
    case "result":
      return event.text && item("", event.outcome || event.text);
    case "flow":
      return null;
    case "end":
      return item("", ending({ ...event, ...event.evidence }));
    default:
      return item("muted", `${sentence(event.event).slice(0, -1)}: ${event.text.replaceAll("`", "")}`);
  }
}

export function show(state) {
  task = state.task;
  const unset = state.model.state === "not set up" && state.model.error;
  const working = isWorking(task);
  Object.assign($("#task-hint"), { textContent: unset ? `${sentence(unset.reason)} ${unset.recovery}` : HINT, hidden: Boolean(task) });
  Object.assign($("#task-status"), { hidden: !task, textContent: task && `${task.status.replace("_", " ")}, ${task.tokens.toLocaleString()} tokens` });
  $("#cancel").hidden = !working;
  $("#start button").disabled = working || state.busy;
  const steps = $("#steps"), before = steps.drawn;
  redraw(steps, task?.events, () => (task?.events ?? []).map(line));
  if (steps.drawn !== before) steps.scrollTop = steps.scrollHeight;
  // An answer that was typed for one question must never be offered to the next.
  const asking = task?.question ? `${task.run} ${task.steps}` : "";
  if (asking !== asked) $("#question").reset();
  if (asking && asking !== asked) scrollTo(0, 0);
  asked = asking;
  $("#question").hidden = !task?.question;
  $("#answer").type = task?.secret ? "password" : "text";
  $("#question label").textContent = task?.question ?? "";
}

$("#start").onsubmit = action(() => post("tools/start_task", { goal: $("#start input").value }));
$("#cancel").onclick = action(() => post("tools/cancel_task", { run: task.run }));
$("#question").onsubmit = action(async () => {
  await post("tools/answer_task", { run: task.run, answer: $("#answer").value });
  $("#question").reset();
});
