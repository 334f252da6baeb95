// Chance, colours, words and icons. Every function that draws returns HTML.
// `data-is` is the label that the network learns. A `panel` hides the labels under it.

let state, look;
const material = {}; // icons, emoji, logos and photographs, which browser.py fills in

function random() {
  state = (state + 0x6d2b79f5) | 0;
  let t = Math.imul(state ^ (state >>> 15), 1 | state);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
}
const chance = (share) => random() < share;
const range = (least, most) => least + (most - least) * random();
const whole = (least, most) => Math.floor(range(least, most + 1));
const one = (...choices) => choices[whole(0, choices.length - 1)];
const any = (list) => list[whole(0, list.length - 1)];
const times = (count, draw) => Array.from({ length: count }, (_, n) => draw(n)).join("");

const div = (style, inner = "", is = "") => `<div style="${style}" data-is="${is}">${inner}</div>`;
const ROW = "display:flex;align-items:center;";
const MIDDLE = ROW + "justify-content:center;text-align:center;";
const FILL = "position:absolute;inset:0;";
const size = (width, height = width) => `flex:none;width:${width}px;height:${height}px;`;

const mix = (from, to, share) => `color-mix(in srgb,${to} ${share * 100}%,${from})`;
const faint = (least, most) => mix("transparent", look.ink, range(least, most));
const vivid = () => `hsl(${range(0, 360)} ${range(55, 100)}% ${range(36, 58)}%)`;
const tint = () => (chance(0.5) ? one("#007aff", "#0a84ff", "#34c759", "#07c160", "#009688") : vivid());
const gradient = () => `linear-gradient(${range(0, 360)}deg,${vivid()},${vivid()})`;
const shadow = (most = 0.3) => `box-shadow:0 ${range(0, 3)}px ${range(1, 8)}px rgb(0 0 0/${range(0.04, most)});`;

// Draws with other colours, as on a bar or a photograph.
function withLook(changes, draw) {
  const before = look;
  look = { ...look, ...changes };
  const html = draw();
  look = before;
  return html;
}

const WORDS = `Edit Done Cancel Back Save Next OK All Add Send Home Search Settings Account Share Open
Today Order Price Sign in Log out Continue Wi-Fi Email Password Name Profile Help More Music Photos
the of and to you for with on your is a it we at by this from about new will can not when`.split(/\s/);
const HAN = [..."的是不了在有我他这中大来上国个到说们为子和你地出道也时年得就消息设置确定取返回搜索首页购物车支付订单删除分享登录账户通知更完成提交一二三十口日月人品"];

function word() {
  if (chance(0.08)) return one(`${whole(0, 999)}`, `$${range(1, 99).toFixed(2)}`, `${whole(1, 23)}:${whole(10, 59)}`, `${whole(0, 39)}°`, `${whole(1, 99)}%`);
  if (look.script === "han") return times(whole(2, 4), () => any(HAN));
  if (look.script === "hangul") return times(whole(1, 4), () => String.fromCharCode(0xac00 + 28 * whole(0, 398) + one(0, 0, 4, 8, 21)));
  return chance(0.6) ? any(WORDS) : times(whole(1, 4), () => any("bcdfghklmnprstvw") + any("aeiou"));
}
function words(least, most = least) {
  const text = times(whole(least, most), () => word() + (look.script === "han" ? "" : " ")).trim();
  return text[0].toUpperCase() + text.slice(1);
}
const line = (text, points, style = "") => div(`font-size:${points}px;white-space:nowrap;overflow:hidden;${style}`, text);

function svg(markup, side, style = "", is = "icon") {
  return div(size(side) + style, markup, is);
}
// Half of those without a `meaning` have one too, as on real screens.
function icon(side = range(18, 30), colour = "inherit", meaning = null, is = "icon") {
  const group = material.icons[meaning ?? (chance(0.4) ? "other" : any(Object.keys(material.icons)))];
  return svg(any(group), side, `color:${colour};`, is);
}
function photoStyle() {
  const place = `${range(0, 100)}% ${range(0, 100)}%/${chance(0.4) ? "cover" : `${whole(180, 500)}% auto`}`;
  const wash = chance(0.4) ? `${gradient()},` : "";
  return `background:${wash}url(${any(material.photographs)}) ${place};background-blend-mode:${one("hue", "overlay", "soft-light")};`;
}
// A photograph, a product on white, or a cover with print on it. Nothing in it is a control.
function picture(style, over = "") {
  const at = () => `position:absolute;left:${range(-5, 60)}%;top:${range(-5, 55)}%;rotate:${range(-20, 20)}deg;`;
  const things = () => times(whole(1, 4), () => svg(any(material.emoji), range(50, 150), at(), ""));
  const print = () => line(words(1, 2), range(14, 34), `${at()}rotate:none;font-weight:700;color:${one("#fff", vivid())}`);
  const [ground, inner] = one(
    [photoStyle(), ""], [photoStyle(), ""], [photoStyle(), print()], [photoStyle(), things()],
    [`background:${one("#fff", "#f3f3f3", gradient())};`, things() + things()],
  );
  return div(`position:relative;overflow:hidden;${ground}${style}`, inner + over, "picture");
}
// An icon on a disc or a tile, a logo, or a face.
function tile(side, radius = one(side, side * 0.22, 4), kind = whole(0, 4)) {
  const frame = `${MIDDLE}${size(side)}border-radius:${radius}px;overflow:hidden;`;
  if (kind === 0) return div(frame + photoStyle(), "", "icon");
  const [ground, colour] = one([vivid(), "#fff"], [gradient(), "#fff"], [faint(0.06, 0.16), tint()], ["#fff", vivid()], ["#1c1c1e", "#fff"]);
  const markup = kind === 1 ? any(material.emoji) : any(material.logos);
  const inner = kind < 3 ? svg(markup, side * range(0.5, 0.75), `color:${colour};`, "") : icon(side * range(0.5, 0.7), colour, null, "");
  return div(`${frame}background:${ground};`, inner, "icon");
}
function roundButton(side, ground, colour, meaning = null) {
  const rim = chance(0.3) ? shadow() : "";
  return div(`${MIDDLE}${size(side)}border-radius:${one(99, 99, 12)}px;background:${ground};${rim}`, icon(side * range(0.45, 0.65), colour, meaning, ""), "icon");
}
function badge(style = "") {
  const text = one(whole(1, 9), whole(1, 99), "99+");
  return div(`${MIDDLE}flex:none;min-width:18px;height:18px;padding:0 5px;border-radius:9px;font-size:12px;color:#fff;background:${one("#fa3e3e", look.accent)};${style}`, text);
}
