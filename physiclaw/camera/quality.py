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
# Below this, labels begin to be misread. `benchmarks/focus.py` measures that.
SHARP_ENOUGH = 1.45
_LEAST_CONTRAST = 10
# Levels of grey. A dark screen stays below the first three, and a white page is above the fourth.
_DARK_MEDIAN, _DARK_WHITE, _DARK_CONTRAST, _WHITE_PAGE = 25, 60, 20, 200
# A pixel is clipped from this level up, and glare clips more than this share of them.
_CLIPPED, _GLARE_SHARE = 250, 0.05
# Across, down and the two diagonals. A shaken camera smears edges in one direction only.
_DIRECTIONS = [
    np.array(kernel, np.uint8) for kernel in ([[1, 1, 1]], [[1]] * 3, np.eye(3), np.eye(3)[::-1])
]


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
        inner = grey[8:-8, 8:-8]
        fine, coarse = (_slopes(cv2.GaussianBlur(inner, (0, 0), sigma)) for sigma in (0.7, 2.0))
        # A direction with no edges says nothing about focus.
        ratios = [a / b for a, b in zip(fine, coarse, strict=True) if b > _LEAST_CONTRAST]
        sharpness = min(ratios, default=max(fine) / max(*coarse, 1))
        median, white = np.percentile(inner[::4, ::4], (50, 99)).tolist()
        return cls(sharpness, max(coarse), median, white, float((inner >= _CLIPPED).mean()))

    @property
    def dark(self) -> bool:
        is_dim = self.median < _DARK_MEDIAN and self.white < _DARK_WHITE
        return is_dim and self.contrast < _DARK_CONTRAST

    @property
    def blurred(self) -> bool:
        return not self.dark and self.contrast > _LEAST_CONTRAST and self.sharpness < SHARP_ENOUGH

    @property
    def advice(self) -> list[str]:
        # A white page clips all over; a reflection clips one patch of a dimmer picture.
        is_white_page = self.median >= _WHITE_PAGE and self.contrast >= _LEAST_CONTRAST
        glare = self.clipped > _GLARE_SHARE and not is_white_page
        faults = {BLURRED: self.blurred, GLARE: glare, DARK: self.dark}
        return [advice for advice, found in faults.items() if found]


def _slopes(grey: NDArray[Any]) -> list[float]:
    """In each direction, the mean of the steepest 0.3%."""
    means = []
    for kernel in _DIRECTIONS:
        flat = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, kernel)[::2, ::2].ravel()
        count = max(1, len(flat) * 3 // 1000)
        means.append(float(np.partition(flat, -count)[-count:].mean()))
    return means
