"""Find moiré in the ratio of two frames of one screen.

Its bands bend across the screen, but in a small tile they are one straight wave: a peak in the
tile's spectrum. What a changed letter adds is spread thinly over the whole spectrum.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from physiclaw.vision.pictures import Plane

# At half the picture's size, which is four times as quick.
_TILE, _STEP = 32, 16
# Tiles overlap by half, and the squares of these weights add up to one.
_TAPER = np.sin(np.pi * (np.arange(_TILE, dtype=np.float32) + 0.5) / _TILE)
_WINDOW = np.outer(_TAPER, _TAPER)
_SHALLOWEST, _DEEPEST = 0.005, 0.12


def waves_in(gain: Plane) -> Plane:
    """The part of `gain` that is made of waves. `gain` is 0 where the two frames agree."""
    shallow = cv2.resize(gain * (np.abs(gain) < _DEEPEST), None, fx=0.5, fy=0.5)
    height, width = shallow.shape
    padded = np.pad(shallow, [(_STEP, _STEP + -side % _STEP) for side in shallow.shape])
    tiles = sliding_window_view(padded, (_TILE, _TILE))[::_STEP, ::_STEP]
    spectra = np.fft.rfft2(tiles * _WINDOW)
    spectra[np.abs(spectra) < _SHALLOWEST * _WINDOW.sum() / 2] = 0
    parts = np.fft.irfft2(spectra) * _WINDOW
    first, second = slice(_STEP), slice(_STEP, None)
    blocks = (
        parts[1:, 1:, first, first]
        + parts[1:, :-1, first, second]
        + parts[:-1, 1:, second, first]
        + parts[:-1, :-1, second, second]
    )
    waves = blocks.swapaxes(1, 2).reshape(len(blocks) * _STEP, -1)[:height, :width]
    whole: Plane = cv2.resize(waves, gain.shape[::-1], interpolation=cv2.INTER_CUBIC)
    return whole
