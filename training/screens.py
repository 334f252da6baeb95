"""Examples for the network that maps a whole screen: made-up apps, with bars and dialogs."""

from random import Random

import cv2
import numpy as np

from training import content, inputs
from training.camera import filmed
from training.canvas import BLACK, MID_GREY, WHITE, Area, Canvas, grey, mix, photograph, tint
from training.material import Array
from training.page import ZONES, Page

WIDTH, HEIGHT, STRIDE = 224, 480, 4
_BLOCKS = {
    content.paragraph: 5,
    content.rows: 5,
    content.pictures: 1.3,
    content.grid: 0.8,
    content.wheel: 0.2,
    inputs.buttons: 3,
    inputs.form: 2,
    inputs.slider: 1.3,
    inputs.tabs: 1.6,
}


def _blocks(page: Page, top: float, bottom: float, paper: Array) -> None:
    while top < bottom:
        (block,) = page.pick.choices(list(_BLOCKS), list(_BLOCKS.values()))
        if block in (inputs.slider, inputs.tabs) and page.chance(0.5):
            card = Area(page.margin / 2, top, page.width - page.margin, 48)
            page.canvas.box(card, page.card, page.radius)
            top = block(page, top, page.card)
        else:
            top = block(page, top, paper)
        top += page.pick.choice((6, 12, 20, 36, 36, 90))


def _title_bar(page: Page, top: float) -> None:
    pick = page.pick
    fill = pick.choice((page.paper, page.paper, page.card, page.card, page.accent))
    page.panel(Area(0, 0, page.width, top + 48), fill, opacity=pick.uniform(0.85, 1))
    ink, y = page.ink_on(fill), top + 24
    link = (
        ink if fill is page.accent else pick.choice((ink, page.accent, page.faint(fill, 0.5, 0.8)))
    )
    page.say((page.width / 2, y), pick.uniform(40, 150), ink, 0.5, 17, bold=True)
    if glass := page.chance(0.3):
        for area in (Area.around(38, y, 44), Area.around(page.width - 48, y, 68, 44)):
            page.canvas.shadow(area, 99, 0.1)
            page.canvas.box(area, mix(fill, WHITE, 0.6 if ink[0] < MID_GREY else 0.12), 99)
    if page.chance(0.7):
        page.icon(38 if glass else 22, y, 19, link, pick.choice(("back", "back", "close", "menu")))
    else:
        page.say((16, y), 50, link)
    if page.chance(0.4):
        page.icon(page.width - (48 if glass else 28), y, 21, link)
    elif page.chance(0.7):
        disabled = page.chance(0.3)
        colour = page.faint(fill, 0.17, 0.3) if disabled else link
        said = page.say((page.width - 24, y), 44, colour, 1, 17, bold=page.chance(0.5))
        if disabled:
            page.mark("disabled", said.inset(-5))


def _keyboard(page: Page, top: float) -> None:
    tray, key = (
        (grey(page.pick, 25, 55), grey(page.pick, 70, 110))
        if page.dark
        else (grey(page.pick, 205, 228), WHITE)
    )
    page.panel(Area(0, top, page.width, page.height), tray, page.pick.choice((0, 26)))
    pitch, y, ink = page.width / 10, top + page.pick.choice((30, 72)), page.ink_on(key)
    for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm"):
        for place, letter in enumerate(row):
            x = page.width / 2 + (place - (len(row) - 1) / 2) * pitch
            page.canvas.box(Area.around(x, y, pitch - 6, 43), key, 6)
            page.canvas.text(page.plain, letter, (x, y), 22, ink, 0.5)
        y += 54
    side = page.pick.choice((key, mix(tray, BLACK, 0.18)))
    for x, meaning in ((25, "shift"), (page.width - 25, "backspace")):
        page.canvas.box(Area.around(x, y - 54, 44, 43), side, 6)
        page.icon(x, y - 54, 20, ink, meaning)
    for share, width, fill in ((0.125, 90, side), (0.5, 190, key), (0.875, 90, side)):
        page.canvas.box(Area.around(page.width * share, y, width, 43), fill, 6)
        if fill is not key or page.chance(0.5):
            page.say((page.width * share, y), 42, page.faint(fill, 0.3, 1), 0.5, 16)


