// The devices' state in the header, and each fault with its recovery.

import { doByHand, post, reconnect, remove } from "./api.js";
import { $, action, explain, make, redraw } from "./dom.js";

const DEVICES = { camera: "Camera", arm: "Arm", phone: "Phone", worker: "Worker", model: "Model" };
const IDLE = ["stopped", "not paired", "not set up"];

const chip = (name, text, tone) => make(`li.${tone}`, {}, make("b", {}, name), " ", make("span", {}, text));
const button = (name, work) => make("button", { onclick: action(work) }, name);
const fault = (error, remedy, tone = "bad") => make(`div.notice.${tone}`, {}, explain(error), remedy);

async function retry() {
  const { ready, ...devices } = await post("retry");
  const still = devices.camera?.error ?? devices.arm?.error ?? devices.worker?.error;
  if (still) throw { reason: `it still fails: ${still.reason}`, recovery: "" };
  if (ready) await doByHand("peek");
}

const preparing = (state) => ["starting", "calibration"].includes(state.doing);

function chips(state) {
  const devices = Object.keys(DEVICES).filter((key) => state[key]).map((key) => {
    const lost = key === "arm" && state.arm.state === "running" && state.problem?.phase === "arm";
    const { state: text, error } = lost ? { state: "position unknown", error: true } : state[key];
    return [DEVICES[key], text, text === "not set up" ? "muted" : error ? "bad" : IDLE.includes(text) ? "muted" : "good"];
  });
  if (state.problem?.phase === "storage") devices.push(["Disk", "cannot be written", "bad"]);
  if (!state.arm) return devices;
  return [
    ...devices,
    ["Heat", `${Math.round(state.arm.heat * 100)}%`, state.arm.heat > 0.8 ? "bad" : "good"],
    ["Calibration", ...(state.error_mm !== null ? [`±${state.error_mm} mm`, "good"] : state.guide.has_profile ? ["cannot be used", "bad"] : ["none", "muted"])],
  ];
}

function faults(state, settingUp) {
  const notices = [];
  if (state.stopped) {
    const stop = { reason: "the emergency stop is on", recovery: "Nothing moves until you have looked, and cleared it." };
    notices.push(fault(stop, button("Clear the stop", () => remove("stop"))));
  }
  if (state.paused) {
    const paused = { reason: "paused for a person", recovery: "Gestures are refused meanwhile." };
    notices.push(fault(paused, button("Resume", () => doByHand("resume")), "warn"));
  }
  const broken = Object.keys(DEVICES).filter((key) => state[key]?.error && state[key].state !== "not set up");
  for (const key of broken) {
    const { state: now, error } = state[key];
    const recovery = error.recovery + (now === "restarting" ? " It is being reconnected." : "");
    const again = key === "model" ? () => post("console/task/again") : retry;
    const caution = { arm: " Retry opens its port, which can drop the stylus.", model: " Retry goes on from the steps that were taken." }[key] ?? "";
    notices.push(fault({ reason: `${DEVICES[key]}: ${error.reason}`, recovery: recovery + caution }, button("Retry", again)));
  }
  const { phase } = state.problem ?? {};
  if (phase === "storage") notices.push(fault(state.problem));
  // Set-up is the mend for a missing profile, and calibration loses the arm on purpose.
  else if (phase && !notices.length && !preparing(state) && !(settingUp && phase === "profile" && !state.guide.has_profile)) {
    const setUp = state.guide && make("a.button", { href: phase === "arm" ? "#setup/calibration" : "#setup" }, "Open Set-up");
    notices.push(fault(state.problem, setUp || button("Retry", retry)));
  }
  if (state.doing === "starting") notices.push(fault({ reason: "the server is starting", recovery: "" }, null, "warn"));
  return [...notices, ...(state.warnings ?? []).map((warning) => fault(warning, null, "warn"))];
}

export function show(state) {
  const body = state.twin ? "twin" : state.worker ? "desktop" : "";
  Object.assign($("#body"), { textContent: body, hidden: !body });
  redraw($("#chips"), chips(state), () => chips(state).map((each) => chip(...each)));
  const settingUp = location.hash.startsWith("#setup");
  const errors = Object.keys(DEVICES).map((key) => state[key]?.error && [state[key].state, state[key].error]);
  const facts = [state.stopped, state.paused, state.problem, state.warnings, errors, settingUp, preparing(state) && state.doing];
  redraw($("#faults"), facts, () => faults(state, settingUp));
}

export function showLost(error) {
  redraw($("#chips"), null, () => [chip("Server", "not connected", "bad")]);
  redraw($("#faults"), error, () => (error ? [fault(error, button("Retry", reconnect))] : []));
}
