"""Text fields, the keyboard, the edit menu and keypads."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Action, Canvas
from physiclaw.sim.ios.screen import PhoneState

KEYBOARD_PT = 260


class Field:
    def __init__(self, ios: PhoneState, placeholder: str, *, focused: bool = False) -> None:
        self._ios, self._placeholder = ios, placeholder
        self.text, self.focused = "", focused
        self._menu = self._selected = False

    def _insert(self, text: str) -> None:
        self.text = ("" if self._selected else self.text) + text
        self._menu = self._selected = False

    def _press(self, key: str) -> None:
        if key == "Backspace":
            self.text = self.text[:-1]
        self._insert(key if len(key) == 1 else "")

    def _paste(self) -> None:
        self._ios.pastes += 1
        self._insert(self._ios.clipboard)

    def _focus(self, *, menu: bool = False, select: bool = False) -> None:
        self.focused, self._menu, self._selected = True, menu, select

    def draw(self, canvas: Canvas, box: Rect) -> None:
        """Draw it last, as its keyboard and menu lie over the rest."""
        canvas.box(box, canvas.theme.cell, 12)
        start, end = box.left + 14, box.left + 14 + canvas.width_of(self.text)
        if self._selected:
            canvas.box(Rect(start, box.y - 11, end, box.y + 11), (190, 215, 255))
        canvas.text(
            start + 4 * (not self.text),
            box.y,
            self.text or self._placeholder,
            colour=None if self.text else GREY,
        )
        canvas.touchable(box, self._focus, partial(self._focus, menu=True))
        if not self.focused:
            return
        if not self._selected:
            canvas.caret = complex(min(end + 1, box.right - 8), box.y)
        draw_keyboard(canvas, self._press)
        items: dict[str, Action] = {"Paste": self._paste} if self._ios.clipboard else {}
        if self.text and not self._selected:
            items["Select All"] = partial(self._focus, menu=True, select=True)
        draw_edit_menu(canvas, box, items if self._menu else {})


def draw_edit_menu(canvas: Canvas, around: Rect, items: Mapping[str, Action]) -> None:
    """Above the text that it is for, or below that if there is no room."""
    y = around.top - 28 if around.top > canvas.top + 70 else around.bottom + 28
    start = max(12, min(around.left, canvas.width - 12 - 104 * len(items)))
    for number, (name, action) in enumerate(items.items()):
        left = start + 104 * number
        canvas.button(Rect(left, y - 18, left + 102, y + 18), name, action, (60, 60, 64))


def draw_keyboard(canvas: Canvas, press: Callable[[str], object]) -> None:
    """`press` is given a character, "Backspace" or "Enter"."""
    top, pitch, middle = canvas.height - KEYBOARD_PT, canvas.width / 10, canvas.width / 2
    canvas.box(board := Rect(0, top, canvas.width, canvas.height), canvas.theme.fill)
    canvas.touchable(board, None)

    def cap(key: str, row: int, column: float, width: float = 1) -> Rect:
        x, y, half = middle + column * pitch, top + 30 + 54 * row, pitch * (width / 2 - 0.07)
        canvas.box(rect := Rect(x - half, y - 21, x + half, y + 21), canvas.theme.cell, 5)
        canvas.touchable(rect, partial(press, key))
        return rect

    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm")):
        for column, letter in enumerate(letters):
            rect = cap(letter, row, column - (len(letters) - 1) / 2)
            canvas.text(rect.x, rect.y, letter, 22, at="m")
    for rect, word in ((cap(" ", 3, 0, 5), "space"), (cap("Enter", 3, 3.75, 2.5), "return")):
        canvas.text(rect.x, rect.y, word, at="m")
    rect = cap("Backspace", 2, 4.35, 1.3)
    outline = [(-11, 0), (-4, -8), (11, -8), (11, 8), (-4, 8), (-11, 0)]
    for line in (outline, [(0, -3), (6, 3)], [(0, 3), (6, -3)]):
        canvas.line([(rect.x + x, rect.y + y) for x, y in line], canvas.theme.ink, 1.5)


def draw_keypad(
    canvas: Canvas, prompt: str, digits: str, typed: int, press: Callable[[str], object]
) -> None:
    """Ten `digits` in the order of their keys, under a dot for each one typed."""
    middle, top = canvas.width / 2, canvas.height - 340
    canvas.text(middle, top - 150, prompt, 20, at="m")
    for number in range(6):
        canvas.dot(
            middle + 24 * (number - 2.5), top - 110, 6, canvas.theme.ink if number < typed else GREY
        )
    for number, digit in enumerate(digits):
        x, y = middle + 92 * (number % 3 - 1 + (number == 9)), top + 82 * (number // 3)
        canvas.dot(x, y, 35, canvas.theme.cell)
        canvas.text(x, y, digit, 32, at="m")
        canvas.touchable(Rect(x - 35, y - 35, x + 35, y + 35), partial(press, digit))
