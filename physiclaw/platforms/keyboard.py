"""A keyboard on the screen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from physiclaw.gestures import Press, Swipe
from physiclaw.listing import Box, Element, Listing, Rect, ScreenPoint
from physiclaw.listing.keys import KEYBOARDS, keyboard_rows

Layer = Literal["small", "capitals", "digits", "signs", "unreadable"]
# Of the screen: no row of keys is higher than the first. Ten keys fill a row, to within the last.
_HIGHEST_ROW, _PITCH, _OFF_PITCH = 0.5, 0.1, 0.004
# Shift takes so much of the width, and a key's print so much of a row each way from its middle.
_END_KEY, _PRINT = 0.11, 0.31


@dataclass(frozen=True)
class Keyboard:
    """One layer of it, as it shows now. In a script that cannot be read, it has no `keys`."""

    layer: Layer
    top: float
    """Where its keys begin."""
    keys: Mapping[str, Press | Swipe]
    """How each character is typed."""
    shift: ScreenPoint
    """On the other two layers, the key that turns from one to the other."""
    other_layer: ScreenPoint
    """The 123 key, or the ABC key."""
    backspace: ScreenPoint
    return_key: Rect
    candidates: Box
    """Where an input method offers words."""
    language_key: ScreenPoint | None
    may_compose: bool
    """Its letters may go to an input method, and not to the field."""
    unread_rows: tuple[Box, ...]
    """Where the keys of its other layers have to be read. With none, it has every ASCII sign."""

    @property
    def has_letters(self) -> bool:
        return self.layer in ("small", "capitals")

    @property
    def typing_keys(self) -> tuple[ScreenPoint, ...]:
        """Those that cannot send a form, as Return can."""
        others = (self.shift, self.other_layer, self.backspace, self.language_key)
        return *(key.at for key in self.keys.values()), *filter(None, others if self.keys else ())


class Letters(NamedTuple):
    top: float
    """The middle of their top row."""
    step: float
    keys: dict[str, ScreenPoint]
    layer: Layer


def find_letters(listing: Listing) -> Letters | None:
    rows = [row for row in keyboard_rows(listing.elements) if row[0].bbox.y > _HIGHEST_ROW]
    # In every layout, P is in the top row and H in the second.
    places = {
        (0 if "p" in spelt else 1 if "h" in spelt else 2): row[0].bbox.y
        for row in rows
        for spelt in ["".join(key.label for key in row).lower()]
    }
    if len(places) <= 1:
        return None
    (first, y), *_, (last, lowest) = sorted(places.items())
    step = (lowest - y) / (last - first)
    top, keys = y - first * step, {key.label: key.bbox.centre for row in rows for key in row}
    if first:
        keys |= _top_row(rows, top)
    is_capitals = sum(map(str.isupper, keys)) > len(keys) / 2
    # The case of one key, such as W or S, cannot be read by itself.
    keys = {key.upper() if is_capitals else key.lower(): at for key, at in keys.items()}
    return Letters(top, step, keys, "capitals" if is_capitals else "small")


def rows_of_keys(top: float, step: float, count: int) -> tuple[Box, ...]:
    """The middle of each, where the print is. The last is between Shift and Backspace."""
    insets = [*[0.0] * (count - 1), _END_KEY]
    middles = (top + number * step for number in range(count))
    return tuple(
        Box(inset, y - _PRINT * step, 1 - inset, y + _PRINT * step)
        for inset, y in zip(insets, middles, strict=True)
    )


def _top_row(rows: list[list[Element]], y: float) -> dict[str, ScreenPoint]:
    """It follows from the two below, unless narrower keys show that it has more letters."""
    spelt = ["".join(key.label for key in row) for row in rows]
    pitch = rows[0][1].bbox.x - rows[0][0].bbox.x
    layouts = (top for top, *rest in KEYBOARDS if rest == [row.lower() for row in spelt])
    letters = next(layouts, "") if abs(pitch - _PITCH) < _OFF_PITCH else ""
    cased = letters.upper() if spelt[0].isupper() else letters
    return {key: ScreenPoint((column + 0.5) / 10, y) for column, key in enumerate(cased)}
