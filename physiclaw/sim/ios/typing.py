"""Text fields, and their edit menu."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Action, Canvas
from physiclaw.sim.ios.permissions import PASTING
from physiclaw.sim.ios.screen import PhoneState


class Field:
    def __init__(
        self, ios: PhoneState, placeholder: str, *, focused: bool = False, grows: bool = False
    ) -> None:
        self._grows = grows
        self.on_return: Action = lambda: None
        self._ios, self._placeholder = ios, placeholder
        self.text, self.focused = "", focused
        self._menu = self.selected = False
        self._keyboard = ios.new_keyboard(self._press)
        self._keyboard.shifted = True

    def _insert(self, text: str) -> None:
        self.text = ("" if self.selected else self.text) + text
        self._menu = self.selected = False
        # A sentence starts with a capital.
        self._keyboard.shifted = not self.text or self.text.endswith((". ", "! ", "? "))

    def clear(self) -> None:
        self.selected = True
        self._insert("")

    def _press(self, key: str) -> None:
        if key == "Enter":
            self.on_return()
        elif key == "Backspace":
            self.text = self.text[:-1]
        self._insert(key if len(key) == 1 else "")

    def _paste(self) -> None:
        def paste() -> None:
            self._ios.pastes += 1
            self._insert(self._ios.clipboard)

        self._menu = False
        self._ios.if_allowed(PASTING, paste)

    def _focus(self, *, menu: bool = False, select: bool = False) -> None:
        self.focused, self._menu, self.selected = True, menu, select

    def draw(self, canvas: Canvas, box: Rect, indent: float = 14) -> None:
        """Draw it last, as its keyboard and menu lie over the rest."""
        wraps = self._grows and canvas.width_of(self.text) > box.width - 60
        *above, last = canvas.wrap(self.text, box.width - 60)[-5:] if wraps else [self.text]
        canvas.box(replace(box, top=box.top - 21 * len(above)), canvas.theme.cell, 12)
        start, end = box.left + indent, box.left + indent + canvas.width_of(last)
        for number, line in enumerate(reversed(above), 1):
            canvas.text(start, box.y - 21 * number, line, typed=True)
        if self.selected:
            canvas.box(Rect(start, box.y - 11, end, box.y + 11), (190, 215, 255))
        canvas.text(
            start + 4 * (not self.text),
            box.y,
            last or self._placeholder,
            colour=None if self.text else GREY,
            typed=bool(self.text),
        )
        canvas.touchable(box, self._focus, partial(self._focus, menu=True))
        if not self.focused:
            return
        if not self.selected:
            canvas.caret = complex(min(end + 1, box.right - 8), box.y)
        self._keyboard.draw(canvas)
        items: dict[str, Action] = {"Paste": self._paste} if self._ios.clipboard else {}
        if self.text and not self.selected:
            items["Select All"] = partial(self._focus, menu=True, select=True)
        draw_edit_menu(canvas, box, items if self._menu else {})


def draw_edit_menu(canvas: Canvas, around: Rect, items: Mapping[str, Action]) -> None:
    """Above the text that it is for, or below that if there is no room."""
    y = around.top - 28 if around.top > canvas.top + 70 else around.bottom + 28
    start = max(12, min(around.left, canvas.width - 12 - 104 * len(items)))
    for number, (name, action) in enumerate(items.items()):
        left = start + 104 * number
        canvas.button(Rect(left, y - 18, left + 102, y + 18), name, action, (60, 60, 64))