def _message_bar(page: Page, bottom: float) -> None:
    pick, paper = page.pick, page.pick.choice((page.paper, page.card))
    page.panel(Area(0, bottom - 54, page.width, 100), paper)
    left, right = pick.choice((12, 54, 54, 90)), pick.choice((12, 12, 54, 90))
    area = Area(left, bottom - 46, page.width - left - right, pick.uniform(33, 42))
    inputs.field(
        page, area, paper, pick.choice(("outlined", "filled", "card")), pick.choice((5, 99))
    )
    for x in (*range(28, left, 38), *(page.width - x for x in range(28, right, 38))):
        page.icon(x, area.y, 25, page.faint(paper, 0.5, 1))
    if page.chance(0.4):
        page.canvas.box(Area.around(area.right - 19, area.y, 28), page.accent, 99)
        page.icon(area.right - 19, area.y, 14, WHITE, "arrow up")


def _in_front(page: Page, bottom: float) -> None:
    """A dialog, a sheet, a drawer or a menu. Without a veil, the page behind is still in reach."""
    pick, kind = (
        page.pick,
        page.pick.choice(("alert", "alert", "actions", "sheet", "drawer", "menu")),
    )
    veiled = page.chance(0.5 if kind == "menu" else 0.93) or kind == "drawer"
    if veiled:
        depth = (
            pick.uniform(0.38, 0.7)
            if page.dark
            else pick.choice((0.2, 0.4, pick.uniform(0.17, 0.75)))
        )
        page.canvas.box(page.whole, BLACK, opacity=depth)
        page.mark("covered", page.whole)
    fill = grey(pick, 28, 62) if page.dark else pick.choice((WHITE, grey(pick, 236, 255)))
    radius, ink = pick.choice((4, 13, 13, 28, 34)), page.ink_on(fill)
    width, height = pick.uniform(240, page.width - 40), pick.uniform(110, 300)
    area = Area.around(
        page.width / 2, bottom * pick.choice((0.5, pick.uniform(0.3, 0.75))), width, height
    )
    if kind == "sheet":
        area = Area(0, pick.uniform(0.07, 0.75) * bottom, page.width, page.height)
    elif kind == "actions":
        area = Area(
            margin := pick.choice((0, 8)),
            bottom - height - 30,
            page.width - 2 * margin,
            height + 30 * (not margin),
        )
    elif kind == "drawer":
        area, radius = (
            Area(pick.choice((0, page.width - width + 30)), 0, width - 30, page.height),
            0,
        )
    elif kind == "menu":
        area = Area(pick.uniform(8, page.width - 240), pick.uniform(60, 500), 232, height)
    if not veiled or page.chance(0.4):
        page.canvas.shadow(area, radius, 0.2)
    page.panel(area, fill, radius, pick.choice((1, 1, 0.96)))
    if kind == "sheet":
        page.say((area.x, area.top + 28), 120, ink, 0.5, bold=True)
        _blocks(page, area.top + 56, bottom, fill)
    elif kind == "alert":
        page.say((area.x, area.top + 30), width * pick.uniform(0.3, 0.8), ink, 0.5, 17, bold=True)
        for y in np.arange(area.top + 54, area.bottom - 64, 19):
            page.say((area.x, y), width * 0.78, page.faint(fill, 0.5, 1), 0.5, 13)
        count, pills = pick.choice((1, 2, 2)), page.chance(0.5)
        for place in range(count):
            cell = Area(
                area.left + 8 + place * (width - 16) / count,
                area.bottom - 58,
                (width - 16) / count,
                54,
            )
            if pills:
                inputs.button(page, cell.inset(5), fill, disabled=page.chance(0.05))
            else:
                page.rule(cell.left, cell.top + 8, cell.width, fill)
                page.say((cell.x, cell.y + 8), 55, pick.choice((page.accent, ink)), 0.5, 17)
    else:
        centred, colour = kind == "actions" and page.chance(0.7), pick.choice((ink, page.accent))
        for y in np.arange(
            area.top + 26 + 60 * (kind == "drawer"), area.bottom - 20, pick.uniform(42, 58)
        ):
            page.say(
                (area.x if centred else area.left + 50, y),
                pick.uniform(45, 150),
                colour,
                centred / 2,
            )
            if not centred:
                page.icon(area.left + 26, y, 19, colour)
            page.rule(area.left, y + 24, area.width, fill)


