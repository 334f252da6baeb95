"""A scrolling list of rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Action, Canvas
from physiclaw.sim.ios.painting import Colour
from physiclaw.sim.ios.screen import BAR_PT, PhoneState, Screen

ROW_PT = 48


@dataclass(frozen=True)
class Row:
    label: str
    tap: Action | None = None
    value: str = ""
    switch: bool | None = None
    tint: Colour | None = None


class Table(Screen):
    """A scrolling list under a title bar."""

    def __init__(self, ios: PhoneState, title: str, rows: Callable[[], list[Row]]) -> None:
        super().__init__(ios)
        self.title, self._rows, self.offset = title, rows, 0.0

    def scroll(self, points: float) -> float:
        handset = self.ios.handset
        room = handset.height_pt - handset.status_pt - BAR_PT - 50
        before, most = self.offset, max(0, len(self._rows()) * ROW_PT - room)
        self.offset = min(most, max(0, before + points))
        return self.offset - before

    def draw(self, canvas: Canvas) -> None:
        rows, right = self._rows(), canvas.width - 16
        top = canvas.top + BAR_PT + 10 - self.offset
        if rows:
            canvas.box(Rect(16, top, right, top + len(rows) * ROW_PT), canvas.theme.cell, 10)
        for number, row in enumerate(rows):
            y = top + (number + 0.5) * ROW_PT
            if not -ROW_PT < y < canvas.height + ROW_PT:
                continue
            left = 76 if row.tint else 32
            if row.tint:
                canvas.box(Rect(32, y - 14, 60, y + 14), row.tint, 7)
            if number:
                canvas.line([(left, y - ROW_PT / 2), (right, y - ROW_PT / 2)], canvas.theme.fill, 1)
            canvas.text(left, y, row.label)
            canvas.text(right - (40 if row.tap else 16), y, row.value, colour=GREY, at="r")
            if row.tap and row.switch is not None:
                canvas.switch(right - 16, y, row.switch, row.tap)
            elif row.tap:
                canvas.chevron(right - 16, y, 6, GREY)
                canvas.touchable(Rect(16, y - ROW_PT / 2, right, y + ROW_PT / 2), row.tap)
        self.draw_bar(canvas)
