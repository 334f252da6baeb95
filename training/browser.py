"""Have Chromium draw made-up screens, and keep each with the labels that its DOM gives."""

import base64
import json
import random
from collections import defaultdict
from pathlib import Path

import cv2
from playwright.sync_api import sync_playwright

from benchmarks.web.packages import package
from physiclaw.sim.browser.launch import installed_chromium
from training import material
from training.names import meaning_of

FOLDER = material.FILE.parent / "screens"
_SCRIPTS = ("parts", "controls", "sections", "screen")
_STYLE = "*{box-sizing:border-box} body{margin:0;overflow:hidden} svg{display:block;width:100%}"
_LOAD = """async (given) => {
  const address = async (data) => URL.createObjectURL(await (await fetch(data)).blob());
  const photographs = await Promise.all(given.photographs.map(address));
  Object.assign(material, given, { photographs });
  window.kept = photographs.map((src) => Object.assign(new Image(), { src }));
  await Promise.all(kept.map((each) => each.decode()));
  await Promise.all([...document.fonts].map((each) => each.load()));
}"""


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _some(name: str, count: int, pick: random.Random) -> list[str]:
    icons = material.icon_set(name)
    return [material.svg(icons, each) for each in pick.sample(sorted(icons["icons"]), count)]


def _material() -> dict[str, object]:
    pick, icons = random.Random(0), defaultdict(list)
    for name in set(material.ICON_SETS) - set(material.HELD_OUT):
        found = material.icon_set(name)
        for called in found["icons"]:
            if (meaning := meaning_of(name, called)) and "tick" not in meaning:
                icons[meaning].append(material.svg(found, called))
    return {
        "icons": {
            meaning: pick.sample(sorted(each), min(len(each), 3000 if meaning == "other" else 80))
            for meaning, each in sorted(icons.items())
        },
        "emoji": _some("fluent-emoji-flat", 900, pick),
        "logos": _some("simple-icons", 700, pick),
        "photographs": [
            _data("image/jpeg", cv2.imencode(".jpg", each[..., ::-1])[1].tobytes())
            for each in material.photographs()
        ],
    }


def _fonts() -> str:
    faces = []
    for family in material.FONTS:
        for weight in (400, 600):
            path = package(family, material.PINNED) / f"files/{family}-latin-{weight}-normal.woff2"
            source = _data("font/woff2", path.read_bytes())
            faces.append(
                f"@font-face{{font-family:{family};font-weight:{weight};src:url({source})}}"
            )
    return "".join(faces)


def draw_screens(count: int) -> None:
    """Those that are in the folder already are kept."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        smooth = ["--disable-gpu", "--font-render-hinting=none", "--disable-lcd-text"]
        chromium = playwright.chromium.launch(executable_path=installed_chromium(), args=smooth)
        page = chromium.new_page(viewport={"width": 393, "height": 852})
        page.set_content(f"<style>{_STYLE}{_fonts()}</style><body></body>")
        for name in _SCRIPTS:
            page.add_script_tag(path=Path(__file__).parent / "pages" / f"{name}.js")
        page.evaluate(f"text => ({_LOAD})(JSON.parse(text))", json.dumps(_material()))
        tools = page.context.new_cdp_session(page)  # its screenshot is the quicker by far
        for seed in range(count):
            if not (path := FOLDER / f"{seed}.json").exists():
                labels = page.evaluate("seed => JSON.stringify(draw(seed * 7919))", seed)
                shot = tools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
                path.with_suffix(".png").write_bytes(base64.b64decode(shot["data"]))
                path.write_text(labels, "utf-8")
