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
    """`on_contact` hears of a stroke each time it grows, and `on_stroke` when it has lifted."""

    def __init__(
        self,
        spec: RigSpec,
        on_stroke: Callable[[Stroke], None],
        on_contact: Callable[[Stroke], None] = lambda _: None,
    ) -> None:
        self._spec, self._on_stroke, self._on_contact = spec, on_stroke, on_contact
        self.position = -48 - 88j
        self.power = 0.0
        self.moved_at = -math.inf
        self.hit_frame = False
        self.dragged = False
        """The carriage left before the spring had lifted the tip."""
        self._stroke: Stroke = []
        self._lifted_at = -math.inf
        self._slack = [0.0, 0.0]
        """How far each belt's motor is ahead of the carriage."""

    @property
    def is_touching(self) -> bool:
        return bool(self._stroke)

    def push(self, by: complex) -> None:
        """A hand moves the slack carriage, as far as the frame lets it."""
        goal = self.position + by
        x = min(_REACH.real, max(-_REACH.real, goal.real))
        self.position = complex(x, min(_REACH.imag, max(-_REACH.imag, goal.imag)))

    def _beyond_backlash(self, step: complex) -> complex:
        """What is left of a step once each belt is taut. On CoreXY they carry x + y and x - y."""
        play, pulls = self._spec.backlash_mm / 2, []
        for belt, turn in enumerate((step.real + step.imag, step.real - step.imag)):
            ahead = self._slack[belt] + turn
            self._slack[belt] = min(play, max(-play, ahead))
            pulls.append(ahead - self._slack[belt])
        return complex(pulls[0] + pulls[1], pulls[0] - pulls[1]) / 2

    def on_pins(self, time: float, step: complex, power: float) -> None:
        if step:
            step = self._beyond_backlash(step)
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
        if self._stroke:
            self._on_contact(self._stroke)
