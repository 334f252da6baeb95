"""Name a thing on the screen, and find it again just before touching it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from physiclaw.control.views import View
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box, Element, Listing, quote

Label = Annotated[str, Field(min_length=1, max_length=500)]
_Edge = Annotated[float, Field(strict=True)]


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


Kind = TypeVar("Kind", bound=Arguments)


def checked(name: str, kind: type[Kind], arguments: object) -> Kind:
    """The `arguments` of the tool called `name`, or an error that says what is wrong with them."""
    try:
        return kind.model_validate(arguments)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, p['loc'])) or name}: {p['msg'].removeprefix('Value error, ')}"
            for p in error.errors()[:3]
        )
        takes = ", ".join(f.alias or key for key, f in kind.model_fields.items()) or "no arguments"
        raise PhysiclawError("arguments", "; ".join(problems), f"{name} takes {takes}.") from None


class Target(Arguments):
    bbox: Annotated[list[_Edge], Field(min_length=4, max_length=4)] | None = None
    """[left, top, right, bottom] in fractions of the screen. The gesture aims at its centre."""
    label: Label | None = None
    """The text of one row of the listing."""
    id: Annotated[int, Field(strict=True, ge=0)] | None = None
    """The id of a row in the latest listing, or in `view`."""
    view: str | None = None
    """The listing that `id` or `bbox` comes from, if not the latest."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(way is not None for way in (self.bbox, self.label, self.id)) != 1:
            raise ValueError("give exactly one of bbox, label and id")
        if self.bbox:
            Box(*self.bbox)
        return self


@dataclass(frozen=True)
class Aim:
    box: Box
    element: Element | None = None

    @property
    def name(self) -> str:
        return quote(self.element.label) if self.element and self.element.label else "the place"

    def __str__(self) -> str:
        return f"{self.name} at {self.box}"


def resolve(target: Target, view: View | None, now: Listing) -> Aim:
    """Where `target`, chosen from `view`, is in the listing taken `now`."""
    if target.bbox:
        box = Box(*target.bbox)
        listed = [e for e in view.shown.elements if e.bbox.iou(box) > 0.8] if view else []
        if not (view and listed):
            return Aim(box)
        return _find_again(listed[0], view, now)
    if target.label is not None:
        try:
            element = now.find(target.label)
        except PhysiclawError:
            if not view or view.shown is view.seen:
                raise
            # A screenshot shows print that is too fine for the camera.
            return _find_again(view.shown.find(target.label), view, now)
        return Aim(element.bbox, element)
    if not view or target.id is None or target.id >= len(view.shown.elements):
        raise PhysiclawError(
            "target",
            f"there is no id {target.id} in {'the listing' if view else 'any listing yet'}",
            "Peek, and use an id from that listing.",
        )
    return _find_again(view.shown.elements[target.id], view, now)


def _find_again(element: Element, view: View, now: Listing) -> Aim:
    diff, box = view.seen.diff(now), element.bbox
    # In a list, each row's button looks like the last one's. Only its neighbours tell them apart.
    stirred = [e.bbox for e in (*diff.appeared, *diff.vanished, *diff.flipped)]
    stirred += [e.bbox for pair in diff.moved for e in pair]
    disturbed = any(other.top < box.bottom and box.top < other.bottom for other in stirred)
    if not diff.scrolled and not disturbed and not any(map(box.overlap, diff.repainted)):
        return Aim(box, element)
    if found := _by_anchor(element, view.shown, now):
        return Aim(found.bbox, found)
    raise PhysiclawError(
        "target",
        f"{Aim(box, element)} has moved or changed since it was listed, so nothing was pressed",
        "Peek, and choose again.",
    )


def _by_anchor(element: Element, then: Listing, now: Listing) -> Element | None:
    """The element beside the same words as before, if those are on the screen just once."""
    row = [e for e in then.elements if e.label and e.bbox.shares_line_with(element.bbox)]
    for anchor in sorted(row, key=lambda e: e is not element):
        old, new = ([e for e in side.elements if e.label == anchor.label] for side in (then, now))
        if len(old) == len(new) == 1:
            x = element.bbox.x + new[0].bbox.x - anchor.bbox.x
            y = element.bbox.y + new[0].bbox.y - anchor.bbox.y
            same = (e for e in now.elements if (e.label, e.state) == (element.label, element.state))
            return next((e for e in same if e.bbox.holds(x, y)), None)
    return None
