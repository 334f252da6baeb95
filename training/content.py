"""Lists, words, pictures and chats. Each is drawn from `top` down, and returns where it ends."""

from training import controls, inputs
from training.canvas import WHITE, Area, grey, mix, tint
from training.material import Array
from training.page import Page

# A taller row has room for two lines.
_TWO_LINES_PT = 54
# From so many across, a picture is small enough to stand beside its words.
_BESIDE_FROM = 3
# Levels of colour by which a card has to differ from the page.
_SHOWS = 10


def paragraph(page: Page, top: float, paper: Array) -> float:
    pick, align = page.pick, page.pick.choice((0, 0, 0, 0.5))
    heading = page.chance(0.35)
    size = pick.uniform(19, 34) if heading else pick.uniform(11, 18)
    ink = page.ink_on(paper) if heading or page.chance(0.4) else page.faint(paper, 0.25, 0.7)
    x, lines = page.width / 2 if align else page.margin, 1 if heading else pick.choice((1, 1, 2, 5))
    for line in range(lines, 0, -1):
        room = (page.width - 3 * page.margin) * (pick.uniform(0.15, 0.9) if line == 1 else 1)
        page.say((x, top + size * 0.7), room, ink, align, size, bold=heading)
        top += size * 1.35
    return top


def rows(page: Page, top: float, _: Array) -> float:
    pick, count = page.pick, page.pick.choice((1, 1, 2, 3, 4, 6, 10))
    inset, height = page.margin * page.chance(0.6), pick.uniform(42, 76)
    card = Area(inset, top, page.width - 2 * inset, count * height)
    page.canvas.box(card, paper := page.card, page.radius * bool(inset))
    before = pick.choice(("", "", "icon", "tile", "avatar", "tick"))
    afters = pick.sample(("", "", "chevron", "value", "value", "switch", "tick", "button"), 2)
    for row in range(count):
        x, y, end = card.left + 16, top + (row + 0.5) * height, card.right - 16
        size = {"icon": 22, "tile": 29, "tick": 22, "": -12}.get(before, height - 14)
        area = Area.around(x + size / 2, y, size)
        if before == "icon":
            page.icon(area.x, y, size, pick.choice((page.accent, page.ink)))
        elif before == "tick":
            controls.tick(page.canvas, pick, pick.choice(controls.TICKS), area, paper)
        elif before:
            page.tile(area, 99 if before == "avatar" else 7)
        x, two = x + size + 12, height > _TWO_LINES_PT and page.chance(0.8)
        ink = pick.choice((*[page.ink] * 8, page.accent, page.faint(paper, 0.25, 0.6)))
        page.say((x, y - 10 * two), pick.uniform(35, 150), ink)
        if two:
            page.say((x, y + 11), pick.uniform(50, 200), page.faint(paper, 0.35, 0.6), size=13)
        after = pick.choice(afters)
        if after == "switch":
            controls.switch(page.canvas, pick, end - 28, y, paper, on=page.chance(0.5))
        elif after == "tick":
            page.icon(end - 9, y, 16, page.accent, "check")
        elif after == "button":
            inputs.button(page, Area.around(end - 38, y, 76, 30), paper, disabled=page.chance(0.15))
        elif after:
            page.icon(end - 4, y, 12, page.faint(paper, 0.2, 0.4), "forward")
        if after == "value":
            page.say((end - 18, y), pick.uniform(20, 90), page.faint(paper, 0.3, 0.6), 1)
        if row:
            page.rule(x, y - height / 2, card.right - x, paper)
    return card.bottom


def pictures(page: Page, top: float, paper: Array) -> float:
    pick, across = page.pick, page.pick.choice((1, 1, 2, 2, 3, 4))
    margin, gap = pick.choice((0, page.margin)), pick.choice((2, 4, 8, 12))
    width = (page.width - 2 * margin + gap) / across - gap
    height, captions = min(400, width * pick.choice((1, 1, 0.4, 0.6, 1.3))), page.chance(0.4)
    if beside := across >= _BESIDE_FROM and page.chance(0.4):
        across = 1
    height = max(height, 70)
    for _ in range(pick.choice((1, 1, 2, 4))):
        for place in range(across):
            area = Area(margin + place * (width + gap), top, width, height)
            page.picture(area, page.radius * bool(margin) * 0.6)
            if beside:
                for y in (14, 36, height - 14):
                    page.say((area.right + 12, top + y), pick.uniform(50, 200), page.ink_on(paper))
            elif captions:
                page.say(
                    (area.left + 4, area.bottom + 14), width * 0.7, page.ink_on(paper), size=13
                )
            if page.chance(0.15):
                page.say((area.left + 10, area.bottom - 20), width * 0.5, WHITE, bold=True)
        top += height + gap + 30 * (captions and not beside)
    return top


