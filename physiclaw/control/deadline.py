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


class Deadline:
    def __init__(self, clock: Clock, is_cancelled: Callable[[], object] = bool) -> None:
        self._clock, self._is_cancelled = clock, is_cancelled
        self._ends, self.extra_s = clock.now() + _WORKING_S, 0.0

    def check(self) -> None:
        if self._is_cancelled():
            raise CancelledError("the caller cancelled", "Peek.")
        if self._clock.now() > self._ends + self.extra_s:
            raise OutOfTimeError("the call ran out of time", "Peek, and go on from there.")

    @contextmanager
    def waiting_for_phone(self) -> Iterator[None]:
        """This time does not count."""
        began, before, self.extra_s = self._clock.now(), self.extra_s, _MOST_WAITING_S
        yield
        self.extra_s = min(_MOST_WAITING_S, before + self._clock.now() - began)
