"""Where the keys are. Only letters and digits can be read, so the rest follow from those."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import median
from typing import Literal

from physiclaw.body import SYSTEM_HOLD_S, Press, Swipe
from physiclaw.listing import Element, Listing, Rect, ScreenPoint
from physiclaw.listing.keys import KEYBOARDS, index_letters, keyboard_rows

# From one row to the next: 54 points (keyboard_letters_ios18, keyboard_azerty_ios26).
_ROW = 0.063
# The keys that change case or layer, and the space bar, which from iOS 26 has no word.
_SHIFT_X, _LAYER_X, _SPACE_X, _RETURN_X = 0.065, 0.06, 0.42, 0.9
# The 123 layer and the #+= layer. Which of them has the dollar depends on the region.
_DIGITS = "1234567890"
_ROWS = {"digits": (_DIGITS, '-/:;()\0&@"'), "signs": ("[]{}#%^*+=", "_\\|~<>\0\0\0\0")}
_CURRENCY_X, _OTHER_CURRENCIES = 0.65, frozenset("£€¥₹₩₽₺฿₱")
_STOPS, _STOP_X = ".,?!'", (0.22, 0.36, 0.5, 0.64, 0.78)
# Holding the apostrophe offers four signs. The backtick is the last, three keys to the left.
_TO_BACKTICK = 0.3
# A Chinese keyboard has other signs in those places.
_CHINESE = {"空格", "换行", "換行", "选定", "拼", "拼音"}
Layer = Literal["small", "capitals", "digits", "signs"]


@dataclass(frozen=True)
class Keyboard:
    """One layer of it, as it shows now."""

    keys: dict[str, ScreenPoint]
    """By what each types."""
    top: float
    """The middle of the top row."""
    row: float
    layer: Layer
    is_chinese: bool

    @property
    def has_letters(self) -> bool:
        return self.layer in ("small", "capitals")

    def motion_for(self, character: str) -> Press | Swipe | None:
        """None if this layer lacks it."""
        if character == "`" and (at := self.keys.get("'")):
            return Swipe(at, ScreenPoint(at.x - _TO_BACKTICK, at.y), "slow", (SYSTEM_HOLD_S, 0.1))
        return Press(self.keys[character]) if character in self.keys else None

    @property
    def shift(self) -> ScreenPoint:
        """On the other two layers, the key that turns from one to the other."""
        return ScreenPoint(_SHIFT_X, self.top + 2 * self.row)

    @property
    def other_layer(self) -> ScreenPoint:
        """The 123 key, or the ABC key."""
        return ScreenPoint(_LAYER_X, self.top + 3 * self.row)

    @property
    def backspace(self) -> ScreenPoint:
        return ScreenPoint(1 - _SHIFT_X, self.top + 2 * self.row)

    @property
    def return_key(self) -> ScreenPoint:
        return ScreenPoint(_RETURN_X, self.top + 3 * self.row)

    @property
    def area(self) -> Rect:
        return Rect(0, self.top - self.row / 2, 1, 1)

    def only_types(self, at: ScreenPoint) -> bool:
        """Whether `at` is a key that cannot send a form, as Return can."""
        return at in (*self.keys.values(), self.shift, self.other_layer, self.backspace)


def _digit_row(listing: Listing) -> float | None:
    """Where the 123 layer's top row stands, if at least six of its digits are in their places."""
    placed = [
        e.bbox
        for e in listing.elements
        if len(e.label) == 1
        and e.label in _DIGITS
        and 0.6 < e.bbox.y < 0.8
        and abs(e.bbox.x - (_DIGITS.index(e.label) + 0.5) / 10) < 0.025
    ]
    rows = ([box.y for box in placed if box.shares_line_with(first)] for first in placed)
    return next((median(row) for row in rows if len(row) >= 6), None)


def _signs_row(listing: Listing) -> float | None:
    """Where the #+= layer's top row stands. Only that layer has 123 right above ABC."""
    keys = {e.label: e.bbox for e in listing.elements if e.bbox.x < 0.2 and e.bbox.y > 0.7}
    if "123" in keys and "ABC" in keys and abs(keys["ABC"].y - keys["123"].y - _ROW) < _ROW / 4:
        return keys["123"].y - 2 * _ROW
    return None


