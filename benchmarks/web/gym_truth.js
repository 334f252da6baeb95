// The worded controls and the switches that MobileGym shows. A switch is told by its shape.
() => {
  const CONTROLS = "a, button, [role=button], [data-trigger], [data-action]";
  const fractions = (r) =>
    [r.left / innerWidth, r.top / innerHeight, r.right / innerWidth, r.bottom / innerHeight];
  function shows(element, box) {
    const isInside = box.left >= 0 && box.right <= innerWidth && box.top >= 0 && box.bottom <= innerHeight;
    const hit = isInside && box.width > 2 && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const isDrawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return hit && isDrawn && (element.contains(hit) || hit.contains(element));
  }
  const isRound = (element, box) => parseFloat(getComputedStyle(element).borderTopLeftRadius) >= box.height / 2 - 1;

  const texts = [], ticks = [];
  for (const element of document.body.querySelectorAll("*")) {
    const box = element.getBoundingClientRect(), words = element.textContent.trim();
    if (words && !element.childElementCount && element.closest(CONTROLS)) {
      const range = document.createRange();
      range.selectNodeContents(element);
      const line = range.getBoundingClientRect(), isWhole = element.scrollWidth <= element.clientWidth + 1;
      const lines = new Set([...range.getClientRects()].map((each) => Math.round(each.top))).size;
      if (isWhole && /[\p{L}\p{N}]/u.test(words) && shows(element, line)) texts.push({ words, lines, bbox: fractions(line), in_front: true });
    }
    const knob = element.firstElementChild?.getBoundingClientRect(), ratio = box.width / box.height;
    const isPill = !words && box.width > 30 && box.width < 70 && ratio > 1.4 && ratio < 2.6 && isRound(element, box);
    if (isPill && knob && Math.abs(knob.width - knob.height) < 2 && knob.height > box.height / 2 && shows(element, box)) {
      ticks.push({ kind: "switch", state: knob.x + knob.width / 2 > box.x + box.width / 2 ? "on" : "off", bbox: fractions(box) });
    }
  }
  return { texts, ticks, icons: [], zones: {}, is_veiled: false };
}
