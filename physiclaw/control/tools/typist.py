"""Work a keyboard: its layers, Shift and its language. No message names a secret's character."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import regex

from physiclaw.control.tools.interface import ToolCall
from physiclaw.errors import TypingError
from physiclaw.gestures import Gesture, Press, Swipe
from physiclaw.listing import Element, ScreenPoint, quote
from physiclaw.platforms.keyboard import Keyboard, Layer

# The keyboard can be foreseen for longer, but an alert could come.
_MOST_WITHOUT_A_LOOK = 12
# Letters, digits and the other signs, and a turn of Shift.
_MOST_TURNS = 4
# A globe goes through every language that is installed.
_MOST_LANGUAGES = 3
# A busy phone shows a key's effect this late.
_LATE_S = 1
# Two keys with the same sign are read with a confidence that differs by less than this.
_SAME_FIT = 0.05


def missing_key(typed: int) -> TypingError:
    reason = f"not every key is on the screen; {typed} characters were typed"
    return TypingError(
        reason, "This keyboard may lack a sign, or capitals. Only an iPhone can paste."
    )


class Typist:
    """It looks after a key only until it has seen what such a key does to the keyboard."""

    def __init__(self, call: ToolCall, keyboard: Keyboard) -> None:
        self._call, self._keyboard = call, keyboard
        self.typed = self._unseen = 0
        self._shows_case, self._has_turned, self._has_closed = True, False, False
        self._composes: bool | None = None
        """Whether letters go to an input method, once that has been tried."""
        self._results: dict[tuple[str, str], Keyboard] = {}
        """By the layer and the kind of key."""
        self._read: dict[Layer, dict[str, Element]] = {}
        """The keys that had to be read, by their layer."""
        self._unread: set[Layer] = set()
        """Those to read once more."""
        if not keyboard.keys:
            raise missing_key(0)
        self._measured = keyboard
        """The letters, once they have shown. Every layer's rows are where theirs are."""

    def find_keys(self, text: str) -> None:
        """Raises if one is missing. The field is left as it was."""
        if any(map(str.isalpha, text)):
            self.use_pinyin(False)
        if self._keyboard.unread_rows:
            capital = next(filter(str.isupper, text), None)
            if self._letters().layer != "capitals" and capital:
                self._reach(capital)
            for sign in sorted({c for c in text if not c.isalpha()}, key=lambda c: not c.isdigit()):
                if not any(sign in keys for keys in self._read.values()):
                    self._find(sign)

    def _find(self, sign: str) -> None:
        try:
            self._reach(sign)
        except TypingError:  # a small sign that one frame hides, the next may show
            self._results, self._unread = {}, set(self._read)
            self._reach(sign)

    def start_from_letters(self, prepare: Callable[[], object]) -> None:
        """`prepare` may work the keyboard too."""
        self._letters()
        prepare()
        if not ((keyboard := self._call.screen.keyboard) and keyboard.has_letters):
            raise missing_key(0)
        self._keyboard = keyboard

    def type(self, text: str) -> None:
        if any(map(str.isalpha, text)):
            self.use_pinyin(False)
        for left, character in zip(reversed(range(len(text))), text, strict=True):
            if character.isalpha() and self._composes is None:
                self._first_letter(character)
                continue
            motion = self._reach(character)
            if left:  # a space or an apostrophe may bring the letters back, or turn Shift on
                self._press(motion, None if character in " '`" else "character", types=1)
            else:
                self._press(motion, None, may_close=True, types=1)

    def _first_letter(self, letter: str) -> None:
        """It shows whether an input method is on, whatever the keyboard seemed to say."""
        for _ in range(_MOST_LANGUAGES):
            if not self._try(self._reach(letter)):
                self.typed += 1
                return
            self.erase(1, look=False)
            self.use_pinyin(False)
        raise self._no_language("no way to leave its input method")

    def _no_language(self, what: str) -> TypingError:
        reason = f"the keyboard offers {what}; {self.typed} characters were typed"
        return TypingError(reason, "Add the language to the phone's keyboard.")

    def spell(self, letters: str) -> None:
        """For an input method, to which their case is nothing."""
        for left, letter in zip(reversed(range(len(letters))), letters, strict=True):
            self._press(self._any_case(letter), "plain" if left else None)

    def _any_case(self, letter: str) -> Press | Swipe:
        keys = self._letters().keys
        if not (key := keys.get(letter) or keys.get(letter.upper())):
            raise missing_key(self.typed)
        return key

    def erase(self, count: int, *, look: bool = True) -> None:
        for left in reversed(range(count)):
            kind = "plain" if left or not look else None
            self._press(Press(self._keyboard.backspace), kind, may_close=True)

    def candidates(self) -> list[Element]:
        """The listing's rows of Chinese, where an input method offers its words."""
        strip, rows = self._keyboard.candidates, self._call.screen.unredacted.elements
        return [
            e for e in rows if strip.holds(*e.bbox.centre) and regex.search(r"\p{Han}", e.label)
        ]

    def _unread_candidates(self) -> int:
        """A character that OCR is unsure of is listed with no label."""
        strip, rows = self._keyboard.candidates, self._call.screen.unredacted.elements
        return sum(strip.holds(*e.bbox.centre) and not e.label for e in rows)

    def choose(self, at: ScreenPoint, characters: int, *, look: bool) -> None:
        self._press(Press(at), None if look else "plain", may_close=True, types=characters)

    def use_pinyin(self, wanted: bool) -> None:
        """No two keyboards show their language alike, so a letter is tried, and taken back."""
        if self._composes is None and not wanted:
            is_secret = self._call.secrets.is_entering  # its dots would not show the letter
            if is_secret or self._has_turned or not self._letters().may_compose:
                return
        for _ in range(_MOST_LANGUAGES):
            if self._composes is None:
                self._try_and_take_back()
            if self._composes == wanted:
                return
            if not (key := self._letters().language_key):
                break
            self._results, self._read, self._composes = {}, {}, None
            self._press(Press(key), None)
            self._shows_case = self._has_turned = True
            if not wanted:  # the first letter that is typed will show whether that was enough
                return
        raise self._no_language("no pinyin" if wanted else "no way to leave its input method")

    def _try_and_take_back(self) -> None:
        screen, key = self._call.screen, self._any_case("a")
        before = screen.unredacted
        composes = self._try(key)
        if not before.diff(screen.unredacted).changed and (caret := screen.find_caret()):
            # In a field that is full, Backspace would take a character of the owner's.
            line = (e.bbox for e in before.elements if e.label and e.bbox.shares_line_with(caret))
            if any(box.left < caret.left for box in line):
                reason = f"the field was not seen to take a letter; {self.typed} were typed"
                raise TypingError(reason, "Look at it: it may be full, or take only digits.")
        self.erase(1, look=not composes)  # an empty field turns Shift on again

    def _try(self, letter: Press | Swipe) -> bool:
        """Press it, and see whether an input method offers Chinese for it."""
        before, unread = {e.label for e in self.candidates()}, self._unread_candidates()
        self._press(letter, None, may_close=True)
        new = len("".join({e.label for e in self.candidates()} - before))
        self._composes = new > 1 or (new == 1 and self._unread_candidates() > unread)
        return self._composes

    def _letters(self) -> Keyboard:
        if not self._keyboard.has_letters:
            self._press(Press(self._keyboard.other_layer), "layer")
        return self._keyboard

    def _reach(self, character: str) -> Press | Swipe:
        """Turn to the layer that has it, and return how it is typed there."""
        for _ in range(_MOST_TURNS):
            keyboard = self._keyboard
            if character.isalpha() and keyboard.has_letters:
                return self._letter(character)
            if (motion := keyboard.keys.get(character)) and not self._fits_elsewhere(character):
                return motion
            if character.isalpha() or keyboard.has_letters:
                self._press(Press(keyboard.other_layer), "layer")
            else:
                self._press(Press(keyboard.shift), "shift")
        self._letters()
        raise self._lacking(character)

    def _lacking(self, character: str) -> TypingError:
        error = missing_key(self.typed)
        if self._call.secrets.is_entering:
            return error
        return error.reworded(f"{error.reason}. None shows {quote(character)}")

    def _fits_elsewhere(self, sign: str) -> bool:
        """Of two keys that read alike the better is meant, or else that on the first layer."""
        fits = {
            layer: keys[sign].conf + (_SAME_FIT if layer == "digits" else 0)
            for layer, keys in self._read.items()
            if sign in keys
        }
        return self._keyboard.layer in fits and fits[self._keyboard.layer] < max(fits.values())

    def _letter(self, letter: str) -> Press | Swipe:
        def shows_capitals() -> bool:
            return self._shows_case and self._keyboard.layer == "capitals"

        shift = Press(self._keyboard.shift)
        # Some keyboards show capitals whatever Shift is, and no read-back would catch a secret's.
        if shows_capitals() and (letter.islower() or self._call.secrets.is_entering):
            self._press(shift, "shift")
            if shows_capitals():
                self._shows_case = False
                self._press(shift, None)
        if letter.isupper() and not shows_capitals():
            self._press(shift, "shift")
        keys = self._keyboard.keys
        if not (key := keys.get(letter if self._shows_case else letter.upper())):
            raise self._lacking(letter)
        return key

    def _press(
        self, motion: Press | Swipe, kind: str | None, *, may_close: bool = False, types: int = 0
    ) -> None:
        """What a key of no `kind` does is always looked at. The last one `may_close` the keys.

        It `types` so many characters of the text.
        """
        screen = self._call.screen
        if self._has_closed and not screen.wait_until(lambda _: screen.keyboard, _LATE_S):
            raise missing_key(self.typed)
        before, step = self._keyboard, (self._keyboard.layer, kind or "")
        stays = kind == "plain" or (kind == "character" and before.layer != "capitals")
        foreseen = before if stays else self._results.get(step) if kind else None
        if kind == "layer" and not before.has_letters:  # at a sentence's start they are capitals
            foreseen = None
        is_blind = foreseen is not None and self._unseen < _MOST_WITHOUT_A_LOOK
        self._unseen = self._unseen + 1 if is_blind else 0
        typing_keys = (*before.typing_keys, motion.at)
        seen = screen.unredacted
        self._call.perform(Gesture(motion, "key", look_after=not is_blind, typing_keys=typing_keys))
        self.typed += types
        if not is_blind and not seen.diff(screen.unredacted).changed:
            screen.wait_until(lambda _: seen.diff(screen.unredacted).changed, _LATE_S)
        after = foreseen if is_blind else screen.keyboard
        self._has_closed = not (after and after.keys)
        if not (after and after.keys):
            if may_close:
                return
            raise missing_key(self.typed)
        if after.unread_rows and not (is_blind or after.has_letters):
            # Two layers of signs may look alike, so each is known by the way to it.
            other: Layer = "signs" if before.layer == "digits" else "digits"
            layer = "digits" if before.has_letters else other if kind == "shift" else before.layer
            after = replace(after, layer=layer)
        self._keyboard = self._results[step] = self._with_signs(after)

    def _with_signs(self, keyboard: Keyboard) -> Keyboard:
        if keyboard.has_letters:
            self._measured = keyboard
        if keyboard.has_letters or not keyboard.unread_rows:
            return keyboard
        letters = self._measured
        if keyboard.layer not in self._read.keys() - self._unread:
            self._unread.discard(keyboard.layer)
            keys = [key for row in letters.unread_rows for key in self._call.screen.read_keys(row)]
            keys.sort(key=lambda key: key.conf)
            known = self._read.setdefault(keyboard.layer, {})
            known |= {key.label: key for key in keys}
        read = {sign: Press(key.bbox.centre) for sign, key in self._read[keyboard.layer].items()}
        every_key = {**read, **keyboard.keys}
        return replace(keyboard, keys=every_key, shift=letters.shift, backspace=letters.backspace)
