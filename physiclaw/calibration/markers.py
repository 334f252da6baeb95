"""The optional printed markers: four on the bed, one on the carriage."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.calibration.geometry import Points, points
from physiclaw.calibration.patterns import find_markers
from physiclaw.calibration.profile import Profile
from physiclaw.vision.pictures import Picture, grey

FAMILY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
BED, CARRIAGE = (0, 1, 2, 3), 4
# The camera can be fitted again to no fewer bed markers.
FEWEST_ON_BED = 3
_DARK_BED = 60
# In fractions of the screen. A marker this near its edge counts as off it.
_RIM = 0.05


def _brightened(frame: Picture) -> Picture | None:
    """The unlit parts of a frame from a dark room, stretched until paper is white."""
    levels = grey(frame)
    black, bed = np.percentile(levels[::16, ::16], (1, 50)).tolist()
    if bed > _DARK_BED:
        return None
    smooth = cv2.GaussianBlur(levels.astype(np.float32), (0, 0), 1.6)
    stretched: Picture = (
        ((smooth - black) * (140 / max(3, bed - black))).clip(0, 255).astype(np.uint8)
    )
    return cv2.cvtColor(stretched, cv2.COLOR_GRAY2BGR)


def find(frame: Picture, profile: Profile) -> dict[int, Points]:
    """The corners of each printed marker, in pixels.

    The screen can show a picture of a marker. So bed markers on the screen are ignored, and of two
    carriage markers only one that is off the screen is believed.
    """
    seen: dict[int, list[Points]] = {}
    off_screen: dict[int, list[Points]] = {}
    found = find_markers(frame, FAMILY)
    if len(found) <= len(BED) and (bright := _brightened(frame)) is not None:
        found = max(found, find_markers(bright, FAMILY), key=len)
    for number, quad in found:
        place = profile.screen_to_mm.inverse(profile.camera_map.to_mm(quad)).mean(axis=0)
        seen.setdefault(number, []).append(quad)
        if not ((place > _RIM) & (place < 1 - _RIM)).all():
            off_screen.setdefault(number, []).append(quad)
    candidates = {number: off_screen.get(number, []) for number in BED}
    candidates[CARRIAGE] = off_screen.get(CARRIAGE) or seen.get(CARRIAGE, [])
    return {number: quads[0] for number, quads in candidates.items() if len(quads) == 1}


def carriage_mm(seen: dict[int, Points], profile: Profile) -> Points | None:
    """Where the carriage's marker seems to lie on the glass. It rides above it, so it does not."""
    if CARRIAGE not in seen:
        return None
    return points(np.mean(profile.camera_map.to_mm(seen[CARRIAGE]), axis=0))
