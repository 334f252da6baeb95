// Moves between the views, and hands each of them the state that the server pushes.

import { follow, post, reconnect, remember } from "./api.js";
import * as approvals from "./approvals.js";
import { $, action, all, complain } from "./dom.js";
import * as guide from "./guide.js";
import * as live from "./live.js";
import * as runs from "./runs.js";
import * as status from "./status.js";
import * as task from "./task.js";

const views = { live, runs, setup: guide };
let view = "";

function route() {
  if (location.hash.startsWith("#token=")) {
    remember(location.hash.slice(7));
    history.replaceState(null, "", "/");
  }
  view = Object.hasOwn(views, location.hash.slice(1)) ? location.hash.slice(1) : "live";
  for (const name in views) $(`#${name}`).hidden = name !== view;
  for (const link of all("nav a")) link.ariaCurrent = String(link.hash === `#${view}`);
  views[view].open?.();
  scrollTo(0, 0);
  reconnect();
}

function show(state) {
  const desktop = !state.guide;
  const has = { rig: !desktop, twin: state.twin };
  document.body.classList.toggle("desktop", desktop);
  for (const element of all("[data-for]")) element.hidden = !has[element.dataset.for];
  $("#unlock").hidden = state.owner || !Object.keys(state.approvals).length;
  // A rig that has never been calibrated has nothing to show but its set-up.
  if (!location.hash && state.guide?.done.includes("calibration") === false) location.hash = "#setup";
  for (const part of [status, approvals, live, task, guide]) part.show(state);
}

function lost(error) {
  const locked = [401, 403].includes(error.status);
  $("#unlock").hidden = !locked;
  status.showLost(locked ? null : error);
}

const stop = () => post("stop").catch(complain);
$("#stop").onclick = stop;
addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && stop());
$("#unlock").onsubmit = action(() => {
  remember($("#token").value);
  $("#token").value = "";
  reconnect();
});
addEventListener("hashchange", route);
document.addEventListener("visibilitychange", reconnect);
route();
follow(() => view === "live", show, lost);
