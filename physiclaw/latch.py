"""The emergency stop."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from physiclaw.errors import PhysiclawError


class Latch:
    """It is a file, so it reaches other processes and outlives this one."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "stopped"
        self._unsaved = False

    def __bool__(self) -> bool:
        return self._unsaved or self._path.exists()

    def set(self) -> None:
        self._unsaved = True
        with suppress(OSError):  # a full disk must not keep this process from stopping
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()
            self._unsaved = False

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)
        self._unsaved = False

    def check(self) -> None:
        if self:
            raise StoppedError(
                "stop",
                "the emergency stop is on",
                "Look at the device, then run `physiclaw stop --clear`.",
            )


class StoppedError(PhysiclawError):
    pass
