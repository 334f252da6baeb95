"""A sideways stroke on a list's row can delete it, with no button and no question."""

from __future__ import annotations

from itertools import pairwise

from physiclaw.gestures import Swipe
from physiclaw.listing import Element, Layout, Listing
from physiclaw.listing.names import UNREADABLE
from physiclaw.policy.danger import Danger

# A row acts once it is pulled half of its width. This leaves room for an inset list.
_ACTS_FROM = 0.4
# Of the screen's height: from a row's words to its edge.
_HALF_ROW = 0.07
# Words that begin further in than this, and are centred, are a page's and not a row's.
_INDENT, _OFF_CENTRE = 0.2, 0.04
# A strip of chips or tabs has no such gap between neighbours, as a row has before its value.
_CHIP_GAP = 0.15
# Of the screen's width. Words nearer the edge than a page's margin have been scrolled there.
_IN_COLUMN, _EDGE = 0.012, 0.035


def _is_sideways(stroke: Swipe, layout: Layout) -> bool:
    across, down = layout.in_points(stroke.end.x - stroke.at.x, stroke.end.y - stroke.at.y)
    return abs(across) > abs(down)


def row_at(y: float, listing: Listing) -> list[Element]:
    """The words of what may be a list's row. None only where something else is sure to be."""
    if listing.screen in ("home", "switcher"):
        return []
    near = [e for e in listing.elements if abs(e.bbox.y - y) < _HALF_ROW and e.blocked != "covered"]
    if any(e.name in ("slider", "knob") and e.bbox.top < y < e.bbox.bottom for e in near):
        return []
    words = [e for e in near if e.label or e.name == UNREADABLE]
    if not words:
        return []
    nearest = min(words, key=lambda e: abs(e.bbox.y - y)).bbox
    line = sorted((e.bbox for e in words if e.bbox.shares_line_with(nearest)), key=lambda b: b.x)
    gaps = [right.left - left.right for left, right in pairwise(line)]
    # In a table, the next row has words in the same columns.
    others = [e.bbox for e in listing.elements if e.label and not e.bbox.shares_line_with(nearest)]
    in_columns = sum(any(abs(o.left - box.left) < _IN_COLUMN for o in others) for box in line)
    is_cut = line[0].left < _EDGE or line[-1].right > 1 - _EDGE
    is_strip = len(line) > (2 if is_cut else 3) and max(gaps) < _CHIP_GAP and in_columns < len(line)
    is_centred = all(e.bbox.left > _INDENT and abs(e.bbox.x - 0.5) < _OFF_CENTRE for e in words)
    return [] if is_strip or is_centred else words


def danger_of(stroke: Swipe, listing: Listing) -> Danger | None:
    """A short stroke that rests before it lifts only shows the row's buttons."""
    if not (_is_sideways(stroke, listing.layout) and (row := row_at(stroke.at.y, listing))):
        return None
    if abs(stroke.end.x - stroke.at.x) < _ACTS_FROM and stroke.rest_s[1]:
        return None
    why = "a stroke so long or fast may delete the row; a shorter one only shows its buttons"
    return Danger(tuple(sorted({e.label for e in row if e.label})), why=why)
