"""Complete a keyboard from its layout. Out of a word, I and 1, or O and 0, cannot be told apart."""

from __future__ import annotations

from itertools import combinations
from statistics import median

from physiclaw.listing import Rect
from physiclaw.listing.keys import KEYBOARDS
from physiclaw.vision.detection import Detection

# The other letters have the same shape in both cases.
_SHOWS_CASE = set("qertadfghbnm")
# A camera can leave four of the top row unread. Five in order and in step are no accident.
_FEWEST_READ = 5


def _row(layout: str, seen: list[Detection]) -> list[Detection]:
    """Every key of one row, if enough were read evenly spaced and in order."""
    read = [(layout.index(key.label.lower()), key.rect.x) for key in seen]
    if len({place for place, _ in read}) < _FEWEST_READ:
        return []
    # Medians, so that one misread key does not spoil the fit.
    pitch = median((x - y) / (i - j) for (i, x), (j, y) in combinations(read, 2) if i != j)
    start = median(x - pitch * place for place, x in read)
    in_step = [place for place, x in read if abs(start + pitch * place - x) < pitch / 6]
    if len(set(in_step)) < _FEWEST_READ or len(in_step) < len(read) - 1:
        return []
    capitals = [key.label.isupper() for key in seen if key.label.lower() in _SHOWS_CASE]
    letters = layout.upper() if 2 * sum(capitals) > len(capitals) else layout
    y, half = median(key.rect.y for key in seen), pitch * 0.4
    conf = max(key.conf for key in seen)
    centres = (start + pitch * place for place in range(len(layout)))
    return [
        Detection(Rect(x - half, y - half, x + half, y + half), conf, letter)
        for x, letter in zip(centres, letters, strict=True)
    ]


def _find(layout: str, characters: list[Detection]) -> list[Detection]:
    letters = [c for c in characters if c.label.lower() in set(layout)]
    lines = ([c for c in letters if c.rect.shares_line_with(first.rect)] for first in letters)
    return next(filter(None, (_row(layout, line) for line in lines)), [])


def with_whole_keyboard(characters: list[Detection]) -> list[Detection]:
    def confirmed(keys: list[Detection]) -> int:
        return sum(
            c.label.lower() == key.label.lower() and c.rect.overlap(key.rect) > 0
            for key in keys
            for c in characters
        )

    fits = ([key for row in rows for key in _find(row, characters)] for rows in KEYBOARDS)
    keys = max(fits, key=confirmed)
    return [c for c in characters if not any(c.rect.overlap(k.rect) for k in keys)] + keys
