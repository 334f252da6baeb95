"""With no marker on the carriage, tell from the arm's own edges that it stands where it should.

Calibration nudges the arm along each side of the screen. The pixels that change are its edges.
Each side is checked alone, since the beam looks the same after a push along its length.
"""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint, Travel
from physiclaw.calibration.geometry import Points, points
from physiclaw.calibration.profile import CarriageView, Profile, from_base64, to_base64
from physiclaw.vision.pictures import Picture, Plane, grey

# The carriage, and a part of its beam, lie this near the tip.
_REACH_MM = 36
_PX_PER_MM = 4
# Enough to quieten the noise of a dim room, and little enough that a nudge shows.
_BLUR_MM = 0.4
# A push this small has to be noticed, since calibration allows a tap to be off by 1.5 mm.
_NUDGE_MM = 1.4
# What the screen shows, and its glow on the bezel, say nothing of the arm.
_BEZEL_MM = 3
# An edge counts if a nudge changes it this many times as much as noise does.
_ABOVE_NOISE = 5
# Shorter edges than this could be matched by chance.
_LEAST_EDGE_MM = 8
# Of a correlation. On the twin, the same place gives over 0.85, and a push of 2 mm under 0.6.
_LEAST_LIKENESS = 0.7
# Levels in a stored picture of slopes.
_LEFT_OUT, _ZERO = 0, 128


def _slopes(frame: Picture, profile: Profile, at: ArmPoint) -> tuple[list[Plane], Plane]:
    """How the brightness around `at` changes across and down the phone, and where the glass is."""
    steps = np.arange(-_REACH_MM, _REACH_MM, 1 / _PX_PER_MM)
    grid = np.dstack(np.meshgrid(steps, steps))
    places = points(at) + grid.reshape(-1, 2) @ _sides(profile)
    pixels = profile.camera_map.to_pixels(places).astype(np.float32).reshape(grid.shape)
    part = grey(cv2.remap(frame, pixels, None, cv2.INTER_LINEAR)).astype(np.float32)
    smooth = cv2.GaussianBlur(part, (0, 0), _BLUR_MM * _PX_PER_MM)
    down, across = np.gradient(smooth)
    return [across, down], profile.beyond_screen_mm(places).reshape(part.shape) < _BEZEL_MM


def _sides(profile: Profile) -> Points:
    """A millimetre across the screen and one down it, along the arm's axes."""
    sides: Points = (profile.screen_to_mm.linear / profile.screen_mm).T
    return sides


def shows(view: CarriageView, frame: Picture, profile: Profile) -> bool:
    """Whether the arm stands in `frame` as it did in `view`."""
    slopes, _ = _slopes(frame, profile, ArmPoint(*view.at_mm))
    for png, slope in zip(view.edges, slopes, strict=True):
        stored = from_base64(png, "a view of the carriage")
        if stored.shape != slope.shape:
            return False
        kept = stored != _LEFT_OUT
        then, now = stored[kept] - float(_ZERO), slope[kept]
        if then @ now <= _LEAST_LIKENESS * np.linalg.norm(then) * np.linalg.norm(now):
            return False
    return True


def learn(
    arm: Arm, profile: Profile, look: Callable[[], Picture], at: ArmPoint
) -> CarriageView | None:
    """None unless a nudge from `at` is then noticed, and the way back is too."""

    def seen_from(place: ArmPoint) -> Picture:
        arm.move(place)
        return look()

    first, travel = seen_from(at), arm.travel
    inwards = np.sign(0.5 - profile.screen_to_mm.inverse(points(at))).T
    nudges = [ArmPoint(*to) for to in (points(at) + _NUDGE_MM * _sides(profile) * inwards).tolist()]
    arm.travel = Travel([at, *nudges])
    try:
        *nudged, again = map(seen_from, (*nudges, at))
    finally:
        arm.travel = travel
    (slopes, glass), (repeated, _) = _slopes(first, profile, at), _slopes(again, profile, at)
    edges = []
    for side, slope in enumerate(slopes):
        moved = _slopes(nudged[side], profile, at)[0][side]
        noise = np.std((slope - repeated[side])[~glass])
        edge = (np.abs(slope - moved) > _ABOVE_NOISE * noise) & ~glass
        if np.count_nonzero(edge.any(axis=1 - side)) < _LEAST_EDGE_MM * _PX_PER_MM:
            return None
        # With the ground on both sides of it, so that a push either way shows.
        around = np.ones((round(2 * _NUDGE_MM * _PX_PER_MM) + 1,) * 2, np.uint8)
        kept = (cv2.dilate(edge.view(np.uint8), around) > 0) & ~glass
        scaled = _ZERO + slope * (_ZERO - 1) / np.abs(slope[kept]).max()
        levels = np.where(kept, scaled.round(), _LEFT_OUT).astype(np.uint8)
        edges.append(to_base64(levels))
    view = CarriageView(at_mm=at, edges=(edges[0], edges[1]))
    is_sound = shows(view, again, profile) and not any(shows(view, f, profile) for f in nudged)
    return view if is_sound else None
