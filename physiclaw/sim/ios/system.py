"""The home screen, Settings, and a screen that is only a picture."""

from __future__ import annotations

import cmath
from functools import partial

import numpy as np

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import BLUE, GREEN, GREY, RED, WHITE, Canvas
from physiclaw.sim.ios.overlays import Lock, Spotlight
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.table import Row, Table

_ONLY_IN_SPOTLIGHT = "Weather"
_WALLPAPER = np.linspace((190, 120, 70), (150, 90, 150), 64).astype(np.uint8)[:, None]


class Home(Screen):
    title = "Home"

    def swiped(self, start: complex, way: complex) -> None:
        if way.imag > abs(way.real):
            self.ios.stack = [Spotlight(self.ios)]

    def draw(self, canvas: Canvas) -> None:
        canvas.picture(_WALLPAPER, 0, canvas.height)
        canvas.status_bar(self.ios.time_of_day, WHITE)
        shown = [(name, app) for name, app in self.ios.apps.items() if name != _ONLY_IN_SPOTLIGHT]
        for number, (name, app) in enumerate(shown):
            x = canvas.width * (0.155 + 0.23 * (number % 4))
            y = canvas.top + 60 + 100 * (number // 4)
            icon = Rect(x - 30, y - 30, x + 30, y + 30)
            canvas.box(icon, app.colour, 14)
            for spoke in range(spokes := 8 - number):
                end = complex(x, y) + cmath.rect(21, 6.283 * spoke / spokes)
                canvas.line([(x, y), (end.real, end.imag)], WHITE, 7)
            canvas.dot(x, y, 14, WHITE)
            canvas.dot(x, y, 8, app.colour)
            if name == "Messages" and self.ios.unread:
                canvas.dot(x + 27, y - 27, 11, RED)
            canvas.text(x, y + 43, name, 13, WHITE, "m")
            canvas.touchable(Rect(x - 34, y - 34, x + 34, y + 52), partial(self.ios.launch, name))


class Still(Screen):
    """Shows a picture, and answers no touch."""

    title = "Picture"

    def __init__(self, ios: PhoneState, picture: Image) -> None:
        super().__init__(ios)
        self._picture = picture

    def draw(self, canvas: Canvas) -> None:
        canvas.picture(self._picture, 0, canvas.height)


def settings(ios: PhoneState) -> Screen:
    def switch(name: str, tint: tuple[int, int, int] | None = None) -> Row:
        def flip() -> None:
            ios.switches[name] = not ios.switches[name]

        return Row(name, flip, switch=ios.switches[name], tint=tint)

    def page(title: str, tint: tuple[int, int, int], *rows: str) -> Row:
        def content() -> list[Row]:
            pairs = (row.partition(": ") for row in rows)
            return [Row(name, value=value) if value else switch(name) for name, _, value in pairs]

        return Row(title, lambda: ios.push(Table(ios, title, content)), tint=tint)

    return Table(
        ios,
        "Settings",
        lambda: [
            switch("Airplane Mode", (255, 149, 0)),
            switch("Wi-Fi", BLUE),
            switch("Bluetooth", BLUE),
            page("General", GREY, "Name: Twin", "Version: 18.2", "Capacity: 128 GB"),
            page("Display", BLUE, "Dark Mode", "Auto-Lock: Never"),
            page("Sounds", RED, "Silent Mode", "Ringtone: Chimes"),
            page("Battery", GREEN, "Low Power Mode", "Maximum Capacity: 97%"),
            Row("Lock Screen", lambda: setattr(ios, "lock_screen", Lock(ios)), tint=GREY),
        ],
    )
