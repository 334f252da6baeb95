"""The dock, by which the home screen is known. Its icons have no names."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from physiclaw.listing import Box
from physiclaw.platforms.pixels import WIDTH, Pixels, box_at, brightest

# In points (home_dock_ios18, home_dock_four_icons). iOS 26 has them larger and higher.
_HALF_SIDES = range(28, 34)
_MIDDLES_Y, _PITCHES = range(780, 797), range(86, 95)
_TOP = 740
_ROWS = slice(_MIDDLES_Y.start - _TOP, _MIDDLES_Y.stop - _TOP)
# The least step of colour across an icon's edge.
_EDGE = 8
_LEAST_CONTRAST = 70
# Messages' icon at 30 pixels. The bubble is inside the first share of its oval, and the ground is
# outside the second, within a radius, above the bubble's tail and clear of a badge.
_INSIDE, _OUTSIDE, _RADIUS, _TAIL_Y, _BADGE_FROM = 0.75, 1.2, 13.5, 6, 12
# Levels of green in black and in white, and the share of the ground that must have its colour.
_BLACK, _WHITE, _NEARLY_ALL = 70, 150, 0.95


@dataclass(frozen=True)
class DockIcon:
    box: Box
    is_messages: bool


def _squares(steps: list[Pixels], half: int) -> Pixels:
    """For each middle, the step across the second faintest side of a square around it.

    An icon can be the dock's colour at one side.
    """
    sides = []
    for axis, side in enumerate(((1, half + 4), (half + 4, 1))):
        # The least along a side, since a straight edge has no gap.
        along = cv2.erode(steps[axis], np.ones(side))
        sides += [np.roll(along, way * half, axis) for way in (-1, 1)]
    second: Pixels = np.sort([side[_ROWS] for side in sides], axis=0)[1]
    return second


def _is_messages(icon: Pixels) -> bool:
    """One plain oval bubble: white on green, or in dark mode green on black."""
    blue, green, red = cv2.resize(icon, (30, 30), interpolation=cv2.INTER_AREA).transpose(2, 0, 1)
    is_green = green > np.maximum(blue, red) + 45
    ys, xs = np.mgrid[-14.5:15, -14.5:15]
    reach = np.hypot(xs / 11, (ys + 0.7) / 9.3)
    clear = (ys < _TAIL_Y) & (xs - ys < _BADGE_FROM)
    bubble, around = reach < _INSIDE, (reach > _OUTSIDE) & (np.hypot(xs, ys) < _RADIUS) & clear
    white, black = np.minimum(blue, red) > 0.68 * green, green < _BLACK
    light = (white & (green > _WHITE))[bubble].all() and is_green[around].mean() > _NEARLY_ALL
    return bool(light or (is_green[bubble].all() and black[around].mean() > _NEARLY_ALL))


def find_dock(points: Pixels) -> list[DockIcon]:
    """The longest row of two to four squares, centred and spaced as a dock's icons are."""
    strip = points[_TOP:]
    steps = [
        cv2.blur(brightest(np.abs(np.roll(strip, 2, axis) - np.roll(strip, -2, axis))), along)
        for axis, along in enumerate(((5, 1), (1, 5)))
    ]
    fits = []
    for half in _HALF_SIDES:
        squares = cv2.dilate(_squares(steps, half), np.ones((1, 3)))
        if squares.max() <= _EDGE:
            continue
        for count in (2, 3, 4):
            for pitch in _PITCHES:
                xs = np.round(WIDTH / 2 + pitch * (np.arange(count) - (count - 1) / 2)).astype(int)
                found = squares[:, xs]
                row = int((found.min(axis=1) + found.mean(axis=1)).argmax())
                if found[row].min() > _EDGE:
                    fits.append(
                        (count, float(found[row].mean()), half, _MIDDLES_Y[row], xs.tolist())
                    )
    if not fits:
        return []
    _, _, half, y, xs = max(fits)
    # Moiré on a blank page has faint edges too, but nothing is drawn between them.
    around = (points[y - half - 4 : y + half + 4, x - half - 4 : x + half + 4] for x in xs)
    if any(np.ptp(each, axis=(0, 1)).max() < _LEAST_CONTRAST for each in around):
        return []
    return [
        DockIcon(
            box_at(x, y, half, half), _is_messages(points[y - half : y + half, x - half : x + half])
        )
        for x in xs
    ]
