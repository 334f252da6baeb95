"""What another program's calibration says of this rig."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from physiclaw.calibration.geometry import Affine
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record

FILE = "first-guess.json"


class FirstGuess(BaseModel):
    version: Literal[1] = 1
    points_to_mm: Affine
    """Only its scale and its turn count. Where the arm stands has to be measured."""


def load_guess(folder: Path) -> Affine | None:
    with suppress(PhysiclawError):  # calibration does without it
        found = read_record(folder / FILE, FirstGuess, "calibration", "")
        return found.points_to_mm if found else None
    return None
