"""The carriage and its solenoid: what the board's pins do to the world."""

from __future__ import annotations

import math
from collections.abc import Callable

from physiclaw.sim.spec import RigSpec

Stroke = list[tuple[float, complex]]
"""The times and places of one contact, from landing to lifting."""

# Half of the usable travel, 110 mm by 200 mm.
_REACH = 55 + 100j
_SEATS_AT, _HOLDS_AT = 900, 600
_DROP_S, _SPRING_S = 0.015, 0.19


class Gantry:
    def __init__(self, spec: RigSpec, on_stroke: Callable[[Stroke], None]) -> None:
        self._spec, self._on_stroke = spec, on_stroke
        self.position = -48 - 88j
        self.power = 0.0
        self.moved_at = -math.inf
        self.hit_frame = False
        self.dragged = False
        """The carriage left before the spring had lifted the tip."""
        self._stroke: Stroke = []
        self._lifted_at = -math.inf

    def push(self, by: complex) -> None:
        """A hand moves the slack carriage, as far as the frame lets it."""
        goal = self.position + by
        x = min(_REACH.real, max(-_REACH.real, goal.real))
        self.position = complex(x, min(_REACH.imag, max(-_REACH.imag, goal.imag)))

    def on_pins(self, time: float, step: complex, power: float) -> None:
        if step:
            lost = self._spec.belt_slip * max(0.0, step.real + step.imag) / 2
            by = (step.real - lost) * self._spec.x_axis + (step.imag - lost) * self._spec.y_axis
            goal = self.position + by
            self.push(by)
            self.hit_frame |= goal != self.position
            self.dragged |= time < self._lifted_at + _SPRING_S
            self.moved_at = time
        self.power = power
        if self._stroke:
            self._stroke.append((time, self.position))
            if power < _HOLDS_AT:
                stroke, self._stroke, self._lifted_at = self._stroke, [], time
                self._on_stroke(stroke)
        elif power >= _SEATS_AT:
            self._stroke = [(time + _DROP_S, self.position)]
