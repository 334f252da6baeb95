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
# With its blur.
_HALF_CARET_PT = 2.5


def is_unchanged(before: Picture, now: Picture, boxes: Sequence[Box], point: float = 0) -> bool:
    """Each box is compared a square at a time, so that one changed letter counts."""
    (height, width), point = before.shape[:2], point or point_size(before)
    for box in boxes:
        rect = Rect(box.left * width, box.top * height, box.right * width, box.bottom * height)
        greys = (cv2.cvtColor(crop(each, rect), cv2.COLOR_BGR2GRAY) for each in (before, now))
        old, new = (_ink(grey, point) for grey in _without_blink(*greys, point=point))
        parts = max(1, round(old.shape[1] / old.shape[0]))
        for a, b in zip(*(np.array_split(ink, parts, axis=1) for ink in (old, new)), strict=True):
            weaker, stronger = sorted(float(np.sqrt(np.mean(each**2))) for each in (a, b))
            if stronger > _LEAST_INK and (
                stronger > _MOST_DIMMING * weaker
                or np.mean(a * b) < _LEAST_LIKENESS * weaker * stronger
            ):
                return False
    return True


def _without_blink(old: Picture, new: Picture, *, point: float) -> tuple[Picture, Picture]:
    """One thin bar that runs most of the way down the box, in just one of the two, is a caret."""
    differences = np.median(cv2.absdiff(old, new), axis=0)
    x, reach = int(differences.argmax()), round(_HALF_CARET_PT * point)
    if differences[x] > np.median(differences) + 2 * _LEAST_INK:
        bar, new = np.s_[:, max(0, x - reach) : x + reach + 1], new.copy()
        old = old.copy()
        old[bar], new[bar] = np.median(old), np.median(new)
    return old, new


def _ink(part: Picture, point: float) -> Picture:
    """Strokes, without the ground that they stand on, which shadows and films change."""
    grey = part.astype(np.float32)
    ink: Picture = cv2.GaussianBlur(grey, (0, 0), 0.6 * point) - cv2.GaussianBlur(
        grey, (0, 0), 3 * point
    )
    return ink
