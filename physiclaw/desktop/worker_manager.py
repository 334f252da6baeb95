"""Keep the worker running, and hold the emergency stop."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from physiclaw.clock import Clock
from physiclaw.desktop import host
from physiclaw.desktop.link import Link
from physiclaw.errors import PhysiclawError, StoppedError, TypingError
from physiclaw.events import Events
from physiclaw.latch import Latch
from physiclaw.settings import DesktopSettings
from physiclaw.supervisor import Supervisor


class WorkerManager:
    def __init__(self, settings: DesktopSettings, clock: Clock, folder: Path) -> None:
        self.events, self.latch, self._settings = Events(), Latch(folder), settings
        self._supervisor = Supervisor("worker", self._open, self._hang_up, clock, self.events)
        self._link: Link | None = None
        self._lacking: list[str] = []

    def start(self, *, attended: bool = False) -> None:
        self._supervisor.start(attended=attended)

    def close(self) -> None:
        self._supervisor.stop()
        self._hang_up()

    def _hang_up(self) -> None:
        if self._link:
            self._link.close()

    def stop(self) -> None:
        self.latch.set()
        self.events.publish({"stopped": True})

    def clear_stop(self) -> None:
        self.latch.clear()
        self.events.publish({"stopped": False})

    def status(self) -> dict[str, Any]:
        problem, warning = None, host.reminder(self._settings.python)
        try:
            self.latch.check()
            self._supervisor.require()
        except PhysiclawError as error:
            problem = error.to_json()
        return {
            "ready": problem is None,
            "problem": problem,
            "stopped": bool(self.latch),
            "worker": self._supervisor.status() | {"pid": self._link and self._link.pid},
            "permissions_lacking": self._lacking,
            "warnings": [warning.to_json()] if warning else [],
        }

    def ask(self, action: str, **given: object) -> dict[str, Any]:
        """The stop forbids everything but looking."""
        if action != "capture":
            self.latch.check()
        self._supervisor.require()
        try:
            return self._exchange(action, **given)
        except (StoppedError, TypingError):
            raise
        except PhysiclawError as error:
            self._supervisor.crashed(error)
            raise

    def _open(self, _attended: bool) -> None:
        self._hang_up()
        host.check_display()
        self._program = host.interpreter(self._settings.python)
        self._link = Link(
            self._program, self._settings.monitor, self.stop, self._supervisor.crashed
        )
        self._exchange("hello")

    def _exchange(self, action: str, **given: object) -> dict[str, Any]:
        assert self._link
        reply = self._link.ask(action, **given)
        self._lacking = reply.get("lacking", [])
        if self._lacking:
            raise host.not_granted(self._lacking, self._program)
        if "cornered" in reply:
            self.stop()
            recovery = "Move it away, then run `physiclaw stop --clear`."
            raise StoppedError("the pointer is in a corner, which is the stop", recovery)
        if not (error := reply.get("error")):
            return reply
        if error.startswith(("InvalidCharacter", "InvalidKey", "KeyError")):
            raise TypingError("this keyboard lacks one of those keys", "Peek.")
        recovery = "Check `desktop.monitor`, and on Linux that DISPLAY names an X server."
        if error.startswith("ModuleNotFoundError"):
            recovery = f'Install the extra for {self._program}: pip install ".[desktop]".'
        reason = f"the desktop worker failed: {' '.join(error.split())[:300]}"
        raise PhysiclawError("worker", reason, recovery)
