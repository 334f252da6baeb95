"""The ways to name a thing on the screen, and which rows of a listing each means."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from physiclaw.control.arguments import Arguments, Label
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.listing import Box, Element, Listing, quote
from physiclaw.listing.chat_field import empty_field
from physiclaw.listing.names import AREAS, NAMES, name_for

Edges = Annotated[list[Annotated[float, Field(strict=True)]], Field(min_length=4, max_length=4)]
SIDES = ("right_of", "left_of", "above", "below")
# What the recorder writes for an icon that has no name: a hash of its look.
_HASH = "[0-9a-f]{16}"


class Target(Arguments):
    label: Label | None = None
    """The text of a row, or else an icon's name."""
    switch: Label | None = None
    """The words beside a switch, checkbox or radio."""
    state: Literal["on", "off"] | None = None
    """The state to expect, or to tap it into."""
    icon: str | None = None
    """A name from the notes, or `any`."""
    right_of: Label | None = None
    """The nearest on that side of this label. Likewise left_of, above, below."""
    left_of: Label | None = None
    above: Label | None = None
    below: Label | None = None
    index: Annotated[int, Field(ge=-1, le=999)] | None = None
    """Which of several matches, from 0. -1 is the last."""
    bbox: Edges | None = None
    """[left, top, right, bottom] in fractions of the screen."""
    id: Annotated[int, Field(strict=True, ge=0)] | None = None
    """The id of a row in the latest listing, or in `view`."""
    view: str | None = None
    """The listing that `id` or `bbox` comes from, if not the latest."""

    @model_validator(mode="before")
    @classmethod
    def _from_label_or_box(cls, given: Any) -> Any:
        if isinstance(given, str | list):
            return {"label" if isinstance(given, str) else "bbox": given}
        return given

    @field_validator("icon")
    @classmethod
    def _is_known(cls, icon: str | None) -> str | None:
        if icon is None or re.fullmatch(f"any|{_HASH}", icon):
            return icon
        if name := name_for(icon):
            return name
        raise ValueError(f"an icon is `any`, or one of: {', '.join(NAMES)}")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        worded = sum(way is not None for way in (self.label, self.switch, self.icon))
        if (worded or bool(self.sides)) + (self.bbox is not None) + (self.id is not None) != 1:
            ways = "label, switch, icon, bbox and id"
            raise ValueError(f"give exactly one of {ways}; the first three take {', '.join(SIDES)}")
        if self.index is not None and not (worded or self.sides):
            raise ValueError("index goes with a label, a switch or an icon")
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
        return bool(re.fullmatch(_HASH, self.icon or ""))

    @property
    def _what(self) -> str:
        if self.switch:
            return f"a switch beside {quote(self.switch)}"
        icon = f"an icon named {self.icon}" if self.icon in NAMES else "an icon"
        return quote(self.label) if self.label else icon if self.icon else "anything"

    def __str__(self) -> str:
        parts = [self._what, f"that is {self.state}" if self.state else ""]
        parts += [f"{side.replace('_', ' ')} {quote(label)}" for side, label in self.sides.items()]
        parts += [f"at index {self.index}" if self.index is not None else ""]
        return " ".join(filter(None, parts))

    def matches(
        self, listing: Listing, jpeg: bytes | None, *, check: bool = False
    ) -> list[Element]:
        """For a `check`, a label has to be a whole one."""
        found = self._chosen(self.candidates(listing, jpeg, check=check))
        if check or not (self.sides or self.index is not None):
            return found
        # If a misread copy would be chosen in its place, both are given, and neither is pressed.
        with_copies = self._chosen(self.candidates(listing, jpeg, check=False, copies=True))
        return [*found, *(e for e in with_copies if e not in found)]

    def _chosen(self, candidates: list[Element]) -> list[Element]:
        if self.index is not None:
            return candidates[self.index :][:1]
        return candidates[:1] if self.sides else candidates

    def candidates(
        self, listing: Listing, jpeg: bytes | None, *, check: bool, copies: bool = False
    ) -> list[Element]:
        """In reading order, or nearest first. A check always counts misread `copies` too."""
        found = self._anywhere(listing, check=check)
        if (check or copies) and (words := self.label or self.switch):
            ids = {e.id for e in found}
            more = {e.id for e in self._anywhere(listing.with_copies_mended(words), check=check)}
            others = (e for e in listing.elements if e.id in more - ids)
            found = sorted([*found, *others], key=lambda e: e.id)
        gaps = dict.fromkeys(found, 0.0)
        for side, label in self.sides.items():
            anchors = listing.find_all(label)
            # Which of two equal labels is meant cannot be told, so neither is taken.
            anchor = anchors[0].bbox if len(anchors) == 1 else None
            gaps = {e: gap + _gap(e.bbox, side, anchor) for e, gap in gaps.items() if anchor}
        found = sorted((e for e in gaps if gaps[e] < math.inf), key=gaps.__getitem__)
        if self.icon == "any":
            found = [e for e in found if e.name not in (*AREAS, "radio")] or found
        elif self.icon and self.needs_picture:
            from physiclaw.vision.icon_hash import most_alike  # OpenCV is slow to load

            found = most_alike(self.icon, found, jpeg)
        return found

    def _anywhere(self, listing: Listing, *, check: bool) -> list[Element]:
        if not self.sides:
            return self._among(listing, check=check)
        # A covered copy on that side is the one meant, and no other stands in.
        bared = replace(listing, elements=tuple(replace(e, blocked=None) for e in listing.elements))
        blocked = {e.id: e.blocked for e in listing.elements}
        covered = [e for e in listing.elements if e.label and e.blocked == "covered"]

        def as_it_is(e: Element) -> Element:
            hidden = any(c.label in e.label and e.bbox.holds(*c.bbox.centre) for c in covered)
            return replace(e, blocked="covered" if hidden else blocked[e.id])

        return list(map(as_it_is, self._among(bared, check=check)))

    def _among(self, listing: Listing, *, check: bool) -> list[Element]:
        found = list(listing.elements)
        if words := self.switch or (self.state and self.label):
            found = listing.switches_beside(words)
        elif self.label and check:
            found = listing.labelled(self.label) or empty_field(listing, self.label)
        elif self.label:
            found = empty_field(listing, self.label) or listing.meant_by(self.label)
        elif self.icon and self.icon in NAMES:
            found = listing.named(self.icon)
        elif self.icon:
            found = [e for e in found if e.kind == "icon"]
        return found

    def find(self, listing: Listing, jpeg: bytes | None = None) -> Element:
        if len(found := self.matches(listing, jpeg)) == 1:
            return found[0]
        if found:
            what = quote(self.label) if self.label else self
            reason = f"{len(found)} elements match {what}: {'; '.join(map(str, found))}"
            ways = [
                f"{way} for id {e.id}"
                for e in found[:6]
                if (way := self._settled(e, listing, jpeg))
            ]
            recovery = f"Choose one: add {', or '.join(ways)}." if ways else "Choose one by its id."
            raise TargetError(reason, recovery)
        for label in self.sides.values():
            if (count := len(listing.find_all(label))) > 1:
                reason = f"{quote(label)} shows {count} times, so it cannot place another target"
                raise TargetError(reason, "Use other words, an index or an id.")
        if (words := self.switch or (self.state and self.label)) and listing.find_all(words):
            if not listing.switches_beside(words):
                reason = f"{quote(words)} shows, but no switch or tick can be made out beside it"
                raise TargetError(reason, "Tap it by its id or box, and see what changes.")
        elif self.label and not listing.meant_by(self.label):
            return listing.find(self.label)  # its error names the nearest labels
        raise self.missing()

    def _settled(self, element: Element, listing: Listing, jpeg: bytes | None) -> str | None:
        """The argument that makes this target mean `element` alone, if there is one."""
        words = [e for e in listing.elements if len(e.label) > 1 and e != element]
        near = sorted(
            (gap * (1 if side.endswith("_of") else 5), side, e.label)
            for e in words
            for side in SIDES
            if (gap := _gap(element.bbox, side, e.bbox)) < math.inf
        )
        for _, side, label in [] if self.needs_picture else near[:4]:
            if self.model_copy(update={side: label}).matches(listing, None) == [element]:
                return f"{side} {quote(label)}"
        found = self.candidates(listing, jpeg, check=False)
        if element not in found:
            return None
        by_index = self.model_copy(update={"index": found.index(element)})
        return f"index {by_index.index}" if by_index.matches(listing, jpeg) == [element] else None

    def missing(self) -> PhysiclawError:
        recovery = "Look at the screen, and correct the target if the app has changed."
        in_any_state = self.model_copy(update={"state": None})
        return TargetError(f"the screen does not show {in_any_state}", recovery)


def _gap(box: Box, side: str, anchor: Box) -> float:
    """How far `box` lies on that side of `anchor`; infinite if it is not on that side."""
    if side in ("right_of", "left_of"):
        gap = box.x - anchor.right if side == "right_of" else anchor.left - box.x
        in_line = box.top < anchor.y < box.bottom or anchor.top < box.y < anchor.bottom
    else:
        gap = box.y - anchor.bottom if side == "below" else anchor.top - box.y
        in_line = box.left < anchor.right and anchor.left < box.right
    return gap if gap > 0 and in_line else math.inf
