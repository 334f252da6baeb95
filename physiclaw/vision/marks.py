"""Say what a small mark is: an icon with a meaning, a tick, a character, or nothing known."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from physiclaw.files import shipped
from physiclaw.listing import Rect
from physiclaw.vision.detection import Mark
from physiclaw.vision.pictures import Picture, resize
from physiclaw.vision.runtime import CPU, Model

_SIDE = 40
_TEXT = ("text", *"0123456789$")


def _crop(picture: Picture, px_per_pt: float, rect: Rect) -> Picture:
    """As training/marks.py makes them: a square with a margin, and its side as a fourth channel."""
    side_pt = max(1.3 * max(rect.width, rect.height) / px_per_pt + 4, 20)
    side = max(1, round(side_pt * px_per_pt))
    square = cv2.getRectSubPix(picture, (side, side), (rect.x - 0.5, rect.y - 0.5))
    sizes = np.full((_SIDE, _SIDE), min(255, round(side_pt)), np.uint8)
    return np.dstack([resize(square, _SIDE, _SIDE), sizes])


class MarkReader:
    def __init__(self) -> None:
        self._model = Model(shipped("models/marks.onnx"), [CPU], threads=1)
        self._is_text = np.isin(self._model.names, _TEXT)

    def read(self, picture: Picture, px_per_pt: float, rects: Sequence[Rect]) -> list[Mark]:
        if not rects:
            return []
        chances = self._model.each(np.stack([_crop(picture, px_per_pt, rect) for rect in rects]))
        return [
            Mark(self._model.names[row.argmax()], float(row.max()), float(row[self._is_text].sum()))
            for row in chances
        ]
