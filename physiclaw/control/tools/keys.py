"""Type by pressing keys. No message here may name a character, since it may be a secret's."""

from __future__ import annotations

from string import ascii_letters, digits

from physiclaw.body import NO_GLIDE, Press, Swipe
from physiclaw.control.call import Call, Gesture
from physiclaw.control.targets import Aim
from physiclaw.errors import PhysiclawError
from physiclaw.listing import ScreenPoint
from physiclaw.platforms.ios.keyboard import (
    PUNCTUATION,
    Keyboard,
    done_button,
    find_keyboard,
    lone_characters,
    shows_keys,
)

# After a small letter or a digit the keyboard stays as it is. An alert could still come.
_MOST_WITHOUT_A_LOOK = 8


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
        after = text[typed + 1 : typed + 2]
        stays = (character.islower() and after and (after.islower() or after == " ")) or (
            character.isdecimal() and after.isdecimal()
        )
        unseen = unseen + 1 if stays and unseen < _MOST_WITHOUT_A_LOOK else 0
        press_key(call, at, look=not unseen)


def _keyboard(call: Call, for_key: str) -> Keyboard:
    if not (keyboard := find_keyboard(call.screen.seen)):
        reason = f"no keyboard with a {for_key} key shows, so that was not pressed"
        raise PhysiclawError("typing", reason, "Choose a button from the listing.")
    return keyboard


def press_backspace(call: Call) -> None:
    press_key(call, _keyboard(call, "Backspace").backspace)


def press_return(call: Call) -> str:
    call.perform(Gesture(Press(_keyboard(call, "Return").return_key)), watch=True)
    return "pressed Return"


def close_keyboard(call: Call) -> str:
    screen = call.screen
    if not shows_keys(screen.seen):
        return "no keyboard shows"
    if done := done_button(screen.seen):
        call.perform(Gesture.press(Aim.at(done)))
    else:
        # Most lists and chats put it away when they are dragged down into it.
        slide = Swipe(ScreenPoint(0.5, 0.4), ScreenPoint(0.5, 0.85), "medium", NO_GLIDE)
        call.perform(Gesture(slide, "scroll"))
    if shows_keys(screen.seen):
        return "the keyboard would not close: look for a button that ends the typing"
    return "closed the keyboard"
