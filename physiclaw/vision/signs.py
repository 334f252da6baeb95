"""Name a keypad's signs by their shape. Small and alone, OCR takes + for 十 and / for 1."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from physiclaw.listing import Element, Listing, Rect
from physiclaw.vision.change import Plane
from physiclaw.vision.found import grown
from physiclaw.vision.pictures import Picture, crop

_KEYPAD_REACH_PT = 260
# A larger box is a key, whose rim is no part of its sign.
_LARGEST_SIGN_PT = 26


def _sign(ink: Plane) -> str:
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    ink = ink[y : y + height, x : x + width]
    rows, columns = np.nonzero(ink)
    if len(rows) < 3:
        return ""
    parts = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:].tolist()
    bars = sum(w >= 2.5 * h and w > 0.8 * width and n > 0.8 * w * h for _, _, w, h, n in parts)
    if bars:
        return {(1, 1): "-", (2, 2): "=", (1, 3): "÷"}.get((bars, len(parts)), "")
    if len(parts) > 1 or min(width, height) < 3:
        return ""
    if height > 1.3 * width and np.corrcoef(rows, columns)[0, 1] < -0.85:
        return "/"
    if not 0.75 < width / height < 1.33:
        return ""
    across, down = np.abs((columns + 0.5) / width - 0.5), np.abs((rows + 0.5) / height - 0.5)
    if (np.minimum(across, down) < 0.17).all() and ink[height // 2].all():
        return "+"
    if (np.abs(across - down) < 0.22).all():
        return "×"
    rim = np.maximum(across, down) > 0.3
    arms = np.zeros(ink.shape, np.uint8)
    arms[rows[rim], columns[rim]] = 1
    spokes = cv2.connectedComponents(arms)[0] - 1
    return "*" if spokes in (5, 6) and ink[height // 2, width // 2] else ""


def with_signs(listing: Listing, picture: Picture, point: float) -> Listing:
    height, width = picture.shape[:2]

    def pixels(element: Element) -> Rect:
        box = element.bbox
        return Rect(box.left * width, box.top * height, box.right * width, box.bottom * height)

    digits = [(e.label, pixels(e)) for e in listing.elements if e.label in set("0123456789")]

    def named(element: Element) -> Element:
        rect = pixels(element)
        reach = grown(rect, _KEYPAD_REACH_PT * point)
        near = {digit for digit, at in digits if reach.overlap(at)}
        if len(element.label) > 1 or element.state or len(near) < 8:
            return element
        side = min(rect.width, rect.height)
        inset = side / 5 if side > _LARGEST_SIGN_PT * point else -point
        grey = cv2.cvtColor(crop(picture, grown(rect, -inset)), cv2.COLOR_BGR2GRAY)
        contrast = np.abs(grey - np.median(grey))
        sign = _sign(contrast > max(30, 0.4 * contrast.max()))
        return replace(element, kind="text", label=sign, name=None) if sign else element

    return replace(listing, elements=tuple(map(named, listing.elements)))
