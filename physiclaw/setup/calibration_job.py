"""Calibration on a running server, for a person at a terminal or at the console."""

from __future__ import annotations

import threading
import time
from typing import Any, Protocol

from physiclaw.calibration.procedure import Person
from physiclaw.control.gate import CALIBRATION, Gate
from physiclaw.errors import PhysiclawError
from physiclaw.phone.rig import Rig
from physiclaw.setup.troubles import troubles

_GONE_S = 600


class TwinOperator(Person, Protocol):
    """They do on the twin what a person does at a rig."""

    def run_shortcut(self, name: str) -> None: ...


class CalibrationJob:
    """Stands in for the person: each request waits until they say it is done.

    On the twin a `helper` does what is asked, and waits only if someone is being `guided`.
    """

    def __init__(
        self, rig: Rig, gate: Gate, helper: Person | None, *, check: bool, guided: bool
    ) -> None:
        self.troubles: frozenset[str] = frozenset()
        """As they were when it failed."""
        self._rig, self._helper, self._done = rig, helper, threading.Event()
        self._waits, self._asking, self._cancelled = guided or not helper, "", False
        self._messages: list[dict[str, str]] = []
        self._error: PhysiclawError | None = None
        self._thread = threading.Thread(target=self._run, args=(gate, check), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def progress(self) -> dict[str, Any]:
        running = self.running  # read first, so that the last message is never left out
        return {
            "running": running,
            "news": self._messages[:],
            "asking": self._asking,
            "error": self._error and self._error.to_json(),
        }

    def proceed(self) -> None:
        self._done.set()

    def cancel(self) -> None:
        self._cancelled = True

    def _check_interrupt(self) -> None:
        if self._cancelled:
            raise PhysiclawError("calibration", "it was cancelled", "")

    def _run(self, gate: Gate, check: bool) -> None:
        try:
            with gate.bare_arm(CALIBRATION, self._check_interrupt):
                self._rig.calibrate(
                    self, lambda say: self._messages.append({"say": say}), check=check
                )
        except PhysiclawError as error:
            kept = " The old profile was kept." if self._rig.calibrated else ""
            self._error = error.reworded(recovery=f"{error.recovery}{kept}".strip())
            self.troubles = troubles(self._rig.status(), gate)
        except Exception as error:
            self._error = PhysiclawError("calibration", f"a bug: {error!r}", "Please report it.")
            raise

    def open_page(self, url: str) -> None:
        if self._helper:
            self._helper.open_page(url)
            return
        self._messages.append({"open_page": url})
        self._rig.arm.wait_for(lambda: self._rig.bridge.page.size, _GONE_S)

    def centre_tip(self) -> None:
        self._ask("centre_tip")
        if self._helper:
            self._helper.centre_tip()

    def place_button(self) -> None:
        self._ask("place_button")
        if self._helper:
            self._helper.place_button()

    def leave_page(self) -> None:
        """A person is told by the page itself."""
        if self._helper:
            self._helper.leave_page()

    def _ask(self, step: str) -> None:
        if not self._waits:
            return
        self._done.clear()
        self._messages.append({"ask": step})
        self._asking, deadline = step, time.monotonic() + _GONE_S
        try:
            while not self._done.wait(0.1):
                self._rig.arm.latch.check()
                self._check_interrupt()
                if time.monotonic() > deadline:
                    raise PhysiclawError("calibration", "nobody answered", "Calibrate again.")
        finally:
            self._asking = ""
