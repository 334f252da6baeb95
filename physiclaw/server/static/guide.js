// The set-up guide. The server knows which steps are done, so it can be left at any point.

import { doByHand, get, pause, picture, post, remove } from "./api.js";
import { $, action, all, complain, entry, explain, make, redraw, sentence } from "./dom.js";

const everyStep = all("[data-step]");
const REQUESTS = {
  centre_tip: "Slide the carriage by hand until the tip is over the cross, and let go.",
  place_button: "Drag the AssistiveTouch button onto the orange circle, without moving the arm.",
};
let steps = everyStep, state, current, addresses, mapped, previewing = false;

const go = (step) => location.replace(`#setup/${step.dataset.step}`);

export function open(name) {
  current = steps.find((step) => step.dataset.step === name);
  for (const each of everyStep) each.hidden = each !== current;
  $("#next").hidden = !current || current === steps.at(-1);
}

/** A restarted server may have another address and another code. */
export function forget() {
  addresses = mapped = null;
}

function cameraCard({ identity, chosen }) {
  const choose = action(async () => {
    if ((await post("console/camera", identity)).chosen) go(steps[1]);
  });
  return make("div.card", { identity }, make("strong", {}, identity.name), make("img", { alt: `What ${identity.name} sees`, hidden: true }),
    make("p", {}, "Opening it…"), make("div.row", {}, make("button.primary", { onclick: choose }, "Use this camera"), chosen && make("span.muted", {}, "In use")));
}

async function previews() {
  previewing = true;
  while (current === steps[0] && !$("#setup").hidden && !document.hidden) {
    const cameras = await get("console/cameras").catch(() => []);
    const none = make("p.bad", {}, "No camera is found. Plug one in, and check the setting camera.name.");
    redraw($("#cameras"), cameras, () => (cameras.length ? cameras.map(cameraCard) : [none]));
    for (const card of all("#cameras .card")) {
      const { image, hints } = await post("console/preview", card.identity)
        .catch((error) => ({ hints: [`${sentence(error.reason)} ${error.recovery ?? ""}`] }));
      if (image) Object.assign($("img", card), { src: image, hidden: false });
      Object.assign($("p", card), { textContent: hints.join(" ") || "Framing, focus and light look good.", className: hints.length ? "bad" : "good" });
    }
    await pause(500);
  }
  previewing = false;
}

function showAddress() {
  const address = addresses[$("#address").selectedIndex];
  if (!address) return;
  for (const image of all("img.code")) Object.assign(image, { src: address.code, title: address.page });
  for (const code of all("[data-url]")) code.textContent = address[code.dataset.url];
}

function showCalibration({ calibration: job, done, page_open: pageOpen }) {
  const calibrated = done.includes("calibration");
  $("#calibrate").disabled = $("#check").disabled = Boolean(job?.running) || state.busy;
  $("#check").hidden = !calibrated || Boolean(job?.running);
  $("#abandon").hidden = !job?.running;
  $("#reopen").hidden = !job?.running || pageOpen || state.twin;
  $("#request").hidden = !job?.asking;
  $("#request strong").textContent = job?.asking ? REQUESTS[job.asking] + (state.twin ? " On the twin, Done does it for you." : "") : "";
  redraw($("#calibration-news"), [job, calibrated, state.error_mm, !state.problem], () => [
    ...(job?.news ?? []).map(({ say }) => say && make("li", {}, say)),
    job?.running && !job.asking && make("li.muted", {}, "Working. Keep your hands clear."),
    job?.error && make("li.notice.bad", {}, explain(job.error)),
    calibrated && !job?.running && !job?.error && !state.problem && make("li.good", {}, `Calibrated: the worst check was off by ${state.error_mm} mm.`),
  ]);
  const wanted = calibrated && !job?.running;
  if (wanted && !mapped) picture("console/residuals").then((src) => Object.assign($("#residuals"), { src, hidden: !src }), complain);
  if (!(mapped = wanted)) $("#residuals").hidden = true;
}

