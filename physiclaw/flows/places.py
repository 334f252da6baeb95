"""Targets that still mean the same thing on another day, and on another phone."""

from __future__ import annotations

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from rapidfuzz import fuzz

from physiclaw.control.result import Result
from physiclaw.control.targets import Arguments, Label
from physiclaw.errors import PhysiclawError
from physiclaw.flows.looks import alike
from physiclaw.listing import Box, Element, Listing, quote

SIDES = ("right_of", "left_of", "above", "below")


class Place(Arguments):
    label: Label | None = None
    switch: Label | None = None
    """The switch beside this label."""
    state: Literal["on", "off"] | None = None
    """For a switch: the state to expect, or to tap it into."""
    icon: Annotated[str, Field(pattern="^(any|[0-9a-f]{16})$")] | None = None
    """`any`, or the icon's appearance as the recorder wrote it."""
    right_of: Label | None = None
    left_of: Label | None = None
    above: Label | None = None
    below: Label | None = None
    bbox: Annotated[list[float], Field(min_length=4, max_length=4)] | None = None
    """[left, top, right, bottom] in fractions of the screen: the last resort."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        ways = sum(way is not None for way in (self.label, self.switch, self.icon, self.bbox))
        if ways > 1 or not (ways or self.sides) or (self.bbox and self.sides):
            raise ValueError(f"give one of label, switch, icon and bbox, or {', '.join(SIDES)}")
        if self.state and not self.switch:
            raise ValueError("only a switch has a state")
        if self.bbox:
            Box(*self.bbox)
        return self

    @property
    def sides(self) -> dict[str, str]:
        return {side: label for side in SIDES if (label := getattr(self, side))}

    @property
    def words(self) -> str:
        """The label that has to be on the screen for this to be, if there is one."""
        return self.label or self.switch or next(iter(self.sides.values()), "")

    @property
    def needs_picture(self) -> bool:
        return self.icon not in (None, "any")

    def __str__(self) -> str:
        what = "an icon" if self.icon else "anything"
        if self.label or self.switch:
            what = "a switch beside " * bool(self.switch) + quote(self.words)
        sides = (f"{side.replace('_', ' ')} {quote(label)}" for side, label in self.sides.items())
        return " ".join([what, *[f"that is {self.state}"] * bool(self.state), *sides])

    def matches(self, screen: Result, *, within: bool = False) -> list[Element]:
        """With `within`, the words may be a part of a longer label."""
        listing = screen.listing
        found = list(listing.elements)
        if self.label:
            found = listing.showing(self.label) if within else listing.find_all(self.label)
        elif self.switch:
            rows = [e.bbox for e in listing.find_all(self.switch)]
            found = [e for e in found if e.state and any(map(e.bbox.shares_line_with, rows))]
        elif self.icon:
            found = [e for e in found if e.kind == "icon"]
        gaps = dict.fromkeys(found, 0.0)
        for side, label in self.sides.items():
            anchors = listing.find_all(label)
            # Which of two equal labels is meant cannot be told, so neither is taken.
            anchor = anchors[0].bbox if len(anchors) == 1 else None
            gaps = {e: gap + _gap(e.bbox, side, anchor) for e, gap in gaps.items() if anchor}
        found = sorted((e for e in gaps if gaps[e] < math.inf), key=gaps.__getitem__)
        if self.icon and self.needs_picture:
            found = alike(self.icon, found, screen.image)
        return found[:1] if self.sides else found

    def find(self, screen: Result) -> Element:
        found = self.matches(screen)
        if len(found) > 1:
            reason = f"{len(found)} elements match {self}: {'; '.join(map(str, found))}"
            raise PhysiclawError("target", reason, f"Tell them apart with {', '.join(SIDES)}.")
        if not found:
            raise self.missing()
        return found[0]

    def missing(self) -> PhysiclawError:
        recovery = "If the app has changed on purpose, correct the step."
        return PhysiclawError("target", f"the screen does not show {self}", recovery)


def _gap(box: Box, side: str, anchor: Box) -> float:
    """How far `box` lies on that side of `anchor`; infinite if it is not on that side."""
    if side in ("right_of", "left_of"):
        gap = box.x - anchor.right if side == "right_of" else anchor.left - box.x
        in_line = box.top < anchor.y < box.bottom or anchor.top < box.y < anchor.bottom
    else:
        gap = box.y - anchor.bottom if side == "below" else anchor.top - box.y
        in_line = box.left < anchor.right and anchor.left < box.right
    return gap if gap > 0 and in_line else math.inf


def nearest(words: str, listing: Listing) -> list[str]:
    """The labels most like `words`."""
    labels = dict.fromkeys(e.label for e in listing.elements if len(e.label) > 1)
    return sorted(labels, key=lambda label: -fuzz.ratio(words.casefold(), label.casefold()))[:5]
