"""The emergency stop."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from physiclaw.errors import PhysiclawError, StoppedError
from physiclaw.files import touch_private


class Latch:
    """It is a file, so it reaches other processes and outlives this one."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "stopped"
        self._unsaved = False

    def __bool__(self) -> bool:
        return self._unsaved or os.path.exists(self._path)

    def set(self) -> bool:
        """False if the file could not be written, and so only this process is stopped."""
        self._unsaved = True
        with suppress(OSError):  # a full disk must not keep this process from stopping
            touch_private(self._path)
            self._unsaved = False
        return not self._unsaved or os.path.exists(self._path)

    def clear(self) -> None:
        try:
            if os.path.exists(self._path):
                self._path.unlink(missing_ok=True)
        except OSError as error:
            reason = f"the stop is still on: cannot delete {self._path}: {error.strerror}"
            raise PhysiclawError("storage", reason, "Make its folder writable.") from error
        self._unsaved = False

    def check(self) -> None:
        if self:
            raise StoppedError(
                "the emergency stop is on",
                "Look at the device, then run `physiclaw stop --clear`.",
            )