export function show(latest) {
  state = latest;
  if (!state?.guide || $("#setup").hidden) return;
  steps = everyStep.filter((step) => state.guide.has_shortcuts || !$("[data-test]", step));
  const done = (step) => state.guide.done.includes(step.dataset.step);
  if (!addresses) {
    addresses = [];
    get("console/addresses").then((found) => {
      $("#address").replaceChildren(...(addresses = found).map(({ base }) => make("option", {}, base)));
      showAddress();
    }, forget);
  }
  if (!steps.includes(current)) {
    const underWay = state.guide.calibration?.running && $('[data-step="calibration"]');
    return go(underWay || steps.find((step) => !done(step)) || steps.at(-1));
  }
  redraw($("#guide-menu"), [state.guide.done, current.dataset.step], () => steps.map((step, index) =>
    entry(`#setup/${step.dataset.step}`, step === current, `${index + 1}. ${step.dataset.title} `, done(step) && make("b.good", { role: "img", ariaLabel: "done" }, "✓"))));
  const { page_open: pageOpen, refusal, proposed_camera: proposed, test } = state.guide;
  $("#proposal").hidden = !proposed;
  $("#proposal strong").textContent = `The rig was calibrated with another camera. To use ${proposed}, you will have to calibrate again.`;
  $("#jog").disabled = state.arm.state !== "running" || state.busy;
  $("#jog [data-tap]").hidden = state.guide.has_profile;
  const waiting = state.guide.calibration?.running ? "calibration" : test?.running && test.name;
  const elsewhere = waiting && waiting !== current.dataset.step && $(`[data-step="${waiting}"]`).dataset.title;
  Object.assign($("#setup-busy"), { textContent: `The step "${elsewhere}" is still under way. Finish or cancel it first.`, hidden: !elsewhere });
  $("#find-board").disabled = state.busy;
  $("#board-found").textContent = state.arm.state === "running" ? `${state.arm.firmware} is connected, and set up safely.` : "";
  const paired = state.guide.done.includes("phone") ? "A phone has been paired, but its page is not open." : "Waiting for the phone.";
  for (const each of all(".paired")) each.textContent = pageOpen ? "The page is open on the phone." : refusal || paired;
  for (const button of all("[data-test]")) {
    const own = test?.name === button.dataset.test ? test : null, row = button.parentElement;
    button.disabled = state.busy;
    $("[data-cancel]", row).hidden = !own?.running;
    Object.assign($("span", row), { textContent: own?.words ?? "", className: !own || own.running ? "" : own.passed ? "good" : "bad" });
  }
  for (const button of all("[data-try]")) button.disabled = state.busy;
  const { tool, status, words } = state.manual_call, worked = { screenshot: "The screenshot arrived.", send_to_clipboard: "The phone fetched the text." };
  $("#tried").textContent = tool in worked ? (status === "done" ? worked[tool] : words) : "";
  showCalibration(state.guide);
  if (!previewing) previews();
}

$("#next").onclick = () => go(steps[steps.indexOf(current) + 1]);
$("#address").onchange = showAddress;
$("#scan").onclick = action(() => post("console/scan"));
$("#find-board").onclick = action(() => post("console/board"));
$("#keep-camera").onclick = action(() => post("console/camera/confirm", { yes: false }));
$("#change-camera").onclick = action(() => post("console/camera/confirm", { yes: true }).then(() => go(steps[1])));
for (const button of all("#jog button")) {
  const { x = 0, y = 0, tap } = button.dataset;
  button.onclick = action(() => post("console/jog", { x: x * $("#jog-mm").value, y: y * $("#jog-mm").value, tap: Boolean(tap) }));
}
for (const button of all("[data-test]")) button.onclick = action(() => post(`console/shortcut/${button.dataset.test}`));
for (const button of all("[data-cancel]")) button.onclick = action(() => remove("console/shortcut"));
$("#calibrate").onclick = action(() => post("calibration", { guided: true }));
$("#check").onclick = action(() => post("calibration", { guided: true, check: true }));
$("#abandon").onclick = action(() => post("calibration/progress", { cancel: true }));
$("#request button").onclick = action(() => post("calibration/progress", { proceed: true }));
for (const button of all("[data-try]")) {
  const tool = button.dataset.try;
  button.onclick = action(() => doByHand(tool, tool === "screenshot" ? {} : { text: "physiclaw works" }));
}
