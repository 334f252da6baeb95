"""What changed between two listings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Protocol

from physiclaw.json_data import JsonData
from physiclaw.listing import labels
from physiclaw.listing.box import Box, JsonBox
from physiclaw.listing.element import Element, quote
from physiclaw.listing.layout import Layout
from physiclaw.listing.names import UNREADABLE

# Of the screen's height: a row that has not moved is found again within this.
_JITTER = 0.008
# An icon's box may be this many times as large at one look as at another.
_ICON_GROWTH = 2
# OCR's confidence, and the share of their union that two boxes of one line have in common.
_SURE, _SAME_BOX = 0.97, 0.6
# The listing that follows a diff has the rest.
_MOST_NAMED, _LONGEST_NAME = 3, 40

Pair = tuple[Element, Element]


class Pixels(Protocol):
    """The picture behind a listing."""

    def changes_since(self, earlier: Any) -> list[Box] | None:
        """Where the two pictures differ, or None if they cannot be compared."""


@dataclass(frozen=True)
class Diff(JsonData):
    """`scrolled` is in screens, positive when the page moved up to show what was below.

    `moved` holds (before, after) pairs, less those that the scroll explains. `repainted` holds
    the places where only the pixels changed. `flashed` came in between, and has gone again.
    """

    appeared: tuple[Element, ...] = ()
    vanished: tuple[Element, ...] = ()
    moved: tuple[Pair, ...] = ()
    flipped: tuple[Element, ...] = ()
    scrolled: float = 0.0
    repainted: tuple[JsonBox, ...] = ()
    flashed: tuple[Element, ...] = ()

    @property
    def changed(self) -> bool:
        return self != Diff()

    def __str__(self) -> str:
        lines = [headline(self)]
        if self.flashed:  # no listing has these, so they are given whole
            words = ", ".join(quote(e.label) for e in self.flashed[: 2 * _MOST_NAMED])
            lines.append(f"showed for a moment, and has gone: {words}")
        if self.scrolled:
            way = "down" if self.scrolled > 0 else "up"
            lines.append(f"scrolled: {way} by {abs(self.scrolled):.2f} of the screen")
        for title, names in (
            ("flipped", [f"{_toggle(e)} is now {e.state}" for e in self.flipped]),
            ("appeared", _words_first(self.appeared)),
            ("vanished", _words_first(self.vanished)),
            ("moved", [_name(after) for _, after in self.moved]),
            ("repainted", [str(box) for box in self.repainted]),
        ):
            # Where rows came or went, the pixels around them add nothing.
            if names and not (title == "repainted" and len(lines) > 1):
                more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
                lines.append(f"{title}: {', '.join(names[:_MOST_NAMED])}{more}")
        return "\n".join(lines)


def headline(diff: Diff) -> str:
    return f"screen: {'changed' if diff.changed else 'no visible change'}"


def boxes(diff: Diff) -> list[Box]:
    """Everywhere that something changed."""
    moved = (element for pair in diff.moved for element in pair)
    return [
        *(e.bbox for e in (*diff.appeared, *diff.vanished, *diff.flipped, *moved)),
        *diff.repainted,
    ]


def apart_from(diff: Diff, zones: Sequence[Box]) -> Diff:
    """`diff` without what happened in `zones`."""

    def outside(box: Box) -> bool:
        return not any(zone.holds(box.x, box.y) for zone in zones)

    appeared, vanished, flipped, flashed = (
        tuple(e for e in group if outside(e.bbox))
        for group in (diff.appeared, diff.vanished, diff.flipped, diff.flashed)
    )
    moved = tuple(pair for pair in diff.moved if outside(pair[1].bbox))
    repainted = tuple(filter(outside, diff.repainted))
    return Diff(appeared, vanished, moved, flipped, diff.scrolled, repainted, flashed)


def _name(element: Element) -> str:
    label = element.label
    if label:
        return quote(label if len(label) <= _LONGEST_NAME else f"{label[:_LONGEST_NAME]}…")
    if element.name == UNREADABLE:
        return "unreadable writing"
    return f"icon {element.name}" if element.name else "an icon"


def _words_first(rows: Sequence[Element]) -> list[str]:
    return [_name(e) for e in sorted(rows, key=lambda e: -min(len(e.label), 2))]


def _toggle(element: Element) -> str:
    return f"{'tab' if element.label else element.name or 'switch'} {element.id}"


def _alike(a: Element, b: Element, *, exactly: bool) -> bool:
    if a.kind != b.kind:
        return False
    if a.kind == "icon":
        if a.state or b.state:  # a tick that goes leaves an empty place of another size
            return bool(a.state and b.state)
        renamed = a.name and b.name and a.name != b.name
        return not renamed and 1 / _ICON_GROWTH < a.bbox.area / b.bbox.area < _ICON_GROWTH
    loosest = labels.Match.FORMS if exactly else labels.Match.MISREAD
    either_way = (labels.difference(x.label, y.label) for x, y in ((a, b), (b, a)))
    return any(found is not None and found <= loosest for found in either_way)


def _in_place(a: Box, b: Box, scrolled: float) -> bool:
    return abs(a.x - b.x) <= max(_JITTER * 2, a.width / 8) and abs(a.y - scrolled - b.y) <= _JITTER


def _is_reworded(a: Element, b: Element) -> bool:
    """Whether two sure readings at one place name different things."""
    if a.label == b.label or not (a.label and b.label) or min(a.conf, b.conf) < _SURE:
        return False
    is_in_place = _in_place(a.bbox, b.bbox, 0) and a.bbox.iou(b.bbox) > _SAME_BOX
    return is_in_place and not _alike(a, b, exactly=False)


def _pair_off(old: list[Element], new: list[Element], pairs: list[Pair]) -> list[Pair]:
    """Take `pairs` out of `old` and `new`, using no element twice."""
    taken = []
    for a, b in pairs:
        if a in old and b in new:
            old.remove(a)
            new.remove(b)
            taken.append((a, b))
    return taken


def _scroll(pairs: list[Pair]) -> float:
    """The vertical shift on which two or more lines agree."""
    shifts = [
        a.bbox.y - b.bbox.y for a, b in pairs if _in_place(a.bbox, b.bbox, a.bbox.y - b.bbox.y)
    ]
    groups = [[s for s in shifts if abs(s - shift) <= _JITTER] for shift in shifts]
    largest = max(groups, key=lambda group: (len(group), -abs(group[0])), default=[])
    return round(median(largest), 3) if len(largest) > 1 else 0.0


def compare(
    before: Sequence[Element],
    after: Sequence[Element],
    regions: list[Box] | None,
    layout: Layout,
) -> Diff:
    """`regions` is where the pixels changed. Without it, labels must be allowed to jitter."""
    top = layout.status_bar
    old, new = ([e for e in side if e.bbox.y > top] for side in (before, after))
    painted = [
        r
        for r in regions or []
        if r.y > top and r.right > layout.rim and r.left < 1 - layout.rim
        if not layout.is_caret(r, may_be_typed=True)
    ]

    # The listing must not be belied: a thin stroke of a digit may have passed for noise.
    painted += [b.bbox for a in old for b in new if _is_reworded(a, b)]

    def repainted(element: Element) -> bool:
        return any(element.bbox.overlap(region) for region in painted)

    def matches(scrolled: float) -> list[Pair]:
        return [
            (a, b)
            for a in old
            for b in new
            if _in_place(a.bbox, b.bbox, scrolled)
            and _alike(a, b, exactly=not scrolled and repainted(b))
        ]

    if regions is not None:
        # Where no pixel changed, any difference between the rows is the models' own jitter.
        old, new = ([e for e in side if repainted(e)] for side in (old, new))
    kept = _pair_off(old, new, matches(0.0))
    same_words = [
        (a, b)
        for a in old
        for b in new
        if a.label and _alike(a, b, exactly=False) and not _in_place(a.bbox, b.bbox, 0.0)
    ]
    # Prices and counts repeat down a list, and agree on more than one distance.
    worded = [pair for pair in same_words if any(map(str.isalpha, pair[0].label))]
    scrolled = _scroll(worded) or _scroll(same_words)
    if scrolled:
        # Switches in a list repeat at the row pitch, so those that seemed to stand still did not.
        for a, b in [pair for pair in kept if pair[0].state and not pair[0].label]:
            kept.remove((a, b))
            old.append(a)
            new.append(b)
        kept += _pair_off(old, new, matches(scrolled))
    moved = _pair_off(old, new, [pair for pair in same_words if _alike(*pair, exactly=True)])
    flipped = [b for a, b in kept if a.state and b.state and a.state != b.state]
    named = [e.bbox for e in (*old, *new, *flipped, *(e for pair in moved for e in pair))]
    rest = [] if scrolled else [r for r in painted if not any(r.overlap(box) for box in named)]
    # A speck that belongs to no row is the camera's.
    rest = [r for r in rest if r.width > layout.speck[0] or r.height > layout.speck[1]]
    return Diff(tuple(new), tuple(old), tuple(moved), tuple(flipped), scrolled, tuple(rest))
