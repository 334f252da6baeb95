"""Where any maker's keyboard has its keys. Its signs are read when they are needed."""

from __future__ import annotations

import re
from collections.abc import Iterable

from physiclaw.gestures import Press, Swipe
from physiclaw.listing import MIDDLE, Box, Element, Listing, Rect, ScreenPoint
from physiclaw.platforms.keyboard import Keyboard, Layer, find_letters, rows_of_keys

# Of the screen's height, from one row to the next (keyboard_gboard, keyboard_sogou).
_ROW = 0.066
# Of its width: the middle of Shift and of Backspace, and where Return begins.
_SHIFT_X, _RETURN_FROM_X = 0.065, 0.86
# The key that brings the letters back stands here. A row of digits has so many that can be read.
_LETTERS_KEY, _FEWEST_DIGITS = Rect(0, 0.78, 0.2, 0.98), 6
# With fewer things than this above that key, it belongs to no keyboard.
_FEWEST_KEYS = 10
# The bottom row has signs on either side of the space bar.
_BESIDE_SPACE = (0.17, 0.34), (0.7, 0.84)
_TO_LETTERS = re.compile("ABC|abc|返回")
_TO_DIGITS = re.compile(r"\W?123|!#1")
_CHINESE = re.compile("[中英]|拼音|分词")


def _digit_row(listing: Listing, bottom: float) -> float | None:
    digits = [e.bbox for e in listing.elements if e.label.isdecimal() and len(e.label) == 1]
    near = [box for box in digits if 2 * _ROW < bottom - box.y < 5 * _ROW]
    return next((a.y for a in near if sum(map(a.shares_line_with, near)) >= _FEWEST_DIGITS), None)


def _place(keys: Iterable[Element], y: float) -> ScreenPoint | None:
    return next((ScreenPoint(key.bbox.x, y) for key in keys), None)


def find_keyboard(listing: Listing) -> Keyboard | None:
    layer: Layer
    corner = (e for e in listing.elements if _LETTERS_KEY.holds(*e.bbox.centre))
    if letters := find_letters(listing):
        top, step, places, layer = letters
        bottom, to_other = top + 3 * step, _TO_DIGITS
    elif back := next((e for e in corner if _TO_LETTERS.fullmatch(e.label)), None):
        bottom, to_other, places = back.bbox.y, _TO_LETTERS, {}
        if sum(0 < bottom - e.bbox.y < 3.5 * _ROW for e in listing.elements) < _FEWEST_KEYS:
            return None
        digits = _digit_row(listing, bottom)
        top, layer = (digits, "digits") if digits else (bottom - 3 * _ROW, "signs")
        step = (bottom - top) / round((bottom - top) / _ROW)
    else:
        return None
    if bottom + step / 3 > 1:
        return None
    low = [e for e in listing.elements if abs(e.bbox.y - bottom) < step / 2]
    chinese = [e for e in low if _CHINESE.search(e.label)]
    switches = [e for e in chinese if e.bbox.x > _BESIDE_SPACE[1][0]] or [
        e for e in low if e.name == "globe"
    ]
    keys: dict[str, Press | Swipe] = {key: Press(at) for key, at in places.items()}
    # Some keyboards have a row of digits above their letters, and all have suggestions above that.
    highest = min(top, _digit_row(listing, bottom) or top)
    *rows, last = rows_of_keys(highest, step, round((bottom - highest) / step))
    return Keyboard(
        layer,
        highest - 1.35 * step,
        keys | {" ": Press(ScreenPoint(MIDDLE, bottom))},
        shift=ScreenPoint(_SHIFT_X, bottom - step),
        other_layer=_place((e for e in low if to_other.fullmatch(e.label)), bottom)
        or ScreenPoint(_SHIFT_X, bottom),
        backspace=ScreenPoint(1 - _SHIFT_X, bottom - step),
        return_key=Rect(_RETURN_FROM_X, bottom - step / 2, 1, bottom + step / 2),
        candidates=Box(0, highest - 1.35 * step, 1, highest - step / 2),
        language_key=_place(switches, bottom) if letters else None,
        may_compose=bool(chinese),
        unread_rows=(
            *rows,
            last,
            *(Box(a, last.top + step, b, last.bottom + step) for a, b in _BESIDE_SPACE),
        ),
    )
