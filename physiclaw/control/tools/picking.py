"""Turn a picker wheel to a value."""

from __future__ import annotations

import math

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.targets import Target
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.registry import tool
from physiclaw.errors import TargetError
from physiclaw.gestures import Gesture, Swipe
from physiclaw.listing import ScreenPoint, quote
from physiclaw.policy.danger import Risk
from physiclaw.vision.wheels import Wheel, find_wheels, is_value, rank

# A finger goes 10 points before the wheel follows it.
_SLOP = 0.012
# Of the screen: a wheel with a row this near a place is the one meant by it.
_SAME_WHEEL = 0.15
# Of a row's pitch: how far the chosen value may lie from where the last one did.
_IN_SLOT = 0.35
# A wheel that still overshoots with strokes cut to this share lacks the value.
_LEAST_GAIN = 0.5


class Pick(Arguments):
    label: Label
    """The value to choose."""
    within: Target | None = None
    """Which wheel, by a value on it."""


def _wheels(call: ToolCall) -> list[Wheel]:
    return find_wheels(call.screen.seen, call.screen.pixels())


def _nearest(wheels: list[Wheel], place: ScreenPoint) -> Wheel | None:
    def distance(wheel: Wheel) -> float:
        return min(math.dist(row.bbox.centre, place) for row in wheel.rows)

    return min(
        (wheel for wheel in wheels if distance(wheel) < _SAME_WHEEL), key=distance, default=None
    )


def _choose_wheel(call: ToolCall, pick: Pick) -> Wheel:
    wheels, goal = _wheels(call), rank(pick.label)
    if pick.within:
        wheels = list(filter(None, [_nearest(wheels, call.place_of(pick.within).centre)]))
    elif len(wheels) > 1:
        showing = [w for w in wheels if any(is_value(pick.label, row) for row in w.rows)]
        alike = [wheel for wheel in wheels if wheel.kind == (goal and goal[0])]
        wheels = (alike if goal else showing or alike) or wheels
    if not wheels:
        recovery = "Tap the field that opens it. In a plain list, use scroll_to and tap."
        raise TargetError("no wheel shows there", recovery)
    if len(wheels) > 1:
        rows = "; ".join(str(wheel.chosen) for wheel in wheels)
        reason = f"{len(wheels)} wheels could hold {quote(pick.label)}. They stand at: {rows}"
        raise TargetError(reason, "Give one of those ids in `within`.")
    return wheels[0]


def _turn(call: ToolCall, wheel: Wheel, middle: ScreenPoint, rows: float) -> Wheel:
    """The chosen value is the one at `middle`. If that cannot be read, no other stands in."""
    way = math.copysign(1, rows)
    left, right = call.screen.seen.layout.clear_columns
    x = min(right, max(left, middle.x))
    start = min(0.9, middle.y + way * wheel.pitch * min(1.5, abs(rows) / 2))
    end = min(0.95, max(0.06, start - rows * wheel.pitch - way * _SLOP))
    stroke = Swipe(ScreenPoint(x, start), ScreenPoint(x, end), "medium", (0, 0.25))
    call.perform(Gesture(stroke, "scroll"))
    # Right after a turn, the values can be caught between two places.
    for _ in range(3):
        level = [
            w for w in _wheels(call) if abs(w.chosen.bbox.y - middle.y) < _IN_SLOT * wheel.pitch
        ]
        if turned := _nearest(level, middle):
            return turned
        call.screen.look()
    raise TargetError("the wheel can no longer be made out", "Look at the listing.")


@tool(Risk.MEDIUM, Pick)
def pick(call: ToolCall, pick: Pick) -> str:
    """Turn a picker wheel until a value is the chosen one."""
    call.screen.look_first()
    wheel, gain, stuck = _choose_wheel(call, pick), 1.0, 0
    middle = wheel.chosen.bbox.centre
    # With no order to go by, it looks down the wheel and then up.
    searching, passed = [1, -1], {wheel.chosen.label}
    while not is_value(pick.label, wheel.chosen):
        old, rows = wheel, wheel.rows_to(pick.label)
        if stuck > 1 or not searching or (rows is not None and abs(rows) < 1):
            reason = (
                f"the wheel has no {quote(pick.label)}, and stands at {quote(old.chosen.label)}"
            )
            raise TargetError(reason, "Check the value against the listing.")
        wheel = _turn(call, old, middle, searching[0] * 3 if rows is None else rows * gain)
        if rows is None:
            if wheel.chosen.label == old.chosen.label or (
                wheel.chosen.label in passed and searching[0] > 0
            ):
                searching.pop(0)
            passed.add(wheel.chosen.label)
        elif wheel.chosen.label == old.chosen.label:
            gain, stuck = gain * 1.4, stuck + 1
        elif (wheel.rows_to(pick.label) or 0) * rows < 0:
            gain, stuck = gain * 0.8, stuck + (gain < _LEAST_GAIN)
    return f"the wheel is on {quote(wheel.chosen.label)}"
