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
from physiclaw.gestures import NO_GLIDE, PICK_UP_S, Aim, Gesture, Speed, Swipe
from physiclaw.listing import Box, ScreenPoint, quote
from physiclaw.listing.names import TOGGLES
from physiclaw.policy.danger import Risk
from physiclaw.policy.row_swipes import row_at

WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_LENGTHS = {"s": 0.1, "m": 0.3, "l": 0.5, "xl": 0.75, "xxl": 0.9}
# Anything shorter would be felt as a tap.
_SHORTEST, _SLOP_PT = 0.05, 12
# Of the screen's width. A stroke that starts nearer an edge is the system's, or meets a row's icon.
_EDGE = 0.12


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


def _along_row(
    call: ToolCall, start: ScreenPoint, across: float
) -> tuple[ScreenPoint, ScreenPoint]:
    """A stroke with no room starts further back, short of any control that would catch it."""
    seen, x, y = call.screen.seen, start.x, start.y
    ends = []
    for edge, clear in zip((0, 1), seen.layout.clear_columns, strict=True):
        middle = (edge + clear) / 2
        spot = Aim(Box(middle - 0.01, max(0, y - 0.001), middle + 0.01, min(1, y + 0.001)))
        ends.append(edge if call.in_reach(spot) == spot else clear)
    end = min(ends[1], max(ends[0], x + across))
    if end != x + across:
        controls = (e.bbox for e in seen.elements if e.name in (*TOGGLES, "slider", "knob"))
        on_row = [box for box in controls if box.top < y < box.bottom]
        least = max([_EDGE, ends[0], *(b.right + _SHORTEST for b in on_row if b.right < x)])
        most = min([1 - _EDGE, ends[1], *(b.left - _SHORTEST for b in on_row if b.left > x)])
        x = min(max(most, x), max(min(least, x), end - across))
    return ScreenPoint(x, y), ScreenPoint(end if (end - x) * across > 0 else x, y)


@tool(Risk.LOW, SwipeArguments)
def swipe(call: ToolCall, swipe: SwipeArguments) -> str:
    """Swipe from the centre of a target."""
    across, down = WAYS[swipe.direction]
    aim = call.aim(swipe, once_still=bool(across))
    start, length = aim.box.centre, _LENGTHS[swipe.size]
    if across and not (aim.element and aim.element.name in (*TOGGLES, "slider", "knob")):
        start, end = _along_row(call, start, across * length)
    else:
        ends = (at + way * length for at, way in zip(start, (across, down), strict=True))
        end = ScreenPoint(*(min(1, max(0, each)) for each in ends))
    if (made := math.dist(start, end)) < _SHORTEST:
        raise TargetError("there is no room to swipe that way", "Start further in.")
    how = "" if start == aim.box.centre else f" from x {start.x:.2f}, where there was room"
    how += f", by only {made:.2f} of the screen" if made < length - _SHORTEST / 2 else ""
    # A sideways swipe can work a slider, such as "slide to pay".
    if across:
        slide = Swipe(start, end, swipe.speed)
        # A row that is let go in motion flies on, however short the stroke was.
        if swipe.speed != "fast" and row_at(start.y, call.screen.seen):
            slide = replace(slide, rest_s=NO_GLIDE)
        call.perform(Gesture(slide, "press", aim, may_toast=True))
    else:
        call.perform(Gesture(Swipe(start, end, swipe.speed), "scroll", may_toast=True))
    return f"swiped {swipe.direction}{how}"


@tool(Risk.MEDIUM, Drag)
def drag(call: ToolCall, drag: Drag) -> Done:
    """Drag from one target to another, as to reorder rows. Nothing glides afterwards."""
    aim = call.aim(drag.start)
    start, end = aim.box.centre, call.place_of(drag.end).centre
    across, down = call.screen.seen.layout.in_points(abs(end.x - start.x), abs(end.y - start.y))
    if math.hypot(across, down) < _SLOP_PT:
        raise TargetError("the two are too close for a drag", "Tap instead.")
    hold = down > across if drag.hold is None else drag.hold
    slide = Swipe(start, end, "slow", (PICK_UP_S if hold else 0.1, 0.3))
    call.perform(Gesture(slide, "press", aim, may_toast=True))
    return Done(
        f"dragged {aim.name} from ({start.x:.3f}, {start.y:.3f}) to ({end.x:.3f}, {end.y:.3f})"
    )
