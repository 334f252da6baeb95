"""Keep one device running, and know when to give up."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Literal, cast

from physiclaw.clock import Clock
from physiclaw.errors import Phase, PhysiclawError, StoppedError, error_from_json
from physiclaw.events import Events

BACKOFF_S = (1, 3, 8, 22, 60)
_MOST_CRASHES, _WITHIN_S = 3, 60

State = Literal["stopped", "running", "restarting", "failed"]


class NeedsPersonError(PhysiclawError):
    """Starting again by ourselves would be unsafe or pointless."""

    def __init__(self, phase: Phase | Literal["arm"], reason: str, recovery: str) -> None:
        super().__init__(cast(Phase, phase), reason, recovery)


class Supervisor:
    """`start(attended)` opens the device. It is attended when a person asked for it just now.

    `close` is called if the device opens after it was told to stop.
    """

    def __init__(
        self,
        name: str,
        start: Callable[[bool], None],
        close: Callable[[], None],
        clock: Clock,
        events: Events,
    ) -> None:
        self._name, self._start, self._close = name, start, close
        self._clock, self._events = clock, events
        self.state: State = "stopped"
        self._error: PhysiclawError | None = None
        self._crashes: deque[float] = deque(maxlen=_MOST_CRASHES)
        self._starting, self._changing = threading.Lock(), threading.RLock()
        # Counts the orders given, so that a restart still waiting its turn knows it is overruled.
        self._order = self._stopped_at = 0

    def status(self) -> dict[str, Any]:
        return {"state": self.state, "error": self._error and self._error.to_json()}

    def start(self, *, attended: bool = False) -> None:
        """Try once, on this thread. A failure is kept for `require` and can be retried."""
        self._order += 1
        self._crashes.clear()
        self._attempt(self._order, attended, otherwise="failed")

    def stop(self) -> None:
        with self._changing:
            self._order = self._stopped_at = self._order + 1
            self._set("stopped", None)

    def require(self) -> None:
        """Raise whatever keeps the device from running."""
        if self.state == "running":
            return
        error = self._error or error_from_json(
            {"phase": self._name, "reason": f"the {self._name} is not open", "recovery": ""}
        )
        again = (
            "It is being reconnected: try again shortly."
            if self.state == "restarting"
            else "Then run `physiclaw retry`."
        )
        raise error.reworded(recovery=f"{error.recovery} {again}".strip())

    def crashed(self, error: PhysiclawError) -> None:
        with self._changing:
            if self.state != "running":
                return
            crashes, order = self._crashes, self._order
            crashes.append(self._clock.now())
            if len(crashes) == _MOST_CRASHES and crashes[-1] - crashes[0] < _WITHIN_S:
                reason = f"{error.reason}, for the third time in a minute"
                self._set("failed", error.reworded(reason))
                return
            self._set("restarting", error)
        self._clock.spawn(f"restart {self._name}", lambda: self._restart(order))

    def _restart(self, order: int) -> None:
        delays = list(BACKOFF_S)
        while not self._clock.wait_for(lambda: self._order != order, delays[0]):
            error = self._attempt(order, False, "restarting" if delays[1:] else "failed")
            if self.state != "restarting":
                return
            if not isinstance(error, StoppedError):  # the emergency stop uses up no try
                del delays[0]

    def _attempt(self, order: int, attended: bool, otherwise: State) -> PhysiclawError | None:
        self._clock.wait_for(lambda: self._starting.acquire(blocking=False), math.inf)
        try:
            if self.state == "running" or self._stopped_at > order:
                return None
            try:
                self._start(attended)
            except PhysiclawError as error:
                if isinstance(error, NeedsPersonError):
                    otherwise = "failed"
                elif isinstance(error, StoppedError) and self.state == "restarting":
                    otherwise = "restarting"
                self._end_attempt(order, otherwise, error)
                return error
            if not self._end_attempt(order, "running", None):
                self._close()
            return None
        finally:
            self._starting.release()

    def _end_attempt(self, order: int, state: State, error: PhysiclawError | None) -> bool:
        """False if a stop came meanwhile, which stands."""
        with self._changing:
            if stands := self._stopped_at <= order:
                self._set(state, error)
            return stands

    def _set(self, state: State, error: PhysiclawError | None) -> None:
        before = self.status()
        self.state, self._error = state, error
        if self.status() != before:
            self._events.publish({"device": self._name, **self.status()})
