// The screen beside its listing, and working it by hand.

import { doByHand, get, pause, post } from "./api.js";
import { $, action, all, box, complain, make, redraw, shot, spaced } from "./dom.js";

const SIZES = { s: 0.1, m: 0.3, l: 0.5, xl: 0.75, xxl: 0.9 };
const DRAG_PX = 12;
let tools = [], look = { elements: [] }, fetched, typing;
let dragFrom = null, busy = false;

async function use(tool, given, secret) {
  $("#toast").hidden = true;
  return doByHand(tool, given, secret).catch(complain);
}

function startDragAt(target) {
  dragFrom = target;
  $("#drag-hint").hidden = !target;
}

/** Make the chosen gesture. A drag takes two choices, so that the keyboard can make one too. */
function press(target) {
  const gesture = $("#gesture").value, start = dragFrom;
  if (gesture !== "drag") return use(gesture, target);
  startDragAt(start ? null : target);
  return start && use("drag", { start, end: target });
}

/** With a `view`, the server makes sure that the screen still shows there what the picture did. */
const around = ([x, y], view) => ({ bbox: [x - 0.002, y - 0.002, x + 0.002, y + 0.002], view });

/** `direction` is the way the finger moves. */
function drag(from, direction, length, view) {
  if (tools.includes("scroll")) {
    const opposite = { up: "down", down: "up", left: "right", right: "left" };
    return use("scroll", { at: around(from, view), direction: opposite[direction] });
  }
  const gap = (size) => Math.abs(SIZES[size] - length);
  const size = Object.keys(SIZES).sort((a, b) => gap(a) - gap(b))[0];
  return use("swipe", { ...around(from, view), direction, size });
}

function light(id) {
  for (const each of all("#live [data-id]")) each.classList.toggle("lit", each.dataset.id === String(id));
}

function place(event) {
  const { left, top, width, height } = $("#screen img").getBoundingClientRect();
  const within = (fraction) => Math.min(0.997, Math.max(0.003, fraction));
  return [within((event.clientX - left) / width), within((event.clientY - top) / height)];
}

function elementAt([x, y]) {
  const area = ({ bbox: [left, top, right, bottom] }) => (right - left) * (bottom - top);
  const holding = look.elements.filter(({ bbox: [left, top, right, bottom] }) => left <= x && x <= right && top <= y && y <= bottom);
  return holding.sort((a, b) => area(a) - area(b))[0];
}

let pressed;
$("#screen").onpointerdown = (event) => {
  if (event.button || !event.target.closest(".shot:not(.blank)")) return;
  $("#screen").setPointerCapture(event.pointerId);
  const at = place(event), element = elementAt(at), { view } = look;
  pressed = { at, view, x: event.clientX, y: event.clientY, target: element ? { id: element.id, view } : around(at, view) };
};
$("#screen").onpointercancel = () => (pressed = null);
$("#screen").onpointerup = (event) => {
  if (!pressed) return;
  const { at, view, x, y, target } = pressed, to = place(event);
  const [across, down] = [event.clientX - x, event.clientY - y];
  pressed = null;
  if (Math.hypot(across, down) < DRAG_PX) press(target);
  else if ($("#gesture").value === "drag") use("drag", { start: around(at, view), end: around(to) });
  else if (Math.abs(across) > Math.abs(down)) drag(at, across > 0 ? "right" : "left", Math.abs(to[0] - at[0]), view);
  else drag(at, down > 0 ? "down" : "up", Math.abs(to[1] - at[1]), view);
};
$("#screen").onpointermove = (event) => {
  const id = event.target.closest(".box") && elementAt(place(event))?.id;
  light(id);
  const row = $(`#listing [data-id="${id}"]`), list = $("#listing");
  if (row) list.scrollTop = row.offsetTop - list.offsetTop - list.clientHeight / 2;
};
$("#screen").onpointerleave = $("#listing").onpointerleave = () => light();

