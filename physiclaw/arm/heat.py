"""How much more the coil can take."""

from __future__ import annotations

import math

# Full power burns the coil in 30 s at the least. The budget is a third of that.
BUDGET_S = 10.0
# A guess, as no cooling time is published. It allows a sixth of full power in the long run.
COOLING_S = 60.0


class Heat:
    """Heat in seconds at full power. Lower power counts in proportion, which overstates it."""

    def __init__(self, level_s: float, at: float) -> None:
        self._level_s, self._at = level_s, at

    def level(self, now: float) -> float:
        return self._level_s * math.exp(-max(0.0, now - self._at) / COOLING_S)

    def add(self, cost_s: float, now: float) -> None:
        self._level_s, self._at = self.level(now) + cost_s, now

    def wait_s(self, cost_s: float, now: float) -> float:
        """How long to cool before spending `cost_s`."""
        room = BUDGET_S - cost_s
        if room <= 0:
            return math.inf
        return COOLING_S * math.log(max(1.0, self.level(now) / room))
