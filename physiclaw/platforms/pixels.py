"""A picture of the screen at one pixel to a point, which is how its shapes are measured."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from physiclaw.listing import PHONE, Box

Pixels = NDArray[Any]
WIDTH, HEIGHT = map(round, PHONE.size_pt)


def in_points(picture: Pixels) -> Pixels:
    if picture.shape[1] >= 2 * WIDTH:
        picture = cv2.pyrDown(picture)
    return cv2.resize(picture, (WIDTH, HEIGHT)).astype(np.float32)


def brightest(colours: Pixels) -> Pixels:
    """The largest of each pixel's three channels."""
    largest: Pixels = np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])
    return largest


def box_at(x: float, y: float, half_width: float, half_height: float) -> Box:
    left, right = ((x + way * half_width) / WIDTH for way in (-1, 1))
    top, bottom = ((y + way * half_height) / HEIGHT for way in (-1, 1))
    return Box(max(0, left), max(0, top), min(1, right), min(1, bottom))
