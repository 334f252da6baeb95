"""Type by pressing keys. No message here may name a character, since it may be a secret's."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from string import ascii_letters, digits, punctuation

from physiclaw.control.tools import pinyin
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.typist import Typist, missing_key
from physiclaw.errors import OutOfTimeError, TypingError
from physiclaw.gestures import NO_GLIDE, Aim, Gesture, Press, Swipe
from physiclaw.listing import Element, ScreenPoint
from physiclaw.listing.keypad import lone_characters
from physiclaw.platforms.keyboard import Keyboard

ON_KEYS = frozenset(f" {ascii_letters}{digits}{punctuation}")
_CHINESE_SIGNS = "，。？！：；、"
# With these, a call still ends within the 180 s that our own client allows.
_MOST_KEYS, _TYPING_S = 110, 125
Clear = Callable[[], object] | None
"""Empties the field, once it is known that the text can be typed."""


def press_key(call: ToolCall, at: ScreenPoint, *, look: bool = True) -> None:
    call.perform(Gesture(Press(at), "key", look_after=look))


def _keys_for(text: str) -> int:
    turns = len(list(groupby(text, lambda c: (c.isalpha(), c.isascii())))) - 1  # of the layer
    return turns + sum(len(pinyin.spelling(c)) + 1 + c.isupper() for c in text)


def _has_keys(text: str) -> bool:
    return all(c in ON_KEYS or c in _CHINESE_SIGNS or pinyin.spelling(c) for c in text)


def can_be_keyed(text: str) -> bool:
    return _has_keys(text) and _keys_for(text) <= _MOST_KEYS


def require_keys_for(text: str) -> None:
    if not _has_keys(text):
        reason = "only printable ASCII and Chinese can be typed by keys, so nothing was typed"
        raise TypingError(
            reason, "Leave out accents and emoji. For a new line, end a part with `submit`."
        )
    if _keys_for(text) > _MOST_KEYS:
        reason = f"that takes over {_MOST_KEYS} keys, so nothing was typed"
        raise TypingError(reason, "Type it in parts.")


def _type(call: ToolCall, typist: Typist, text: str, clear: Clear) -> None:
    require_keys_for(text)
    call.allow_more_time(_TYPING_S)
    call.require_time(_keys_for(text) * _TYPING_S / _MOST_KEYS)
    runs = [
        (is_han, "".join(run)) for is_han, run in groupby(text, lambda c: bool(pinyin.spelling(c)))
    ]
    # Every key is found before the first is pressed, so that nothing is left half typed.
    if any(is_han for is_han, _ in runs):
        typist.use_pinyin(True)
    typist.find_keys("".join(run for is_han, run in runs if not is_han))
    if clear:
        typist.start_from_letters(clear)
    for is_han, run in runs:
        if is_han:
            pinyin.type_chinese(call, typist, run)
        else:
            typist.type(run)


def press_keys(call: ToolCall, text: str, clear: Clear = None) -> None:
    if keyboard := call.screen.keyboard:
        typist = Typist(call, keyboard)
        try:
            _type(call, typist, text, clear)
        except OutOfTimeError as error:
            reason = f"{error.reason}; {typist.typed} characters were typed"
            raise error.reworded(reason, "Look at the field, and type the rest.") from None
        return
    if not call.screen.takes_keys and not set(text) <= set(lone_characters(call.screen.unredacted)):
        raise TypingError("no keyboard shows, so nothing was typed", "Name the field in `into`.")
    if clear:
        clear()
    # An app's own keypad may shuffle its keys after each press.
    for typed, character in enumerate(text):
        keys = lone_characters(call.screen.unredacted)
        if not set(text[typed:]) <= set(keys):
            raise missing_key(typed)
        press_key(call, keys[character].bbox.centre)


def _keyboard(call: ToolCall, for_key: str) -> Keyboard:
    if not ((keyboard := call.screen.keyboard) and keyboard.keys):
        reason = f"no keyboard with a {for_key} key shows, so that was not pressed"
        raise TypingError(reason, "Choose a button from the listing.")
    return keyboard


def press_backspace(call: ToolCall, times: int = 1) -> None:
    Typist(call, _keyboard(call, "Backspace")).erase(times)


def press_return(call: ToolCall) -> str:
    key = _keyboard(call, "Return").return_key
    call.perform(Gesture(Press(ScreenPoint(key.x, key.y)), may_toast=True))
    return "pressed Return"


def close_keyboard(call: ToolCall) -> str:
    screen = call.screen
    if not screen.takes_keys:
        return "no keyboard shows"
    had_keyboard = bool(screen.keyboard)
    closer = call.phone.keyboard_closer(screen.seen, screen.pixels())
    if isinstance(closer, Element):
        call.perform(Gesture.press(Aim.at(closer)))
    elif closer:
        call.perform(Gesture(closer, "system"))
    else:
        # Most lists and chats put it away when they are dragged down into it.
        slide = Swipe(ScreenPoint(0.5, 0.4), ScreenPoint(0.5, 0.85), "medium", NO_GLIDE)
        call.perform(Gesture(slide, "scroll"))
    # A calendar that comes to light would pass for a keypad.
    if screen.keyboard if had_keyboard else screen.takes_keys:
        return "the keyboard would not close: look for a button that ends the typing"
    return "closed the keyboard"
