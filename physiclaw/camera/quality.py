"""Judge a picture of the screen, in words that say what to do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

BLURRED = "The picture is blurred: wipe the lens and the glass, and check the camera's focus."
GLARE = "Glare washes out part of the screen: move or shade the lamp, or tilt the camera a little."
DARK = "The screen is dark: wake the phone with unlock_phone, or turn its brightness up."

_WIDTH = 480
_SHARP_ENOUGH = 1.33


@dataclass(frozen=True)
class Quality:
    sharpness: float
    """Steepness of the strongest edges over that of a softened copy: 1 is a smear, 2 is crisp."""
    contrast: float
    median: float
    white: float
    clipped: float

    @classmethod
    def of(cls, picture: NDArray[Any]) -> Quality:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        grey = cv2.resize(grey, (_WIDTH, round(_WIDTH * len(grey) / grey.shape[1])))
        inner, square = grey[8:-8, 8:-8], np.ones((3, 3), np.uint8)
        fine, coarse = (
            _top(cv2.morphologyEx(cv2.GaussianBlur(inner, (0, 0), s), cv2.MORPH_GRADIENT, square))
            for s in (0.7, 2.0)
        )
        median, white = np.percentile(inner[::4, ::4], (50, 99)).tolist()
        return cls(fine / max(coarse, 1), coarse, median, white, float((inner >= 250).mean()))

    @property
    def dark(self) -> bool:
        return self.median < 25 and self.white < 60 and self.contrast < 20

    @property
    def blurred(self) -> bool:
        # A page with no edges says nothing about focus.
        return not self.dark and self.contrast > 10 and self.sharpness < _SHARP_ENOUGH

    @property
    def advice(self) -> list[str]:
        # A white page clips all over; a reflection clips one patch of a dimmer picture.
        glare = self.clipped > 0.05 and (self.median < 200 or self.contrast < 10)
        return [BLURRED] * self.blurred + [GLARE] * glare + [DARK] * self.dark


def _top(slopes: NDArray[Any]) -> float:
    """The mean of the steepest 0.3%."""
    flat = slopes[::2, ::2].ravel()
    count = max(1, len(flat) * 3 // 1000)
    return float(np.partition(flat, -count)[-count:].mean())
