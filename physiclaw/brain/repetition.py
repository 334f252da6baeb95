"""Notice a model that is going round in circles."""

from __future__ import annotations

from collections import Counter

from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError

_WARN_REPEATS, _STOP_REPEATS = 3, 5
_WARN_IDLE, _STOP_IDLE = 10, 15


class RepetitionGuard:
    """Progress is a screen not seen before. Until there is some, steps and repeats are counted."""

    def __init__(self) -> None:
        self._screen = 0
        self._known: set[int] = set()
        self._taken: Counter[tuple[int, str]] = Counter()

    def note(self, action: str, result: Result | None) -> str:
        """A warning for the model, if one is due. Raises once warnings have not helped."""
        self._taken[self._screen, action] += 1
        repeats, idle = self._taken[self._screen, action], self._taken.total()
        if result and (result.changed is not False or not self._known):
            rows = [e for e in result.listing.below_status_bar if e.label or e.state]
            self._screen = hash(tuple((e.label, e.state) for e in rows))
            if self._screen not in self._known:
                self._known.add(self._screen)
                self._taken.clear()
                return ""
        if repeats >= _WARN_REPEATS:
            problem = f"the same call was made {repeats} times on the same screen"
        elif idle >= _WARN_IDLE:
            problem = f"{idle} steps in a row have shown nothing new"
        else:
            return ""
        if repeats >= _STOP_REPEATS or idle >= _STOP_IDLE:
            recovery = "Word the task differently, or write a skill for it."
            raise PhysiclawError("loop", problem, recovery)
        return f"\nWarning: {problem}. Try another way or finish, or the run will be stopped."
