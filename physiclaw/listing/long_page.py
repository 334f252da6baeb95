"""Piece a page that is longer than the screen together, from the looks between scrolls."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import median

from physiclaw.listing.element import Element, quote
from physiclaw.listing.listing import Listing
from physiclaw.listing.names import UNREADABLE

# Of the screen's height, and of its width: two readings of one row are this near each other.
_SAME_HEIGHT, _SAME_START = 0.011, 0.05
# So many rows have to agree on how far the page has moved.
_FEWEST_IN_COMMON = 2
# Shares of the characters in both looks: the least that agree, and those of a page that stayed put.
_LEAST_AGREED, _STAYED = 0.5, 0.9
# A page stops short at its end, so the stroke's length outweighs no more agreement than this.
_MOST_FOR_STROKE = 0.2


@dataclass(frozen=True)
class _Placed:
    """`depth` is in screens from the top of the first one."""

    row: Element
    depth: float
    look: int


def _content(listing: Listing) -> list[Element]:
    rows = (e for e in listing.below_status_bar if e.blocked != "covered")
    return [e for e in rows if e.label or e.state or e.name == UNREADABLE]


def _is_alike(a: Element, b: Element, moved: float) -> bool:
    is_level = abs(a.bbox.y - b.bbox.y - moved) < _SAME_HEIGHT
    return is_level and a.label == b.label and abs(a.bbox.x - b.bbox.x) < _SAME_START


def _agreed(old: list[Element], new: list[Element], moved: float) -> float:
    """The share of the characters of `new`. A badge's 1 is on many rows, and says little."""
    alike = (e for e in new if any(_is_alike(a, e, moved) for a in old))
    return sum(len(e.label) for e in alike) / max(1, sum(len(e.label) for e in new))


def _distance(old: list[Element], new: list[Element], stroke: float) -> float | None:
    """Where rows repeat, several distances fit as well. The nearest to the stroke's is taken."""
    shifts = [
        a.bbox.y - b.bbox.y
        for a in old
        for b in new
        if a.label and _is_alike(a, b, a.bbox.y - b.bbox.y) and a.bbox.y - b.bbox.y > _SAME_HEIGHT
    ]

    def fit(shift: float) -> tuple[bool, float]:
        """The share of the words in both looks that agree, less a little for being far off."""
        top = min(e.bbox.y for e in new if any(_is_alike(a, e, shift) for a in old))
        floor = max(e.bbox.y for e in old if any(_is_alike(e, b, shift) for b in new)) - shift
        both = [e for e in new if e.label and top <= e.bbox.y <= floor + _SAME_HEIGHT]
        agree = sum(any(_is_alike(a, e, shift) for a in old) for e in both)
        is_enough = agree >= _FEWEST_IN_COMMON and _agreed(old, both, shift) > _LEAST_AGREED
        return is_enough, agree / (len(both) + 1) - min(abs(shift - stroke), _MOST_FOR_STROKE)

    best = max(shifts, key=fit, default=None)
    if best is None or not fit(best)[0]:
        return None
    return median(shift for shift in shifts if abs(shift - best) < _SAME_HEIGHT / 2)


class LongPage:
    """Rows are told apart by their place on the page, so those that truly repeat are kept."""

    def __init__(self, first: Listing) -> None:
        self._looks, self._offsets = [_content(first)], [0.0]

    def has_stayed(self, listing: Listing) -> bool:
        """A page that is hardly longer than the screen moves by less than a line."""
        return _agreed(self._looks[-1], _content(listing), 0) > _STAYED

    def add(self, listing: Listing, stroke: float) -> bool:
        """`stroke` is how far the finger went. False if it cannot be joined to the last look."""
        rows = _content(listing)
        if (moved := _distance(self._looks[-1], rows, stroke)) is None:
            return False
        self._looks.append(rows)
        self._offsets.append(self._offsets[-1] + moved)
        return True

    def replace_last(self, listing: Listing) -> None:
        """More rows have come, with no scroll."""
        self._looks[-1] = _content(listing)

    def _fixed(self) -> list[Element]:
        """The words of the bars: they stay put in every look, and are not carried along."""
        first, *later = self._looks
        if not later:
            return []
        stays = [e for e in first if all(any(_is_alike(e, b, 0) for b in each) for each in later)]
        moved = self._offsets[1]
        return [
            e
            for e in stays
            if not any(_is_alike(e, b, moved) for b in later[0])
            and not any(_is_alike(a, e, moved) for a in first)
            and sum(each.label == e.label for each in first) == 1
        ]

    def _rows(self) -> list[_Placed]:
        """Between two looks, each part is taken from the one that had it further from a bar."""
        fixed, rows, begins = self._fixed(), [], -1.0
        looks = [
            [
                _Placed(e, e.bbox.y + offset, number)
                for e in look
                if not any(_is_alike(e, bar, 0) for bar in fixed)
            ]
            for number, (look, offset) in enumerate(zip(self._looks, self._offsets, strict=True))
        ]
        for look, following in zip(looks, [*looks[1:], []], strict=True):
            in_both = [
                a.depth
                for a in look
                if any(_is_alike(a.row, b.row, a.row.bbox.y - a.depth + b.depth - b.row.bbox.y)
                       for b in following)
            ]  # fmt: skip
            ends = _gap_near(median(in_both), look) if in_both else float("inf")
            rows += [each for each in look if begins < each.depth <= ends]
            begins = ends
        return rows

    def lines(self) -> list[str]:
        """Each line's words from left to right, and the state of any switch or tick on it."""
        lines: list[list[_Placed]] = []
        for each in sorted(self._rows(), key=lambda placed: placed.depth):
            if not (lines and each.depth - lines[-1][0].depth < _SAME_HEIGHT):
                lines.append([])
            lines[-1].append(each)
        return [
            " ".join(_in_words(each.row) for each in sorted(line, key=lambda p: p.row.bbox.x))
            for line in lines
        ]


def _gap_near(depth: float, look: list[_Placed]) -> float:
    """A depth at which no line is cut in two."""
    depths = sorted(each.depth for each in look)
    pairs = zip(depths, [*depths[1:], depths[-1] + 4 * _SAME_HEIGHT], strict=True)
    gaps = [(a + b) / 2 for a, b in pairs if b - a > _SAME_HEIGHT]
    return min(gaps, key=lambda gap: abs(gap - depth))


def _in_words(row: Element) -> str:
    if row.label:
        return quote(row.label) + (" (chosen)" if row.state == "on" else "")
    return f"({row.name or 'switch'} {row.state})" if row.state else "(unreadable)"