function row({ id, kind, label, name, state, blocked, conf }) {
  const lit = () => light(id);
  const button = make(`button.${kind}`, { onpointerenter: lit, onfocus: lit, onclick: () => press({ id, view: look.view }) },
    make("span.id", {}, String(id)),
    make("span.label", {}, [label || name || "icon", label && name, state, blocked].filter(Boolean).join(", ")),
    make("span.muted", {}, conf.toFixed(2)),
  );
  [button.dataset.id, button.ariaDisabled] = [id, String(busy)];
  return make("li", {}, button);
}

function draw() {
  const { image, elements, notes } = look;
  redraw($("#screen"), [elements, !image], () => {
    const boxes = elements.map(({ id, bbox, kind }) => {
      const element = box(bbox, kind);
      element.dataset.id = id;
      return element;
    });
    return [shot(image, "The screen", boxes, "There is no picture now. Press Look for one.")];
  });
  if (image) $("#screen img").src = image;
  redraw($("#listing"), elements, () => elements.map(row));
  redraw($("#notes"), notes, () => notes.map((note) => make("li", {}, note)));
}

let asked = 0;
async function refresh() {
  const mine = ++asked, latest = await get("console/look");
  if (mine !== asked) return;
  look = latest;
  draw();
}

/** Text that was not typed goes back into its box, unless the next is being written there. */
function giveBack() {
  $("#text").value ||= typing.text;
  typing = null;
}

export function forget() {
  fetched = null;
}

export function show(state) {
  [tools, busy] = [state.tools, state.busy];
  for (const each of all("#live [data-tool], #live [data-needs]")) each.hidden = !tools.includes(each.dataset.tool ?? each.dataset.needs);
  const gestures = Object.entries({ tap: "Tap", click: "Click", double_tap: "Double tap", double_click: "Double click", long_press: "Long press", drag: "Drag" });
  redraw($("#gesture"), tools, () => gestures.filter(([value]) => tools.includes(value)).map(([value, name]) => make("option", { value }, name)));
  $("#live").classList.toggle("busy", state.busy);
  for (const each of all("#screen-card .row button, #listing button")) each.ariaDisabled = String(state.busy);
  $("#doing").textContent = state.busy ? `The rig is busy${state.doing && ` with ${spaced(state.doing)}`}.` : "";
  const { number, status, words } = state.manual_call;
  Object.assign($("#report"), { textContent: words, hidden: !words, className: status === "failed" ? "bad" : "" });
  if (number === typing?.number && status === "failed") giveBack();
  $("#screen").inert = $("#listing").inert = state.stale;
  $("#stale").hidden = !state.stale;
  if (fetched === state.look || $("#live").hidden) return;
  fetched = state.look;
  refresh().catch(forget);
}

for (const button of all("#live [data-tool]")) button.onclick = action(() => use(button.dataset.tool));
$("#gesture").onchange = () => startDragAt(null);
for (const button of all("[data-scroll]")) {
  const down = button.dataset.scroll === "down";
  button.onclick = action(() => drag([0.5, down ? 0.65 : 0.35], down ? "up" : "down", 0.3));
}
$("#typing").onsubmit = action(async () => {
  const ticked = all("#typing [name]:checked").map(({ name }) => [name, true]), text = $("#text").value;
  $("#text").value = "";
  typing = { text, ...(await use("type_text", { text, ...Object.fromEntries(ticked) }, $("#is-secret").checked)) };
  if (!typing.number) giveBack();
});
$("#is-secret").onchange = ({ target }) => ($("#text").type = target.checked ? "password" : "text");
$("#finding").onsubmit = action(({ value }) => {
  const [tool, direction] = value.split(" ");
  return use(tool, { label: $("#finding input").value, direction });
});

let turn = 0;
$("#raw").onclick = async () => {
  const raw = $("#raw").ariaPressed !== "true", mine = ++turn;
  $("#raw").ariaPressed = String(raw);
  [$("#screen").hidden, $("#camera").hidden] = [raw, !raw];
  while (raw && mine === turn) {
    if (!document.hidden && !$("#live").hidden) {
      await post("console/preview").then(({ image }) => ($("#camera").src = image), () => $("#camera").removeAttribute("src"));
    }
    await pause(600);
  }
};
