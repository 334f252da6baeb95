// The set-up guide. The server knows which steps are done, so it can be left at any point.

import { get, pause, picture, post } from "./api.js";
import { $, action, all, complain, explain, make, redraw, sentence } from "./dom.js";

const steps = all("[data-step]");
const REQUESTS = {
  centre_tip: "Slide the carriage by hand until the tip is over the cross, and let go.",
  place_button: "Drag the AssistiveTouch button onto the orange circle, without moving the arm.",
};
let state, current, addresses = [], mapped, previewing = false;

function go(step) {
  current = step;
  for (const each of steps) each.hidden = each !== step;
  $("#next").hidden = step === steps.at(-1);
  show(state);
}

function cameraCard({ identity, chosen }) {
  const choose = action(async () => {
    await post("console/camera", identity);
    go(steps[1]);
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
  for (const image of all("img.code")) Object.assign(image, { src: address.code, title: address.page });
  for (const code of all("[data-url]")) code.textContent = address[code.dataset.url];
}

function showCalibration({ calibration: job, done, page_open: pageOpen }) {
  const calibrated = done.includes("calibration");
  $("#calibrate").disabled = Boolean(job?.running);
  $("#check").hidden = !calibrated || Boolean(job?.running);
  $("#abandon").hidden = !job?.running;
  $("#reopen").hidden = !job?.running || pageOpen || state.twin;
  $("#request").hidden = !job?.asking;
  $("#request strong").textContent = job?.asking ? REQUESTS[job.asking] + (state.twin ? " On the twin, Done does it for you." : "") : "";
  redraw($("#calibration-news"), [job, calibrated], () => [
    ...(job?.news ?? []).map(({ say }) => say && make("li", {}, say)),
    job?.running && !job.asking && make("li.muted", {}, "Working. Keep your hands clear."),
    job?.error && make("li.notice.bad", {}, explain(job.error)),
    calibrated && !job?.running && !job?.error && make("li.good", {}, `Calibrated: the worst check was off by ${state.error_mm} mm.`),
  ]);
  const wanted = calibrated && !job?.running;
  if (wanted && !mapped) picture("console/residuals").then((src) => Object.assign($("#residuals"), { src, hidden: !src }), complain);
  if (!(mapped = wanted)) $("#residuals").hidden = true;
}

export function show(latest) {
  state = latest;
  if (!state?.guide || $("#setup").hidden) return;
  const done = (step) => state.guide.done.includes(step.dataset.step);
  if (!current) {
    get("console/addresses").then((found) => {
      $("#address").replaceChildren(...(addresses = found).map(({ base }) => make("option", {}, base)));
      showAddress();
    }, complain);
    const underWay = state.guide.calibration?.running && $('[data-step="calibration"]');
    return go(underWay || steps.find((step) => !done(step)));
  }
  redraw($("#guide-menu"), [state.guide.done, current.dataset.step], () => steps.map((step, index) =>
    make("li", {}, make("button", { onclick: () => go(step), ariaCurrent: String(step === current) },
      `${index + 1}. ${step.dataset.title}`, done(step) && make("b.good", { ariaLabel: "done" }, " ✓")))));
  $("#jog").disabled = state.arm.state !== "running";
  $("#paired").textContent = state.guide.page_open ? "The page is open on the phone." : state.guide.done.includes("phone") ? "Paired." : "Waiting for the phone.";
  showCalibration(state.guide);
  if (!previewing) previews();
}

$("#next").onclick = () => go(steps[steps.indexOf(current) + 1]);
$("#address").onchange = showAddress;
$("#scan").onclick = action(() => post("console/scan"));
$("#find-board").onclick = action(async () => {
  const { port, firmware } = await post("console/board");
  $("#board-found").textContent = `${firmware} on ${port}, set up safely.`;
});
for (const button of all("#jog button")) {
  const { x = 0, y = 0, tap } = button.dataset;
  button.onclick = action(() => post("console/jog", { x: x * $("#jog-mm").value, y: y * $("#jog-mm").value, tap: Boolean(tap) }));
}
for (const button of all("[data-test]")) {
  button.onclick = action(async () => {
    const news = button.nextElementSibling;
    news.textContent = "Now run the Shortcut on the phone.";
    news.textContent = (await post(`console/shortcut/${button.dataset.test}`).finally(() => (news.textContent = ""))).news;
  });
}
$("#calibrate").onclick = action(() => post("calibration", { guided: true }));
$("#check").onclick = action(() => post("calibration", { guided: true, check: true }));
$("#abandon").onclick = action(() => post("calibration/progress", { cancel: true }));
$("#request button").onclick = action(() => post("calibration/progress", { proceed: true }));
for (const button of all("[data-try]")) {
  const shot = button.dataset.try === "screenshot";
  button.onclick = action(async () => {
    $("#tried").textContent = "";
    await post(`tools/${button.dataset.try}`, shot ? {} : { text: "physiclaw works" });
    $("#tried").textContent = shot ? "The screenshot arrived." : "The phone fetched the text.";
  });
}
