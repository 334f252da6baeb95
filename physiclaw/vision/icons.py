"""Find icons with OmniParser V2."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.detection import Detection, distinct
from physiclaw.vision.pictures import Picture
from physiclaw.vision.runtime import CORES, Model, fit

MIN_CONF = 0.3
# Larger inputs cost more, and what they add the glyph finder has already.
INPUT_PIXELS = 416 * 192


class IconFinder:
    def __init__(self, path: Path, providers: Sequence[str]) -> None:
        self._model = Model(path, providers, threads=max(1, CORES // 2))

    def find(self, picture: Picture, screen_pixels: float) -> list[Detection]:
        """Icons in `picture`, which is all or part of a screen of `screen_pixels`."""
        small = fit(picture, (INPUT_PIXELS / screen_pixels) ** 0.5)
        cells = self._model(cv2.dnn.blobFromImage(small, 1 / 255, swapRB=True)).T
        cells = cells[cells[:, 4] >= MIN_CONF]
        scale = np.tile(np.divide(picture.shape[1::-1], small.shape[1::-1]), 2)
        corners = np.hstack([cells[:, :2] - cells[:, 2:4] / 2, cells[:, :2] + cells[:, 2:4] / 2])
        pairs = zip((corners * scale).tolist(), cells[:, 4].tolist(), strict=True)
        return distinct([Detection(Rect(*edges), conf) for edges, conf in pairs], 0.45)
