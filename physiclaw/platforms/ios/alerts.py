"""Find an alert: a card in the middle of a screen that has been dimmed."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.listing import MIDDLE, PHONE, Box, Listing, Rect
from physiclaw.platforms.pixels import HEIGHT, WIDTH, Pixels, box_at

# In points: 270 wide until iOS 18, and about 310 from 26 (alert_ok_ios26, alert_location_ios26).
_HALF_WIDTHS = range(120, 168)
_LEAST_STRAIGHT_PT, _CORNER_PT = 45, 30
_EDGE = 7


def find_alert(
    points: Pixels, listing: Listing, keys_top: float, button: Rect | None
) -> Box | None:
    """With a keyboard up, it stands in the middle of what is above `keys_top`.

    AssistiveTouch may hide a part of one edge.
    """
    grey = cv2.blur(cv2.cvtColor(points, cv2.COLOR_BGR2GRAY), (1, 5))
    bottom = round(keys_top * HEIGHT)
    for half in _HALF_WIDTHS:
        left, right = WIDTH // 2 - half, WIDTH // 2 + half
        steps = [
            grey[:, x + 3 * inwards] - grey[:, x - 3 * inwards]
            for x, inwards in ((left, 1), (right, -1))
        ]
        if button:
            hidden = slice(max(0, round(button.top * HEIGHT)), round(button.bottom * HEIGHT))
            steps[button.x > MIDDLE][hidden] = np.inf
        # What lies behind the card may hide its edge for a line or two.
        is_edge = cv2.morphologyEx(
            (np.minimum(*steps) > _EDGE).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((31, 1))
        )
        ends = np.flatnonzero(np.diff(is_edge.ravel(), prepend=0, append=0)).reshape(-1, 2)
        for top, end in ends.tolist():
            middle = (top + end) / 2
            if end - top < _LEAST_STRAIGHT_PT or abs(middle - bottom / 2) > 0.07 * HEIGHT:
                continue
            card = box_at(WIDTH / 2, middle, half, (end - top) / 2 + _CORNER_PT)
            lines = sum(bool(e.label) and card.holds(*e.bbox.centre) for e in listing.elements)
            if lines > 1 and _is_brightest(grey[: bottom - 50], card):
                return card
    return None


def _is_brightest(grey: Pixels, card: Box) -> bool:
    """Nothing is as light as white under the veil, which takes at least a fifth of the light."""
    rows = slice(round(card.top * HEIGHT), round(card.bottom * HEIGHT))
    inside = np.zeros(grey.shape, bool)
    inside[rows, round(card.left * WIDTH) - 6 : round(card.right * WIDTH) + 6] = True
    outside = ~inside
    outside[: round(PHONE.status_bar * HEIGHT) + 10] = False
    return bool(np.percentile(grey[outside], 99.5) < 0.93 * np.percentile(grey[inside], 99.5))
