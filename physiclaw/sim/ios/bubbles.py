"""The bubbles of Messages, WeChat and WhatsApp.

Their measures and colours are from real threads. Quotes, forwards and voice notes are from memory.
"""

from __future__ import annotations

from dataclasses import dataclass

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import BLUE, DARK, GREY, MID_GREY, WHITE, Canvas
from physiclaw.sim.ios.painting import Colour
from physiclaw.sim.ios.screen import Said

_LINE_PT = 21


@dataclass(frozen=True)
class Colours:
    page: Colour
    bar: Colour
    theirs: Colour
    ours: Colour
    quote: Colour


@dataclass(frozen=True)
class Style:
    """In points."""

    light: Colours
    dark: Colours
    edge: float
    widest: float
    """Of the screen's width."""
    radius: float
    gap: float


STYLES = {
    "Messages": Style(
        Colours(WHITE, (247, 247, 247), (233, 233, 235), BLUE, WHITE),
        Colours((0, 0, 0), (18, 18, 18), (38, 38, 41), BLUE, (0, 0, 0)),
        16, 0.7, 17, 2,
    ),
    "WeChat": Style(
        Colours((237, 237, 237), (246, 246, 246), WHITE, (149, 236, 105), (224, 224, 224)),
        Colours((17, 17, 17), (30, 30, 30), (44, 44, 44), (62, 181, 117), (32, 32, 32)),
        62, 0.7, 4, 14,
    ),
    "WhatsApp": Style(
        Colours((245, 242, 235), (244, 240, 236), WHITE, (217, 252, 212), (243, 243, 243)),
        Colours((10, 10, 10), (22, 22, 22), (36, 38, 38), (20, 77, 55), (27, 28, 28)),
        15, 0.76, 11, 3,
    ),
}  # fmt: skip


class Bubble:
    """One message, laid out. `height` includes what stands above and below its bubble."""

    def __init__(self, canvas: Canvas, app: str, said: Said) -> None:
        self._canvas, self._app, self._said, self._style = canvas, app, said, STYLES[app]
        self._colours = self._style.dark if canvas.theme is DARK else self._style.light
        room = self._style.widest * canvas.width - 24
        has_words = said.kind in ("text", "forwarded")
        self._lines = (canvas.wrap(said.text, room) or [""]) if has_words else []
        self._quote = canvas.wrap(said.quote, room - 20)[:2]
        if said.kind == "forwarded" and app == "WhatsApp":
            self._lines.insert(0, "Forwarded")
        elif said.kind == "forwarded" and app == "WeChat":
            self._lines = ["Group Chat History", *self._lines, "Chat History"]
        widths = [canvas.width_of(line) for line in (*self._lines, *self._quote)]
        self._width, self._tall = max([*widths, 20]) + 24, _LINE_PT * len(self._lines) + 16.0
        if said.kind in ("picture", "voice"):
            self._width, self._tall = (150, 170) if said.kind == "picture" else (190, 44)
        elif app == "WhatsApp" and canvas.width_of(self._lines[-1]) + 62 < room:
            self._width = max(self._width, canvas.width_of(self._lines[-1]) + 80)
        elif app == "WhatsApp":
            self._tall += 14
        self._quoted = 17 * len(self._quote) + 12 if self._quote else 0
        self._quoted += 17 * (app == "WhatsApp" and bool(self._quote))
        self.height = self._tall + self._quoted + 5 * bool(self._quote)

    def draw(self, top: float) -> None:
        canvas, app, said, style = self._canvas, self._app, self._said, self._style
        left = style.edge if said.received else canvas.width - style.edge - self._width
        start = top if app == "WeChat" else top + self.height - self._tall
        box = Rect(left, start, left + self._width, start + self._tall)
        colour = self._colours.theirs if said.received else self._colours.ours
        whole = Rect(left, top, box.right, box.bottom) if app == "WhatsApp" else box
        canvas.box(whole, colour, style.radius)
        if app == "WeChat":
            x = 12 if said.received else canvas.width - 52
            canvas.box(Rect(x, top, x + 40, top + 40), (200, 120, 90) if said.received else GREY, 4)
            canvas.dot(x + 20, top + 17, 8, WHITE)
        if said.kind == "picture":
            self._picture(box)
        elif said.kind == "voice":
            self._voice(box)
        ink = (0, 0, 0) if colour != BLUE and max(colour) > MID_GREY else WHITE
        for number, line in enumerate(self._lines):
            y = box.top + 8 + _LINE_PT * (number + 0.5)
            canvas.text(left + 12, y, line, colour=ink, typed=True)
        if app == "WhatsApp":
            canvas.text(box.right - 10, box.bottom - 12, said.time, 11, GREY, "r")
        if self._quote:
            self._draw_quote(box.bottom + 5 if app == "WeChat" else top, box)

    def _draw_quote(self, top: float, bubble: Rect) -> None:
        canvas, lines = self._canvas, self._quote
        box = Rect(bubble.left, top, bubble.right, top + self._quoted)
        if self._app == "WhatsApp":
            box, lines = Rect(box.left + 4, top + 4, box.right - 4, box.bottom + 4), ["You", *lines]
        elif self._app == "Messages":
            canvas.box(Rect(box.left - 1, top - 1, box.right + 1, box.bottom + 1), GREY, 12)
        canvas.box(box, self._colours.quote, 11 if self._app == "Messages" else 5)
        for number, line in enumerate(lines):
            canvas.text(box.left + 10, box.top + 14 + 17 * number, line, 13, GREY, typed=True)

    def _picture(self, box: Rect) -> None:
        """With its `text` in it, as in a screenshot of another chat."""
        canvas, inset = self._canvas, 3 * (self._app == "WhatsApp")
        inner = Rect(box.left + inset, box.top + inset, box.right - inset, box.bottom - inset)
        canvas.box(inner, (90, 110, 100), self._style.radius)
        canvas.dot(box.x + 25, box.top + 40, 22, (240, 200, 90))
        if words := self._said.text[:12]:
            canvas.box(
                Rect(box.left + 7, box.y, box.right - 30, box.y + 34), self._colours.theirs, 9
            )
            canvas.text(box.left + 17, box.y + 17, words, typed=True)

    def _voice(self, box: Rect) -> None:
        canvas, x = self._canvas, box.left + 16
        canvas.line([(x, box.y - 7), (x + 11, box.y), (x, box.y + 7), (x, box.y - 7)], GREY, 3)
        if self._app == "WeChat":
            canvas.text(x + 24, box.y, '7"')
            return
        for bar in range(18):
            reach, y = 2 + bar * 7 % 6, box.y - 8 * (self._app == "WhatsApp")
            canvas.line([(x + 26 + 5 * bar, y - reach), (x + 26 + 5 * bar, y + reach)], GREY)
        if self._app == "WhatsApp":
            canvas.text(x + 26, box.bottom - 12, "0:07", 11, GREY)
        else:
            canvas.text(box.right - 12, box.y, "00:07", 13, GREY, "r")
