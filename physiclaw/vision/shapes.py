"""Join the detector's icons and the glyph finder's marks, so that each thing has one box."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from physiclaw.listing import Rect
from physiclaw.vision.found import Found, distinct, inside
from physiclaw.vision.naming import is_known, is_toggle

_APP_ICON_PT = 48, 80


def _only_wraps(icon: Found, texts: list[Found], others: list[Found], point: float) -> bool:
    """Whether the box is a row, a button or a caption, which what is inside it already lists."""
    lines = [text for text in texts if inside(text, icon, 0.5) or inside(icon, text)]
    wide = icon.rect.width > 1.6 * icon.rect.height
    if not lines:
        return wide and any(inside(other, icon) for other in others)
    if (
        wide
        or len(lines) > 3
        or sum(line.rect.overlap(icon.rect) for line in lines) > 0.5 * icon.rect.area
    ):
        return True
    centred = len(lines) == 1 and abs(lines[0].rect.y - icon.rect.y) < 0.15 * icon.rect.height
    return centred and (len(lines[0].label) > 2 or icon.rect.height < 52 * point)


def _without_caption(icon: Found, texts: list[Found]) -> Found:
    """The model boxes a home-screen icon with its name. The name has a row of its own."""
    rect = icon.rect
    tops = [
        t.rect.top
        for t in texts
        if inside(t, icon, 0.5)
        and (
            t.rect.y > rect.bottom - rect.height / 4
            # The box can run on below the name, into empty space.
            or (t.rect.top > rect.y and 0.55 < (t.rect.top - rect.top) / rect.width < 1.2)
        )
    ]
    bottom = min(tops, default=rect.bottom)
    return replace(icon, rect=replace(rect, bottom=max(bottom, rect.y)))


def _gaps_in_grid(icons: list[Found], words: list[Found], point: float) -> list[Found]:
    """Where names on a line each have an icon above them, one that has none was overlooked."""

    def above(name: Found) -> Rect:
        x, top = name.rect.x, name.rect.top
        return Rect(x - 30 * point, top - 62 * point, x + 30 * point, top - 2 * point)

    names = [word for word in words if word.rect.width < 90 * point]
    named = [n for n in names if any(above(n).iou(icon.rect) > 0.4 for icon in icons)]
    return [
        Found(above(name), 0.3)
        for name in names
        if sum(name.rect.shares_line_with(other.rect) for other in named) >= 2
        and not any(icon.rect.holds(above(name).x, above(name).y) for icon in icons)
    ]


def _same_target(glyph: Found, icon: Found, point: float) -> bool:
    """A glyph is part of an icon, unless the icon is a card with buttons of its own."""
    a: Rect = icon.rect
    if inside(icon, glyph):
        return True
    small = max(a.width, a.height) < 80 * point
    return inside(glyph, icon) and (small or glyph.rect.holds(a.x, a.y))


def _is_in_middle(glyph: Found, box: Found, share: float = 0.25) -> bool:
    a, b = glyph.rect, box.rect
    return abs(a.x - b.x) < share * b.width and abs(a.y - b.y) < share * b.height


def _with_closer_look(box: Found, glyphs: list[Found]) -> Found:
    """A box is loose, or is a button's rim. The glyph in it shows the thing more closely."""
    known = [glyph for glyph in glyphs if is_known(glyph)]
    if not known or (len(glyphs) > 1 and is_known(box)):
        return box
    glyph = max(known, key=lambda g: (_is_in_middle(g, box), g.rect.area))
    if _is_in_middle(glyph, box, 0.08) and not is_toggle(glyph):
        return replace(box, mark=glyph.mark)
    alone = len(glyphs) == 1 and not is_known(box)
    return glyph if alone or _is_in_middle(glyph, box) else box


def _outermost(glyphs: list[Found]) -> list[Found]:
    def is_on(inner: Found, outer: Found) -> bool:
        return outer.rect.area > inner.rect.area and inside(inner, outer)

    return [
        outer
        if is_known(outer)
        else _with_closer_look(outer, [g for g in glyphs if is_on(g, outer)])
        for outer in glyphs
        if not any(is_on(outer, other) for other in glyphs)
    ]


def joined(
    icons: list[Found], glyphs: list[Found], texts: list[Found], point: float
) -> list[Found]:
    glyphs = [g for g in glyphs if not any(inside(g, text, 0.35) for text in texts)]
    glyphs = _outermost([g for g in glyphs if not _only_wraps(g, texts, [], point)])
    icons = [_without_caption(i, texts) for i in icons if not _only_wraps(i, texts, glyphs, point)]
    icons = distinct(icons, 0.45)
    icons += _gaps_in_grid(icons, [text for text in texts if len(text.label) > 1], point)
    parts = [[g for g in glyphs if _same_target(g, icon, point)] for icon in icons]
    apart = [g for g in glyphs if not any(g in each for each in parts)]
    return distinct([*map(_with_closer_look, icons, parts), *apart], 0.8)


def under_each_app(name: Rect, shapes: list[Found], point: float) -> list[Rect]:
    """Long names of neighbouring apps run together. This is the part of `name` under each icon."""
    smallest, largest = (side * point for side in _APP_ICON_PT)
    middles = sorted(
        rect.x
        for rect in (shape.rect for shape in shapes)
        if smallest < rect.width < 1.3 * largest
        and smallest < name.top - rect.top < largest
        and name.top - 12 * point < rect.bottom
        and name.left < rect.x < name.right
    )
    if not middles or max(middles[0] - name.left, name.right - middles[-1]) > 52 * point:
        return [name]
    cuts = [(a + b) / 2 for a, b in pairwise(middles) if 70 * point < b - a < 110 * point]
    edges = [name.left, *cuts, name.right]
    return [Rect(round(a), name.top, round(b), name.bottom) for a, b in pairwise(edges)]
