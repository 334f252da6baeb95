"""Find the knob on a slider."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.listing import Box
from physiclaw.vision.pictures import Picture

# In pixels of the zones' picture, each 1.75 points.
_HALF_TRACK, _HALF_KNOB = 2, 8
# A knob has so many times the usual ink beside the track, and so many levels more. Its body has
# the third share of that. A track of two colours departs from its mean by the fourth, in levels.
_THICKER, _NOISE, _BODY, _TWO_COLOURS = 2.5, 8, 0.8, 4


def find_knob(picture: Picture, slider: Box) -> Box | None:
    """Where the slider is thickest or, as a white knob is faint, where its track changes colour."""
    height, width = picture.shape[:2]
    y, left = round(slider.y * height), max(0, round(slider.left * width) - 3)
    strip = picture[
        max(0, y - _HALF_KNOB) : y + _HALF_KNOB + 1, left : round(slider.right * width) + 3
    ]
    if len(strip) <= 2 * _HALF_KNOB:
        return None
    ink = np.abs(strip - np.median(strip, axis=(0, 1))).max(axis=2)
    row = int(np.median(ink, axis=1).argmax().clip(_HALF_TRACK + 2, len(ink) - _HALF_TRACK - 3))
    above, below = ink[: row - _HALF_TRACK], ink[row + _HALF_TRACK + 1 :]
    thick = cv2.blur((above.max(axis=0) + below.max(axis=0))[None], (11, 1))[0]
    if thick.max() > _THICKER * np.median(thick) + _NOISE:
        x = float(np.median(np.flatnonzero(thick > _BODY * thick.max())))
    else:
        track = strip[row, 3:-3].astype(float)
        sums = np.abs(np.cumsum(track - track.mean(axis=0), axis=0)).max(axis=1)
        if sums.max() < _TWO_COLOURS * len(track):
            return None
        x = float(sums.argmax() + 3)
    middle, half = (left + x + 0.5) / width, 0.025
    return Box(
        max(0, middle - half), slider.y - half / 2, min(1, middle + half), slider.y + half / 2
    )
