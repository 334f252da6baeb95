"""The questions that iOS asks on a first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import Canvas


class Prompt(NamedTuple):
    lines: tuple[str, ...]
    answers: tuple[tuple[str, bool], ...]

    def draw(self, canvas: Canvas, answer: Callable[[bool], None]) -> None:
        """As the real alert of iOS 26 that asks about pasting."""
        canvas.dim()
        canvas.touchable(Rect(0, 0, canvas.width, canvas.height), None)
        middle, height = canvas.width / 2, 44 + 22 * len(self.lines) + 56 * len(self.answers)
        top = ((canvas.keyboard_top or canvas.height) - height) / 2
        canvas.box(Rect(middle - 157, top, middle + 157, top + height), canvas.theme.cell, 32)
        for number, line in enumerate(self.lines):
            canvas.text(middle - 127, top + 32 + 22 * number, line)
        for number, (words, yes) in enumerate(self.answers):
            y = top + 60 + 22 * len(self.lines) + 56 * number
            canvas.box(
                button := Rect(middle - 141, y - 24, middle + 141, y + 24), canvas.theme.fill, 24
            )
            canvas.text(middle, y, words, at="m")
            canvas.touchable(button, partial(answer, yes))


PASTING = Prompt(
    ('"Messages" would like to', 'paste from "Shortcuts"'),
    (("Don't Allow Paste", False), ("Allow Paste", True)),
)
CONNECTING = Prompt(
    ('Allow "physiclaw" to', "connect to this computer?"),
    (("Don't Allow", False), ("Allow Once", True), ("Always Allow", True)),
)
