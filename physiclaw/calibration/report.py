"""Draw calibration's residuals on the screen."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from physiclaw.calibration.geometry import Points
from physiclaw.calibration.profile import Profile
from physiclaw.vision.pictures import Picture

_MAGNIFY = 20
_COLOURS = {"camera": (150, 150, 150), "probe taps": (230, 110, 0), "checks": (40, 40, 220)}

Miss = tuple[Points, Points]
"""Where something should have been and where it was, in millimetres."""


def draw_residuals(screen: Picture, profile: Profile, misses: dict[str, Sequence[Miss]]) -> Picture:
    picture = cv2.convertScaleAbs(screen, None, 0.2, 204)
    size = np.array(picture.shape[1::-1])
    font = cv2.FONT_HERSHEY_SIMPLEX, size[0] / 900
    legend = [(f"Lines are {_MAGNIFY} times life size", (0, 0, 0))]
    for name, pairs in misses.items():
        colour = _COLOURS[name]
        for wanted, actual in pairs:
            ends = np.array([wanted, wanted + (actual - wanted) * _MAGNIFY])
            start, end = (profile.screen_to_mm.inverse(ends) * size).round().astype(int).tolist()
            cv2.circle(picture, start, 2 if name == "camera" else 5, colour, -1, cv2.LINE_AA)
            cv2.line(picture, start, end, colour, 2, cv2.LINE_AA)
        worst = max(float(np.linalg.norm(actual - wanted)) for wanted, actual in pairs)
        legend.append((f"{name}: {worst:.2f} mm at worst", colour))
    line = round(size[0] / 20)
    picture = cv2.copyMakeBorder(picture, 0, line * 5, 0, 0, cv2.BORDER_CONSTANT, value=[255] * 3)
    for number, (words, colour) in enumerate(legend, 1):
        place = line, len(screen) + line * number
        cv2.putText(picture, words, place, *font, colour, 1, cv2.LINE_AA)
    return picture
