"""Tell the three-button bar from gesture navigation, by looking."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from physiclaw.listing import ScreenPoint
from physiclaw.platforms.pixels import HEIGHT, WIDTH, Pixels, in_points

# In points. The bar's symbols lie within so much of the bottom, and of the middle of the screen.
_BAR_PT, _REACH_PT = 46, 140
# A symbol's size is in this range, and Home and the two others are centred to within the second.
_SIZES_PT, _OFF_CENTRE_PT = (8, 26), 8
# Levels of grey by which a symbol stands out.
_LEAST_CONTRAST = 35
_BUTTONS = 3


class Buttons(NamedTuple):
    back: ScreenPoint
    home: ScreenPoint
    recents: ScreenPoint


def find_buttons(picture: Pixels) -> Buttons | None:
    """None for a handle, or for anything else than three lone symbols."""
    left = WIDTH // 2 - _REACH_PT
    grey = cv2.cvtColor(in_points(picture), cv2.COLOR_BGR2GRAY)[-_BAR_PT:-2, left:-left]
    ink = np.abs(grey - cv2.medianBlur(grey.astype(np.uint8), 31))
    marks = cv2.morphologyEx(
        (ink > _LEAST_CONTRAST).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7))
    )
    _, _, stats, _ = cv2.connectedComponentsWithStats(marks)
    # What touches the top of the strip belongs to the app.
    shapes = sorted(
        each[:4] for each in stats[1:].tolist() if each[1] and max(each[2:4]) >= _SIZES_PT[0]
    )
    if len(shapes) != _BUTTONS or any(max(w, h) > _SIZES_PT[1] for _, _, w, h in shapes):
        return None
    xs, ys = np.array([(x + w / 2, y + h / 2) for x, y, w, h in shapes]).T
    if max(abs(xs[1] - _REACH_PT), abs(xs.mean() - _REACH_PT), np.ptp(ys)) > _OFF_CENTRE_PT:
        return None
    first, home, last = (
        ScreenPoint((left + x) / WIDTH, 1 - (_BAR_PT - y) / HEIGHT)
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
    )
    # Samsung has them the other way round. Only Back differs from its own mirror image.
    symbols = (ink[y : y + h, x : x + w] for x, y, w, h in shapes[::2])
    lopsided = [np.abs(each - each[:, ::-1]).sum() / each.sum() for each in symbols]
    return Buttons(first, home, last) if lopsided[0] > lopsided[1] else Buttons(last, home, first)
