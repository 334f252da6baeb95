"""A clock that jumps over every wait."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from physiclaw.clock import Clock


class TwinClock(Clock):
    """Time passes only while a foreground thread sleeps and every spawned thread does too.

    Spawned threads are woken one at a time in order, so a run repeats exactly.
    """

    def __init__(self) -> None:
        self._now = 0.0
        self._live_offset: float | None = None
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._spawned: dict[threading.Thread, threading.Condition] = {}
        self._asleep: dict[threading.Thread, float] = {}

    def go_live(self) -> None:
        """Run in real time from here on."""
        with self._changed:
            self._live_offset = self.now() - time.monotonic()
            for alarm in (self._changed, *self._spawned.values()):
                alarm.notify_all()

    def now(self) -> float:
        return self._now if self._live_offset is None else time.monotonic() + self._live_offset

    def spawn(self, name: str, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                self.sleep(0)
                work()
            finally:
                with self._changed:
                    del self._spawned[thread]
                    self._changed.notify_all()

        thread = threading.Thread(target=run, name=name, daemon=True)
        with self._changed:
            self._spawned[thread] = threading.Condition(self._lock)
        thread.start()

    def sleep(self, seconds: float) -> None:
        until = self.now() + max(0.0, seconds)
        thread = threading.current_thread()
        with self._changed:
            if thread in self._spawned:
                self._asleep[thread] = until
                self._changed.notify_all()
                self._spawned[thread].wait_for(lambda: thread not in self._asleep or self._live)
            else:
                self._run_until(until)
        if self._live:
            time.sleep(max(0.0, until - self.now()))

    @property
    def _live(self) -> bool:
        return self._live_offset is not None

    def _run_until(self, until: float) -> None:
        while True:
            self._changed.wait_for(lambda: len(self._asleep) == len(self._spawned) or self._live)
            if self._live:
                return
            due = min(self._asleep, key=lambda t: (self._asleep[t], t.name), default=None)
            if due is None or self._asleep[due] > until:
                self._now = max(self._now, until)
                return
            self._now = max(self._now, self._asleep.pop(due))
            self._spawned[due].notify()
