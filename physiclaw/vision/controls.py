"""Find a phone's icons, switches, checkboxes, radio buttons and knobs, with our own network."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from physiclaw.files import shipped
from physiclaw.listing import Box, Rect
from physiclaw.listing.names import TOGGLES
from physiclaw.vision.detection import Detection, Mark, distinct
from physiclaw.vision.pictures import Picture
from physiclaw.vision.runtime import CPU, Model

_WIDTH, _HEIGHT = 288, 608
_KINDS = ("icon", "knob", *(f"{name} {state}" for name in TOGGLES for state in ("on", "off")))
# The network's score for a cell being a control's middle. Below this, most are false.
_LEAST_SCORE = 0.25


class Controls(NamedTuple):
    things: list[Detection]
    """Icons and toggles, in pixels. Each one's mark is its kind, as seen from afar."""
    knobs: list[Box]


class ControlFinder:
    def __init__(self) -> None:
        self._model = Model(shipped("models/controls.onnx"), [CPU], threads=1)

    def find(self, picture: Picture) -> Controls:
        small = cv2.resize(picture, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)
        planes = dict(zip(self._model.names, self._model(small[None]), strict=True))
        middles, size = planes["middle"], picture.shape[1::-1]
        is_peak = (middles > _LEAST_SCORE) & (middles >= cv2.dilate(middles, np.ones((3, 3))))
        things, knobs = [], []
        for row, column in np.argwhere(is_peak).tolist():
            cell = {name: float(plane[row, column]) for name, plane in planes.items()}
            middle = column + 0.5 + cell["across"], row + 0.5 + cell["down"]
            half = np.exp((cell["width"], cell["height"])) / 2
            edges = np.divide([middle - half, middle + half], middles.shape[::-1]).clip(0, 1)
            if (kind := max(_KINDS, key=cell.__getitem__)) == "knob":
                knobs.append(Box(*edges.ravel().tolist()))
            else:
                rect = Rect(*(edges * size).ravel().tolist())
                things.append(Detection(rect, cell["middle"], mark=Mark(kind, cell[kind], 0)))
        return Controls(distinct(things, 0.3), knobs)
