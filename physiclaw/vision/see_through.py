"""Take a translucent disc out of a picture, so that what lies under it can be read."""

from __future__ import annotations

from itertools import product

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.pictures import Picture, Plane

# In pixels: its middle is known to within this, and its rings are measured this finely.
_OFF_CENTRE, _RING = 3.0, 0.5
_FLAT_MIDDLE, _LEFT_OF_STEP = 0.35, 0.3


def _rings(shape: tuple[int, ...], x: float, y: float) -> Plane:
    down, across = np.indices(shape[:2])
    rings: Plane = (np.hypot(across - x, down - y) / _RING).astype(np.intp)
    return rings


def _spread(grey: Plane, rings: Plane) -> float:
    """How much each ring differs within itself."""
    counts = np.maximum(np.bincount(rings.ravel()), 1)
    means = np.bincount(rings.ravel(), grey.ravel()) / counts
    return float(np.abs(grey - means[rings]).mean())


def _middle(grey: Plane, x: float, y: float) -> tuple[float, float]:
    step = _OFF_CENTRE / 2
    while step > _RING / 4:
        near = (
            (x + step * across, y + step * down) for across, down in product((0, -1, 1), repeat=2)
        )
        x, y = min(near, key=lambda place: _spread(grey, _rings(grey.shape, *place)))
        step *= 0.6
    return x, y


def without_disc(picture: Picture, around: Rect) -> Picture:
    """The disc fills most of `around`, in pixels. Unlike ink, it is the same all the way round."""
    height, width = picture.shape[:2]
    left, top = max(0, round(around.left)), max(0, round(around.top))
    part = np.s_[top : min(height, round(around.bottom)), left : min(width, round(around.right))]
    colours = picture[part].astype(np.float32)
    grey = cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY).astype(np.float32)
    rings = _rings(grey.shape, *_middle(grey, around.x - left, around.y - top))
    last = int(min(around.width, around.height) / 2 / _RING) - 1
    ground = np.median(colours[(rings >= last - 2) & (rings <= last)], axis=0)
    # Its middle is one flat patch. Ring by ring, a letter there would be taken for a part of it.
    rings = np.maximum(rings, round(_FLAT_MIDDLE * last))
    disc = np.zeros_like(colours) + ground
    for ring in np.unique(rings[rings < last]):
        disc[rings == ring] = np.median(colours[rings == ring], axis=0)
    # At the edge of a ring, a part of the step is left over.
    ink, steps = colours - disc, cv2.morphologyEx(disc, cv2.MORPH_GRADIENT, np.ones((3, 3), "B"))
    ink = np.sign(ink) * np.maximum(np.abs(ink) - _LEFT_OF_STEP * steps, 0)
    cleared = picture.copy()
    cleared[part] = (ground + ink).clip(0, 255).astype(np.uint8)
    return cleared
