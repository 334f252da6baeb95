"""Type by pressing keys. No message here may name a character, since it may be a secret's."""

from __future__ import annotations

from string import ascii_letters, digits

from physiclaw.body import Press
from physiclaw.control.call import Call, Gesture
from physiclaw.errors import PhysiclawError
from physiclaw.listing import ScreenPoint
from physiclaw.platforms.ios.keyboard import PUNCTUATION, Keyboard, find_keyboard, lone_characters

# A small letter after a small letter leaves the keyboard as it is. An alert could still come.
_MOST_WITHOUT_A_LOOK = 6


def missing_key(typed: int) -> PhysiclawError:
    reason = f"not every key is on the screen; {typed} characters were typed"
    return PhysiclawError("typing", reason, "Open the right keypad, or paste instead.")


def press_key(call: Call, at: ScreenPoint, *, look: bool = True) -> None:
    call.perform(Gesture(Press(at), "key", look_after=look))


def press_keys(call: Call, text: str) -> None:
    if keyboard := find_keyboard(call.screen.seen):
        _on_keyboard(call, text, keyboard)
        return
    # An app's own keypad may shuffle its keys after each press.
    for typed, character in enumerate(text):
        keys = lone_characters(call.screen.seen)
        if not set(text[typed:]) <= set(keys):
            raise missing_key(typed)
        press_key(call, keys[character].bbox.centre)


def _on_keyboard(call: Call, text: str, first: Keyboard) -> None:
    if not set(text) <= {" ", *ascii_letters, *digits, *("" if first.is_chinese else PUNCTUATION)}:
        raise missing_key(0)

    def keyboard() -> Keyboard:
        if not (found := find_keyboard(call.screen.seen)):
            raise missing_key(typed)
        return found

    shows_case, unseen = True, 0
    for typed, character in enumerate(text):
        if character != " " and keyboard().has_letters != character.isalpha():
            press_key(call, keyboard().other_layer)
        if character.isalpha() and shows_case and character.swapcase() in keyboard().keys:
            press_key(call, keyboard().shift)
            # With "Show Lowercase Keys" off, the keys are always capitals.
            shows_case = character in keyboard().keys
        elif character.isupper() and not shows_case:
            press_key(call, keyboard().shift)
        keys = keyboard().keys
        if not (at := keys.get(character) or (not shows_case and keys.get(character.swapcase()))):
            raise missing_key(typed)
        stays = character.islower() and text[typed + 1 : typed + 2].islower()
        unseen = unseen + 1 if stays and unseen < _MOST_WITHOUT_A_LOOK else 0
        press_key(call, at, look=not unseen)
