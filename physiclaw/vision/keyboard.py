"""Complete a keyboard from its layout. Out of a word, I and 1, or O and 0, cannot be told apart."""

from __future__ import annotations

from statistics import median

import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.found import Found

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# The other letters have the same shape in both cases.
_SHOWS_CASE = set("qertadfghbnm")


def _row(layout: str, seen: list[Found]) -> list[Found]:
    """Every key of one row, if all but three were read, evenly spaced and in order."""
    places = [layout.index(key.label.lower()) for key in seen]
    if len(set(places)) < max(5, len(layout) - 3):
        return []
    xs = np.array([key.rect.x for key in seen])
    pitch, start = np.polyfit(places, xs, 1).tolist()
    if np.abs(start + pitch * np.array(places) - xs).max() > pitch / 4:
        return []
    capitals = [key.label.isupper() for key in seen if key.label.lower() in _SHOWS_CASE]
    letters = layout.upper() if 2 * sum(capitals) > len(capitals) else layout
    y, half = median(key.rect.y for key in seen), pitch * 0.4
    conf = median(key.conf for key in seen)
    centres = (start + pitch * place for place in range(len(layout)))
    return [
        Found(Rect(x - half, y - half, x + half, y + half), conf, letter)
        for x, letter in zip(centres, letters, strict=True)
    ]


def with_whole_keyboard(characters: list[Found]) -> list[Found]:
    for layout in _ROWS:
        letters = [c for c in characters if c.label.lower() in set(layout)]
        for first in letters:
            if keys := _row(layout, [c for c in letters if c.rect.shares_line_with(first.rect)]):
                others = [c for c in characters if not any(c.rect.overlap(k.rect) for k in keys)]
                characters = others + keys
                break
    return characters
