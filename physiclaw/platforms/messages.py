"""Apple's Messages: a thread's title, its lines and its field."""

from __future__ import annotations

import re
from typing import NamedTuple

from physiclaw.listing import STATUS_BAR, Element, Listing, labels
from physiclaw.platforms.ios import places
from physiclaw.platforms.ios.keyboard import find_keyboard

# The title stands under an avatar, at 0.131 on a phone with a notch and 0.145 on one with an
# island, and at 0.151 from iOS 26. The first date follows at 0.173.
_HEADER = 0.162
# The field, and the row of suggestions, lie within this of the keyboard's top row.
_ABOVE_KEYS = 0.15
_RECEIPT = re.compile(r"delivered|read( .{0,12}\d)?|已读|已送达", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"i?message ?(信息)?|text ?message( ?\W ?(sms|rcs))?|短信( ?\W ?(sms|rcs))?|信息|訊息",
    re.IGNORECASE,
)


class Line(NamedTuple):
    incoming: bool
    text: str


def _centred_words(row: Element) -> str:
    """From iOS 26 the bubbles pass behind the title, and OCR may join their words to it."""
    box, label = row.bbox, row.label
    for piece in (re.match(".*", label), *re.finditer(r"[^ >›〉]+( [^ >›〉]+)*", label)):
        assert piece
        x = box.left + box.width * sum(piece.span()) / 2 / len(label)
        if abs(x - 0.5) < 0.05 and box.width * len(piece[0]) / len(label) > 0.035:
            return piece[0].rstrip(" >›〉")
    return ""


def title(screen: Listing, owner: str) -> Element | None:
    """The owner's name, where a thread has its title. A near miss could be an impostor."""
    for e in screen.elements:
        if not (e.label and STATUS_BAR < e.bbox.y < _HEADER and (words := _centred_words(e))):
            continue
        if labels.read_exactly(owner, words):
            return e
        # Above the title there can be initials, and the blur of a wide bubble that has gone by.
        if len(words) > 2 and e.bbox.width < 0.5:
            return None
    return None


def _composer(screen: Listing) -> Element | None:
    """The button at the start of the field's line."""
    starts = (e for e in screen.elements if e.bbox.x < 0.14 and e.bbox.y > 0.4)
    return next((e for e in starts if e.name in ("add", "camera")), None)


def lines(screen: Listing, heading: Element, margin: float) -> list[Line]:
    """What was received begins within `margin` of the left edge. Dates stand in the middle."""
    keyboard, composer = find_keyboard(screen), _composer(screen)
    floor = keyboard.top - _ABOVE_KEYS if keyboard else places.BOTTOM_BAR
    floor = min(floor, composer.bbox.top) if composer else floor
    return [
        Line(e.bbox.left < margin, e.label)
        for e in screen.elements
        if e.label
        and heading.bbox.bottom < e.bbox.top
        and e.bbox.y < floor
        and (e.bbox.left < margin or (e.bbox.x > 0.56 and not _RECEIPT.fullmatch(e.label)))
    ]


def empty_field(screen: Listing, label: str) -> list[Element]:
    """If `label` is "Message" or the like: the field, whichever of its placeholders it has."""
    if screen.desk_pt or not _PLACEHOLDER.fullmatch(label):
        return []
    composer, found = _composer(screen), []
    for e in screen.elements:
        # The faint plus before the field may be missed, or read as a part of its words.
        words = e.label.strip("+| ")
        is_apples = words.lower().startswith(("imessage", "text message")) and e.bbox.y > 0.4
        in_line = composer and e.bbox.shares_line_with(composer.bbox)
        if _PLACEHOLDER.fullmatch(words) and (in_line or (is_apples and e.bbox.left < 0.25)):
            found.append(e)
    return found
