"""A lock screen's pad of digits, whose keys lie on a telephone's grid."""

from __future__ import annotations

import re

import numpy as np

from physiclaw.listing import Element, Listing, ScreenPoint

_LETTERS = ("", "", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ")
_KEY = re.compile(r"(\d) ?([A-Z ]{3,7})?")
_FEWEST_KEYS = 3
# The pad lies between these heights. Its keys are spaced within the ranges, across and down.
_PAD_FROM, _PAD_TO, _ACROSS, _DOWN = 0.3, 0.95, (0.2, 0.32), (0.075, 0.14)
# A key is within the first of its place. Of more keys than the second, one may be misread.
_OFF_GRID, _MANY_KEYS = 0.015, 5


def _digits(listing: Listing) -> list[tuple[int, Element]]:
    """Each key that was read, alone or with the letters under it."""
    found = ((_KEY.fullmatch(e.label), e) for e in listing.elements if e.bbox.y > _PAD_FROM)
    return [
        (int(key[1]), e)
        for key, e in found
        if key and (key[2] or "").replace(" ", "") in ("", _LETTERS[int(key[1])])
    ]


def shows_digits(listing: Listing) -> bool:
    return len(_digits(listing)) >= _FEWEST_KEYS


def _cell(digit: int) -> tuple[int, int]:
    """Its column, from the middle one, and its row."""
    return ((digit - 1) % 3 - 1, (digit - 1) // 3) if digit else (0, 3)


def passcode_keys(listing: Listing) -> dict[str, ScreenPoint]:
    """All ten, if those that were read lie on a telephone's grid. Otherwise none."""
    read = _digits(listing)
    for left_out in (None, *range(len(read) * (len(read) > _MANY_KEYS))):
        kept = [each for number, each in enumerate(read) if number != left_out]
        if keys := _fit(kept):
            return keys
    return {}


def _fit(read: list[tuple[int, Element]]) -> dict[str, ScreenPoint]:
    columns, rows = np.array([_cell(digit) for digit, _ in read]).reshape(-1, 2).T
    xs, ys = np.array([e.bbox.centre for _, e in read]).reshape(-1, 2).T
    if len({digit for digit, _ in read}) < _FEWEST_KEYS or len(set(rows)) <= 1 or not columns.any():
        return {}
    across = float((xs - 0.5) @ columns / (columns @ columns))
    down, top = np.polyfit(rows, ys, 1).tolist()
    misfit = max(abs(xs - 0.5 - across * columns).max() / 2, abs(ys - top - down * rows).max())
    is_spaced = _ACROSS[0] < across < _ACROSS[1] and _DOWN[0] < down < _DOWN[1]
    if misfit > _OFF_GRID or not (is_spaced and top + 3 * down < _PAD_TO):
        return {}
    cells = {str(digit): _cell(digit) for digit in range(10)}
    return {key: ScreenPoint(0.5 + across * x, top + down * y) for key, (x, y) in cells.items()}
