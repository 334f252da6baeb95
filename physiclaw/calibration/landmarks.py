"""Show that the phone has not moved when no edge of it can be seen: a dark page in a dark room.

The system still draws two things where they always are: its own landmark, and the floating button.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from physiclaw.calibration.edges import REACH_MM
from physiclaw.calibration.profile import Landmark, Profile, from_base64, to_base64
from physiclaw.listing import Rect
from physiclaw.vision.pictures import Picture, grey

_PX_PER_MM = 6
# Rows of text run under the floating button, so it never looks quite as it did. The evidence is
# that no other place within reach looks more like it.
_LEAST_LIKENESS = 0.25
# The two lie near each other, so a small shift between them is a large one at the far corner.
_MOST_SHIFT_MM = 0.25


def _outlines(frame: Picture, profile: Profile, box: Rect, margin_mm: float) -> Picture:
    """The edges in a part of the screen, which are alike for white on black and black on white."""
    size_mm, margin = np.array(profile.screen_mm), round(margin_mm * _PX_PER_MM)
    columns, rows = (np.array([box.width, box.height]) * size_mm * _PX_PER_MM).round().astype(int)
    steps = np.dstack(np.meshgrid(*(np.arange(-margin, n + margin) for n in (columns, rows))))
    places = (box.left, box.top) + steps / _PX_PER_MM / size_mm
    pixels = profile.to_pixels(places).astype(np.float32)
    part = cv2.remap(frame, pixels.reshape(steps.shape), None, cv2.INTER_LINEAR)
    smooth = cv2.GaussianBlur(grey(part).astype(np.float32), (0, 0), 1)
    # The root keeps white text from drowning a faint ring.
    slope = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    outlines: Picture = cv2.convertScaleAbs(np.sqrt(np.minimum(slope, 120)), None, 20)
    return outlines


def learn(frame: Picture, profile: Profile, fixed: Rect | None) -> tuple[Landmark, ...]:
    if not (fixed and (button := profile.button_box)):
        return ()
    # The button's rim shows on a light page only. Its inner rings always do.
    across, down = button.width * 0.36, button.height * 0.36
    rings = Rect(button.x - across, button.y - down, button.x + across, button.y + down)
    return tuple(
        Landmark(
            box=(box.left, box.top, box.right, box.bottom),
            png=to_base64(_outlines(frame, profile, box, 0)),
        )
        for box in (fixed, rings)
    )


def are_in_place(frame: Picture, profile: Profile) -> bool:
    for landmark in profile.landmarks:
        then = from_base64(landmark.png, "a landmark")
        now = _outlines(frame, profile, Rect(*landmark.box), REACH_MM)
        _, likeness, _, place = cv2.minMaxLoc(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED))
        shift_mm = math.dist(place, [REACH_MM * _PX_PER_MM] * 2) / _PX_PER_MM
        if likeness < _LEAST_LIKENESS or shift_mm > _MOST_SHIFT_MM:
            return False
    return bool(profile.landmarks)
