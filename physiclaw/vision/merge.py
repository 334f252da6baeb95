"""Merge what each finder saw into one listing, with one row for each thing."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.listing import STATUS_BAR, Box, Element, Listing, Rect
from physiclaw.vision.found import Found, distinct, grown
from physiclaw.vision.glyphs import SURE_GLYPH
from physiclaw.vision.keyboard import with_whole_keyboard
from physiclaw.vision.naming import is_known, is_toggle, with_names
from physiclaw.vision.text import MIN_CONF

_TINY_POINTS = 5
_SMALLEST_SYMBOL_POINTS = 14.5
# Alone on a screen these are more often a cross, a ring, a magnifier or a chevron than a letter.
_SYMBOL_LIKE = set("XxOo0QaVvIlLUKn8口一三二十个人八丨")


def _inside(inner: Found, outer: Found, share: float = 0.6) -> bool:
    return inner.rect.overlap(outer.rect) > share * inner.rect.area


def _is_character(found: Found, characters: list[Found]) -> bool:
    """A lone character that could be a symbol is text if it looks it, or stands among others."""
    mark, label = found.mark, found.label
    if not label.isalnum():
        return False
    if not mark or mark.kind == label:
        return found.conf >= MIN_CONF
    if found.conf < (0.9 if not label.isascii() else 0.8 if mark.text < 0.9 else MIN_CONF):
        return False
    if mark.text > (0.8 if label in _SYMBOL_LIKE else 0.15 if label.isascii() else 0.3):
        return True
    peers = {
        other.label
        for other in characters
        if other.label.isalnum()
        and other.label not in _SYMBOL_LIKE
        and (other.label.isdigit(), other.label.isascii()) == (label.isdigit(), label.isascii())
        and 0.6 < other.rect.height / found.rect.height < 1.6
    }
    return len(peers) >= 4 and (mark.kind == "ring" or not is_known(found))


def _is_icon(phrase: Found) -> bool:
    """Whether these few characters are what OCR made of an icon, as "000" of three dots."""
    unlike = phrase.mark and phrase.mark.text < 0.03 and (is_known(phrase) or phrase.conf < 0.9)
    return bool(unlike) or phrase.conf < MIN_CONF


def _is_in_middle(glyph: Found, box: Found) -> bool:
    return grown(glyph.rect, glyph.rect.height / 3).holds(box.rect.x, box.rect.y)


def _with_glyphs_mark(icon: Found, glyphs: list[Found]) -> Found:
    """The detector's box is loose. The one glyph in its middle shows the thing more closely."""
    inside = [g for g in glyphs if _inside(g, icon) or _inside(icon, g)]
    known = [g for g in inside if is_known(g) and _is_in_middle(g, icon)]
    if known and (len(inside) == 1 or not is_known(icon)):
        glyph = max(known, key=lambda g: g.rect.area)
        return (
            replace(glyph, conf=icon.conf)
            if glyph.rect.area < icon.rect.area / 12 or is_toggle(glyph)
            else replace(icon, mark=glyph.mark)
        )
    return icon


def _outermost(glyphs: list[Found]) -> list[Found]:
    """A button is one row with the symbol on it. A shape that only lies behind one is another."""

    def is_on(inner: Found, outer: Found) -> bool:
        behind = is_known(inner) and not is_known(outer) and not _is_in_middle(inner, outer)
        return outer.rect.area > inner.rect.area and _inside(inner, outer) and not behind

    return [
        _with_glyphs_mark(outer, [g for g in glyphs if is_on(g, outer)])
        if not is_known(outer)
        else outer
        for outer in glyphs
        if not any(is_on(outer, other) for other in glyphs)
    ]


def _is_monogram(text: Found, shapes: list[Found], words: list[Found], point: float) -> bool:
    """Initials on a disc, just before the name that they stand for, are that person's picture."""
    return (
        len(text.label) <= 2
        and text.label.isupper()
        and any(
            word.label.startswith(text.label[0])
            and word.rect.shares_line_with(disc.rect)
            and -8 * point < word.rect.left - disc.rect.right < 28 * point
            for disc in shapes
            if _inside(text, disc) and 1.2 * text.rect.width < disc.rect.width < 72 * point
            for word in words
        )
    )


def _only_wraps(icon: Found, texts: list[Found], others: list[Found], point: float) -> bool:
    """Whether the box is a row, a button or a caption, which what is inside it already lists."""
    lines = [text for text in texts if _inside(text, icon, 0.5) or _inside(icon, text)]
    wide = icon.rect.width > 1.6 * icon.rect.height
    if not lines:
        return wide and any(_inside(other, icon) for other in others)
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
        if _inside(t, icon, 0.5)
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


