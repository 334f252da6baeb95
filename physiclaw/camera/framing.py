"""Advice on a raw frame, before any calibration says where the screen is."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from physiclaw.camera.quality import Quality

_WIDTH = 640
# A phone's screen, with room for a tilted camera.
_ASPECTS = 1.6, 2.5
# A screen fills this much of its own outline's rectangle, and at least this much of the frame.
_RECTANGULAR, _LEAST_AREA = 0.8, 0.02
# Along the frame's long side: the pixels of 1080p, less a margin, and the screen's share of them.
_LEAST_PX, _LEAST_LENGTH = 1900, 0.4


def _screen(grey: NDArray[Any]) -> tuple[int, int, int, int] | None:
    """The bounds of the largest patch shaped like a screen that lies wholly in the frame."""
    found = []
    for level in (40, 80, 130):
        lit = cv2.morphologyEx((grey > level).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
        for outline in cv2.findContours(lit, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            short, long = sorted(cv2.minAreaRect(outline)[1])
            x, y, w, h = cv2.boundingRect(outline)
            inside = x > 0 and y > 0 and x + w < grey.shape[1] and y + h < len(grey)
            area = cv2.contourArea(cv2.convexHull(outline))
            shaped = _ASPECTS[0] * short < long < _ASPECTS[1] * short
            if (
                inside
                and shaped
                and area > max(_RECTANGULAR * short * long, _LEAST_AREA * grey.size)
            ):
                found.append((area, (x, y, w, h)))
    return max(found)[1] if found else None


def hints(frame: NDArray[Any]) -> list[str]:
    """What to change about framing, focus and glare. None means that all is well."""
    scale = frame.shape[1] / _WIDTH
    small = cv2.resize(frame, (_WIDTH, round(len(frame) / scale)), interpolation=cv2.INTER_AREA)
    advice = []
    if max(frame.shape[:2]) < _LEAST_PX:
        advice.append("This camera gives less than 1080p: try another USB port, with no hub.")
    if not (bounds := _screen(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY))):
        return [
            *advice,
            "No whole screen is in view: wake the phone, slide the arm aside, and aim the camera "
            "so that all four corners show.",
        ]
    x, y, w, h = (round(each * scale) for each in bounds)
    if (w > h) != (frame.shape[1] > len(frame)):
        advice.append("Turn the camera, so that the picture's long side runs along the phone's.")
    elif max(w, h) < _LEAST_LENGTH * max(frame.shape[:2]):
        advice.append("The phone is small in the picture: bring the camera closer.")
    screen = frame[y + h // 10 : y + h * 9 // 10, x + w // 10 : x + w * 9 // 10]
    upright = cv2.rotate(screen, cv2.ROTATE_90_CLOCKWISE) if w > h else screen
    return advice + Quality.of(upright).advice
