"""What the arm remembers between processes: where it rests, the coil's heat, and its board."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from physiclaw.arm.travel import ArmPoint
from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically


class SavedState(BaseModel, frozen=True):
    """`parked` is cleared before the arm goes over the glass; `clean` is set only by an orderly
    close. The arm was then `at` that one of its rests, or else at park."""

    version: Literal[1] = 1
    parked: bool = False
    clean: bool = False
    heat_s: float = Field(default=0.0, ge=0, allow_inf_nan=False)
    saved_at: float = 0.0
    at: ArmPoint | None = Field(default=None, exclude_if=lambda at: at is None)

    @classmethod
    def load(cls, folder: Path) -> SavedState:
        """With no readable record, nothing is assumed."""
        try:
            return cls.model_validate_json((folder / "arm.json").read_bytes())
        except (OSError, ValueError):
            return cls()

    def save(self, folder: Path) -> None:
        write_atomically(folder / "arm.json", self.model_dump_json().encode())


class Inspection(BaseModel, frozen=True):
    """What the board was last found to be, for `doctor`, which may not open its port."""

    version: Literal[1] = 1
    firmware: str
    unsafe: str | None

    def save(self, folder: Path) -> None:
        with suppress(PhysiclawError):
            write_atomically(folder / "board.json", self.model_dump_json().encode())
