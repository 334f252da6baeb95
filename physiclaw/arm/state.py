"""What the arm remembers between processes: where it rests, the coil's heat, and the stop."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically


class Rest(BaseModel, frozen=True):
    """`parked` is cleared before the arm leaves park; `clean` is set only by an orderly close."""

    version: Literal[1] = 1
    parked: bool = False
    clean: bool = False
    heat_s: float = Field(default=0.0, ge=0, allow_inf_nan=False)
    saved_at: float = 0.0

    @classmethod
    def load(cls, folder: Path) -> Rest:
        """With no readable record, nothing is assumed."""
        try:
            return cls.model_validate_json((folder / "arm.json").read_bytes())
        except (OSError, ValueError):
            return cls()

    def save(self, folder: Path) -> None:
        write_atomically(folder / "arm.json", self.model_dump_json().encode())


class Latch:
    """The emergency stop. It is a file, so it reaches other processes and outlives this one."""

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
                "Look at the rig, then run `physiclaw stop --clear`.",
            )


class StoppedError(PhysiclawError):
    pass
