"""Messages, with the measures of real threads."""

from __future__ import annotations

import textwrap
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import BLUE, GREY, WHITE, Canvas
from physiclaw.sim.ios.keyboard import KEYBOARD_PT
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.ios.typing import Field


class Chat(Screen):
    def __init__(self, ios: PhoneState, name: str) -> None:
        super().__init__(ios)
        self.title, self.field = name, Field(ios, "iMessage")

    def _send(self) -> None:
        self.ios.messages[self.title].append(self.field.text)
        self.ios.threads[self.title].append((False, self.field.text))
        self.field.clear()

    def draw(self, canvas: Canvas) -> None:
        self.ios.unread.discard(self.title)
        self._draw_header(canvas)
        # Only the newest lines show.
        thread, room = self.ios.threads[self.title], int(canvas.width - 110) // 9
        lines = [
            (received, line) for received, text in thread for line in textwrap.wrap(text, room)
        ]
        for number, (received, line) in enumerate(lines[-5:]):
            y, width = canvas.top + 112 + 36 * number, canvas.width_of(line) + 28
            left = 16 if received else canvas.width - 16 - width
            colour = canvas.theme.cell if received else BLUE
            canvas.box(Rect(left, y - 16, left + width, y + 16), colour, 16)
            canvas.text(left + 14, y, line, colour=None if received else WHITE, typed=True)
        self._draw_composer(canvas)

    def _draw_header(self, canvas: Canvas) -> None:
        middle, y = canvas.width / 2, canvas.top + 27
        canvas.status_bar(self.ios.time_of_day)
        canvas.chevron(18, y, -9, BLUE)
        canvas.name(22, y, 12, "back")
        canvas.touchable(Rect(0, canvas.top, 70, y + 26), self.ios.back)
        canvas.dot(middle, y, 25, (150, 155, 170))
        canvas.text(middle, y, self.title[0].upper(), 24, WHITE, "m")
        canvas.text(middle - 3, y + 38, self.title, 12, at="m")
        canvas.chevron(middle + canvas.width_of(self.title) * 6 / 17 + 4, y + 38, 3, GREY)

    def _draw_composer(self, canvas: Canvas) -> None:
        y = canvas.height - (KEYBOARD_PT if self.field.focused else 34) - 28
        canvas.dot(32, y, 17, canvas.theme.fill)
        for way in (1, 1j):
            ends = (complex(32, y) + way * reach for reach in (-7, 7))
            canvas.line([(end.real, end.imag) for end in ends], GREY)
        canvas.name(32, y, 17, "add")
        self.field.draw(canvas, Rect(60, y - 18, canvas.width - 16, y + 18))
        if not self.field.text:
            return
        half = 19 if self.ios.software.version >= 26 else 14
        x = canvas.width - 20 - half
        canvas.box(button := Rect(x - half, y - 14, x + half, y + 14), BLUE, 14)
        canvas.line([(x - 5.5, y - 1), (x, y - 6.5), (x + 5.5, y - 1)], WHITE, 2.3)
        canvas.line([(x, y - 6), (x, y + 7)], WHITE, 2.3)
        canvas.name(x, y, 14, "send")
        canvas.touchable(button, self._send)


def messages(ios: PhoneState) -> Screen:
    def open_chat(name: str) -> None:
        ios.push(Chat(ios, name))

    return Table(ios, "Messages", lambda: [Row(n, partial(open_chat, n)) for n in ios.messages])