def _system(page: Page, top: float) -> None:
    """The status bar, a toast or a banner, AssistiveTouch and the home indicator."""
    pick, canvas = page.pick, page.canvas
    ink = page.ink_on(canvas.pixels[int(top / 2), 30].astype(float))
    canvas.text(page.bold, "9:41", (44, top / 2), 16, ink)
    for x in (35, 62, 86):
        page.icon(page.width - x, top / 2, 16, ink)
    if page.chance(0.5):
        canvas.box(Area.around(page.width / 2, 28, 124, 36), BLACK, 99)
    if page.chance(0.15):
        y = pick.choice((top + 45, pick.uniform(200, page.height - 80)))
        area = Area.around(
            page.width / 2, y, pick.uniform(110, page.width - 16), pick.uniform(36, 90)
        )
        page.panel(area, fill := pick.choice((grey(pick, 20, 80), grey(pick, 235, 255))), 14)
        page.say((area.x, area.y), area.width * 0.7, page.ink_on(fill), 0.5, 15)
    if page.chance(0.5):
        x, y = pick.choice((34, page.width - 34)), pick.uniform(100, page.height - 80)
        canvas.box(
            Area.around(x, y, 58), grey(pick, 20, 60), pick.choice((14, 99)), pick.uniform(0.3, 0.9)
        )
        for size in (42, 33, 25):
            canvas.box(Area.around(x, y, size), WHITE, 99, 0.3)
    if page.chance(0.1):  # Android's buttons
        page.panel(Area(0, page.height - 48, page.width, 48), pick.choice((BLACK, page.paper)))
        for share in (0.22, 0.5, 0.78):
            page.icon(page.width * share, page.height - 24, 15, grey(pick, 110, 220))
    elif page.chance(0.7):
        canvas.box(Area.around(page.width / 2, page.height - 10, 138, 5), page.ink, 9)


def _home(page: Page, top: float) -> None:
    """The home screen or the lock screen. A wallpaper is no picture to tap."""
    pick, canvas = page.pick, page.canvas
    canvas.box(page.whole, photograph(pick, *canvas.size(page.whole), smooth=page.chance(0.7)))
    for _ in range(pick.randint(0, 3)):
        blob = Area.around(pick.uniform(-200, 600), pick.uniform(0, 900), pick.uniform(400, 900))
        canvas.box(blob, tint(pick), 999, pick.uniform(0.3, 1))
    if page.chance(0.25):
        canvas.text(page.bold, "9:41", (page.width / 2, top + 110), 100, WHITE, 0.5)
    else:
        content.grid(page, top + 20, BLACK, pick.choice(("apps", "apps", "apps", "keys")))
    dock = Area(12, page.height - 112, page.width - 24, 96)
    canvas.box(dock, pick.choice((WHITE, BLACK)), 36, pick.uniform(0, 0.4))
    for place in range(count := pick.randint(0, 4)):
        page.tile(Area.around(dock.x + (place - (count - 1) / 2) * 88, dock.y, 60), 14)


def _screen(pick: Random) -> Page:
    page, top = Page(pick), pick.choice((22, 47, 54, 59))
    if page.chance(0.05):
        _home(page, top)
        if page.chance(0.2):
            _in_front(page, page.height - 28)
        _system(page, top)
        return page
    typing, chatting = page.chance(0.15), page.chance(0.15)
    bottom = page.height - (pick.uniform(270, 336) if typing else 28)
    if page.chance(0.14):
        page.wallpaper()
    start = top + pick.choice((56, 70, pick.uniform(-60, 200)))
    end = bottom if page.chance(0.6) else pick.uniform(start + 60, bottom)
    if chatting:
        content.chat(page, start, end)
        _message_bar(page, bottom)
    else:
        _blocks(page, start, end, page.paper)
        if not typing and page.chance(0.4):
            inputs.tab_bar(page)
        elif page.chance(0.12):
            _message_bar(page, bottom)
    if page.chance(0.8):
        _title_bar(page, top)
    if page.chance(0.27):
        _in_front(page, bottom)
    if typing:
        _keyboard(page, bottom)
    _system(page, top)
    return page


def example(seed: str, *, held_out: bool = False) -> tuple[Array, Array]:
    """A screen, and for each zone the share of each cell that lies in it, out of 255."""
    pick = Random(f"{seed} {held_out}")
    page = _screen(pick)
    pixels = cv2.resize(page.canvas.pixels, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    if page.chance(0.65):
        corners = Area(0, 0, WIDTH, HEIGHT).inset(-12)
        Canvas(pixels, 1).box(corners, BLACK, pick.uniform(12, 44), line=12)
        pixels = filmed(
            pick, pixels, unevenness=pick.uniform(0, 0.3), blur_px=pick.uniform(0.25, 0.8)
        )
    size = WIDTH // STRIDE, HEIGHT // STRIDE
    zones = [(page.zones >> bit & 1) * np.uint8(255) for bit in range(len(ZONES))]
    return pixels, np.stack([cv2.resize(z, size, interpolation=cv2.INTER_AREA) for z in zones])
