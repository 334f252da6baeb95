"""Keep one device running, and know when to give up."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.events import Events

BACKOFF_S = (1, 3, 8, 22, 60)
_MOST_CRASHES, _WITHIN_S = 3, 60

State = Literal["stopped", "running", "restarting", "failed"]


class NeedsPersonError(PhysiclawError):
    """Starting again by ourselves would be unsafe or pointless."""


class Supervisor:
    """`start(attended)` opens the device. It is attended when a person asked for it just now."""

    def __init__(
        self, name: str, start: Callable[[bool], None], clock: Clock, events: Events
    ) -> None:
        self._name, self._start, self._clock, self._events = name, start, clock, events
        self.state: State = "stopped"
        self._error: PhysiclawError | None = None
        self._crashes: deque[float] = deque(maxlen=_MOST_CRASHES)
        self._starting = threading.Lock()
        # Counts the orders given, so that a restart still waiting its turn knows it is overruled.
        self._order = 0

    def status(self) -> dict[str, Any]:
        return {"state": self.state, "error": self._error and self._error.to_json()}

    def start(self, *, attended: bool = False) -> None:
        """Try once, on this thread. A failure is kept for `require` and can be retried."""
        self._order += 1
        self._crashes.clear()
        self._attempt(attended, otherwise="failed")

    def stop(self) -> None:
        self._order += 1
        self._set("stopped", None)

    def require(self) -> None:
        """Raise whatever keeps the device from running."""
        if self.state == "running":
            return
        error = self._error or PhysiclawError(self._name, f"the {self._name} is not open", "")
        again = (
            "It is being reconnected: try again shortly."
            if self.state == "restarting"
            else "Then run `physiclaw retry`."
        )
        raise PhysiclawError(error.phase, error.reason, f"{error.recovery} {again}".strip())

    def crashed(self, error: PhysiclawError) -> None:
        if self.state != "running":
            return
        self._crashes.append(self._clock.now())
        if len(self._crashes) == _MOST_CRASHES and self._crashes[-1] - self._crashes[0] < _WITHIN_S:
            reason = f"{error.reason}, for the third time in a minute"
            self._set("failed", PhysiclawError(error.phase, reason, error.recovery))
            return
        self._set("restarting", error)
        order = self._order
        self._clock.spawn(f"restart {self._name}", lambda: self._restart(order))

    def _restart(self, order: int) -> None:
        for delay in BACKOFF_S:
            if self._clock.wait_for(lambda: self._order != order, delay):
                return
            self._attempt(False, otherwise="failed" if delay == BACKOFF_S[-1] else "restarting")
            if self.state != "restarting":
                return

    def _attempt(self, attended: bool, otherwise: State) -> None:
        while not self._starting.acquire(blocking=False):
            self._clock.sleep(0.05)
        try:
            if self.state != "running":
                self._start(attended)
                self._set("running", None)
        except PhysiclawError as error:
            self._set("failed" if isinstance(error, NeedsPersonError) else otherwise, error)
        finally:
            self._starting.release()

    def _set(self, state: State, error: PhysiclawError | None) -> None:
        before = self.status()
        self.state, self._error = state, error
        if self.status() != before:
            self._events.publish({"device": self._name, **self.status()})
