"""Buttons, fields, sliders and tabs. Each is drawn from `top` down, and returns where it ends."""

from training.canvas import WHITE, Area, grey, mix, tint
from training.material import Array
from training.page import Page

# Levels of colour: white is lost on the first, and a card differs from its page by the second.
_PALE, _SHOWS = 215, 9
_FEWEST_TABS = 3


def button(page: Page, area: Area, paper: Array, *, disabled: bool = False) -> None:
    pick, radius = page.pick, page.pick.choice((page.radius, page.radius, 99))
    colour = pick.choice((page.accent, page.accent, page.accent, tint(pick), page.ink))
    style = pick.choice(("filled", "filled", "filled", "tinted", "grey", "card", "outlined"))
    if style == "filled":
        fill, ink = colour, page.ink_on(colour)
    else:
        fill = {
            "tinted": mix(paper, colour, pick.uniform(0.1, 0.2)),
            "grey": page.faint(paper, 0.04, 0.16),
            "card": page.card,
            "outlined": paper,
        }[style]
        ink = pick.choice((colour, page.faint(fill, 0.6, 1)))
    rim = pick.choice((ink, page.faint(paper, 0.15, 0.4)))
    if disabled and page.chance(0.5) and style != "card":
        fade = pick.uniform(0.45, 0.68)
        fill, ink, rim = (mix(each, paper, fade) for each in (fill, ink, rim))
    elif disabled:
        style, fill = "grey", page.faint(paper, 0.03, 0.25)
        ink = WHITE if not page.dark and fill[1] < _PALE else page.faint(fill, 0.13, 0.33)
    page.canvas.box(area, fill, radius)
    if style == "outlined":
        page.canvas.box(area, rim, radius, line=1)
    room = pick.uniform(28, max(30, min(190, area.width - 30)))
    page.say(
        (area.x, area.y), room, ink, 0.5, min(page.size, area.height / 2), bold=page.chance(0.5)
    )
    if disabled:
        page.mark("disabled", area)


def buttons(page: Page, top: float, paper: Array) -> float:
    pick, count = page.pick, page.pick.choice((1, 1, 1, 2, 2, 3))
    room = (page.width - 2 * page.margin + 10) / count
    width = room - 10 if page.chance(0.65) else pick.uniform(64, room - 10)
    height, align = pick.uniform(30, 56), pick.choice((0, 0.5, 0.5, 1))
    for _ in range(pick.choice((1, 1, 2, 3))):
        for place in range(count):
            left = page.margin + place * room + align * (room - 10 - width)
            button(page, Area(left, top, width, height), paper, disabled=page.chance(0.25))
        top += height + 12
    return top


def field(page: Page, area: Area, paper: Array, style: str, radius: float) -> None:
    pick, canvas = page.pick, page.canvas
    fill = page.faint(paper, 0.045, 0.13) if style == "filled" else page.card
    if style == "card" and abs(fill - paper).max() < _SHOWS:
        style = "outlined"
    if style != "underlined":
        canvas.box(area, fill, radius)
    focused = page.chance(0.2)
    rim = page.accent if focused else page.faint(paper, 0.13, 0.6)
    if style == "outlined":
        canvas.box(area, rim, radius, line=pick.choice((1, 1, 2)) if focused else 1)
    elif style == "underlined":
        canvas.box(Area(area.left, area.bottom, area.width, 1 + focused), mix(rim, page.ink, 0.25))
    x, y = area.left + 12 * (style != "underlined"), area.top + min(area.height / 2, 26)
    if page.chance(0.25):
        page.icon(x + 8, y, 17, page.faint(fill, 0.4, 0.9), pick.choice(("search", "")))
        x += 26
    if page.chance(0.25):
        page.icon(area.right - 20, y, 18, page.faint(fill, 0.3, 0.9), pick.choice(("mic", "eye")))
    if page.chance(0.55):
        hint = page.chance(0.6)
        ink = page.faint(fill, 0.22, 0.55) if hint else page.ink_on(fill)
        said = page.say((x, y), pick.uniform(20, 0.65 * area.width), ink)
        x = x if hint else said.right
    if focused:
        canvas.box(Area.around(x, y, 2, 21), page.accent)
    page.mark("field", area.inset(2))


def form(page: Page, top: float, paper: Array) -> float:
    pick = page.pick
    style = pick.choice(("outlined", "outlined", "filled", "card", "underlined"))
    place = "above" if style in ("underlined", "card") else pick.choice(("above", "beside", ""))
    usual, radius = pick.uniform(26, 56), pick.choice((page.radius, 2, 99))
    for _ in range(pick.randint(1, 4)):
        left, width = page.margin, page.width - 2 * page.margin
        height = usual if page.chance(0.88) or style == "underlined" else pick.uniform(70, 150)
        if place:
            y = top + (9 if place == "above" else usual / 2)
            page.say((left, y), pick.uniform(35, 85), page.faint(paper, 0.45, 1), size=14)
        if place == "above":
            top += 22
        elif place:
            left, width = left + 105, width - 105
        if page.chance(0.2):
            width *= pick.uniform(0.35, 0.8)
        field(page, Area(left, top, width, height), paper, style, min(radius, usual / 2))
        top += height + pick.uniform(10, 20)
    return top


