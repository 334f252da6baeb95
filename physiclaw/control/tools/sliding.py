"""Set a slider, and check it."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Label
from physiclaw.control.targets import Target
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.registry import tool
from physiclaw.errors import TargetError
from physiclaw.gestures import Aim, Gesture, Swipe
from physiclaw.listing import Box, Element, Listing, ScreenPoint, quote
from physiclaw.listing.amounts import money
from physiclaw.policy.danger import Risk

# Of the screen's height: from a slider to its caption, or to the label of its value.
_BESIDE = 0.075
# Of its width. A shorter drag would be felt as a tap, and a stroke ends no nearer the edge.
_SHORTEST, _EDGE = 0.04, 0.02
# Of the knob's travel: near enough, and the first move to see which label follows.
_NEAR_ENOUGH, _TRIAL = 0.03, 0.25
_MOST_TRIES = 7
_NUMBER = re.compile(r"([-−]?)(\d[\d,.]*)")


class Slide(Target):
    to: float | None = Field(default=None, ge=0, le=1)
    """A fraction of the way along."""
    value: Label | None = None
    """Or the number that its label should show."""

    @model_validator(mode="after")
    def _has_one_goal(self) -> Self:
        if (self.to is None) == (self.value is None) or self.state:
            raise ValueError("give either to or value, and no state")
        if self.value and _number_in(self.value) is None:
            raise ValueError("value has to hold a number")
        return self


def _number_in(label: str) -> float | None:
    found = _NUMBER.findall(label)
    worth = found and money(found[-1][1].rstrip(".,"))
    return float(worth.amount) * (-1 if found[-1][0] else 1) if worth else None


def _slider_at(box: Box, listing: Listing) -> Box:
    """On the line of `box`, or else the next below it."""
    sliders = [e.bbox for e in listing.named("slider") if not e.blocked]
    near = [each for each in sliders if -box.height / 2 < each.y - box.y < _BESIDE]
    if not near:
        reason = "no slider can be made out there, so nothing was moved"
        raise TargetError(reason, "Name the slider by its id, or use drag.")
    return min(near, key=lambda each: abs(each.y - box.y))


class _Slider:
    def __init__(self, call: ToolCall, track: Box) -> None:
        self._call, self._track = call, track

    @property
    def knob(self) -> Element:
        def knobs(now: Listing) -> list[Element]:
            return [e for e in now.named("knob") if self._track.top < e.bbox.y < self._track.bottom]

        screen = self._call.screen
        if len(found := knobs(screen.seen) or knobs(screen.look(anew=True))) != 1:
            reason = "the slider has two knobs" if found else "the slider's knob cannot be made out"
            raise TargetError(reason, "Use drag.")
        return found[0]

    @property
    def _travel(self) -> float:
        return self._track.width - self.knob.bbox.width

    @property
    def fraction(self) -> float:
        return min(1, max(0, (self.knob.bbox.left - self._track.left) / self._travel))

    def numbers(self) -> list[Element]:
        """The labels around it that hold one, nearest first."""
        rows = (e for e in self._call.screen.seen.elements if _number_in(e.label) is not None)
        gaps = {e: abs(e.bbox.y - self._track.y) for e in rows}
        return sorted((e for e in gaps if gaps[e] < _BESIDE), key=gaps.__getitem__)

    def move_to(self, fraction: float) -> None:
        """A short way is gone as two longer ones. Only a finger that overshoots gets to an end."""
        goal = self.knob.bbox.x + (fraction - self.fraction) * self._travel
        goal += _SHORTEST * ((fraction >= 1) - (fraction <= 0))
        if abs(goal - self.knob.bbox.x) < _SHORTEST:
            self._drag(goal + math.copysign(2 * _SHORTEST, self._track.x - goal))
        self._drag(goal)

    def _drag(self, x: float) -> None:
        knob = Aim.at(self.knob)
        start = (self._call.in_reach(knob) or knob).box.centre
        end = ScreenPoint(min(1 - _EDGE, max(_EDGE, x + start.x - knob.box.x)), start.y)
        stroke = Swipe(start, end, "slow", (0.1, 0.2))
        self._call.perform(Gesture(stroke, "press", replace(knob, element=None)))


def _to_fraction(slider: _Slider, wanted: float) -> str:
    tried: list[float] = []
    while abs((now := slider.fraction) - wanted) > _NEAR_ENOUGH:
        if any(abs(now - each) < _NEAR_ENOUGH / 3 for each in tried):
            reason = f"the slider stands at {now:.2f}, and would not come nearer to {wanted:g}"
            raise TargetError(reason, "It may move in steps.")
        tried.append(now)
        slider.move_to(wanted)
    return f"the slider is at {now:.2f}"


def _to_value(slider: _Slider, value: str) -> str:
    """Its label is the one that follows it. Each place that is tried narrows the next guess."""
    before, start, wanted = slider.numbers(), slider.fraction, _number_in(value) or 0
    if not before:
        raise TargetError("no number shows beside the slider", "Give `to` instead.")
    if len(before) == 1 and _number_in(before[0].label) == wanted:
        return f"the slider shows {quote(before[0].label)} already"
    slider.move_to(start + math.copysign(_TRIAL, 0.5 - start))
    unmoved = {e.label for e in before} & {e.label for e in slider.numbers()}

    def label_among(rows: list[Element]) -> tuple[str, float]:
        if not (own := [e.label for e in rows if e.label not in unmoved]):
            reason = f"no number follows the slider, which is now at {slider.fraction:.2f}"
            raise TargetError(reason, f"Give `to` instead. It was at {start:.2f}.")
        return own[0], _number_in(own[0]) or 0

    known = {label_among(before)[1]: start}
    for tries_left in reversed(range(_MOST_TRIES)):
        rows = slider.numbers()
        # At an end it may say what the label of that end does.
        twice = [e.label for e in rows if [each.label for each in rows].count(e.label) > 1]
        label, shown = (twice[0], _number_in(twice[0]) or 0) if twice else label_among(rows)
        if shown == wanted:
            return f"the slider shows {quote(label)}"
        known[shown] = at = slider.fraction
        far = max(known, key=lambda other: abs(known[other] - at))
        goal = at + (wanted - shown) * (known[far] - at) / ((far - shown) or math.inf)
        if not tries_left or ((goal - at) * (at - 0.5) > 0 and min(at, 1 - at) < _NEAR_ENOUGH / 3):
            break
        slider.move_to(min(1, max(0, goal)))
    reason = f"the slider shows {quote(label)}, and would not stop at {quote(value)}"
    raise TargetError(reason, "It may not have that value.")


@tool(Risk.MEDIUM, Slide)
def slide(call: ToolCall, slide: Slide) -> str:
    """Set a slider, named by its caption or as any target, and check it."""
    call.screen.look_first()
    call.allow_more_time(12)
    slider = _Slider(call, _slider_at(call.place_of(slide), call.screen.seen))
    return _to_value(slider, slide.value) if slide.value else _to_fraction(slider, slide.to or 0)
