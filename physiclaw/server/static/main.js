// Moves between the views, and hands each of them the state that the server pushes.

import { NO_ANSWER, follow, post, reconnect, remember } from "./api.js";
import * as approvals from "./approvals.js";
import { $, action, all, complain } from "./dom.js";
import * as flows from "./flows.js";
import * as guide from "./guide.js";
import * as jobs from "./jobs.js";
import * as live from "./live.js";
import * as runs from "./runs.js";
import * as status from "./status.js";
import * as task from "./task.js";

const views = { live, runs, flows, jobs, setup: guide };
const STOP_MS = 2500, SETTLE_MS = 800, REFRESH_MS = 3000;
let latest, view = "", wasLost = false, wantsOwner = false, hasTriedToken = false;

/** The address names the view, and after a slash what is chosen in it. */
function route() {
  if (location.hash.startsWith("#token=")) {
    remember(location.hash.slice(7));
    history.replaceState(null, "", "/");
  }
  const [name, chosen = ""] = location.hash.slice(1).split("/"), before = view;
  view = Object.hasOwn(views, name) ? name : "live";
  for (const each in views) $(`#${each}`).hidden = each !== view;
  for (const link of all("nav a")) {
    link.ariaCurrent = String(link.dataset.view === view);
    if (link.dataset.view === view) link.hash = location.hash || view;
  }
  views[view].open?.(decodeURIComponent(chosen));
  if (view !== before) scrollTo(0, 0);
  reconnect();
}

function askForToken(needed) {
  $("#unlock").hidden = !needed;
  $("#wrong-token").hidden = !(hasTriedToken &&= needed);
}

function show(state) {
  latest = state;
  const desktop = !state.guide;
  const has = { rig: !desktop, twin: state.twin, shortcuts: state.guide?.has_shortcuts, android: state.guide?.has_shortcuts === false };
  document.body.classList.toggle("desktop", desktop);
  for (const element of all("[data-for]")) element.hidden = !has[element.dataset.for];
  askForToken(!state.owner && (wantsOwner || Object.keys({ ...state.approvals, ...state.refused }).length > 0));
  for (const each of all(".view, #question")) each.inert = false;
  if ($("#toast").lost) $("#toast").hidden = true;
  // A rig that has never been calibrated has nothing to show but its set-up. That is decided once.
  if (!location.hash && state.doing !== "starting") {
    location.replace(state.guide?.done.includes("calibration") === false ? "#setup" : "#live");
  }
  if (wasLost) {
    wasLost = false;
    live.forget();
    guide.forget();
    route();
  }
  for (const part of [status, approvals, live, task, runs, flows, jobs, guide]) part.show(state);
}

function lost(error) {
  const locked = [401, 403].includes(error.status);
  wasLost = true;
  askForToken(locked);
  for (const each of all(".view, #question")) each.inert = true;
  status.showLost(locked ? null : error);
  approvals.show({ approvals: {}, approved: {}, refused: {} });
}

async function stop() {
  const late = () => complain({ ...NO_ANSWER, reason: "Stop has not arrived: the server does not answer", recovery: "Switch the rig off." });
  const timer = setTimeout(late, STOP_MS);
  await post("stop").then(() => scrollTo(0, 0), late);
  clearTimeout(timer);
}

// When a notice comes or goes, something else slides under the finger. No press counts until it has settled.
let settling;
const shifts = new ResizeObserver(() => {
  $("main").classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => $("main").classList.remove("settling"), SETTLE_MS);
});
for (const above of all("header, #notices")) shifts.observe(above);

addEventListener("needsowner", () => (askForToken((wantsOwner = true)), scrollTo(0, 0)));
$("#stop").onclick = stop;
addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && stop());
$("#unlock").onsubmit = action(() => {
  remember($("#token").value);
  [$("#token").value, hasTriedToken] = ["", true];
  reconnect();
});
// Files change with no word from the server: another process may add a job, or an editor save a flow.
setInterval(() => latest && !wasLost && !document.hidden && [runs, flows, jobs].forEach((part) => part.show(latest)), REFRESH_MS);
addEventListener("hashchange", route);
document.addEventListener("visibilitychange", reconnect);
route();
follow(() => view === "live", show, lost);
