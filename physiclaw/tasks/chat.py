"""Read the owner's thread, and tell which of its messages are new."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from physiclaw.listing import STATUS_BAR, Element, Listing, labels

_TITLE_BAR, _COMPOSER = 0.135, 0.88
# The field, and the row of suggestions, lie within this of the keyboard's top row.
_ABOVE_KEYS = 0.15
_RECEIPT = re.compile(r"delivered|read( .{0,12}\d)?|已读|已送达", re.IGNORECASE)


class Line(NamedTuple):
    incoming: bool
    text: str


def title(screen: Listing, owner: str) -> Element | None:
    """The owner's name, where a thread has its title. A near miss could be an impostor."""
    for e in screen.elements:
        placed = STATUS_BAR < e.bbox.y < _TITLE_BAR and abs(e.bbox.x - 0.5) < 0.06
        if placed and labels.read_exactly(owner, e.label):
            return e
    return None


def lines(screen: Listing, heading: Element, margin: float) -> list[Line]:
    """What was received begins within `margin` of the left edge. Dates stand in the middle."""
    keys = [e.bbox.y for e in screen.elements if len(e.label) == 1 and e.bbox.y > 0.55]
    floor = sorted(keys)[4] - _ABOVE_KEYS if len(keys) > 15 else _COMPOSER
    return [
        Line(e.bbox.left < margin, e.label)
        for e in screen.elements
        if e.label
        and heading.bbox.bottom < e.bbox.y < floor
        and (e.bbox.left < margin or (e.bbox.x > 0.56 and not _RECEIPT.fullmatch(e.label)))
    ]


def unread(before: Sequence[Line], now: Sequence[Line]) -> list[str]:
    """The lines received since `before`. Where that is in doubt, it errs towards none."""

    def overlap(end: int) -> int:
        """How many lines agree, if `before` ended where `now[:end]` does."""
        pairs = list(zip(reversed(before), reversed(now[:end]), strict=False))
        same = [a.incoming == b.incoming and fuzz.ratio(a.text, b.text) >= 90 for a, b in pairs]
        return sum(same) if same and same[0] and sum(same) > len(same) / 2 else 0

    # A thread too short to fill the screen has no older lines that could have come into view.
    later = 1 if len(before) > 3 else -1
    end = max(range(len(now) + 1), key=lambda end: (overlap(end), later * end))
    if not before:
        end = 0
    elif not overlap(end):  # what was known has scrolled away, so only the unanswered counts
        end = max((n + 1 for n, line in enumerate(now) if not line.incoming), default=0)
    return [line.text for line in now[end:] if line.incoming]
