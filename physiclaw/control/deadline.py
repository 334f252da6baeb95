"""When a call has to end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from physiclaw.clock import Clock
from physiclaw.errors import CancelledError, OutOfTimeError

# No press starts after this, so that the one under way and the look after it end within 45 s.
_WORKING_S = 37
# With this much more for a slow phone, a call still ends within the 60 s that MCP clients allow.
_MOST_WAITING_S = 12.0
# Whatever its steps are allowed, a call then ends within the 180 s that our own client allows.
_LONGEST_S = 165
# A call of many steps begins none after this: through our own client, and over MCP.
_STEPS_S, _HURRIED_STEPS_S = 125, 35


class Deadline:
    """`is_hurried` is for a caller that may give up after 60 s."""

    def __init__(
        self, clock: Clock, is_cancelled: Callable[[], object] = bool, *, is_hurried: bool = False
    ) -> None:
        self._clock, self._is_cancelled = clock, is_cancelled
        self._began = self._step_began = clock.now()
        self._steps_s, self.extra_s = _HURRIED_STEPS_S if is_hurried else _STEPS_S, 0.0

    def begin_step(self) -> None:
        """Each step has the time that a call of its own would."""
        if self._clock.now() > self._began + self._steps_s:
            raise OutOfTimeError("the call ran out of time", "Go on from here in another call.")
        self._step_began, self.extra_s = self._clock.now(), 0

    def check(self, needed_s: float = 0) -> None:
        if self._is_cancelled():
            raise CancelledError("the caller cancelled", "Peek.")
        ends = min(self._step_began + _WORKING_S + self.extra_s, self._began + _LONGEST_S)
        if self._clock.now() + needed_s > ends:
            raise OutOfTimeError("the call ran out of time", "Go on from here in another call.")

    @contextmanager
    def waiting_for_phone(self) -> Iterator[None]:
        """This time does not count."""
        began, before, self.extra_s = self._clock.now(), self.extra_s, _MOST_WAITING_S
        yield
        self.extra_s = min(_MOST_WAITING_S, before + self._clock.now() - began)
