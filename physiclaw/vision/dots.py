"""Tell the dots of a field that masks its text from letters, which OCR cannot be trusted to do."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from physiclaw.listing import Box
from physiclaw.vision.pictures import Picture, crop, grey, in_pixels

# In heights of the caret: how far back two characters reach, and the room left for its blur.
_REACH, _MARGIN = 1.0, 0.12
# In heights of the caret. Dots stand 0.2 to 0.5 tall, digits 0.6 and "hp" 0.8.
_TALLEST_DOT = 0.56
# Levels of grey by which ink differs from the field.
_LEAST_INK = 30
# Of a column's ink: the share that a dot has between its top and its bottom, and a letter has not.
_SOLID = 0.93


def has_dots_before(caret: Box, picture: Picture) -> bool:
    """Whether what stands just before `caret` is low, solid and in the middle of the line."""
    bar = in_pixels(caret, picture)
    tall = bar.height
    place = replace(bar, left=bar.left - _REACH * tall, right=bar.left - _MARGIN * tall)
    if not (part := crop(picture, place)).size:
        return False
    levels = grey(part).astype(np.float32)
    contrast = np.abs(levels - np.median(levels[[0, -1]]))
    if contrast.max() < _LEAST_INK:
        return False
    ink = contrast > contrast.max() / 2
    rows = np.flatnonzero(ink.any(axis=1))
    between = np.maximum.accumulate(ink) & np.maximum.accumulate(ink[::-1])[::-1]
    is_low = rows[-1] - rows[0] + 1 <= _TALLEST_DOT * tall
    is_centred = abs((rows[0] + rows[-1] + 1) / 2 - len(ink) / 2) < tall / 5
    return bool(is_low and is_centred and ink.sum() >= _SOLID * between.sum())
