"""Type by pressing keys. No message here may name a character, since it may be a secret's."""

from __future__ import annotations

from string import ascii_letters, digits, punctuation

from physiclaw.control.tools.interface import ToolCall
from physiclaw.errors import PhysiclawError, TypingError
from physiclaw.gestures import NO_GLIDE, Aim, Gesture, Press, Swipe
from physiclaw.listing import ScreenPoint
from physiclaw.listing.keypad import lone_characters
from physiclaw.platforms.keyboard import Keyboard

ON_KEYS = frozenset(f" {ascii_letters}{digits}{punctuation}")
# The keyboard can be foreseen for longer, but an alert could come.
_MOST_WITHOUT_A_LOOK = 8
# Letters, digits and the other signs, and a turn of Shift.
_MOST_TURNS = 4


def missing_key(typed: int) -> PhysiclawError:
    reason = f"not every key is on the screen; {typed} characters were typed"
    return TypingError(reason, "Open the right keys, or paste what is no secret.")


def press_key(call: ToolCall, at: ScreenPoint, *, look: bool = True) -> None:
    call.perform(Gesture(Press(at), "key", look_after=look))


def press_keys(call: ToolCall, text: str) -> None:
    if keyboard := call.screen.keyboard:
        _Typist(call, keyboard).type(text)
        return
    # An app's own keypad may shuffle its keys after each press.
    for typed, character in enumerate(text):
        keys = lone_characters(call.screen.unredacted)
        if not set(text[typed:]) <= set(keys):
            raise missing_key(typed)
        press_key(call, keys[character].bbox.centre)


class _Typist:
    """It looks after a key only until it has seen what such a key does to the keyboard."""

    def __init__(self, call: ToolCall, keyboard: Keyboard) -> None:
        self._call, self._keyboard = call, keyboard
        self._typed = self._unseen = 0
        self._shows_case = True
        self._results: dict[tuple[str, str], Keyboard] = {}
        """By the layer and the kind of key."""

    def type(self, text: str) -> None:
        allowed = ON_KEYS - set("" if self._keyboard.has_usual_signs else punctuation)
        if not (self._keyboard.keys and set(text) <= allowed):
            raise missing_key(0)
        for character in text[:-1]:
            motion = self._reach(character)
            self._typed += 1
            # A space or an apostrophe may bring the letters back, or turn Shift on.
            self._press(motion, None if character in " '`" else "character")
        last = self._reach(text[-1])
        self._call.perform(Gesture(last, "key", typing_keys=self._keyboard.typing_keys))

    def _reach(self, character: str) -> Press | Swipe:
        """Turn to the layer that has it, and return how it is typed there."""
        for _ in range(_MOST_TURNS):
            keyboard = self._keyboard
            if character.isalpha() and keyboard.has_letters:
                return self._letter(character)
            if motion := keyboard.keys.get(character):
                return motion
            if character.isalpha() or keyboard.has_letters:
                self._press(Press(keyboard.other_layer), "layer")
            else:
                self._press(Press(keyboard.shift), "shift")
        raise missing_key(self._typed)

    def _letter(self, letter: str) -> Press | Swipe:
        is_other_case = self._shows_case and letter.swapcase() in self._keyboard.keys
        if is_other_case or (letter.isupper() and not self._shows_case):
            self._press(Press(self._keyboard.shift), "shift")
            # With "Show Lowercase Keys" off, the keys are always capitals.
            self._shows_case &= letter in self._keyboard.keys
        keys = self._keyboard.keys
        if not (key := keys.get(letter) or (not self._shows_case and keys.get(letter.swapcase()))):
            raise missing_key(self._typed)
        return key

    def _press(self, motion: Press | Swipe, kind: str | None) -> None:
        """What a key of no `kind` does is always looked at."""
        before, step = self._keyboard, (self._keyboard.layer, kind or "")
        stays = kind == "character" and before.layer != "capitals"
        foreseen = before if stays else self._results.get(step) if kind else None
        is_blind = foreseen is not None and self._unseen < _MOST_WITHOUT_A_LOOK
        self._unseen = self._unseen + 1 if is_blind else 0
        self._call.perform(
            Gesture(motion, "key", look_after=not is_blind, typing_keys=before.typing_keys)
        )
        after = foreseen if is_blind else self._call.screen.keyboard
        if not (after and after.keys):
            raise missing_key(self._typed)
        self._keyboard = self._results[step] = after


def _keyboard(call: ToolCall, for_key: str) -> Keyboard:
    if not ((keyboard := call.screen.keyboard) and keyboard.keys):
        reason = f"no keyboard with a {for_key} key shows, so that was not pressed"
        raise TypingError(reason, "Choose a button from the listing.")
    return keyboard


def press_backspace(call: ToolCall, times: int = 1) -> None:
    at = _keyboard(call, "Backspace").backspace
    for left in reversed(range(times)):
        press_key(call, at, look=not left)


def press_return(call: ToolCall) -> str:
    key = _keyboard(call, "Return").return_key
    call.perform(Gesture(Press(ScreenPoint(key.x, key.y)), may_toast=True))
    return "pressed Return"


def close_keyboard(call: ToolCall) -> str:
    screen = call.screen
    if not screen.takes_keys:
        return "no keyboard shows"
    if done := call.phone.keyboard_closer(screen.seen):
        call.perform(Gesture.press(Aim.at(done)))
    else:
        # Most lists and chats put it away when they are dragged down into it.
        slide = Swipe(ScreenPoint(0.5, 0.4), ScreenPoint(0.5, 0.85), "medium", NO_GLIDE)
        call.perform(Gesture(slide, "scroll"))
    if screen.takes_keys:
        return "the keyboard would not close: look for a button that ends the typing"
    return "closed the keyboard"
