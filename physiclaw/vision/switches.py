"""Find switches and tell on from off, with no weights.

A switch is three flat tones: the page, a rounded track, and a lighter knob at one end of it. Each
place on the screen is fitted with that model, so colour, dark mode and exposure do not matter. The
state is the end at which the knob sits.
"""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.detection import Detection, distinct
from physiclaw.vision.pictures import Picture, Plane, scaled

# Track width, track height and knob width in points: up to iOS 18, and from iOS 26.
_STYLES = ((51, 31, 27), (63, 28, 37))
_MARGIN = 4
_PIXELS_PER_POINT = 0.5
# Shares of a patch's variation that the model explains, tuned on real screens.
_WORTH_A_LOOK, _WORTH_A_LOOK_IF_FAINT, _MIN_FIT, _MIN_FIT_IF_DARK = 0.45, 0.35, 0.66, 0.85
# An off switch on a white cell is 22 grey levels darker than it, less through a camera.
_MIN_CONTRAST, _FAINT = 6, 25
# Moiré is nearly as strong as such a switch. A deeper wave is part of the page.
_DEEPEST_MOIRE, _WAVES = 10, 96


def _pill(size: tuple[int, int], x: float, width: float, height: float) -> Plane:
    """How much of each pixel a pill covers, centred `x` from the middle of a patch."""
    dy, dx = np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in size), indexing="ij")
    outside = np.hypot(np.maximum(np.abs(dx - x) - (width - height) / 2, 0), dy) - height / 2
    cover: Plane = np.clip(0.5 - outside / 1.6, 0, 1)
    return cover


@cache
def _shapes(style: tuple[int, int, int], zoom: float) -> list[Plane]:
    """The track, and the knob at its left and right, each with its mean taken out."""
    unit = zoom * _PIXELS_PER_POINT
    width, height, knob = (side * unit for side in style)
    size = round(height + 2 * _MARGIN * unit), round(width + 2 * _MARGIN * unit)
    reach = (width - knob) / 2 - 2 * unit
    knobs = [_pill(size, side * reach, knob, height - 4 * unit) for side in (-1, 1)]
    return [(s - s.mean()).astype(np.float32) for s in (_pill(size, 0, width, height), *knobs)]


def _matches(grey: Plane, shapes: list[Plane]) -> list[Detection]:
    height, width = shapes[0].shape
    if grey.shape[0] <= height or grey.shape[1] <= width:
        return []
    with_track, *with_knobs = (cv2.matchTemplate(grey, shape, cv2.TM_CCORR) for shape in shapes)
    valid = np.s_[: with_track.shape[0], : with_track.shape[1]]
    total, squares = (
        cv2.boxFilter(x, -1, (width, height), anchor=(0, 0), normalize=False)[valid]
        for x in (grey, grey * grey)
    )
    variation = squares - total * total / (width * height) + width * height
    found = []
    for on, with_knob in enumerate(with_knobs):
        basis = np.stack([shapes[0].ravel(), shapes[1 + on].ravel()])
        (a, b), (_, d) = np.linalg.inv(basis @ basis.T).tolist()
        track, knob = a * with_track + b * with_knob, b * with_track + d * with_knob
        fit = (track * with_track + knob * with_knob) / variation
        peaks = (fit > _WORTH_A_LOOK_IF_FAINT) & (fit >= cv2.dilate(fit, np.ones((3, 3), np.uint8)))
        for y, x in np.argwhere(peaks & (knob > _MIN_CONTRAST)).tolist():
            if fit[y, x] < _WORTH_A_LOOK and not -_FAINT < track[y, x] < -_MIN_CONTRAST:
                continue
            patch = grey[y : y + height, x : x + width]
            if conf := _confirm(patch, shapes[0], shapes[1 + on], on=bool(on)):
                rect = Rect(x + 2, y + 2, x + width - 2, y + height - 2)
                found.append(Detection(rect, conf, state="on" if on else "off"))
    return found


def _moire(rest: Plane) -> Plane:
    """The strongest straight wave in what a fit left over, as its cosine and its sine."""
    spectrum = np.abs(np.fft.rfft2(rest, (_WAVES, _WAVES)))
    down, across = np.unravel_index(spectrum.argmax(), spectrum.shape)
    y, x = np.indices(rest.shape)
    angle = 2 * np.pi * (down * y + across * x) / _WAVES
    return np.stack([np.cos(angle), np.sin(angle)])


def _unbanded(planes: Plane) -> Plane:
    """Each plane as a row of numbers, less the bands that run along either axis."""
    for axis in (1, 2):
        planes = planes - planes.mean(axis=axis, keepdims=True)
    return planes.reshape(len(planes), -1)


def _confirm(*planes: Plane, on: bool) -> float:
    """Fit a patch with a track and a knob again, less what a camera adds to a screen."""
    patch, basis = (rows := _unbanded(np.stack(planes)))[0], rows[1:]
    weights = np.linalg.lstsq(basis.T, patch)[0]
    if np.abs(weights).max() < _FAINT:
        wave = _unbanded(_moire((patch - weights @ basis).reshape(planes[0].shape)))
        both = np.linalg.lstsq(np.vstack([basis, wave]).T, patch)[0]
        if np.hypot(*both[2:]) < _DEEPEST_MOIRE:
            patch, weights = patch - both[2:] @ wave, both[:2]
    track, knob = weights.tolist()
    fit = 1 - float(np.var(patch - weights @ basis) / (np.var(patch) + 0.3))
    if abs(track) < max(_MIN_CONTRAST, knob / 12) or knob < max(_MIN_CONTRAST, -0.6 * track):
        return 0.0
    if abs(track) < knob / 3:
        # Only an off switch in dark mode has so faint a track, and any bright disc comes close.
        return fit if not on and track > 0 and fit > _MIN_FIT_IF_DARK else 0.0
    return fit if fit > _MIN_FIT else 0.0


def find_switches(picture: Picture, px_per_pt: float) -> list[Detection]:
    """Switches in `picture`, part of a screen that has `px_per_pt` pixels to the point."""
    scale = _PIXELS_PER_POINT / px_per_pt
    grey = scaled(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), scale).astype(np.float32) - 128
    found = [
        match
        for style in _STYLES
        for zoom in (0.91, 0.98, 1.05)
        for match in _matches(grey, _shapes(style, zoom))
    ]
    return [
        Detection(Rect(*(edge / scale for edge in f.rect)), f.conf, state=f.state, name="switch")
        for f in distinct(found, 0.1)
    ]
