"""Tell the keys of a keyboard, and the letters of a list's A-to-Z index, from other characters."""

from __future__ import annotations

from collections.abc import Sequence

from physiclaw.listing.element import Element

KEYBOARDS = (
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("qwertzuiop", "asdfghjkl", "yxcvbnm"),
    ("azertyuiop", "qsdfghjklm", "wxcvbn"),
)
INDEX_FROM = 0.93
"""An index stands to the right of this fraction of the screen."""
FEWEST_IN_INDEX = 8


def _letters(elements: Sequence[Element]) -> list[Element]:
    return [e for e in elements if len(e.label) == 1 and e.label.isascii() and e.label.isalpha()]


def keyboard_rows(elements: Sequence[Element]) -> list[list[Element]]:
    """Each whole row of letter keys. `elements` are in reading order."""
    letters = _letters(elements)
    spelt = "".join(e.label.lower() for e in letters)
    starts = {row: spelt.rfind(row) for rows in KEYBOARDS for row in rows if row in spelt}
    rows = [letters[start : start + len(row)] for row, start in starts.items()]
    level = [row for row in rows if all(e.bbox.shares_line_with(row[0].bbox) for e in row)]
    return sorted(level, key=lambda row: row[0].id)


def index_letters(elements: Sequence[Element]) -> list[Element]:
    keys = [key for row in keyboard_rows(elements) for key in row]
    column = [e for e in _letters(elements) if e.bbox.x > INDEX_FROM and e not in keys]
    spelt = [e.label for e in column]
    return column if len(column) >= FEWEST_IN_INDEX and spelt == sorted(set(spelt)) else []
