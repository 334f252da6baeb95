"""Which words belong to which switch, checkbox, radio button or tab."""

from __future__ import annotations

from collections.abc import Sequence

from physiclaw.listing.element import Element


def words_of(toggle: Element, elements: Sequence[Element]) -> list[Element]:
    """The likeliest come first. A tab is its own words."""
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
    if texts and len(line) > 1:
        # Each comes before its words if the first does, and otherwise each comes after.
        way = 1 if min(e.bbox.x for e in line) < min(e.bbox.x for e in texts) else -1
        end = min((way * e.bbox.x for e in line if way * e.bbox.x > way * box.x), default=2)
        texts = [e for e in texts if way * box.x < way * e.bbox.x < end]
    return sorted(texts, key=lambda e: (not e.bbox.shares_line_with(box), e.id))
