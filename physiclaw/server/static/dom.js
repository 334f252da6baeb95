// Every string reaches the page through here as a text node, so none is ever read as markup.

export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** make("p.muted", {title}, child, "text") */
export function make(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.filter(Boolean));
  return element;
}

/** Redraw only when `facts` differ, so that focus and selection survive each push of the state. */
export function redraw(parent, facts, children) {
  const key = JSON.stringify(facts);
  if (parent.drawn === key) return;
  parent.drawn = key;
  const focused = all("button, a", parent).indexOf(document.activeElement);
  parent.replaceChildren(...children().filter(Boolean));
  all("button, a", parent)[focused]?.focus();
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

export function explain({ reason, recovery }) {
  return make("div", {}, make("strong", {}, sentence(reason)), make("p", {}, recovery?.replaceAll("`", "")));
}

export function complain(error) {
  const toast = $("#toast");
  [toast.hidden, toast.lost] = [false, error.lost];
  if (error.phase === "owner") dispatchEvent(new Event("needsowner"));
  toast.replaceChildren(
    explain(error.reason ? error : { reason: String(error) }),
    make("button", { onclick: () => (toast.hidden = true) }, "Close"),
  );
}

/** A handler that marks its control busy, ignores it meanwhile, and shows what goes wrong. */
export const action = (work) => async (event) => {
  event.preventDefault();
  const control = event.submitter ?? event.currentTarget;
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  $("#toast").hidden = true;
  try {
    await work(control);
  } catch (error) {
    complain(error);
  } finally {
    control.ariaBusy = "false";
  }
};

const percent = (fraction) => `${fraction * 100}%`;

export function box([left, top, right, bottom], kind) {
  const element = make(`div.box.${kind}`);
  const [width, height] = [right - left, bottom - top].map(percent);
  Object.assign(element.style, { left: percent(left), top: percent(top), width, height });
  return element;
}

export function touch([x, y]) {
  const element = make("div.touch");
  Object.assign(element.style, { left: percent(x), top: percent(y) });
  return element;
}

/** A picture with marks on it, or `absent` in its place. */
export function shot(src, alt, marks, absent = "No picture was kept.") {
  if (!src) return make("div.shot.blank", {}, absent);
  return make("div.shot", {}, make("img", { src, alt, draggable: false }), ...marks);
}

/** A menu's entry, which is a link, so that a reload comes back to it. */
export const entry = (href, current, ...words) => make("li", {}, make("a", { href, ariaCurrent: String(current) }, ...words));

const UNSHOWN = ["view", "bbox", "id"], UNNAMED = ["label", "name", "text", "question", "arguments", "actions"];
export const spaced = (name) => name.replaceAll("_", " ");

/** A tool and its arguments, in words. The picture shows where. */
export function call(name, given) {
  const words = (value) => {
    if (typeof value !== "object") return JSON.stringify(value);
    if (Array.isArray(value)) return value.map(words).join("; ");
    return Object.entries(value).filter(([key, each]) => !UNSHOWN.includes(key) && each !== null && each !== false)
      .map(([key, each]) => [!UNNAMED.includes(key) && spaced(key), each !== true && words(each)].filter(Boolean).join(" ")).join(", ");
  };
  return `${sentence(spaced(name)).slice(0, -1)} ${words(given ?? {})}`.trim();
}

/** Run `load` whenever asked, but one at a time, so that an old answer never overwrites a newer one. */
export function inTurn(load) {
  let last = Promise.resolve(), waiting = false;
  return () => {
    if (waiting) return last;
    waiting = true;
    return (last = last.then(() => ((waiting = false), load())).catch(complain));
  };
}
