"""Calibration on a running server, for a person at a terminal elsewhere."""

from __future__ import annotations

import threading
import time
from typing import Any

from physiclaw.calibration.procedure import Person
from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.phone.rig import Rig

_GONE_S = 600


class CalibrationJob:
    """Stands in for the person: each request waits until their terminal says it is done."""

    def __init__(self, rig: Rig, gate: Gate, helper: Person | None, *, check: bool) -> None:
        self._rig, self._done = rig, threading.Event()
        self._news: list[dict[str, str]] = []
        self._error: PhysiclawError | None = None
        self._thread = threading.Thread(target=self._run, args=(gate, helper, check), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def progress(self) -> dict[str, Any]:
        running = self.running  # read first, so that the last news is never left out
        return {
            "running": running,
            "news": self._news[:],
            "error": self._error and self._error.to_json(),
        }

    def proceed(self) -> None:
        self._done.set()

    def _run(self, gate: Gate, helper: Person | None, check: bool) -> None:
        try:
            with gate.exclusive("calibration"):
                self._rig.calibrate(
                    helper or self, lambda say: self._news.append({"say": say}), check=check
                )
        except PhysiclawError as error:
            self._error = error
        except Exception as error:
            self._error = PhysiclawError("calibration", f"a bug: {error!r}", "Please report it.")
            raise

    def open_page(self, url: str) -> None:
        self._news.append({"open_page": url})

    def centre_tip(self) -> None:
        self._ask("centre_tip")

    def place_button(self) -> None:
        self._ask("place_button")

    def leave_page(self) -> None:
        """The page says so itself."""

    def _ask(self, step: str) -> None:
        self._done.clear()
        self._news.append({"ask": step})
        deadline = time.monotonic() + _GONE_S
        while not self._done.wait(0.1):
            self._rig.arm.latch.check()
            if time.monotonic() > deadline:
                raise PhysiclawError("calibration", "nobody answered", "Calibrate again.")
