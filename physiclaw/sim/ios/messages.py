"""A chat app's list and its threads. Whichever app it is, it shows the phone's one set of them."""

from __future__ import annotations

from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.bubbles import STYLES, Bubble
from physiclaw.sim.ios.canvas import BLUE, DARK, GREY, WHITE, Canvas
from physiclaw.sim.ios.keyboard import KEYBOARD_PT
from physiclaw.sim.ios.screen import PhoneState, Said, Screen
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.ios.typing import Field

_MOST_DRAWN = 60


class Chat(Screen):
    def __init__(self, ios: PhoneState, name: str, app: str = "Messages") -> None:
        super().__init__(ios)
        self.title, self._app = name, app
        self.field = Field(ios, "iMessage" if app == "Messages" else "", grows=True)
        if app == "WeChat":
            self.field.on_return = self._send
        self._back_pt = self._most_back_pt = 0.0
        """How far it is scrolled back from the newest message."""

    def _send(self) -> None:
        if text := self.field.text:
            self.ios.messages[self.title].append(text)
            self.ios.threads[self.title].append(Said(False, text, self.ios.time_of_day))
            self.field.clear()
            self._back_pt = 0

    def scroll(self, points: float) -> float:
        if points < 0:
            self.field.focused = False
        before = self._back_pt
        self._back_pt = min(self._most_back_pt, max(0, before - points))
        return before - self._back_pt

    def draw(self, canvas: Canvas) -> None:
        self.ios.unread.discard(self.title)
        style = STYLES[self._app]
        colours = style.dark if canvas.theme is DARK else style.light
        top = canvas.top + (80 if self._app == "Messages" else 44)
        y = canvas.height - (KEYBOARD_PT if self.field.focused else 34) - 28
        canvas.box(Rect(0, 0, canvas.width, canvas.height), colours.page)
        self._draw_thread(canvas, top, y - 28)
        for bar in (Rect(0, 0, canvas.width, top), Rect(0, y - 28, canvas.width, canvas.height)):
            canvas.box(bar, colours.bar)
        self._draw_header(canvas)
        self._draw_composer(canvas, y)

    def _draw_thread(self, canvas: Canvas, top: float, bottom: float) -> None:
        thread = self.ios.threads[self.title][-_MOST_DRAWN:]
        if not thread:
            return
        bubbles = [Bubble(canvas, self._app, said) for said in thread]
        gaps = [
            STYLES[self._app].gap if said.received == after.received else 14
            for said, after in zip(thread, [*thread[1:], thread[-1]], strict=True)
        ]
        is_delivered = self._app == "Messages" and not thread[-1].received
        height = 50 + sum(each.height for each in bubbles) + sum(gaps) + 8 + 16 * is_delivered
        self._most_back_pt = max(0, height - (bottom - top))
        y = top + 50 - self._most_back_pt + min(self._back_pt, self._most_back_pt)
        canvas.text(canvas.width / 2, y - 20, f"Today {thread[0].time}", 11, GREY, "m")
        for bubble, gap in zip(bubbles, gaps, strict=True):
            if top - bubble.height < y < bottom:
                bubble.draw(y)
            y += bubble.height + gap
        if is_delivered:
            canvas.text(canvas.width - 18, y + 8, "Delivered", 11, GREY, "r")

    def _draw_header(self, canvas: Canvas) -> None:
        middle, y = canvas.width / 2, canvas.top + (27 if self._app == "Messages" else 22)
        canvas.status_bar(self.ios.time_of_day)
        canvas.chevron(18, y, -9, BLUE if self._app == "Messages" else canvas.theme.ink)
        canvas.name(22, y, 12, "back")
        canvas.touchable(Rect(0, canvas.top, 60, y + 22), self.ios.back)
        if self._app == "WeChat":
            canvas.text(middle, y, self.title, at="m", typed=True)
        elif self._app == "WhatsApp":
            canvas.dot(84, y, 18, (150, 155, 170))
            canvas.text(108, y - 7, self.title, 16, typed=True)
            canvas.text(108, y + 11, "online", 12, GREY)
        else:
            canvas.dot(middle, y, 25, (150, 155, 170))
            canvas.text(middle, y, self.title[0].upper(), 24, WHITE, "m")
            canvas.text(middle - 3, y + 38, self.title, 12, at="m")
            canvas.chevron(middle + canvas.width_of(self.title) * 6 / 17 + 4, y + 38, 3, GREY)

    def _draw_composer(self, canvas: Canvas, y: float) -> None:
        app, width = self._app, canvas.width
        plus = {"Messages": 32, "WeChat": width - 25, "WhatsApp": 21}[app]
        left, right = {"Messages": (60, 16), "WeChat": (49, 92), "WhatsApp": (44, 52)}[app]
        canvas.dot(plus, y, 17 if app == "Messages" else 14, canvas.theme.fill)
        for way in (1, 1j):
            ends = (complex(plus, y) + way * reach for reach in (-7, 7))
            canvas.line([(end.real, end.imag) for end in ends], GREY)
        canvas.name(plus, y, 17, "add")
        self.field.draw(canvas, Rect(left, y - 18, width - right, y + 18))
        if not self.field.text or app == "WeChat":
            return
        if app == "WhatsApp":
            x = width - 26
            canvas.box(button := Rect(x - 16, y - 16, x + 16, y + 16), (29, 170, 97), 16)
            canvas.line(
                [(x - 6, y - 7), (x + 8, y), (x - 6, y + 7), (x - 3, y), (x - 6, y - 7)], WHITE
            )
        else:
            half = 19 if self.ios.software.is_liquid_glass else 14
            x = width - 20 - half
            canvas.box(button := Rect(x - half, y - 14, x + half, y + 14), BLUE, 14)
            canvas.line([(x - 5.5, y - 1), (x, y - 6.5), (x + 5.5, y - 1)], WHITE, 2.3)
            canvas.line([(x, y - 6), (x, y + 7)], WHITE, 2.3)
        canvas.name(x, y, 14, "send")
        canvas.touchable(button, self._send)


def threads(app: str, ios: PhoneState) -> Screen:
    def open_chat(name: str) -> None:
        ios.push(Chat(ios, name, app))

    return Table(ios, app, lambda: [Row(n, partial(open_chat, n)) for n in ios.messages])
