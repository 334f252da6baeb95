"""Its calibration, as a first guess. No tap goes by it until `calibrate` has checked it."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, PositiveFloat, ValidationError

from physiclaw.calibration.first_guess import FILE, FirstGuess
from physiclaw.calibration.geometry import Affine
from physiclaw.errors import PhysiclawError
from physiclaw.importing.importer import Importer, NotImportedError


class _Screen(BaseModel):
    width: PositiveFloat
    height: PositiveFloat


class _Bundle(BaseModel):
    version: Literal[1] = 1
    pct_to_grbl: Affine | None = None
    screen_dimension: _Screen | None = None


def bring(importer: Importer) -> None:
    for path in importer.find("calibration/bundle.json"):
        with importer.trying(what := importer.name(path)):
            try:
                bundle = _Bundle.model_validate_json(importer.read(path))
            except ValidationError as error:
                problem = error.errors()[0]
                reason = ": ".join([*map(str, problem["loc"][:1]), problem["msg"]])
                raise PhysiclawError("import", reason, "") from None
            if not (bundle.pct_to_grbl and (screen := bundle.screen_dimension)):
                raise NotImportedError("that calibration was never finished")
            if (importer.home / "profile.json").exists() and not (importer.home / FILE).exists():
                raise NotImportedError("this rig is calibrated already")
            to_fractions = Affine.of([(1 / screen.width, 0, 0), (0, 1 / screen.height, 0)])
            guess = FirstGuess(points_to_mm=to_fractions.then(bundle.pct_to_grbl))
            note = ". Nothing is tapped until `physiclaw calibrate` has checked it."
            importer.create(what, FILE, guess.model_dump_json(), note)
