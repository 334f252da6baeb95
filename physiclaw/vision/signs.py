"""Name a keypad's signs by their shape. Small and alone, OCR takes + for 十 and / for 1."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from physiclaw.listing import Element, Listing
from physiclaw.vision.detection import grown
from physiclaw.vision.pictures import INK, Picture, Plane, crop, grey, in_pixels
from physiclaw.vision.text_rows import KEYPAD_DIGITS

_KEYPAD_REACH_PT = 260
# A larger box is a key, whose rim is no part of its sign.
_LARGEST_SIGN_PT = 26
# A sign's least size, and its least contrast in levels of grey.
_SMALLEST_SIGN_PX, _LEAST_CONTRAST = 3, 30
# A bar is this many heights long, and fills this share of the sign's width and of its own box.
_BAR_LENGTH, _BAR_FILL = 2.5, 0.8
# A slash is this many widths tall, and its rows and columns have a correlation below this.
_SLASH_HEIGHT, _SLASH_LEAN = 1.3, -0.85
# Width over height, of the signs that are square.
_NARROWEST, _WIDEST = 0.75, 1.33
# In sides of that square: the ink's distance from the axes of + and from the diagonals of ×, and
# where the arms of * have parted.
_PLUS_REACH, _TIMES_REACH, _ARMS_APART = 0.17, 0.22, 0.3


def _sign(ink: Plane) -> str:
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    ink = ink[y : y + height, x : x + width]
    rows, columns = np.nonzero(ink)
    if len(rows) < _SMALLEST_SIGN_PX:
        return ""
    parts = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:].tolist()
    solid = [(w, h) for _, _, w, h, area in parts if area > _BAR_FILL * w * h]
    bars = sum(w >= _BAR_LENGTH * h and w > _BAR_FILL * width for w, h in solid)
    if bars:
        return {(1, 1): "-", (2, 2): "=", (1, 3): "÷"}.get((bars, len(parts)), "")
    if len(parts) > 1 or min(width, height) < _SMALLEST_SIGN_PX:
        return ""
    if height > _SLASH_HEIGHT * width and np.corrcoef(rows, columns)[0, 1] < _SLASH_LEAN:
        return "/"
    if not _NARROWEST < width / height < _WIDEST:
        return ""
    across, down = np.abs((columns + 0.5) / width - 0.5), np.abs((rows + 0.5) / height - 0.5)
    if (np.minimum(across, down) < _PLUS_REACH).all() and ink[height // 2].all():
        return "+"
    if (np.abs(across - down) < _TIMES_REACH).all():
        return "×"
    rim = np.maximum(across, down) > _ARMS_APART
    arms = np.zeros(ink.shape, np.uint8)
    arms[rows[rim], columns[rim]] = 1
    spokes = cv2.connectedComponents(arms)[0] - 1
    return "*" if spokes in (5, 6) and ink[height // 2, width // 2] else ""


def with_signs(listing: Listing, picture: Picture, px_per_pt: float) -> Listing:
    digits = [e for e in listing.elements if e.label in set("0123456789")]

    def named(element: Element) -> Element:
        rect = in_pixels(element.bbox, picture)
        reach = grown(rect, _KEYPAD_REACH_PT * px_per_pt)
        near = {e.label for e in digits if reach.overlap(in_pixels(e.bbox, picture))}
        if len(element.label) > 1 or element.state or len(near) < KEYPAD_DIGITS:
            return element
        side = min(rect.width, rect.height)
        inset = side / 5 if side > _LARGEST_SIGN_PT * px_per_pt else -px_per_pt
        levels = grey(crop(picture, grown(rect, -inset)))
        contrast = np.abs(levels - np.median(levels))
        sign = _sign(contrast > max(_LEAST_CONTRAST, INK * contrast.max()))
        return replace(element, kind="text", label=sign, name=None) if sign else element

    return replace(listing, elements=tuple(map(named, listing.elements)))
