"""Measure where the screen lies in a frame, from its lit edge and from the phone's outline."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from physiclaw.calibration.geometry import Affine, distances
from physiclaw.calibration.profile import CORNERS, Profile
from physiclaw.vision.pictures import Picture

REACH_MM = 6.0
_STEP_MM = 0.1
# Outwards from the screen's edge. The phone's outline lies a few millimetres beyond it.
_DEPTHS = np.arange(-REACH_MM - 1, REACH_MM + 5, _STEP_MM)
_STATIONS = 20
_OUTWARD = np.repeat([(-1, 0), (0, -1), (1, 0), (0, 1)], _STATIONS, axis=0)
_LEAST_STEP = 22
# A blurred edge reaches its full level within so many steps.
_RISE = 6
_AGREE_MM = 0.4
# Shares of a side's stations: so many must see its outline, and so many must agree on a motion.
_SEEN_SHARE, _AGREEING_SHARE = 0.5, 0.4
# A slide and a turn are three unknowns. Three stations with a smaller determinant fix them badly.
_UNKNOWNS, _LEAST_DETERMINANT = 3, 15

Offsets = NDArray[Any]
"""Millimetres outwards at each station of each side (left, top, right, bottom); NaN for none."""


@dataclass(frozen=True)
class Motion:
    """A slide and a turn of the screen, and on how many of its sides the edges bear that out."""

    on_screen: Affine
    largest_mm: float
    sides: int


def _stations(profile: Profile) -> NDArray[Any]:
    """Millimetres from the screen's centre. The rounded corners are left out."""
    half = np.divide(profile.screen_mm, 2)
    along = np.tile(np.linspace(-0.72, 0.72, _STATIONS), 4)[:, None]
    places: NDArray[Any] = (_OUTWARD + np.abs(_OUTWARD[:, ::-1]) * along) * half
    return places


def _crossing(levels: NDArray[Any], start: int, way: int, dark: float) -> float:
    """Going `way` from the dark at `start`: the depth at which the level is half-way up."""
    line = levels[start::way]
    risen = np.flatnonzero(line > dark + _LEAST_STEP)
    if not len(risen) or risen[0] + _RISE >= len(line):
        return np.nan
    half = (dark + line[risen[0] : risen[0] + _RISE + 1].max()) / 2
    after = max(1, int(np.argmax(line > half)))
    fraction = (half - line[after - 1]) / max(1e-6, line[after] - line[after - 1])
    return float(_DEPTHS[start] + way * (after - 1 + fraction) * _STEP_MM)


def measure(frame: Picture, profile: Profile) -> tuple[Offsets, Offsets]:
    """The lit edge and the outline: the two sides of the dark bezel."""
    places = _stations(profile)[:, None] + _OUTWARD[:, None] * _DEPTHS[:, None]
    pixels = profile.to_pixels(places / profile.screen_mm + 0.5)
    x, y = pixels.T.reshape(2, *places.shape[:2]).astype(np.float32)
    samples = cv2.remap(frame, x.copy(), y.copy(), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    scans = cv2.blur(samples.max(axis=2).astype(np.float32), (3, 1))
    lit, outline = np.full((2, len(scans)), np.nan)
    for station, levels in enumerate(scans):
        # The bezel is the outermost stretch that is as dark as anything there, for a millimetre.
        broad = cv2.dilate(levels[None], np.ones((1, 9), np.uint8))[0]
        dark = float(broad.min())
        bezel = int(np.flatnonzero(broad < dark + _LEAST_STEP / 2)[-1])
        lit[station], outline[station] = (_crossing(levels, bezel, way, dark) for way in (-1, 1))
    return lit, outline


def learn_body(outline: Offsets) -> tuple[float, float, float, float] | None:
    """How far the outline lies beyond each side, if it stands out from the bed on all four."""
    sides = outline.reshape(4, _STATIONS)
    if (np.isfinite(sides).mean(axis=1) < _SEEN_SHARE).any():
        return None
    left, top, right, bottom = np.nanmedian(sides, axis=1).round(2).tolist()
    return left, top, right, bottom


def beyond_body(outline: Offsets, body_mm: tuple[float, ...]) -> Offsets:
    offsets: Offsets = outline - np.repeat(body_mm, _STATIONS)
    return offsets


def motion(offsets: Offsets, profile: Profile) -> Motion:
    """The rigid motion that the most stations agree on."""
    places = _stations(profile)
    leverage = places[:, 0] * _OUTWARD[:, 1] - places[:, 1] * _OUTWARD[:, 0]
    design = np.column_stack([_OUTWARD, leverage])
    usable = np.flatnonzero(np.isfinite(offsets))
    guesses = [np.zeros(_UNKNOWNS)]
    if len(usable) >= _UNKNOWNS:
        trios = np.random.default_rng(0).choice(usable, (120, _UNKNOWNS))
        trios = trios[np.abs(np.linalg.det(design[trios])) > _LEAST_DETERMINANT]
        guesses += list(np.linalg.solve(design[trios], offsets[trios][..., None])[..., 0])
    best = max(guesses, key=lambda g: (np.abs(design @ g - offsets) < _AGREE_MM).sum())
    for _ in range(2):
        agree = np.abs(design @ best - offsets) < _AGREE_MM
        best = np.linalg.lstsq(design[agree], offsets[agree])[0] if agree.any() else best
    dx, dy, turn = best.tolist()
    cos, sin = np.cos(turn), np.sin(turn)
    corners = (CORNERS - 0.5) * profile.screen_mm
    moved = corners @ np.array([[cos, sin], [-sin, cos]]) + (dx, dy)
    return Motion(
        Affine.fit(CORNERS, moved / profile.screen_mm + 0.5),
        float(distances(corners, moved).max()),
        int((agree.reshape(4, _STATIONS).mean(axis=1) >= _AGREEING_SHARE).sum()),
    )
