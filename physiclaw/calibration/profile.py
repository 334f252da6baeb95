"""The saved result of calibration."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from physiclaw.arm.travel import ArmPoint, Travel
from physiclaw.bridge.page import PageSize
from physiclaw.calibration.geometry import Affine, CameraMap, Points
from physiclaw.calibration.rectify import rectify
from physiclaw.camera.devices import Identity
from physiclaw.camera.optics import Optics
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.listing import Box, ScreenPoint
from physiclaw.vision.pictures import Picture, decode, encode

CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
# Just off the screen's top left corner: out of the camera's way, and clear of the glass.
PARK = ScreenPoint(-0.1, -0.05)

_Point = tuple[FiniteFloat, FiniteFloat]
Quad = tuple[_Point, _Point, _Point, _Point]
_Fraction = Annotated[float, Field(ge=0, le=1)]
_Base64 = Annotated[str, Field(pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$")]


def to_base64(levels: Picture) -> str:
    return base64.b64encode(encode(levels)).decode()


def from_base64(png: str, name: str) -> Picture:
    return decode(base64.b64decode(png), f"{name} in the profile")[..., 0]


class Landmark(BaseModel):
    """What the system always draws at one place, as the camera saw it when calibrating."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, extra="forbid")

    box: tuple[_Fraction, _Fraction, _Fraction, _Fraction]
    png: _Base64
    """Its outlines, in base64."""


class CarriageView(BaseModel):
    """The arm at one of its rests, as the camera saw it when calibrating."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, extra="forbid")

    at_mm: _Point
    edges: tuple[_Base64, _Base64]
    """Those that move with it across the screen, and down it: two PNGs, in base64."""


class Profile(BaseModel):
    """Millimetres are along the arm's own axes, from where the tip stood when calibration began."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, extra="forbid")

    version: Literal[1]
    camera: Identity
    optics: Optics
    camera_map: CameraMap
    screen_to_mm: Affine
    """From fractions of the screen."""
    park_mm: _Point
    rests_mm: tuple[_Point, ...] = ()
    """Other places beside the screen where the arm hides nothing."""
    page: PageSize
    page_to_screen: Affine
    """From the calibration page's CSS pixels."""
    button: tuple[_Fraction, _Fraction, _Fraction, _Fraction] | None = None
    """The box of the floating button, on an iPhone."""
    shortcut: Literal["one_tap", "two_step"] | None = None
    body_mm: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    """How far the phone's outline lies beyond the screen: left, top, right, bottom."""
    landmarks: tuple[Landmark, ...] = ()
    bed_markers: dict[int, Quad] = {}
    """The corners of each, in millimetres."""
    carriage_to_mm: Affine | None = None
    """From where the carriage's marker seems to lie on the glass, to where the tip stands."""
    carriage_views: tuple[CarriageView, ...] = ()
    """They stand in for a marker on the carriage. With neither, nothing is pressed."""
    scatter_mm: FiniteFloat
    """The standard deviation of touches, along each axis."""
    error_mm: FiniteFloat
    """The worst of calibration's checks."""

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, fields: Any) -> Any:
        """Earlier releases also stored whether the button had been seen."""
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if name != "button_seen"}

    @classmethod
    def load(cls, folder: Path) -> Profile | None:
        recovery = "Correct the file, or run `physiclaw calibrate` to make a new one."
        return read_record(folder / "profile.json", cls, "profile", recovery)

    def save(self, folder: Path) -> None:
        write_atomically(folder / "profile.json", self.model_dump_json(indent=1).encode() + b"\n")

    @property
    def park(self) -> ArmPoint:
        return ArmPoint(*self.park_mm)

    @property
    def button_box(self) -> Box | None:
        return self.button and Box(*self.button)

    @property
    def screen_mm(self) -> tuple[float, float]:
        width, height = np.linalg.norm(self.screen_to_mm.linear, axis=0).tolist()
        return width, height

    @property
    def page_to_mm(self) -> Affine:
        return self.page_to_screen.then(self.screen_to_mm)

    def to_pixels(self, fractions: ArrayLike) -> Points:
        """Where places on the screen lie in a frame."""
        return self.camera_map.to_pixels(self.screen_to_mm(fractions))

    def beyond_screen_mm(self, places: ArrayLike) -> Points:
        """How far outside the screen each of these millimetres lies. Inside, it is negative."""
        at = self.screen_to_mm.inverse(places)
        beyond: Points = (np.maximum(-at, at - 1) * self.screen_mm).max(axis=1)
        return beyond

    def screen_in(self, frame: Picture) -> Picture:
        return rectify(frame, self.camera_map, self.screen_to_mm)

    def aim(self, point: ScreenPoint) -> ArmPoint:
        """Where the stylus must stand to touch `point`."""
        return self.screen_to_mm.to_arm(point)

    @property
    def rests(self) -> list[ArmPoint]:
        return [ArmPoint(*rest) for rest in self.rests_mm]

    def travel(self) -> Travel:
        return Travel([*map(self.screen_to_mm.to_arm, CORNERS), self.park, *self.rests])


def is_calibrated(folder: Path) -> bool:
    """Even if the profile cannot be read, or another camera has been chosen since."""
    return (folder / "profile.json").exists()


def refuse_blind_press(folder: Path) -> None:
    """Once a rig has been calibrated, a phone lies under its stylus."""
    if is_calibrated(folder):
        raise PhysiclawError(
            "owner",
            "this rig is calibrated, so the stylus is not fired without a look at the screen",
            "Tap on the console's live screen, or with `physiclaw tap`. "
            f"To test the bare arm, take the phone away and delete {folder / 'profile.json'}.",
        )
