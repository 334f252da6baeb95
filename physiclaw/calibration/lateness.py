"""Find out how late a camera's frames arrive, by whether they show an arm that has stopped."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.arm.arm import Arm
from physiclaw.calibration.profile import CORNERS, Profile
from physiclaw.camera.camera import Camera
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.vision.pictures import Picture, resize

_TRIED_S = (0, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
_WIDTH = 480
# At that width, a moving arm changes more than this many pixels by more than this many levels.
_MOVED_PIXELS, _MOVED_LEVELS = 20, 40


def _moved(earlier: Picture, later: Picture, profile: Profile) -> bool:
    """Whether the two differ beside the screen, which changes by itself."""
    scale = _WIDTH / earlier.shape[1]
    small = [resize(frame, _WIDTH, round(len(frame) * scale)) for frame in (earlier, later)]
    differs = (cv2.absdiff(*small).max(axis=2) > _MOVED_LEVELS).astype(np.uint8)
    screen = profile.to_pixels(CORNERS * 1.04 - 0.02) * scale
    cv2.fillConvexPoly(differs, screen.round().astype(np.int32), [0])
    return cv2.countNonZero(differs) > _MOVED_PIXELS


def measure(arm: Arm, camera: Camera, clock: Clock, profile: Profile) -> float:
    """`Optics.late_s`. The arm starts away from park, and ends there."""
    camera.late_s, away = 0, arm.check_move(profile.park)
    at_rest = None
    for late_s in _TRIED_S:
        arm.move(away)
        arm.move(profile.park)
        frame = camera.frame(clock.now() + late_s)
        if at_rest is None:
            at_rest = camera.frame(clock.now() + _TRIED_S[-1])
        if not _moved(frame, at_rest, profile):
            return late_s
    raise PhysiclawError(
        "calibration",
        "a second after the arm has stopped, the camera still shows something moving",
        "Keep hands out of its view, stiffen its mount, and plug it in without a hub.",
    )
