"""Picker wheels: a column of values that fade away from the chosen one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING

import numpy as np

from physiclaw.listing import Box, Element, Listing, labels

if TYPE_CHECKING:  # OpenCV is slow to load
    from physiclaw.vision.pictures import Picture

_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
# Rows are 30 to 44 points apart.
_PITCHES = 0.016, 0.06
# How much more the chosen value stands out than any other.
_STRONGER = 1.1
# A wheel shows at most the first many rows on a side, and at least the second on both together.
_MOST_ON_A_SIDE, _FEWEST_BESIDE = 4, 3
# Of the screen's width: its values line up this closely, by their starts, middles or ends.
_ALIGNED = 0.03


def rank(label: str) -> tuple[str, float] | None:
    """What kind of value it is, and where it stands among its kind."""
    word = label.strip(" .").lower()
    for kind in (_MONTHS, _DAYS):
        for number, name in enumerate(kind.split()):
            if word in (name, name[:3]):
                return kind, number
    if len(numbers := re.findall(r"\d+(?:\.\d+)?", label)) != 1:
        return None
    return "year" if re.fullmatch(r"(19|20)\d\d", numbers[0]) else "number", float(numbers[0])


def is_value(wanted: str, row: Element) -> bool:
    """5 is also "05" and "5 min", and March is "Mar"."""
    bare = rank(wanted) if re.fullmatch(r"[\d.]+|[A-Za-z]+", wanted.strip()) else None
    return bool(bare and bare == rank(row.label)) or labels.read_exactly(wanted, row.label)


@dataclass(frozen=True)
class Wheel:
    rows: list[Element]
    chosen: Element

    @property
    def pitch(self) -> float:
        return min(abs(e.bbox.y - self.chosen.bbox.y) for e in self.rows if e != self.chosen)

    @property
    def kind(self) -> str | None:
        found = rank(self.chosen.label)
        return found[0] if found else None

    def rows_to(self, wanted: str) -> float | None:
        """How far down it is, if it shows or if the values are in an order that tells."""
        if shown := [n for n, row in enumerate(self.rows) if is_value(wanted, row)]:
            return min((n - self.rows.index(self.chosen) for n in shown), key=abs)
        goal, now = rank(wanted), rank(self.chosen.label)
        ranks = [found[1] for row in self.rows if (found := rank(row.label))]
        step = median(b - a for a, b in pairwise(ranks)) if len(ranks) > 1 else 0
        return (goal[1] - now[1]) / step if goal and now and step else None


def _strength(row: Element, picture: Picture) -> float:
    left, top, right, bottom = map(int, np.multiply(list(row.bbox), picture.shape[1::-1] * 2))
    pixels = picture[top : bottom + 1, left : right + 1].reshape(-1, 3).astype(int)
    return float(np.percentile(np.abs(pixels - np.median(pixels, axis=0)).max(axis=1), 97))


def _are_aligned(a: Box, b: Box) -> bool:
    return min(abs(a.left - b.left), abs(a.x - b.x), abs(a.right - b.right)) < _ALIGNED


def _column(start: Element, texts: list[Element], way: int) -> list[Element]:
    found = [start]
    while len(found) <= _MOST_ON_A_SIDE:
        last = found[-1].bbox
        in_reach = (e for e in texts if _PITCHES[0] < way * (e.bbox.y - last.y) < _PITCHES[1])
        near = [e for e in in_reach if _are_aligned(e.bbox, last)]
        if not near:
            break
        found.append(min(near, key=lambda e: abs(e.bbox.y - last.y)))
    return found[1:]


def find_wheels(listing: Listing, picture: Picture) -> list[Wheel]:
    texts = [e for e in listing.elements if e.label and e.blocked != "covered"]
    strength = {e: _strength(e, picture) for e in texts}

    def fading(chosen: Element, way: int) -> list[Element]:
        rows: list[Element] = []
        for row in _column(chosen, texts, way):
            if strength[row] * _STRONGER > strength[chosen]:
                break
            rows.append(row)
        return rows

    wheels = []
    for chosen in texts:
        above, below = fading(chosen, -1), fading(chosen, 1)
        sides = [(side, _column(chosen, texts, way)) for side, way in ((above, -1), (below, 1))]
        # At its end a wheel has rows on one side only. So has a heading, but those do not fade.
        rest = above or below
        fades = len(rest) > 1 and strength[rest[0]] > _STRONGER * strength[rest[-1]]
        in_order = bool(rest) and all(rank(e.label) for e in (chosen, *rest))
        outshone = any(column and not side for side, column in sides)
        both = bool(above and below) and len(above + below) >= _FEWEST_BESIDE
        if not outshone and (both or fades or in_order):
            wheels.append(Wheel([*above[::-1], chosen, *below], chosen))
    return wheels
