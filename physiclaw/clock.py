"""Time. Everything that waits is handed a clock, so that the twin can run faster than life."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable


class Clock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0.0, seconds))

    def spawn(self, name: str, work: Callable[[], None]) -> None:
        """Run `work` in the background. It must do all its waiting on this clock."""
        threading.Thread(target=work, name=name, daemon=True).start()

    def wait_for(self, condition: Callable[[], object], seconds: float) -> bool:
        """Whether `condition` came true in time."""
        deadline = self.now() + seconds
        while not condition():
            if self.now() >= deadline:
                return False
            self.sleep(0.01)
        return True
