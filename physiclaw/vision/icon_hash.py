"""An icon's appearance in 64 bits: where its ink is, whatever its size, colour or theme."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.listing import Box, Element
from physiclaw.vision.detection import grown
from physiclaw.vision.pictures import INK, Picture, Plane, crop, decode, in_pixels

_MOST_BITS_APART, _AS_GOOD = 12, 3
# Ink that fills more of its own bounds is a tile, with a symbol on it.
_TILE = 0.8
# For that, this share of the strongest ink is enough.
_FAINT = 0.2


def _ink(patch: Picture) -> Plane:
    rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    ink: Plane = np.abs(patch - np.median(rim, axis=0)).max(axis=2)
    return ink


def icon_hash(picture: Picture, box: Box) -> str:
    rect = grown(in_pixels(box, picture), 2)
    patch = cv2.GaussianBlur(crop(picture, rect), (0, 0), 0.8).astype(np.float32)
    ink = _ink(patch)
    # The finders' boxes have uneven margins, so the ink's own bounds are taken.
    x, y, w, h = cv2.boundingRect((ink >= INK * ink.max()).astype(np.uint8))
    if (ink[y : y + h, x : x + w] >= _FAINT * ink.max()).mean() > _TILE:
        ink = _ink(patch[y + h // 8 : y + h - h // 8, x + w // 8 : x + w - w // 8])
    else:
        ink = ink[y : y + h, x : x + w]
    cells = cv2.resize(ink, (8, 8), interpolation=cv2.INTER_AREA)
    return np.packbits(cells > (cells.min() + cells.max()) / 2).tobytes().hex()


def most_alike(wanted: str, icons: list[Element], jpeg: bytes | None) -> list[Element]:
    """Those of `icons` that look most like it, in the order given."""
    if not (icons and jpeg):
        return []
    picture = decode(jpeg, "the screen")
    apart = {e: (int(wanted, 16) ^ int(icon_hash(picture, e.bbox), 16)).bit_count() for e in icons}
    return [e for e in icons if apart[e] <= min(_MOST_BITS_APART, min(apart.values()) + _AS_GOOD)]
