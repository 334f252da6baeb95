"""Presses and swipes."""

from __future__ import annotations

import math
from typing import Literal

from physiclaw.body import Speed
from physiclaw.body import Swipe as Slide
from physiclaw.control.call import Call, Gesture
from physiclaw.control.risk import Risk
from physiclaw.control.targets import Arguments, Label, Target
from physiclaw.control.tools.registry import Done, tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import ScreenPoint, quote

WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_LENGTHS = {"s": 0.1, "m": 0.3, "l": 0.5, "xl": 0.75, "xxl": 0.9}
# Anything shorter would be felt as a tap.
_SHORTEST = 0.05


class Swipe(Target):
    direction: Literal["up", "down", "left", "right"]
    """The way the stylus moves: up shows what is below."""
    size: Literal["s", "m", "l", "xl", "xxl"] = "m"
    """0.1, 0.3, 0.5, 0.75 or 0.9 of the screen."""
    speed: Speed = "medium"


class ScrollTo(Arguments):
    label: Label
    direction: Literal["down", "up"] = "down"
    """Where in the list to look."""


@tool(Risk.MEDIUM, Target)
def tap(call: Call, target: Target) -> Done:
    """Tap a target, and report what changed. If nothing did, do not just tap again: a second tap
    may buy twice."""
    aim = call.aim(target)
    words = aim.element.label if aim.element else ""
    before = words and call.screen.seen.switch_beside(words)
    call.perform(Gesture.press(aim, "tap"), watch=True)
    # On iOS the words beside a switch do nothing, though they seem the thing to tap.
    if before and before.name in ("switch", "checkbox"):
        after = call.screen.seen.switch_beside(words)
        if after and after.state == before.state:
            call.screen.notes.append(
                f"The {before.name} beside {quote(words)} did not move: it is {after.state}. "
                f"To set it, tap with switch {quote(words)} and the state that you want."
            )
    return Done(f"tapped {aim.name}", aim.box)


@tool(Risk.MEDIUM, Target)
def double_tap(call: Call, target: Target) -> Done:
    """Tap a target twice in quick succession."""
    call.perform(Gesture.press(aim := call.aim(target), "double_tap"), watch=True)
    return Done(f"double-tapped {aim.name}", aim.box)


@tool(Risk.MEDIUM, Target)
def long_press(call: Call, target: Target) -> Done:
    """Hold a target for over a second."""
    call.perform(Gesture.press(aim := call.aim(target), "long_press"), watch=True)
    return Done(f"long-pressed {aim.name}", aim.box)


@tool(Risk.LOW, Swipe)
def swipe(call: Call, swipe: Swipe) -> str:
    """Swipe from the centre of a target."""
    aim, (across, down) = call.aim(swipe), WAYS[swipe.direction]
    start = aim.box.centre
    length = _LENGTHS[swipe.size]
    end = ScreenPoint(
        *(min(1, max(0, a + way * length)) for a, way in zip(start, (across, down), strict=True))
    )
    if math.dist(start, end) < _SHORTEST:
        raise PhysiclawError("target", "there is no room to swipe that way", "Start further in.")
    # A sideways swipe can work a slider, such as "slide to pay".
    if across:
        aim.require_in_reach()
    call.perform(
        Gesture(Slide(start, end, swipe.speed), "press" if across else "scroll"), watch=True
    )
    return f"swiped {swipe.direction}"


@tool(Risk.LOW, ScrollTo, effect="harmless")
def scroll_to(call: Call, scroll: ScrollTo) -> str:
    """Scroll until a label is on the screen. If time runs out, call it again to go on."""
    ends = ScreenPoint(0.5, 0.82), ScreenPoint(0.5, 0.2)
    start, end = ends if scroll.direction == "down" else ends[::-1]
    call.screen.look()
    while not call.screen.seen.find_all(scroll.label):
        # Resting before the lift stops the glide, so no row is skipped.
        diff = call.perform(Gesture(Slide(start, end, "fast", (0, 0.15)), "scroll"))
        if not (diff.scrolled or any(e.label for e in diff.appeared)):
            raise PhysiclawError(
                "target",
                f"reached the end of the list without finding {quote(scroll.label)}",
                "Try the other direction, or check the label.",
            )
    return f"found {quote(scroll.label)} after {len(call.gestures)} swipes"
