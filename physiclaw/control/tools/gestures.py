"""Presses and swipes."""

from __future__ import annotations

import math
from typing import Literal

from physiclaw.body import Speed
from physiclaw.control.policy import Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Arguments, Label, Target
from physiclaw.control.tools.registry import tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import ScreenPoint, quote

_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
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
def tap(session: Session, target: Target) -> str:
    """Tap a target, and report what changed. If nothing did, do not just tap again: a second tap
    may buy twice."""
    session.press("tap", aim := session.aim(target), Risk.MEDIUM)
    return f"tapped {aim}"


@tool(Risk.MEDIUM, Target)
def double_tap(session: Session, target: Target) -> str:
    """Tap a target twice in quick succession."""
    session.press("double_tap", aim := session.aim(target), Risk.MEDIUM)
    return f"double-tapped {aim}"


@tool(Risk.MEDIUM, Target)
def long_press(session: Session, target: Target) -> str:
    """Hold a target for over a second."""
    session.press("long_press", aim := session.aim(target), Risk.MEDIUM)
    return f"long-pressed {aim}"


@tool(Risk.LOW, Swipe)
def swipe(session: Session, swipe: Swipe) -> str:
    """Swipe from the centre of a target."""
    start, (across, down) = session.aim(swipe).box.centre, _WAYS[swipe.direction]
    length = _LENGTHS[swipe.size]
    end = ScreenPoint(
        *(min(1, max(0, a + way * length)) for a, way in zip(start, (across, down), strict=True))
    )
    if math.dist(start, end) < _SHORTEST:
        raise PhysiclawError("target", "there is no room to swipe that way", "Start further in.")
    # A sideways swipe can work a slider, such as "slide to pay".
    session.swipe(start, end, swipe.speed, risk=Risk.MEDIUM if across else Risk.LOW)
    return f"swiped {swipe.direction}"


@tool(Risk.LOW, ScrollTo)
def scroll_to(session: Session, scroll: ScrollTo) -> str:
    """Scroll until a label is on the screen. If time runs out, call it again to go on."""
    ends = ScreenPoint(0.5, 0.82), ScreenPoint(0.5, 0.2)
    start, end = ends if scroll.direction == "down" else ends[::-1]
    session.look()
    while not session.seen.find_all(scroll.label):
        # Resting before the lift stops the glide, so no row is skipped.
        diff = session.swipe(start, end, "fast", (0, 0.15))
        if not (diff.scrolled or any(e.label for e in diff.appeared)):
            raise PhysiclawError(
                "target",
                f"reached the end of the list without finding {quote(scroll.label)}",
                "Try the other direction, or check the label.",
            )
    return f"found {quote(scroll.label)} after {len(session.touched)} swipes"
