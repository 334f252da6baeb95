"""Queued moves on a CoreXY gantry, with acceleration."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass

STEPS_PER_MM = 80
_MOTOR_MM_S = 10000 / 60
_MOTOR_MM_S2 = 1000.0
# What floating point leaves of a difference that should be none.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class _Move:
    target: complex
    direction: complex
    mm_s: float
    mm_s2: float


class Planner:
    """Positions are complex numbers: x + yj, in machine millimetres."""

    def __init__(self) -> None:
        self.position = 0j
        self.speed = 0.0
        self._moves: deque[_Move] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._moves)

    def add(self, target: complex, mm_s: float) -> None:
        x, y = (round(axis * STEPS_PER_MM) / STEPS_PER_MM for axis in (target.real, target.imag))
        step = complex(x, y) - (self._moves[-1].target if self._moves else self.position)
        if abs(step) > _ROUNDING:
            way = step / abs(step)
            # On a diagonal one motor does all the work, and reaches its limits sooner.
            load = abs(way.real) + abs(way.imag)
            speed = min(mm_s, _MOTOR_MM_S / load)
            self._moves.append(_Move(complex(x, y), way, speed, _MOTOR_MM_S2 / load))

    def clear(self) -> None:
        self._moves.clear()
        self.speed = 0.0

    def tick(self, seconds: float, *, braking: bool) -> None:
        if not self._moves:
            return
        move = last = self._moves[0]
        for later in self._moves:  # moves in a straight line run into each other
            if abs(later.direction - move.direction) > _ROUNDING:
                break
            last = later
        if braking:
            self.speed = max(0.0, self.speed - move.mm_s2 * seconds)
        else:
            can_stop = math.sqrt(2 * move.mm_s2 * abs(last.target - self.position))
            self.speed = min(self.speed + move.mm_s2 * seconds, move.mm_s, can_stop)
        if self.speed * seconds < abs(move.target - self.position):
            self.position += move.direction * self.speed * seconds
            return
        self.position = self._moves.popleft().target
        if move is last:
            self.speed = 0.0
