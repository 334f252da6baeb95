"""Merge what each finder saw into one listing, with one row for each thing."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.listing import STATUS_BAR, Box, Element, Listing, Rect
from physiclaw.vision.found import Found, distinct
from physiclaw.vision.keyboard import with_whole_keyboard

_TINY_POINTS = 5
# A list's A-to-Z index is this small. Only some of it is ever read, and no tip can pick one letter.
_INDEX_POINTS = 14.5
# Alone on a screen these are more often a cross, a ring, a magnifier or a chevron than a letter.
_SYMBOL_LIKE = set("XxOo0QaVvIlLUKn8口一三二十个人八丨")


def _inside(inner: Found, outer: Found, share: float = 0.6) -> bool:
    return inner.rect.overlap(outer.rect) > share * inner.rect.area


def _is_character(found: Found, characters: list[Found], point: float) -> bool:
    """A lone character that could be a symbol counts as text only among others, as on a keypad."""
    if not found.label.isalnum() or found.conf < (0.8 if found.label.isascii() else 0.97):
        return False
    if found.label.isalpha() and found.rect.height < _INDEX_POINTS * point:
        return False
    if found.label not in _SYMBOL_LIKE:
        return True
    peers = {
        other.label
        for other in characters
        if other.label.isalnum()
        and other.label not in _SYMBOL_LIKE
        and (other.label.isdigit(), other.label.isascii())
        == (found.label.isdigit(), found.label.isascii())
        and 0.6 < other.rect.height / found.rect.height < 1.6
    }
    return len(peers) >= 4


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
) -> Listing:
    """`size` is the picture's width and height. A glyph with a label was read as one character."""
    width, height = size
    phrases = [p for p in distinct(phrases, 0.5) if not any(_inside(p, s) for s in switches)]
    words = [p for p in phrases if len(p.label) > 1 and any(c.isalnum() for c in p.label)]
    glyphs = [g for g in glyphs if not any(_inside(g, f, 0.35) for f in (*words, *switches))]
    lone = [p for p in phrases if len(p.label) == 1 and not any(_inside(p, w) for w in words)]
    lone += [g for g in glyphs if g.label and not any(g.rect.overlap(p.rect) for p in lone)]
    lone = with_whole_keyboard(lone)
    # A phone's rings and avatars are as large as its letters. A desktop's lone 8 is a result.
    figures = [c for c in lone if desktop and c.label in "0123456789%()"]
    if len({c.label for c in figures}) < 8:  # on a keypad, even a doubtful one is a key
        figures = [c for c in figures if c.conf > 0.9]
    texts = words + [c for c in lone if c in figures or _is_character(c, lone, point)]
    if not desktop:
        texts = [t for t in texts if not _is_monogram(t, [*glyphs, *icons], words, point)]
    # A symbol that OCR found is still something to tap.
    glyphs += [
        Found(p.rect, 0.4)
        for p in phrases
        if p.rect.height >= _INDEX_POINTS * point
        and not any(p.rect.overlap(f.rect) for f in (*glyphs, *texts))
    ]
    glyphs = [
        g
        for g in glyphs
        if not any(_inside(g, t, 0.35) for t in texts) and not _only_wraps(g, texts, [], point)
    ]
    glyphs = [
        g for g in glyphs if not any(o.rect.area > g.rect.area and _inside(g, o) for o in glyphs)
    ]

    icons = [
        _without_caption(icon, texts)
        for icon in icons
        if icon.rect.area < width * height / 4
        and not any(_inside(s, icon) or _inside(icon, s) for s in switches)
        and not _only_wraps(icon, texts, glyphs, point)
    ]
    icons = distinct(icons, 0.45)
    icons += _gaps_in_grid(icons, words, point)
    glyphs = [g for g in glyphs if not any(_same_target(g, icon, point) for icon in icons)]
    top_bar = 0 if desktop else STATUS_BAR * height
    marks = [replace(f, label="") for f in (*icons, *glyphs) if f.rect.y > top_bar]

    elements = []
    for found in (*texts, *marks, *switches):
        rect = found.rect
        if blind and blind.holds(rect.x, rect.y) and found not in words:
            continue
        left, right = max(0.0, rect.left / width), min(1.0, rect.right / width)
        top, bottom = max(0.0, rect.top / height), min(1.0, rect.bottom / height)
        if min((right - left) * width, (bottom - top) * height) >= _TINY_POINTS * point:
            box = Box(left, top, right, bottom)
            elements.append(
                Element(
                    0, "text" if found.label else "icon", found.label, box, found.conf, found.state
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
