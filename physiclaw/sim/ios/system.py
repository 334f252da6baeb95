"""Settings, and a screen that is only a picture."""

from __future__ import annotations

from physiclaw.sim.ios.canvas import BLUE, GREEN, GREY, RED, Canvas
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.table import Row, Table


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
            Row("Lock Screen", ios.lock, tint=GREY),
        ],
    )
