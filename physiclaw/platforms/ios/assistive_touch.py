"""The AssistiveTouch button. No real picture of it was to be had."""

from __future__ import annotations

import cv2
import numpy as np

from physiclaw.listing import ScreenPoint
from physiclaw.platforms.pixels import HEIGHT, WIDTH, Pixels, in_points
from physiclaw.platforms.platform import FloatingButton

# It snaps to an edge. In points: its radius, and from that edge to its middle.
RADIUS_PT, FROM_EDGE_PT = 28, 39
# After a press it is nearly opaque for this long, and then fades.
_OPAQUE_S = 4
# The left edge has no switches, and words can be read through the button. Pages fill from the
# top, so it stands as far down the calibration page as it can and be clear of a chat's field.
_HEIGHT_ON_PAGE = 0.54
_RADII, _ANGLES = np.arange(7, 27), np.linspace(0, 2 * np.pi, 20, endpoint=False)
_ACROSS, _DOWN = (np.round(np.outer(_RADII, f(_ANGLES))).astype(int) for f in (np.cos, np.sin))
# Levels of grey by which the fainter of two rings stands out. On the twin it is 21 or more.
_STEP, _STEP_ELSEWHERE = 12, 18


def _best(grey: Pixels, columns: range, rows: range) -> tuple[float, ScreenPoint]:
    """It grows lighter towards its middle in two steps or more, over whatever lies behind it."""
    xs, ys = (each.ravel()[:, None, None] for each in np.meshgrid(columns, rows))
    rings = grey[(ys + _DOWN).clip(0, HEIGHT - 1), (xs + _ACROSS).clip(0, WIDTH - 1)]
    # Words behind it spoil a step at some angles, but not at most.
    ranked = np.sort(rings[:, :-4] - rings[:, 4:], axis=2)
    steps, darkens = ranked[..., 6], ranked[:, :-3, 13].min(axis=1) < -_STEP
    inner = np.maximum.accumulate(steps, axis=1)
    scores = np.minimum(inner[:, :-5], steps[:, 5:]).max(axis=1)
    scores[darkens] = 0  # such as AirDrop's icon, whose rings are light and dark by turns
    best = int(scores.argmax())
    return float(scores[best]), ScreenPoint(xs[best].item() / WIDTH, ys[best].item() / HEIGHT)


def _near(grey: Pixels, place: ScreenPoint, reach: int) -> tuple[float, ScreenPoint]:
    x, y = round(place.x * WIDTH), round(place.y * HEIGHT)
    return _best(grey, range(x - reach, x + reach + 1), range(y - reach, y + reach + 1))


def _has_rim(grey: Pixels, middle: ScreenPoint) -> bool:
    """A symbol on an app's icon has no disc around it."""
    radii = np.arange(RADIUS_PT - 6, RADIUS_PT + 6)[:, None]
    xs, ys = middle.x * WIDTH + radii * np.cos(_ANGLES), middle.y * HEIGHT + radii * np.sin(_ANGLES)
    rings = grey[
        ys.round().astype(int).clip(0, HEIGHT - 1), xs.round().astype(int).clip(0, WIDTH - 1)
    ]
    return bool(np.percentile(np.abs(rings[:-4] - rings[4:]), 25, axis=1).max() > _STEP / 2)


def find_button(picture: Pixels, expected: ScreenPoint) -> ScreenPoint | None:
    """Near `expected`, or else anywhere along the two sides."""
    grey = in_points(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    score, place = _near(grey, expected, 7)
    if score > _STEP:
        return place if score > _STEP_ELSEWHERE else expected
    sides = (FROM_EDGE_PT, WIDTH - FROM_EDGE_PT)
    _, place = max(_best(grey, range(x - 8, x + 9, 2), range(60, HEIGHT - 40, 2)) for x in sides)
    score, place = _near(grey, place, 2)
    return place if score > _STEP_ELSEWHERE and _has_rim(grey, place) else None


BUTTON = FloatingButton(
    "AssistiveTouch", RADIUS_PT, FROM_EDGE_PT, _HEIGHT_ON_PAGE, _OPAQUE_S, find_button,
    "Switch it on under Settings > Accessibility > Touch, and drag it to a side.",
)  # fmt: skip
