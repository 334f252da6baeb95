"""Screens for the twin's phone that are given as rows, and remember what was pressed."""

from physiclaw.listing import Rect
from physiclaw.sim.ios.keyboard import draw_keypad
from physiclaw.sim.ios.screen import Screen
from physiclaw.sim.ios.typing import Field


class Buttons(Screen):
    """`rows` are labels, one under another, or (label, x, y) in fractions of the screen."""

    title = "Buttons"

    def __init__(self, ios, *rows):
        super().__init__(ios)
        self.pressed = []
        self.rows = [
            (row, 0.5, 0.2 + 0.09 * number) if isinstance(row, str) else row
            for number, row in enumerate(rows)
        ]
        ios.stack = [self]
        ios.refresh()

    def draw(self, canvas):
        for label, x, y in self.rows:
            x, y, half = x * canvas.width, y * canvas.height, canvas.width_of(label) / 2 + 12
            canvas.text(x, y, label, at="m")
            press = lambda label=label: self.pressed.append(label)  # noqa: E731
            canvas.touchable(Rect(x - half, y - 20, x + half, y + 20), press, press)


class Form(Buttons):
    """With a field under the rows, which shows what `shown` makes of its text."""

    def __init__(self, ios, *rows, placeholder="Amount", shown=str):
        self.field, self._shown = Field(ios, placeholder), shown
        super().__init__(ios, *rows)

    def draw(self, canvas):
        super().draw(canvas)
        typed = self.field.text
        self.field.text = typed and self._shown(typed)
        self.field.draw(canvas, Rect(90, 0.26 * canvas.height, 330, 0.26 * canvas.height + 40))
        self.field.text = typed


class PasscodePad(Buttons):
    """An app that asks for a passcode as the lock screen does."""

    kind = "passcode"

    def draw(self, canvas):
        draw_keypad(canvas, "Enter Passcode", "1234567890", 0, self.pressed.append)


def open_shop(phone):
    """`phone` is a twin or a bare phone."""
    phone.ios.switches["Shop visited"] = True
    phone.ios.launch("Shop")
    phone.clock.sleep(3)