def merge(
    size: tuple[int, int],
    point: float,
    blind: Rect | None,
    *,
    desktop: bool,
    phrases: list[Found],
    icons: list[Found],
    glyphs: list[Found],
    switches: list[Found],
    index: list[Found],
) -> Listing:
    """`size` is the picture's width and height. A glyph with a label was read as one character."""
    width, height = size
    phrases = [p for p in distinct(phrases, 0.5) if not any(_inside(p, s) for s in switches)]
    words = [p for p in phrases if len(p.label) > 1 and any(c.isalnum() for c in p.label)]
    words = [word for word in words if not _is_icon(word)]
    glyphs = [g for g in glyphs if not any(_inside(g, f, 0.35) for f in (*words, *switches))]
    glyphs = [g for g in glyphs if g.label or g.conf >= SURE_GLYPH or is_known(g)]
    lone = [p for p in phrases if len(p.label) == 1 and not any(_inside(p, w) for w in words)]
    read = [g for g in glyphs if g.label]
    lone = [p for p in lone if p.conf >= MIN_CONF]
    lone += [g for g in read if not any(g.rect.overlap(p.rect) for p in lone)]
    lone = with_whole_keyboard(lone)
    # A phone's rings and avatars are as large as its letters. A desktop's lone 8 is a result.
    figures = [c for c in lone if desktop and c.label in "0123456789%()"]
    if len({c.label for c in figures}) < 8:  # on a keypad, even a doubtful one is a key
        figures = [c for c in figures if c.conf > 0.9]
    texts = words + [c for c in lone if c in figures or _is_character(c, lone)]
    if not desktop:
        texts = [t for t in texts if not _is_monogram(t, [*glyphs, *icons], words, point)]
    # A symbol that OCR found is still something to tap.
    glyphs += [
        Found(p.rect, 0.4, mark=p.mark)
        for p in phrases
        if (p.rect.height >= _SMALLEST_SYMBOL_POINTS * point or is_known(p))
        and not any(p.rect.overlap(t.rect) > 0.2 * p.rect.area for t in texts)
        and not any(p.rect.overlap(g.rect) for g in glyphs if is_known(g) or not is_known(p))
    ]
    glyphs = [
        g
        for g in glyphs
        if not any(_inside(g, t, 0.35) for t in texts) and not _only_wraps(g, texts, [], point)
    ]
    glyphs = _outermost(glyphs)

    icons = [
        _without_caption(icon, texts)
        for icon in icons
        if icon.rect.area < width * height / 4
        and not any(_inside(s, icon) or _inside(icon, s) for s in switches)
        and not _only_wraps(icon, texts, glyphs, point)
    ]
    icons = distinct(icons, 0.45)
    icons += _gaps_in_grid(icons, words, point)
    icons = [_with_glyphs_mark(i, [g for g in glyphs if _same_target(g, i, point)]) for i in icons]
    glyphs = [g for g in glyphs if not any(_same_target(g, icon, point) for icon in icons)]
    top_bar = 0 if desktop else STATUS_BAR * height
    marks = [replace(f, label="") for f in (*icons, *glyphs) if f.rect.y > top_bar]
    marks = [m for m in marks if not (m.mark and m.mark.kind == "nothing" and m.mark.is_sure)]
    marks = with_names(marks, texts, point, size)

    elements = []
    for found in (*texts, *index, *marks, *switches):
        rect = found.rect
        under = bool(blind and blind.holds(rect.x, rect.y)) and found not in words
        if under and not (
            found.name == "switch"
            or found.label in set("123456789")
            or (found.state and not found.mark)
        ):
            continue
        left, right = max(0.0, rect.left / width), min(1.0, rect.right / width)
        top, bottom = max(0.0, rect.top / height), min(1.0, rect.bottom / height)
        if (
            min((right - left) * width, (bottom - top) * height)
            >= (1 if found.name else _TINY_POINTS) * point
        ):
            box = Box(left, top, right, bottom)
            elements.append(
                Element(
                    0,
                    "text" if found.label else "icon",
                    found.label,
                    box,
                    max(found.conf, 0.3),
                    found.state,
                    found.name,
                    "covered" if under else None,
                )
            )
    return Listing.of(elements)


def _same_target(glyph: Found, icon: Found, point: float) -> bool:
    """A glyph is part of an icon, unless the icon is a card with buttons of its own."""
    a: Rect = icon.rect
    if _inside(icon, glyph):
        return True
    small = max(a.width, a.height) < 80 * point
    return _inside(glyph, icon) and (small or glyph.rect.holds(a.x, a.y))
