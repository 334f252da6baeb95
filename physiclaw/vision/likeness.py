"""Whether a few boxes look the same in two pictures, without reading either."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from physiclaw.listing import Box, Rect
from physiclaw.vision.pictures import Picture, crop, point_size

# Of a correlation. On the twin, the same letters give over 0.9, and others under 0.7.
_LEAST_LIKENESS = 0.75
# Levels of grey by which ink differs from its ground, where noise and moiré do not.
_LEAST_INK = 8
# A veil dims what is behind it by more than this factor, and the arm's shadow by less.
_MOST_DIMMING = 1.45


def is_unchanged(before: Picture, now: Picture, boxes: Sequence[Box], point: float = 0) -> bool:
    """Each box is compared a square at a time, so that one changed letter counts."""
    (height, width), point = before.shape[:2], point or point_size(before)
    for box in boxes:
        rect = Rect(box.left * width, box.top * height, box.right * width, box.bottom * height)
        old, new = (_ink(crop(picture, rect), point) for picture in (before, now))
        parts = max(1, round(old.shape[1] / old.shape[0]))
        for a, b in zip(*(np.array_split(ink, parts, axis=1) for ink in (old, new)), strict=True):
            weaker, stronger = sorted(float(np.sqrt(np.mean(each**2))) for each in (a, b))
            if stronger > _LEAST_INK and (
                stronger > _MOST_DIMMING * weaker
                or np.mean(a * b) < _LEAST_LIKENESS * weaker * stronger
            ):
                return False
    return True


def _ink(part: Picture, point: float) -> Picture:
    """Strokes, without the ground that they stand on, which shadows and films change."""
    grey = cv2.cvtColor(part, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ink: Picture = cv2.GaussianBlur(grey, (0, 0), 0.6 * point) - cv2.GaussianBlur(
        grey, (0, 0), 3 * point
    )
    return ink
