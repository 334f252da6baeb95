"""The optional printed markers: four on the bed, one on the carriage."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.calibration.geometry import Points, points
from physiclaw.calibration.patterns import find_markers
from physiclaw.calibration.profile import Profile
from physiclaw.vision.pictures import Picture

FAMILY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
BED, CARRIAGE = (0, 1, 2, 3), 4


def find(frame: Picture, profile: Profile) -> dict[int, Points]:
    """The corners of each printed marker, in pixels.

    The screen can show a picture of a marker. So bed markers on the screen are ignored, and of two
    carriage markers only one that is off the screen is believed.
    """
    seen: dict[int, list[Points]] = {}
    off_screen: dict[int, list[Points]] = {}
    for number, quad in find_markers(frame, FAMILY):
        place = profile.screen_to_mm.inverse(profile.camera_map.to_mm(quad)).mean(axis=0)
        seen.setdefault(number, []).append(quad)
        if not ((place > 0.05) & (place < 0.95)).all():
            off_screen.setdefault(number, []).append(quad)
    candidates = {number: off_screen.get(number, []) for number in BED}
    candidates[CARRIAGE] = off_screen.get(CARRIAGE) or seen.get(CARRIAGE, [])
    return {number: quads[0] for number, quads in candidates.items() if len(quads) == 1}


def carriage_mm(seen: dict[int, Points], profile: Profile) -> Points | None:
    """Where the carriage's marker seems to lie on the glass. It rides above it, so it does not."""
    if CARRIAGE not in seen:
        return None
    return points(np.mean(profile.camera_map.to_mm(seen[CARRIAGE]), axis=0))
