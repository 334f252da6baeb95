"""The home screen with its dock, the App Switcher, and Spotlight."""

from __future__ import annotations

import cmath
import math
from dataclasses import replace
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, RED, WHITE, Canvas
from physiclaw.sim.ios.chinese import WORDS
from physiclaw.sim.ios.keyboard import KEYBOARD_PT
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.ios.typing import Field

_ONLY_IN_SPOTLIGHT = "Weather"
# Of the screen's height, in the App Switcher.
_CARD_TOP, _CARD_BOTTOM = 0.16, 0.84


def column(canvas: Canvas, number: float) -> float:
    return canvas.width * (0.155 + 0.23 * number)


def draw_app(ios: PhoneState, canvas: Canvas, name: str, x: float, y: float) -> None:
    colour, half = ios.apps[name].colour, canvas.width * 0.077
    canvas.box(Rect(x - half, y - half, x + half, y + half), colour, 14)
    if name == "Messages":
        canvas.oval(Rect(x - 22, y - 20, x + 22, y + 17), WHITE)
        canvas.line([(x - 8, y + 12), (x - 15, y + 20)], WHITE, 4)
    elif name == "Chatter":
        canvas.dot(x, y, 21, WHITE)
        canvas.dot(x, y, 17, colour)
        canvas.line([(x - 12, y + 14), (x - 20, y + 21)], WHITE, 5)
    else:
        for spoke in range(spokes := 8 - list(ios.apps).index(name) % 6):
            end = complex(x, y) + cmath.rect(21, math.tau * spoke / spokes)
            canvas.line([(x, y), (end.real, end.imag)], WHITE, 7)
        canvas.dot(x, y, 14, WHITE)
        canvas.dot(x, y, 8, colour)
    canvas.name(x, y, half, "message" if name == "Messages" else "")
    if name == "Messages" and ios.unread:
        canvas.dot(x + 27, y - 27, 11, RED)
    canvas.touchable(Rect(x - 34, y - 34, x + 34, y + 52), partial(ios.launch, name))


class Home(Screen):
    title = "Home"

    def swiped(self, start: complex, way: complex) -> None:
        if way.imag > abs(way.real):
            self.ios.stack = [Spotlight(self.ios)]

    def draw(self, canvas: Canvas) -> None:
        ios, middle, height = self.ios, canvas.width / 2, canvas.height
        canvas.wallpaper()
        canvas.status_bar(ios.time_of_day, WHITE)
        docked = ["Chatter", "Messages" if ios.software.messages_in_dock else "Music"]
        apart = ("Chatter", "Music", _ONLY_IN_SPOTLIGHT, *docked)
        for number, name in enumerate(name for name in ios.apps if name not in apart):
            x, y = column(canvas, number % 4), canvas.top + 60.0 + 100 * (number // 4)
            draw_app(ios, canvas, name, x, y)
            canvas.text(x, y + 43, name, 13, WHITE, "m")
        glass, y = (175, 130, 180), height * 0.83
        canvas.box(Rect(middle - 39, y - 15, middle + 39, y + 15), glass, 15)
        canvas.magnifier(middle - 21, y, WHITE, 4)
        canvas.text(middle - 12, y, "Search", 12, WHITE)
        canvas.box(Rect(12, height * 0.873, canvas.width - 12, height - 12), glass, 38)
        for number, name in enumerate(docked, 1):
            draw_app(ios, canvas, name, column(canvas, number), height * 0.928)


class Switcher(Screen):
    """No real picture of it was to be had. Only a tap leaves it: on a card, or beside them."""

    title = "App Switcher"

    def swiped(self, start: complex, way: complex) -> None:
        on_card = _CARD_TOP < start.imag / self.ios.handset.height_pt < _CARD_BOTTOM
        if on_card and -way.imag > abs(way.real) and self.ios.running:
            self.ios.running.popitem()
        if not self.ios.running:
            self.ios.stack = []

    def draw(self, canvas: Canvas) -> None:
        ios, width, height = self.ios, canvas.width, canvas.height
        canvas.wallpaper()
        canvas.dim(0.7)
        canvas.touchable(Rect(0, 0, width, height), partial(setattr, ios, "stack", []))
        for name, left in reversed(list(zip(reversed(ios.running), (0.16, -0.3), strict=False))):
            card = Rect(
                left * width, _CARD_TOP * height, (left + 0.68) * width, _CARD_BOTTOM * height
            )
            icon = Rect(card.left + 16, card.top - 42, card.left + 48, card.top - 10)
            canvas.box(icon, ios.apps[name].colour, 7)
            canvas.text(card.left + 58, card.top - 26, name, 15, WHITE)
            canvas.box(card, canvas.theme.page, 32)
            canvas.text(card.x, card.top + 56, name, 13, at="m")
            canvas.touchable(replace(card, top=card.top - 44), partial(ios.launch, name))


class Spotlight(Screen):
    """It keeps the last query, selected. The web's suggestions have the apps' names too."""

    title = "Spotlight"

    def __init__(self, ios: PhoneState) -> None:
        super().__init__(ios)
        self.field = Field(ios, "Search", focused=True)
        self.field.text, self.field.selected = ios.spotlight_query, bool(ios.spotlight_query)

    def _search_the_web(self, words: str) -> None:
        self.ios.stack = [Table(self.ios, "Web search", lambda: [Row(words)])]

    def draw(self, canvas: Canvas) -> None:
        ios = self.ios
        canvas.status_bar(ios.time_of_day)
        ios.spotlight_query = typed = self.field.text
        hits = [
            name
            for name in ios.apps
            if typed
            and any(n.lower().startswith(typed.lower()) for n in (name, WORDS.get(name, "")))
        ]
        # The web's suggestions can come first.
        apps_y, web_y = (230, 24) if ios.software.is_liquid_glass else (24, 170)
        if hits:
            canvas.text(24, canvas.top + apps_y, "Top Hit", 15, GREY)
        for number, name in enumerate(hits[:4]):
            x, y = column(canvas, number), canvas.top + apps_y + 58
            draw_app(ios, canvas, name, x, y)
            canvas.text(x, y + 43, name, 13, at="m")
        if typed:
            canvas.text(24, canvas.top + web_y, "Suggestions", 15, GREY)
            for number, words in enumerate((typed, f"{typed} app")):
                canvas.magnifier(42, y := canvas.top + web_y + 40 + 46 * number, GREY)
                canvas.text(72, y, words, typed=True)
                canvas.touchable(
                    Rect(0, y - 22, canvas.width, y + 22), partial(self._search_the_web, words)
                )
        y, right = canvas.height - KEYBOARD_PT - 30, canvas.width - 16
        self.field.draw(canvas, Rect(16, y - 22, right, y + 22), indent=42)
        canvas.magnifier(38, y, GREY)
        if typed:
            canvas.dot(x := right - 24, y, 9, GREY)
            for way in (-1, 1):
                canvas.line([(x - 3.5, y - 3.5 * way), (x + 3.5, y + 3.5 * way)], WHITE, 1.6)
            canvas.name(x, y, 9, "close")
            canvas.touchable(Rect(x - 20, y - 20, x + 20, y + 20), self.field.clear)
