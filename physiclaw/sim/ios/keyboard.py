"""The keyboard, with the measures of the real ones of iOS 18 and 26, and keypads."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Action, Canvas
from physiclaw.sim.spec import Software

KEYBOARD_PT = 291
_PUNCTUATION = ".,?!'"
_LAYERS = {
    "letters": ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    "123": ("1234567890", '-/:;()$&@"', _PUNCTUATION),
    "#+=": ("[]{}#%^*+=", "_\\|~<>€£¥•", _PUNCTUATION),
}
SHIFT = [(0, -9), (10, 1), (4, 1), (4, 8), (-4, 8), (-4, 1), (-10, 1), (0, -9)]
BACKSPACE = [(-11, 0), (-4, -8), (11, -8), (11, 8), (-4, 8), (-11, 0)]
RETURN = [(10, -6), (10, 2), (-10, 2), (-4, -4), (-10, 2), (-4, 8)]


class Keyboard:
    """`press` is given a character, "Backspace" or "Enter"."""

    def __init__(self, software: Software, press: Callable[[str], object]) -> None:
        self._has_words, self._press = not software.is_liquid_glass, press
        self._layer, self._typed_in_layer, self.shifted = "letters", False, False

    def _slid_from_apostrophe(self, keys_left: float) -> None:
        """Holding it offers three more signs, to its left."""
        self._type("'’‘`"[max(0, min(3, round(keys_left)))])

    def _type(self, key: str) -> None:
        # A space after a digit or a sign brings the letters back, and so does an apostrophe.
        if key in "'’‘`" or (key == " " and self._typed_in_layer):
            self._layer = "letters"
        self._typed_in_layer, self.shifted = self._layer != "letters", False
        self._press(key)

    def _show(self, layer: str) -> None:
        self._layer, self._typed_in_layer = layer, False

    def _shift(self) -> None:
        self.shifted = not self.shifted

    def draw(self, canvas: Canvas) -> None:
        top = canvas.keyboard_top = canvas.height - KEYBOARD_PT
        pitch, middle, on_letters = canvas.width / 10, canvas.width / 2, self._layer == "letters"
        canvas.box(board := Rect(0, top, canvas.width, canvas.height), canvas.theme.fill)
        canvas.touchable(board, None)

        def cap(action: Action, row: int, column: float, width: float, words: str = "") -> Rect:
            x, y, half = middle + column * pitch, top + 30 + 54 * row, pitch * (width / 2 - 0.07)
            canvas.box(rect := Rect(x - half, y - 21, x + half, y + 21), canvas.theme.cell, 5)
            canvas.touchable(rect, action)
            canvas.text(x, y, words, 22 if len(words) == 1 else 16, at="m")
            return rect

        def symbol(key: Rect, *lines: list[tuple[int, int]]) -> None:
            for line in lines:
                canvas.line([(key.x + x, key.y + y) for x, y in line], canvas.theme.ink, 1.5)

        for row, keys in enumerate(_LAYERS[self._layer]):
            width = 1.4 if keys == _PUNCTUATION else 1
            for column, key in enumerate(keys.upper() if self.shifted else keys):
                place = (column - (len(keys) - 1) / 2) * width
                rect = cap(partial(self._type, key), row, place, width, key)
                if key == "'":
                    canvas.slides.append((rect, lambda pt: self._slid_from_apostrophe(-pt / pitch)))
        if on_letters:
            symbol(cap(self._shift, 2, -4.35, 1.3), SHIFT)
        else:
            other = "#+=" if self._layer == "123" else "123"
            cap(partial(self._show, other), 2, -4.35, 1.3, other)
        cross = [(0, -3), (6, 3)], [(0, 3), (6, -3)]
        symbol(cap(partial(self._type, "Backspace"), 2, 4.35, 1.3), BACKSPACE, *cross)
        switch = partial(self._show, "123" if on_letters else "letters")
        cap(switch, 3, -3.75, 2.5, "123" if on_letters else "ABC")
        cap(partial(self._type, " "), 3, 0, 5, "space" if self._has_words else "")
        enter = cap(partial(self._type, "Enter"), 3, 3.75, 2.5, "return" if self._has_words else "")
        if not self._has_words:
            symbol(enter, RETURN)


def draw_keypad(
    canvas: Canvas, prompt: str, digits: str, typed: int, press: Callable[[str], object]
) -> None:
    """Ten `digits` in the order of their keys, under a dot for each one typed."""
    middle, top = canvas.width / 2, canvas.height - 340
    canvas.text(middle, top - 150, prompt, 20, at="m")
    for number in range(6):
        colour = canvas.theme.ink if number < typed else GREY
        canvas.dot(middle + 24 * (number - 2.5), top - 110, 6, colour)
    for number, digit in enumerate(digits):
        x, y = middle + 92 * (number % 3 - 1 + (digit == digits[-1])), top + 82 * (number // 3)
        canvas.dot(x, y, 35, canvas.theme.cell)
        canvas.text(x, y, digit, 32, at="m")
        canvas.touchable(Rect(x - 35, y - 35, x + 35, y + 35), partial(press, digit))
