"""Which words belong to which switch, checkbox, radio button or tab."""

from __future__ import annotations

import math
from collections.abc import Sequence

from physiclaw.listing.element import Element

# Of the screen's width: from a tick to the words that it leads.
_LEADS_BY = 0.04
# In heights of a line: from its middle to that of the next in the same cell.
_STACKED = 1.2


def _next_to(toggle: Element, things: list[Element], way: int) -> tuple[float, Element | None]:
    """The gap to the nearest thing on that side, and that thing, if it is words."""
    box = toggle.bbox
    gaps = {e: way * (e.bbox.x - box.x) - (e.bbox.width + box.width) / 2 for e in things}
    nearest = min(
        (e for e in things if way * (e.bbox.x - box.x) > 0), key=gaps.__getitem__, default=None
    )
    return (max(0.0, gaps[nearest]), nearest) if nearest and nearest.label else (math.inf, None)


def _title_of(line: Element, texts: Sequence[Element]) -> Element:
    """A cell's lines stand close under one another, and its title is the first."""
    box = line.bbox
    above = (
        e
        for e in texts
        if abs(e.bbox.left - box.left) < box.height
        and box.height / 2 < box.y - e.bbox.y < _STACKED * (box.height + e.bbox.height) / 2
    )
    return _title_of(found, texts) if (found := next(above, None)) else line


def words_of(toggle: Element, elements: Sequence[Element]) -> list[Element]:
    """The likeliest come first, and in doubt there are none. A tab is its own words."""
    if toggle.label:
        return [toggle]
    box, toggles = toggle.bbox, [e for e in elements if e.state and not e.label]
    line = [e for e in toggles if e.bbox.shares_line_with(box)]
    # A cell may have two lines, with the toggle half way between them.
    texts = [
        e
        for e in elements
        if e.label
        and e.bbox.top < box.bottom
        and box.top < e.bbox.bottom
        and min(toggles, key=lambda other: abs(other.bbox.y - e.bbox.y)) in line
    ]
    # Beside a switch, a ring or a tick is more often a row's icon than another control.
    line = [e for e in line if e.name == "switch"] or line
    if len(line) == 1 and toggle in line:
        # A tick that leads its words is not that of the words before it, whose own went unseen.
        if toggle.name != "switch" and _next_to(toggle, texts, 1)[0] < _LEADS_BY:
            texts = [e for e in texts if e.bbox.x > box.x]
        texts.sort(key=lambda e: (not e.bbox.shares_line_with(box), e.id))
        rivals = [e.bbox for e in toggles if e not in line]
        free = [e for e in elements if e.label and not any(map(e.bbox.shares_line_with, rivals))]
        return list(dict.fromkeys([*(_title_of(e, free) for e in texts[:1]), *texts]))
    # Several on a line all have their words on the same side: the one where they stand closer.
    gaps = {way: sum(_next_to(e, texts + line, way)[0] for e in line) for way in (-1, 1)}
    way = min(gaps, key=gaps.__getitem__)
    words = _next_to(toggle, texts + line, way)[1]
    return [words] if words and toggle in line and 1.5 * gaps[way] + 0.01 < gaps[-way] else []
