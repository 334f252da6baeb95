"""Where the keys are. Only letters and digits can be read, so the rest follow from those."""

from __future__ import annotations

from statistics import median

from physiclaw.gestures import PICK_UP_S, Press, Swipe
from physiclaw.listing import Box, Element, Listing, Rect, ScreenPoint
from physiclaw.listing.keypad import keypad
from physiclaw.platforms.keyboard import Keyboard, Layer, find_letters, rows_of_keys
from physiclaw.platforms.pixels import Pixels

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
# The top row of the keys lies between these, and a keyboard's lowest keys below the next.
_TOP_ROWS, _LOWEST_KEYS = (0.6, 0.8), 0.7
# Of the screen's width: ten keys fill a row, and each is found within this of its place.
_PITCH, _OFF_PLACE = 0.1, 0.025
_FEWEST_DIGITS = 6
# Where the key that turns the layer ends, where the currencies begin, and where Return does.
_LAYER_KEYS_X, _CURRENCIES_X, _RETURN_FROM_X = 0.2, 0.6, 0.75
# Under a keyboard in any script there is a globe, in a corner. Its keys lie in the other box.
_GLOBE_CORNERS = Rect(0, 0.93, 0.15, 1), Rect(0.85, 0.93, 1, 1)
_ANY_KEYS, _FEWEST_KEYS = Rect(0, 0.65, 1, 0.92), 15
# A bar with Done at its end stands within this of the keys.
_DONE_FROM_X, _BAR_HEIGHT = 0.8, 0.11


def _digit_row(listing: Listing) -> float | None:
    """Where the 123 layer's top row stands, if at least six of its digits are in their places."""
    placed = [
        e.bbox
        for e in listing.elements
        if len(e.label) == 1
        and e.label in _DIGITS
        and _TOP_ROWS[0] < e.bbox.y < _TOP_ROWS[1]
        and abs(e.bbox.x - (_DIGITS.index(e.label) + 0.5) * _PITCH) < _OFF_PLACE
    ]
    rows = ([box.y for box in placed if box.shares_line_with(first)] for first in placed)
    return next((median(row) for row in rows if len(row) >= _FEWEST_DIGITS), None)


def _signs_row(listing: Listing) -> float | None:
    """Where the #+= layer's top row stands. Only that layer has 123 right above ABC."""
    keys = {
        e.label: e.bbox
        for e in listing.elements
        if e.bbox.x < _LAYER_KEYS_X and e.bbox.y > _LOWEST_KEYS
    }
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
    row = [
        e
        for e in listing.elements
        if abs(e.bbox.y - top - _ROW) < _ROW / 3 and e.bbox.x > _CURRENCIES_X
    ]
    if dollar := next((e for e in row if e.label in ("$", "S", "s", "5")), None):
        keys["$"] = dollar.bbox.centre
    elif layer == "digits" and not any(e.label in _OTHER_CURRENCIES for e in row):
        keys["$"] = ScreenPoint(_CURRENCY_X, top + _ROW)
    return keys


def find_keyboard(listing: Listing) -> Keyboard | None:
    layer: Layer
    if letters := find_letters(listing):
        top, step, keys, layer = letters
    elif top_y := _digit_row(listing) or _signs_row(listing):
        top, step, layer = top_y, _ROW, "digits" if _digit_row(listing) else "signs"
        keys = _sign_keys(layer, top, listing)
    elif unread := _unread_keys(listing):
        top, step, layer, keys = min(e.bbox.y for e in unread), _ROW, "unreadable", {}
    else:
        return None
    third, fourth = top + 2 * step, top + 3 * step
    if fourth > 1:
        return None
    motions: dict[str, Press | Swipe] = {key: Press(at) for key, at in keys.items()}
    if keys:
        motions[" "] = Press(ScreenPoint(_SPACE_X, fourth))
    if at := keys.get("'"):
        motions["`"] = Swipe(at, at._replace(x=at.x - _TO_BACKTICK), "slow", (PICK_UP_S, 0.1))
    is_chinese = any(e.label in _CHINESE and e.bbox.y > top for e in listing.elements)
    if is_chinese and layer not in ("small", "capitals"):
        motions = {key: motion for key, motion in motions.items() if key in f" {_DIGITS}"}
    globes = (e.bbox.centre for e in listing.named("globe") if e.bbox.y > third)
    return Keyboard(
        layer,
        top - step / 2,
        motions,
        shift=ScreenPoint(_SHIFT_X, third),
        other_layer=ScreenPoint(_LAYER_X, fourth),
        backspace=ScreenPoint(1 - _SHIFT_X, third),
        return_key=Rect(
            _RETURN_FROM_X, fourth - step / 2, 2 * _RETURN_X - _RETURN_FROM_X, fourth + step / 2
        ),
        candidates=Box(0, top - 1.4 * step, 1, top - step / 2),
        language_key=next(globes, None),
        may_compose=is_chinese,
        unread_rows=rows_of_keys(top, step, 3) if is_chinese else (),
    )


def _unread_keys(listing: Listing) -> list[Element]:
    keys = [e for e in listing.elements if _ANY_KEYS.holds(*e.bbox.centre)]
    globes = (e.bbox.centre for e in listing.elements if e.name == "globe")
    has_globe = any(corner.holds(*at) for at in globes for corner in _GLOBE_CORNERS)
    return keys if has_globe and len(keys) > _FEWEST_KEYS else []


def done_button(listing: Listing, _: Pixels) -> Element | None:
    """At the end of the bar that Safari, and many apps, put on a keyboard or a keypad."""
    board, pad = find_keyboard(listing), keypad(listing).values()
    top = board.top if board else min((key.bbox.top for key in pad), default=0)
    bar = (
        e for e in listing.elements if e.bbox.x > _DONE_FROM_X and 0 < top - e.bbox.y < _BAR_HEIGHT
    )
    return next((e for e in bar if e.label in ("Done", "完成") or e.name == "check"), None)
