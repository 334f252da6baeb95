"""The listing, put another way."""

from __future__ import annotations

from functools import reduce
from typing import Annotated

from pydantic import Field, field_validator

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.control.tools.registry import BOTH, tool
from physiclaw.listing import Box, Element, Listing, Rect, quote
from physiclaw.policy.danger import Risk

# Things this near each other, in lengths of the screen's longer side, are one group.
_NEAR = 0.03
_MOST_GROUPS, _MOST_NAMED = 20, 6


class Locate(Arguments):
    label: Label


class Region(Arguments):
    bbox: Annotated[list[float], Field(min_length=4, max_length=4)] | None = None
    """By default, the whole screen."""

    @field_validator("bbox")
    @classmethod
    def _on_the_screen(cls, edges: list[float] | None) -> list[float] | None:
        return edges and list(Box(*edges))


def _groups(listing: Listing) -> list[list[Element]]:
    across, down = (_NEAR * max(listing.layout.size_pt) / side for side in listing.layout.size_pt)
    groups: list[list[Element]] = []
    for element in listing.elements:
        box = element.bbox
        reach = Rect(box.left - across, box.top - down, box.right + across, box.bottom + down)
        near = [group for group in groups if any(reach.overlap(e.bbox) for e in group)]
        groups = [group for group in groups if group not in near]
        groups.append(sorted([element, *(e for group in near for e in group)], key=lambda e: e.id))
    return groups


def _counted(elements: list[Element]) -> str:
    kinds = ["switch" if e.state and not e.label else e.kind for e in elements]
    return ", ".join(f"{kinds.count(k)} {k}" for k in ("text", "icon", "switch") if k in kinds)


def _described(group: list[Element]) -> str:
    box = reduce(Box.union, (e.bbox for e in group))
    row, column = ("top", "middle", "bottom")[int(box.y * 3)], int(box.x * 3)
    names = [quote(e.label[:40]) for e in group if e.label]
    named = ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")
    line = f"{row} {('left', 'centre', 'right')[column]} {box}: {_counted(group)}"
    return f"{line}: {named}" if named else line


@tool(Risk.NONE, Arguments, BOTH, effect="none")
def describe_scene(call: ToolCall, _: Arguments) -> str:
    """Summarise the layout: which groups of things are where. It touches nothing."""
    groups = _groups(listing := call.screen.look())
    largest = sorted(sorted(groups, key=len)[-_MOST_GROUPS:], key=lambda group: group[0].id)
    total = f"{len(groups)} groups: {_counted(list(listing.elements)) or 'the screen is blank'}"
    return "\n".join([total, *map(_described, largest)])


@tool(Risk.NONE, Locate, BOTH, effect="none")
def locate_element(call: ToolCall, wanted: Locate) -> str:
    """Find whatever has this label, or these words in its label. It touches nothing."""
    found = call.screen.look().showing(wanted.label) or [call.screen.seen.find(wanted.label)]
    return "\n".join(
        f"found {quote(e.label)}: id {e.id} at {e.bbox}" + (f", {e.blocked}" if e.blocked else "")
        for e in found
    )


@tool(Risk.NONE, Region, BOTH, effect="none")
def read_text(call: ToolCall, region: Region) -> Done:
    """Read the text in a region, line by line. It touches nothing."""
    box = Box(*region.bbox or (0, 0, 1, 1))
    inside = (e for e in call.screen.look().elements if e.label and box.holds(*e.bbox.centre))
    lines: list[list[Element]] = []
    for element in Listing.of(inside).elements:
        if not (lines and element.bbox.shares_line_with(lines[-1][-1].bbox)):
            lines.append([])
        lines[-1].append(element)
    text = "\n".join(quote(" ".join(e.label for e in line)) for line in lines)
    return Done(text or "no text is there", listing="never")
