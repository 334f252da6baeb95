"""Guess from a listing which parts of the screen scroll, and how to stroke one."""

from __future__ import annotations

from dataclasses import dataclass, replace

from physiclaw.gestures import NO_GLIDE, Swipe
from physiclaw.listing import PHONE, Box, Element, Listing, ScreenPoint
from physiclaw.platforms.keyboard import Keyboard

# A stroke that starts beyond these belongs to a bar or to the system.
_DOWN = 0.15, 0.85
_SHORTEST = 0.06
# Rows further apart than this are not of one list.
_APART = 0.13
# A list or a strip has at least the first number of things, and with the second it is the page.
_FEWEST_ROWS, _LONG_LIST = 3, 6
# Of the screen's height: a row, a list, and the field and suggestions that stand on a keyboard.
_TALLEST_ROW, _SHORTEST_LIST, _OVER_KEYS = 0.1, 0.12, 0.11
# Of its width. A box wider than the first may scroll sideways, a strip of chips is wider than the
# second, and what ends within the third of a side is cut off there.
_WIDE_BOX, _WIDE_STRIP, _CUT_OFF = 0.4, 0.6, 0.025
# Below the first are only tabs. A finger within the second of a slider's line is on it.
_TAB_BAR, _ON_SLIDER = 0.9, 0.03


@dataclass(frozen=True)
class Region:
    """From `low` to `high` along the way that it scrolls, and at `across` the other way."""

    sideways: bool
    low: float
    high: float
    across: float
    share: float = 0.86
    """Of its length, for one stroke. The rest shows both before and after."""

    def swipe(self, way: int, length: float | None = None) -> Swipe:
        """`way` is 1 to show what is further down or right. With a `length`, about the middle."""
        span = self.high - self.low
        length = max(_SHORTEST * (1 + self.sideways), min(length or 1, span * self.share))
        start = (self.low + self.high) / 2 + way * min(length, span * 0.9) / 2
        ends = [(each, self.across) for each in (start, min(0.95, max(0.05, start - way * length)))]
        first, last = (ScreenPoint(*(end if self.sideways else end[::-1])) for end in ends)
        return Swipe(first, last, "fast", NO_GLIDE)

    def swipe_back(self, stroke: Swipe) -> Swipe:
        """As far the other way as `stroke` went, if the screen has room."""
        across, down = (start - end for start, end in zip(stroke.at, stroke.end, strict=True))
        start = self.swipe(-1 if across + down > 0 else 1).at
        end = (min(0.95, max(0.05, each)) for each in (start.x + across, start.y + down))
        return replace(stroke, at=start, end=ScreenPoint(*end))

    def within(self, box: Box) -> Region:
        """As much of `box` as a stroke may start in."""
        low, high = (box.left, box.right) if self.sideways else (box.top, box.bottom)
        least, most = PHONE.clear_columns if self.sideways else _DOWN
        low, high = max(least, low), min(most, high)
        return replace(self, low=low, high=high) if high - low > _SHORTEST else self


def _in_front(listing: Listing, keyboard: Keyboard | None) -> tuple[list[Element], float]:
    """What is not behind a veil or a keyboard, and where the room for it ends."""
    floor = keyboard.top - _OVER_KEYS if keyboard else 1
    rows = [e for e in listing.below_status_bar if e.bbox.y < floor]
    return [e for e in rows if e.blocked != "covered"], floor


def _runs(rows: list[Element]) -> list[tuple[int, Box]]:
    """Each stack of close rows: how many they are, and the box around them."""
    runs: list[tuple[int, Box]] = []
    for box in sorted((e.bbox for e in rows), key=lambda box: box.top):
        if runs and box.top - runs[-1][1].bottom < _APART:
            runs[-1] = runs[-1][0] + 1, runs[-1][1].union(box)
        else:
            runs.append((1, box))
    return runs


def _upright(listing: Listing, keyboard: Keyboard | None, within: Box | None) -> list[Region]:
    rows, floor = _in_front(listing, keyboard)
    page = Region(False, _DOWN[0], min(floor, _DOWN[1]), 0.5)
    if within:
        left, right = listing.layout.clear_columns
        x = min(right, max(left, within.x))
        # Of a row, only its own place is sure to be in the region. A first stroke shows the rest.
        low, high = (within.top, within.bottom) if within.height > _TALLEST_ROW else (within.y,) * 2
        return [Region(False, low, high, x)]
    veiled = any(e.blocked == "covered" and len(e.label) > 1 for e in listing.elements)
    runs = [(n, box) for n, box in _runs(rows) if n >= _FEWEST_ROWS and box.height > _SHORTEST_LIST]
    found = [page.within(box) for _, box in sorted(runs, key=lambda run: -run[0])[:2]]
    # A sheet's rows are all that may be touched. A page may go on below its words, in pictures.
    if not (veiled and found):
        found = [page, *found] if not runs or runs[0][0] < _LONG_LIST else [*found, page]
    main = found[0]
    middle = (main.low + main.high) / 2
    return [*found, replace(main, low=middle - 0.06, high=middle + 0.06)]


def _sideways(
    listing: Listing, keyboard: Keyboard | None, within: Box | None, way: int
) -> list[Region]:
    layout = listing.layout
    if within:
        whole = Region(True, *layout.clear_columns, within.y)
        return [
            whole.within(within)
            if within.width > _WIDE_BOX and within.height > _TALLEST_ROW
            else whole
        ]
    rows, scores = _in_front(listing, keyboard)[0], {}
    for first in rows:
        line = [e for e in rows if e.bbox.shares_line_with(first.bbox) and e.kind == first.kind]
        left, right = min(e.bbox.left for e in line), max(e.bbox.right for e in line)
        is_cut = right > 1 - _CUT_OFF if way > 0 else left < _CUT_OFF
        # A list's row, with its words and its value, may be deleted by such a stroke.
        many = len(line) + is_cut >= _FEWEST_ROWS
        if many and right - left > _WIDE_STRIP and not any(e.state and not e.label for e in line):
            at_an_end = not layout.title_bar < first.bbox.y < layout.bottom_bar
            scores[line[0].bbox.y] = 3 * is_cut + min(4, len(line)) - 4 * at_an_end
    best = sorted((y for y in scores if y < _TAB_BAR), key=lambda y: -scores[y])
    return [Region(True, *layout.clear_columns, y) for y in best[:4]]


def regions(
    listing: Listing, keyboard: Keyboard | None, within: Box | None, way: int, *, sideways: bool
) -> list[Region]:
    """The likeliest first, and no two whose strokes start at one place."""
    found: list[Region] = []
    likely = (
        _sideways(listing, keyboard, within, way)
        if sideways
        else _upright(listing, keyboard, within)
    )
    for region in likely:
        y = region.swipe(way).at.y
        if all(abs(y - old.swipe(way).at.y) > (0.03 if sideways else 0.1) for old in found):
            found.append(region)
    return found


def off_sliders(stroke: Swipe, listing: Listing) -> Swipe:
    """A finger that lands on a slider may move it, whichever way it goes on."""
    way = 1 if stroke.end.y > stroke.at.y else -1
    for box in sorted((e.bbox for e in listing.named("slider")), key=lambda box: way * box.y):
        if (
            abs(stroke.at.y - box.y) < _ON_SLIDER
            and abs(stroke.end.y - box.y) > _ON_SLIDER + _SHORTEST
        ):
            stroke = replace(stroke, at=ScreenPoint(stroke.at.x, box.y + way * _ON_SLIDER))
    return stroke
