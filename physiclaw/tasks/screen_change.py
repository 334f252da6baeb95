"""Whether the screen has changed enough to wake the brain."""

from __future__ import annotations

import re

import cv2
import numpy as np

from physiclaw.control.result import Result
from physiclaw.listing import Rect
from physiclaw.vision.change import PixelMap
from physiclaw.vision.pictures import crop, decode, is_dim

# An app's badge fills about an eighth of such a tile, and a thousandth of the screen.
_TILES_ACROSS = 8
_CLOCK = re.compile(r"\d\d?[:.]\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE)


class Frame:
    def __init__(self, capture: Result) -> None:
        self.listing, self.dark = capture.listing, False
        self._pixel_map: PixelMap | None = None
        """None for a screen that may show a secret, of which only the words are given."""
        if capture.image:
            picture = decode(capture.image, "the capture")
            self._pixel_map, self.dark = PixelMap.of(picture), is_dim(picture)

    @property
    def _words(self) -> set[str]:
        return {e.label for e in self.listing.elements if not _CLOCK.fullmatch(e.label)}

    def change_since(self, old: Frame) -> float:
        """The share of the most changed tile that changed, less clocks and the caret."""
        if not ((pixel_map := self._pixel_map) and old._pixel_map):
            return float(not self.dark and self._words != old._words)
        if self.dark or old._pixel_map.grey.shape != pixel_map.grey.shape:
            return float(not self.dark)  # a phone that dims itself shows nothing new
        mask, _ = pixel_map.changed_from(old._pixel_map)
        height, width = mask.shape
        rows = (*old.listing.elements, *self.listing.elements)
        clocks = [e.bbox for e in rows if _CLOCK.fullmatch(e.label)]
        layout, changes = self.listing.layout, pixel_map.changes_since(old._pixel_map) or ()
        carets = [box for box in changes if layout.is_caret(box, may_be_typed=True)]
        for box in (Rect(0, 0, 1, layout.status_bar), *clocks, *carets):
            edges = np.add(list(box), (-0.02, -0.005, 0.02, 0.005)) * (width, height, width, height)
            crop(mask, Rect(*edges.tolist()))[:] = 0
        tile = min(width, height) // _TILES_ACROSS
        # The tile slides, so that a badge on a boundary is not split in four.
        return float(cv2.blur(mask.astype(np.float32), (tile, tile)).max())
