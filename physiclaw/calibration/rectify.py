"""Cut the screen out of a frame, upright and straight."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from physiclaw.calibration.geometry import Affine, CameraMap, Points, distances
from physiclaw.vision.pictures import Picture

# Enough for the smallest print on a phone. More only costs time.
_LEAST_ROWS, _MOST_ROWS = 1024, 1536


@lru_cache(maxsize=2)
def _lookup(camera: CameraMap, to_mm: Affine) -> tuple[Points, Points]:
    width_mm, height_mm = np.linalg.norm(to_mm.linear, axis=0)
    native = distances(*camera.to_pixels(to_mm([(0.5, 0), (0.5, 1)])))[0]
    # A coarse step, so that a slight correction leaves the size as it was.
    rows = int(np.clip(round(native / 128) * 128, _LEAST_ROWS, _MOST_ROWS))
    columns = round(rows * width_mm / height_mm)
    across, down = np.meshgrid(*((np.arange(n) + 0.5) / n for n in (columns, rows)))
    pixels = camera.to_pixels(to_mm(np.dstack([across, down]))).astype(np.float32)
    x, y = pixels.T.reshape(2, rows, columns)
    return np.ascontiguousarray(x), np.ascontiguousarray(y)


def rectify(frame: Picture, camera: CameraMap, to_mm: Affine) -> Picture:
    """The part of `frame` that `to_mm` maps the unit square to."""
    return cv2.remap(frame, *_lookup(camera, to_mm), cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
