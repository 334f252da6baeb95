"""Merge what each finder saw into one listing, with one row for each thing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from physiclaw.listing import PHONE, Box, Element, Listing, Rect
from physiclaw.listing.names import UNREADABLE
from physiclaw.vision.found import Found, distinct, inside
from physiclaw.vision.glyphs import DOUBTFUL_GLYPH
from physiclaw.vision.icons import MIN_CONF
from physiclaw.vision.naming import SEEN_THROUGH_ASSISTIVE_TOUCH, is_known, with_names
from physiclaw.vision.shapes import joined
from physiclaw.vision.text_rows import characters_among, is_monogram, words_among

_TINY_POINTS, _SMALLEST_SYMBOL_POINTS = 5, 14.5


def _symbols(
    phrases: list[Found], texts: list[Found], glyphs: list[Found], point: float
) -> list[Found]:
    """What OCR found that is no text is still something to tap."""
    return [
        Found(p.rect, 0.4, mark=p.mark)
        for p in phrases
        if (p.rect.height >= _SMALLEST_SYMBOL_POINTS * point or is_known(p))
        and not any(inside(p, text, 0.2) for text in texts)
        and not any(p.rect.overlap(g.rect) for g in glyphs if is_known(g) or not is_known(p))
    ]


def _is_nothing(shape: Found) -> bool:
    return bool(shape.mark and shape.mark.kind == "nothing" and shape.mark.is_sure)


def _is_under(rect: Rect, blind: Rect | None) -> bool:
    """An app's icon sticks out far enough to be pressed."""
    if not (blind and blind.holds(rect.x, rect.y)):
        return False
    return rect.union(blind).width < 1.2 * blind.width or rect.height < 0.7 * blind.height


def _is_the_button(line: Found, blind: Rect | None) -> bool:
    return bool(blind and line.rect.overlap(blind) > line.rect.area / 2)


def _is_letter_of(glyph: Found, lines: Sequence[Found]) -> bool:
    return any(inside(glyph, line, 0.35) for line in lines)


def _is_believed(shape: Found, blind: Rect | None) -> bool:
    """AssistiveTouch is translucent. It is a disc with rings, so no ring under it is believed."""
    if not (blind and _is_under(shape.rect, blind)):
        return True
    mark, is_the_button = shape.mark, shape.rect.height > 0.75 * blind.height
    if not mark or is_the_button:
        return False
    # A letter that could not be read is listed too, since it may be the one that is wanted.
    return mark.text > 0.5 or (mark.is_sure and mark.kind in SEEN_THROUGH_ASSISTIVE_TOUCH)


def _elements(
    things: list[Found], size: tuple[int, int], point: float, blind: Rect | None
) -> Iterator[Element]:
    width, height = size
    for found in things:
        rect = found.rect
        under = _is_under(rect, blind) and not found.label
        left, right = max(0.0, rect.left / width), min(1.0, rect.right / width)
        top, bottom = max(0.0, rect.top / height), min(1.0, rect.bottom / height)
        thinnest = min((right - left) * width, (bottom - top) * height) / point
        if thinnest >= (1 if found.name else _TINY_POINTS):
            box, conf = Box(left, top, right, bottom), max(found.conf, MIN_CONF)
            is_text = found.label or found.name == UNREADABLE
            row = Element(0, "text" if is_text else "icon", found.label, box, conf)
            yield replace(
                row, state=found.state, name=found.name, blocked="covered" if under else None
            )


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
    hidden: list[Found],
    index: list[Found],
    unreadable: Sequence[Found] = (),
) -> Listing:
    """`size` is the picture's width and height. `hidden` are toggles that no finder saw."""
    width, height = size
    phrases = [p for p in distinct(phrases, 0.5) if not any(inside(p, s) for s in switches)]
    words = words_among(phrases)
    top_bar = 0 if desktop else PHONE.status_bar * height
    unreadable = [u for u in unreadable if u.rect.y > top_bar and not _is_the_button(u, blind)]
    glyphs = [g for g in glyphs if not any(inside(g, f, 0.35) for f in (*words, *switches))]
    glyphs = [g for g in glyphs if not _is_letter_of(g, unreadable)]
    glyphs = [g for g in glyphs if g.conf > DOUBTFUL_GLYPH or is_known(g, 0.93)]
    texts = words + characters_among(phrases, glyphs, words, desktop=desktop)
    if not desktop:
        texts = [t for t in texts if not is_monogram(t, [*glyphs, *icons], words, point)]
    icons = [
        icon
        for icon in icons
        if icon.rect.area < width * height / 4
        and not any(inside(s, icon) or inside(icon, s) for s in (*switches, *index))
    ]
    texts += unreadable
    shapes = joined(icons, glyphs + _symbols(phrases, texts, glyphs, point), texts, point)
    shapes = [replace(f, label="") for f in shapes if f.rect.y > top_bar and not _is_nothing(f)]
    shapes = [s for s in shapes if _is_believed(s, blind)]
    shapes = [s for s in shapes if not any(inside(switch, s) for switch in switches)]
    listed = [*switches, *filter(is_known, shapes)]
    hidden = [h for h in hidden if not any(h.rect.overlap(each.rect) for each in listed)]
    shapes = [s for s in shapes if not any(inside(s, h, 0.3) for h in hidden)] + hidden
    shapes = with_names(shapes, texts, point, size)
    return Listing.of(_elements([*texts, *index, *shapes, *switches], size, point, blind))
