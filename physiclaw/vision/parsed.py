"""What one look found, kept so that the next need not find it again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from physiclaw.listing import Listing, Rect
from physiclaw.vision.change import PixelMap, Plane
from physiclaw.vision.found import Found, moved
from physiclaw.vision.pictures import crop

Legibility = Literal["read", "doubtful", "poor", "unread"]
"""Of a line. Only an unread one is, on its own evidence, writing that OCR cannot read."""


@dataclass(frozen=True)
class Line:
    rect: Rect
    phrases: list[Found]
    legibility: Legibility = "read"


Thing = TypeVar("Thing", Line, Found)


@dataclass(frozen=True)
class ParsedScreen:
    listing: Listing
    pixel_map: PixelMap
    lines: list[Line]
    icons: list[Found]
    glyphs: list[Found]
    switches: list[Found]


class Unchanged:
    """What an old sight holds that is still there. Each way is a scroll, and what differs by it."""

    def __init__(self, old: ParsedScreen, ways: Sequence[tuple[float, Plane]] = ()) -> None:
        self._lines, self._ways = old.lines, ways
        self._marked = [found for found in (*old.glyphs, *old.icons) if found.mark]

    def _same(self, things: Sequence[Thing], rect: Rect) -> tuple[Thing, float] | None:
        for down, changed in self._ways:
            then = moved(rect, 0, -down)
            for thing in things:
                if thing.rect.iou(then) > 0.7:
                    both = moved(thing.rect, 0, down).union(rect)
                    if (
                        both.top >= 0
                        and both.bottom <= len(changed)
                        and not crop(changed, both).any()
                    ):
                        return thing, down
        return None

    def line_at(self, rect: Rect) -> Line | None:
        if not (same := self._same(self._lines, rect)):
            return None
        line, down = same
        phrases = [phrase.moved(0, down) for phrase in line.phrases]
        return Line(moved(line.rect, 0, down), phrases, line.legibility)

    def mark_at(self, rect: Rect) -> Found | None:
        same = self._same(self._marked, rect)
        return same[0] if same else None