def slider(page: Page, top: float, paper: Array) -> float:
    """One in four has no knob, and so only shows progress."""
    pick, canvas, y = page.pick, page.canvas, top + 24
    left, right = page.margin + pick.uniform(0, 16), page.width - page.margin - pick.uniform(0, 16)
    if page.chance(0.3):
        page.icon(left + 10, y, 16, page.faint(paper, 0.4, 1))
        page.icon(right - 10, y, 22, page.faint(paper, 0.4, 1))
        left, right = left + 34, right - 36
    elif page.chance(0.4):
        page.say((left, y), 60, page.ink_on(paper))
        left += pick.uniform(80, 190)
    track = Area.around((left + right) / 2, y, right - left, pick.uniform(2, 8))
    canvas.box(track, page.faint(paper, 0.07, 0.3), 9)
    if page.chance(0.25):
        canvas.box(track, page.faint(paper, 0.3, 0.5), 9, line=1)
    share = min(1, max(0, pick.uniform(-0.1, 1.1)))
    if page.chance(0.85):
        canvas.box(track._replace(width=track.width * share), page.accent, 9)
    if page.chance(0.75):
        size, white = pick.uniform(13, 29), page.chance(0.5)
        x = left + size / 2 + share * (track.width - size)
        knob = Area.around(x, y, size * pick.choice((1, 1, 1, 1.5)), size)
        canvas.shadow(knob, 99, pick.uniform(0.15, 0.35) * white)
        canvas.box(knob, WHITE if white else page.accent, 99)
        page.mark("slider", Area.around(track.x, y, track.width, 24))
    return top + 48


def tabs(page: Page, top: float, paper: Array) -> float:
    """Segments, chips or tabs. Of some, none is chosen."""
    pick, canvas, count = page.pick, page.canvas, page.pick.randint(2, 5)
    style = pick.choice(("raised", "raised", "solid", "underlined", "underlined", "words", "chips"))
    width = min(page.width - 2 * page.margin, count * pick.uniform(62, 190))
    track = Area.around(page.width / 2, top + 22, width, pick.uniform(28, 44))
    radius, lit = pick.choice((6, 9, 99)), pick.choice((page.accent, page.accent, page.ink))
    chosen = pick.randrange(count) if style in ("raised", "solid") or page.chance(0.8) else None
    if style in ("words", "chips") and count < _FEWEST_TABS:  # those could as well be two buttons
        chosen = None
    dull = page.faint(paper, 0.45, 0.65 if lit is page.ink else 1)
    trough, knob = page.faint(paper, 0.05, 0.14), grey(pick, 70, 110) if page.dark else WHITE
    if style == "raised":
        if page.chance(0.25):  # from iOS 26 the chosen one is the darker
            trough, knob = page.card, page.faint(page.card, 0.08, 0.2)
            canvas.shadow(track, radius, 0.1)
        canvas.box(track, trough, radius)
    elif style == "solid":
        canvas.box(track, lit, radius, line=1)
    for place in range(count):
        cell = Area(track.left + place * width / count, track.top, width / count, track.height)
        on = place == chosen
        ink = lit if on else dull
        if style == "raised":
            ink = page.ink
            if on:
                canvas.shadow(cell.inset(2), radius, 0.1 * (knob is WHITE))
                canvas.box(cell.inset(2), knob, radius)
        elif style == "chips" or (style == "solid" and on):
            canvas.box(cell.inset(3 * (style == "chips")), lit if on else trough, radius)
            ink = page.ink_on(lit) if on else dull
        elif style == "solid":
            ink = lit
        room = pick.uniform(26, min(80, cell.width - 16))
        said = page.say(
            (cell.x, cell.y), room, ink, 0.5, page.size - 2, bold=on and page.chance(0.6)
        )
        if on and style == "underlined":
            length = pick.choice((cell.width, said.width, 22))
            canvas.box(Area.around(cell.x, cell.bottom, length, pick.uniform(2, 3.4)), lit, 2)
        if on:
            page.mark("chosen", cell)
    if style == "underlined" and page.chance(0.6):
        page.rule(0, track.bottom + 1, page.width, paper)
    return top + 48


def tab_bar(page: Page) -> None:
    """Or a toolbar, on which nothing is chosen."""
    pick, count = page.pick, page.pick.randint(2, 5)
    floating, captions = page.chance(0.25), page.chance(0.8)
    bar = Area(0, page.height - pick.uniform(54, 88), page.width, 90)
    if floating:
        bar = Area.around(page.width / 2, page.height - 54, min(page.width - 40, count * 95), 62)
        page.canvas.shadow(bar, 99, 0.12)
    fill = pick.choice((page.card, page.faint(page.card, 0, 0.05)))
    page.panel(bar, fill, 99 * floating, pick.uniform(0.88, 1))
    if not floating:
        page.rule(0, bar.top, page.width, fill)
    chosen = pick.randrange(count) if page.chance(0.8) else None
    lit = pick.choice((page.accent, page.accent, page.accent, page.ink))
    dull = page.faint(fill, 0.35, 0.55 if lit is page.ink else 1)
    if chosen is None:
        dull = pick.choice((dull, page.accent))
    for place in range(count):
        cell = Area(bar.left + place * bar.width / count, bar.top + 3, bar.width / count, 54)
        ink = lit if place == chosen else dull
        if place == chosen:
            page.mark("chosen", cell)
            if floating or page.chance(0.15):
                pill = cell.inset(2) if floating else Area.around(cell.x, cell.top + 18, 60, 30)
                page.canvas.box(pill, mix(fill, pick.choice((lit, page.ink)), 0.12), 99)
        page.icon(cell.x, cell.top + (18 if captions else 24), pick.uniform(21, 26), ink)
        if captions:
            page.say((cell.x, cell.top + 42), pick.uniform(26, 50), ink, 0.5, 11)
        if page.chance(0.1):
            page.canvas.box(Area.around(cell.x + 13, cell.top + 8, 15), tint(pick), 99)
