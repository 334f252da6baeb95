"""Choose the parts of a picture that are worth searching."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.detection import grown, moved
from physiclaw.vision.parsed import ParsedScreen
from physiclaw.vision.pictures import Picture, crop

# Around a change, the models are shown this much of what did not change.
_CONTEXT_PT = 44
_CELL_PT = 8
# The corner of a letter has a stronger response than this, and a gradient a weaker.
_SHARP = 24


def strips_around(changes: list[Rect], old: ParsedScreen) -> list[Rect]:
    """Full-width bands that hold each change, and the whole of anything that it touches."""
    height, width = old.pixel_map.grey.shape
    known = [line.rect for line in old.lines] + [f.rect for f in (*old.icons, *old.things)]
    bands: list[Rect] = []
    for change in changes:
        for rect in [rect for rect in known if rect.overlap(change)]:
            change = change.union(rect)
        bands.append(grown(change, _CONTEXT_PT * old.pixel_map.px_per_pt))
    strips: list[Rect] = []
    for band in sorted(bands, key=lambda rect: rect.top):
        strip = Rect(0, max(0, round(band.top)), width, min(height, round(band.bottom)))
        if strips and strip.top <= strips[-1].bottom:
            strip = strip.union(strips.pop())
        strips.append(strip)
    return strips


def busy_parts(picture: Picture, strip: Rect, px_per_pt: float) -> list[Rect]:
    """The parts of a desktop that hold letters or icons, which vary sharply along both axes."""
    grey, cell = cv2.cvtColor(crop(picture, strip), cv2.COLOR_BGR2GRAY), round(_CELL_PT * px_per_pt)
    sharp = cv2.convertScaleAbs(cv2.Sobel(grey, cv2.CV_16S, 1, 1)) > _SHARP
    busy = cv2.dilate(sharp.view(np.uint8), np.ones((cell, cell), np.uint8), anchor=(0, 0))
    cells = cv2.dilate(busy[::cell, ::cell], np.ones((7, 7), np.uint8))
    boxes: list[list[int]] = []
    # Filling each patch's box joins those that overlap. Go on until the boxes stay the same.
    while boxes != (boxes := cv2.connectedComponentsWithStats(cells)[2][1:, :4].tolist()):
        for x, y, w, h in boxes:
            cells[y : y + h, x : x + w] = 1
    width, height = strip.width, strip.height
    parts = (
        Rect(x * cell, y * cell, min((x + w) * cell, width), min((y + h) * cell, height))
        for x, y, w, h in boxes
    )
    return sorted((moved(part, 0, strip.top) for part in parts), key=lambda part: -part.area)
