"""Presses and swipes."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Literal

from physiclaw.control.arguments import Arguments
from physiclaw.control.targets import Target
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.control.tools.registry import tool
from physiclaw.errors import TargetError
from physiclaw.gestures import NO_GLIDE, SYSTEM_HOLD_S, Gesture, Speed, Swipe
from physiclaw.listing import ScreenPoint, quote
from physiclaw.policy.danger import Risk
from physiclaw.policy.row_swipes import row_at

WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_LENGTHS = {"s": 0.1, "m": 0.3, "l": 0.5, "xl": 0.75, "xxl": 0.9}
# Anything shorter would be felt as a tap.
_SHORTEST, _SLOP_PT = 0.05, 12
# A sideways stroke that the edge cuts to less than this would not show a row's buttons.
_ENOUGH_ACROSS = 0.15


class SwipeArguments(Target):
    direction: Literal["up", "down", "left", "right"]
    """The way the stylus moves: up shows what is below."""
    size: Literal["s", "m", "l", "xl", "xxl"] = "m"
    """0.1, 0.3, 0.5, 0.75 or 0.9 of the screen."""
    speed: Speed = "medium"


class Drag(Arguments):
    start: Target
    end: Target
    hold: bool | None = None
    """Hold first, to pick the thing up. By default, only if the drag is mostly up or down."""


@tool(Risk.MEDIUM, Target)
def tap(call: ToolCall, target: Target) -> Done:
    """Tap a target, and report what changed. If nothing did, do not just tap again: a second tap
    may buy twice."""
    aim = call.aim(target)
    words = aim.element.label if aim.element else ""
    before = words and call.screen.seen.switch_beside(words)
    call.perform(Gesture.press(aim, "tap", may_toast=True))
    done = Done(f"tapped {aim.name}", aim.box)
    # The words beside a switch may do nothing, though they seem the thing to tap.
    if before and before.name in ("switch", "checkbox"):
        after = call.screen.seen.switch_beside(words)
        if after and after.state == before.state:
            note = (
                f"The {before.name} beside {quote(words)} did not move: it is {after.state}. "
                f"To set it, tap with switch {quote(words)} and the state that you want."
            )
            return done._replace(notes=(note,))
    return done


@tool(Risk.MEDIUM, Target)
def double_tap(call: ToolCall, target: Target) -> Done:
    """Tap a target twice in quick succession."""
    call.perform(Gesture.press(aim := call.aim(target), "double_tap", may_toast=True))
    return Done(f"double-tapped {aim.name}", aim.box)


@tool(Risk.MEDIUM, Target)
def long_press(call: ToolCall, target: Target) -> Done:
    """Hold a target for over a second."""
    call.perform(Gesture.press(aim := call.aim(target), "long_press", may_toast=True))
    return Done(f"long-pressed {aim.name}", aim.box)


@tool(Risk.LOW, SwipeArguments)
def swipe(call: ToolCall, swipe: SwipeArguments) -> str:
    """Swipe from the centre of a target."""
    across, down = WAYS[swipe.direction]
    aim = call.aim(swipe, once_still=bool(across))
    start = aim.box.centre
    length = _LENGTHS[swipe.size]
    end = ScreenPoint(
        *(min(1, max(0, a + way * length)) for a, way in zip(start, (across, down), strict=True))
    )
    if math.dist(start, end) < max(_SHORTEST, min(length / 2, _ENOUGH_ACROSS) if across else 0):
        raise TargetError("there is no room to swipe that way", "Start further in.")
    # A sideways swipe can work a slider, such as "slide to pay".
    if across:
        slide = Swipe(start, end, swipe.speed)
        # A row that is let go in motion flies on, however short the stroke was.
        if swipe.speed != "fast" and row_at(start.y, call.screen.seen):
            slide = replace(slide, rest_s=NO_GLIDE)
        call.perform(Gesture(slide, "press", aim, may_toast=True))
    else:
        call.perform(Gesture(Swipe(start, end, swipe.speed), "scroll", may_toast=True))
    return f"swiped {swipe.direction}"


@tool(Risk.MEDIUM, Drag)
def drag(call: ToolCall, drag: Drag) -> Done:
    """Drag from one target to another: a slider's knob, a row to reorder, or a row sideways to
    show its buttons. Nothing glides afterwards."""
    aim = call.aim(drag.start)
    start, end = aim.box.centre, call.place_of(drag.end).centre
    across, down = call.screen.seen.layout.in_points(abs(end.x - start.x), abs(end.y - start.y))
    if math.hypot(across, down) < _SLOP_PT:
        raise TargetError("the two are too close for a drag", "Tap instead.")
    hold = down > across if drag.hold is None else drag.hold
    slide = Swipe(start, end, "slow", (SYSTEM_HOLD_S if hold else 0.1, 0.3))
    call.perform(Gesture(slide, "press", aim, may_toast=True))
    return Done(
        f"dragged {aim.name} from ({start.x:.3f}, {start.y:.3f}) to ({end.x:.3f}, {end.y:.3f})"
    )