def wheel(page: Page, top: float, paper: Array) -> float:
    band = Area.around(page.width / 2, top + 85, page.width - 2 * page.margin, 34)
    page.canvas.box(band, page.faint(paper, 0.04, 0.12), 8)
    for step in range(-2, 3):
        strength = 0.4 if step else 1
        page.say((band.x, band.y + 34 * step), 50, page.faint(paper, strength - 0.1, strength), 0.5)
    return top + 170


def grid(page: Page, top: float, paper: Array, kind: str = "") -> float:
    """Apps, a keypad, a calendar or plain cards."""
    pick = page.pick
    kind = kind or pick.choice(("apps", "keys", "days", "cards"))
    across = {"apps": 4, "keys": 3, "days": 7, "cards": 2}[kind]
    pitch, ink = (page.width - 2 * page.margin) / across, page.ink_on(paper)
    height = {"apps": 96, "keys": 88, "days": 44, "cards": pick.uniform(60, 130)}[kind]
    size = pick.uniform(40, 64)
    for _ in range(pick.randint(1, 5)):
        for place in range(across):
            x, y = page.margin + (place + 0.5) * pitch, top + height / 2
            if kind == "apps":
                page.tile(Area.around(x, y - 10, size), size * 0.23)
                page.say((x, y + size / 2), pick.uniform(25, 65), ink, 0.5, 12)
            elif kind == "cards":
                fill = pick.choice((page.card, tint(pick), page.faint(paper, 0.05, 0.2)))
                page.canvas.box(
                    area := Area.around(x, y, pitch - 10, height - 10), fill, page.radius
                )
                page.icon(area.left + 22, area.top + 18, 20, page.ink_on(fill))
                page.say((area.left + 12, area.bottom - 14), 80, page.ink_on(fill))
            else:
                if kind == "keys":
                    page.canvas.box(Area.around(x, y, 76), page.faint(paper, 0.08, 0.2), 99)
                number = str(pick.randint(0, 9 if kind == "keys" else 31))
                page.canvas.text(page.plain, number, (x, y), height * 0.4, ink, 0.5)
        top += height
    return top


def chat(page: Page, top: float, bottom: float) -> None:
    pick, canvas = page.pick, page.canvas
    theirs = (
        page.card
        if abs(page.card - page.paper).max() > _SHOWS
        else page.faint(page.paper, 0.07, 0.16)
    )
    ours = pick.choice((page.accent, mix(page.paper, page.accent, pick.uniform(0.25, 0.6))))
    avatars, radius = (
        pick.choice(((), (), ("left",), ("left", "right"))),
        pick.choice((5, 9, 18, 18)),
    )
    while top < bottom:
        if page.chance(0.2):
            page.say((page.width / 2, top + 12), 90, page.faint(page.paper, 0.3, 0.6), 0.5, 12)
            top += 28
        side, lines = pick.choice(("left", "right")), pick.choice((1, 1, 1, 2, 3, 6))
        edge, fill = 14 + 48 * (side in avatars), ours if side == "right" else theirs
        room = pick.uniform(18, 230) if lines == 1 else page.width * pick.uniform(0.52, 0.64)
        height = lines * page.size * 1.28 + pick.uniform(13, 20)
        left = edge if side == "left" else page.width - edge - room - 26
        if side in avatars:
            page.tile(Area.around(30 if side == "left" else page.width - 30, top + 19, 38), radius)
        if page.chance(0.08):
            area = Area(edge if side == "left" else page.width - edge - 170, top, 170, 140)
            page.picture(area, radius)
        else:
            canvas.box(area := Area(left, top, room + 26, height), fill, radius)
            for line in range(lines):
                at = left + 12, area.y + (line - (lines - 1) / 2) * page.size * 1.28
                last = pick.uniform(0.2, 1) if 0 < line == lines - 1 else 1
                page.say(at, room * last * 0.95, page.ink_on(fill))
            page.mark(side, area)
        top = area.bottom + pick.choice((3, 10, 16))
        if side == "right" and page.chance(0.2):
            page.say((area.right, top + 6), 50, grey(pick, 120, 160), 1, 11)
            top += 18
