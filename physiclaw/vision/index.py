"""Read a list's A-to-Z index. Its letters are too small and close for the line detector."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.listing.keys import FEWEST_IN_INDEX, INDEX_FROM
from physiclaw.vision.detection import Detection
from physiclaw.vision.phrases import Character
from physiclaw.vision.pictures import Picture, crop, grey

_PITCH_PT, _HALF_WIDTH_PT = (10, 20), 7
# A letter stands out by these levels of grey. A picture of fewer pixels across has no index.
_LEAST_INK, _NARROWEST_PX = 4, 100
# With this share of its places read in step with the alphabet, no letter is left out.
_IN_STEP = 0.6
_AS_LETTER = str.maketrans("01258l|", "OIZSBII")


def _cells(picture: Picture, px_per_pt: float) -> list[Rect]:
    """The longest column of small, evenly spaced marks at the right edge."""
    left = int(INDEX_FROM * picture.shape[1])
    strip = grey(picture[:, left:]).astype(np.float32)
    ink = np.abs(strip - np.median(strip, axis=1, keepdims=True))
    ink = np.abs(ink - cv2.blur(ink, (1, round(14 * px_per_pt) | 1)))  # less any upright edge
    columns = cv2.blur(ink.sum(axis=0, keepdims=True), (round(8 * px_per_pt) | 1, 1))[0]
    x, half = int(columns.argmax()), round(_HALF_WIDTH_PT * px_per_pt)
    near = strip[:, max(0, x - half // 2) : x + half // 2 + 1].mean(axis=1)
    contrast = np.abs(near - np.median(strip, axis=1))
    rows = cv2.GaussianBlur(contrast[:, None], (1, 0), 1, sigmaY=2.6 * px_per_pt)[:, 0]
    inner = rows[1:-1]
    peaks = 1 + np.flatnonzero((inner > rows[:-2]) & (inner >= rows[2:]) & (inner > _LEAST_INK))
    gaps = np.diff(peaks) / px_per_pt
    runs = np.split(peaks, 1 + np.flatnonzero((gaps < _PITCH_PT[0]) | (gaps > _PITCH_PT[1])))
    run = max(runs, key=len)
    if len(run) < FEWEST_IN_INDEX:
        return []
    pitch, first = np.polyfit(np.arange(len(run)), run, 1).tolist()
    tops = [round(first + pitch * (place - 0.5)) for place in range(len(run))]
    right = min(picture.shape[1], left + x + half)
    cells = [Rect(left + x - half, top, right, top + round(pitch)) for top in tops]
    return [cell for cell in cells if cell.top >= 0 and cell.bottom <= len(picture)]


def find_index(
    picture: Picture, px_per_pt: float, read: Callable[[Picture], list[Character]]
) -> list[Detection]:
    """Its letters, or nothing. They are laid side by side, and read as one line."""
    if (
        picture.shape[1] < _NARROWEST_PX
        or len(cells := _cells(picture, px_per_pt)) < FEWEST_IN_INDEX
    ):
        return []
    line = np.hstack([crop(picture, cell) for cell in cells])
    seen = {
        int(c.x / line.shape[1] * len(cells)): c.text.translate(_AS_LETTER).upper()
        for c in read(cv2.copyMakeBorder(line, 2, 2, 0, 0, cv2.BORDER_REPLICATE))
        if c.text.strip()
    }
    letters = {place: text for place, text in seen.items() if len(text) == 1 and "A" <= text <= "Z"}
    starts = [ord(letter) - place for place, letter in letters.items()]
    start = max(starts, key=starts.count, default=0)
    if starts.count(start) >= max(FEWEST_IN_INDEX, _IN_STEP * len(cells)):
        letters = {n: chr(start + n) for n in range(len(cells)) if "A" <= chr(start + n) <= "Z"}
    if len(letters) < FEWEST_IN_INDEX or any(a >= b for a, b in pairwise(letters.values())):
        return []
    return [Detection(cells[place], 0.9, letter) for place, letter in letters.items()]


def within_index(rect: Rect, index: list[Detection]) -> bool:
    """With a place more at each end, for the magnifier and the #."""
    if not index:
        return False
    first, last = index[0].rect, index[-1].rect
    beside = first.top - first.height < rect.y < last.bottom + last.height
    return beside and rect.left > first.left - first.width / 2