def _sign_keys(layer: str, top: float, listing: Listing) -> dict[str, ScreenPoint]:
    keys = {
        sign: ScreenPoint((column + 0.5) / 10, top + number * _ROW)
        for number, row in enumerate(_ROWS[layer])
        for column, sign in enumerate(row)
        if sign != "\0"
    } | {stop: ScreenPoint(x, top + 2 * _ROW) for stop, x in zip(_STOPS, _STOP_X, strict=True)}
    row = [e for e in listing.elements if abs(e.bbox.y - top - _ROW) < _ROW / 3 and e.bbox.x > 0.6]
    if dollar := next((e for e in row if e.label in ("$", "S", "s", "5")), None):
        keys["$"] = dollar.bbox.centre
    elif layer == "digits" and not any(e.label in _OTHER_CURRENCIES for e in row):
        keys["$"] = ScreenPoint(_CURRENCY_X, top + _ROW)
    return keys


def _top_row(rows: list[list[Element]], y: float) -> dict[str, ScreenPoint]:
    """It follows from the two below, unless narrower keys show that it has more letters."""
    spelt = ["".join(key.label for key in row) for row in rows]
    pitch = rows[0][1].bbox.x - rows[0][0].bbox.x
    layouts = (top for top, *rest in KEYBOARDS if rest == [row.lower() for row in spelt])
    letters = next(layouts, "") if abs(pitch - 0.1) < 0.004 else ""
    cased = letters.upper() if spelt[0].isupper() else letters
    return {key: ScreenPoint((column + 0.5) / 10, y) for column, key in enumerate(cased)}


def find_keyboard(listing: Listing) -> Keyboard | None:
    rows = [row for row in keyboard_rows(listing.elements) if row[0].bbox.y > 0.5]
    # In every layout, P is in the top row and H in the second.
    places = {
        (0 if "p" in spelt else 1 if "h" in spelt else 2): row[0].bbox.y
        for row in rows
        for spelt in ["".join(key.label for key in row).lower()]
    }
    layer: Layer
    if len(places) >= 2:
        (first, y), *_, (last, lowest) = sorted(places.items())
        step = (lowest - y) / (last - first)
        top, keys = y - first * step, {key.label: key.bbox.centre for row in rows for key in row}
        if first:
            keys |= _top_row(rows, top)
        layer = "capitals" if sum(map(str.isupper, keys)) > len(keys) / 2 else "small"
    elif top_y := _digit_row(listing) or _signs_row(listing):
        top, step, layer = top_y, _ROW, "digits" if _digit_row(listing) else "signs"
        keys = _sign_keys(layer, top, listing)
    else:
        return None
    if top + 3 * step > 1:
        return None
    is_chinese = any(e.label in _CHINESE and e.bbox.y > top for e in listing.elements)
    keys[" "] = ScreenPoint(_SPACE_X, top + 3 * step)
    return Keyboard(keys, top, step, layer, is_chinese)


def lone_characters(listing: Listing) -> dict[str, Element]:
    """What might be a key of an app's own. Of two alike it is the lower: the other was typed."""
    index = index_letters(listing.elements)
    found = {
        e.label: e
        for e in listing.elements
        if len(e.label) == 1 and not e.blocked and e not in index
    }
    ring = found.get("O") or found.get("o")
    if ring and sum(map(str.isdecimal, found)) == 9:  # among digits, a ring is a zero
        found.setdefault("0", ring)
    return found


def keypad(listing: Listing) -> dict[str, Element]:
    """The keys of a pad of digits, in any order. Empty if none shows."""
    digits = {key: e for key, e in lone_characters(listing).items() if key.isdecimal()}
    boxes = [e.bbox for e in digits.values()]
    in_threes = sum(sum(map(box.shares_line_with, boxes)) >= 3 for box in boxes)
    return digits if len(digits) >= 8 and in_threes >= 6 else {}


def is_typing_key(listing: Listing, at: ScreenPoint) -> bool:
    board = find_keyboard(listing)
    on_pad = any(key.bbox.holds(*at) for key in keypad(listing).values())
    return on_pad or bool(board and board.only_types(at))


def is_return_key(listing: Listing, at: ScreenPoint) -> bool:
    board = find_keyboard(listing)
    return bool(board and at.x > 0.75 and abs(at.y - board.return_key.y) < board.row / 2)


def done_button(listing: Listing) -> Element | None:
    """At the end of the bar that Safari, and many apps, put on a keyboard or a keypad."""
    board, pad = find_keyboard(listing), keypad(listing).values()
    top = board.area.top if board else min((key.bbox.top for key in pad), default=0)
    bar = (e for e in listing.elements if e.bbox.x > 0.8 and 0 < top - e.bbox.y < 0.11)
    return next((e for e in bar if e.label in ("Done", "完成") or e.name == "check"), None)


def shows_keys(listing: Listing) -> bool:
    return bool(find_keyboard(listing) or keypad(listing))
