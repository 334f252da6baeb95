"""Find small marks that stand alone, with no weights: ticks, chevrons, crosses, single letters."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.detection import Detection, grown
from physiclaw.vision.pictures import Picture, crop, scaled

_PIXELS_PER_POINT = 1.2
# From a small chevron to a home-screen icon, in points.
_SMALLEST, _LARGEST_TICK, _LARGEST = 9, 36, 72
# Tuned on real screens: the least thickness in points and the most length over thickness, of any
# glyph and of a sure one.
_THINNEST, _SLIMMEST, _THINNEST_SURE, _SLIMMEST_SURE = 2, 9, 4.5, 4
# Likewise: the share of edges around a faint glyph, a strong one, and a doubtful one.
_CALM_IF_FAINT, _CALM, _CROWDED = 0.02, 0.1, 0.25
# In multiples of the noise: the faintest glyph, and a strong one.
_FAINTEST, _STRONG = 1.5, 3
DOUBTFUL_GLYPH = 0.2
"""The confidence of one that is thin or crowded. It counts only if it can be named."""


def find_glyphs(picture: Picture, px_per_pt: float) -> list[Detection]:
    """Compact clusters of edges with calm surroundings. Short words are among them."""
    scale = _PIXELS_PER_POINT / px_per_pt
    smooth = cv2.GaussianBlur(scaled(picture, scale), (0, 0), 0.9)
    blue, green, red = cv2.split(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), "B")))
    slope = cv2.max(cv2.max(blue, green), red)
    # Most of a screen is flat, so a low percentile of the slope measures the camera's noise.
    floor = 6 + 1.6 * float(np.percentile(slope[::3, ::3], 40))
    edges = (slope > floor).astype(np.uint8)
    # The soft rim of a strong edge would bridge the gap to its neighbour.
    edges &= slope > cv2.dilate(slope, np.ones((5, 5), "B")) // 4
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 3), "B"))
    glyphs = []
    _, clusters, stats, _ = cv2.connectedComponentsWithStats(joined)
    for number, (x, y, w, h, _) in enumerate(stats.tolist()[1:], 1):
        short, long = (side / _PIXELS_PER_POINT for side in sorted((w, h)))
        rect = Rect(x, y, x + w, y + h)
        if long > _LARGEST_TICK and 2 * _SMALLEST < short < _LARGEST:
            own = crop(slope, rect) * (crop(clusters, rect) == number)
            if core := _core(own, rect):
                glyphs.append(Detection(Rect(*(edge / scale for edge in core)), DOUBTFUL_GLYPH))
        if not _SMALLEST <= long <= _LARGEST or short < _THINNEST or long > _SLIMMEST * short:
            continue
        strength = float(crop(slope, rect).max())
        if strength < _FAINTEST * floor or x == 0 or x + w == slope.shape[1]:
            continue
        level = max(0.7 * floor, strength / 3)
        around, within = (crop(slope, r) > level for r in (grown(rect, 4), rect))
        clutter = (int(around.sum()) - int(within.sum())) / max(1, around.size - within.size)
        # A faint mark that runs on past its box is a piece of some outline.
        calm = clutter < (_CALM if strength > _STRONG * floor else _CALM_IF_FAINT)
        sure = calm and short >= _THINNEST_SURE and long <= _SLIMMEST_SURE * short
        if sure or (clutter < _CROWDED and long < _LARGEST_TICK):
            conf = 0.5 - 2 * clutter if sure else DOUBTFUL_GLYPH
            glyphs.append(Detection(Rect(*(edge / scale for edge in rect)), conf))
    return glyphs


def _core(slope: Picture, rect: Rect) -> Rect | None:
    """Moiré can join a tick to a faint line nearby, such as the one between two rows."""
    x, y, w, h = cv2.boundingRect((slope > slope.max() / 3).astype(np.uint8))
    core = Rect(rect.left + x, rect.top + y, rect.left + x + w, rect.top + y + h)
    is_a_tick = min(w, h) > 2 * _SMALLEST and max(w, h) < _LARGEST_TICK * _PIXELS_PER_POINT
    return core if is_a_tick and abs(core.x - rect.x) > _SMALLEST else None
