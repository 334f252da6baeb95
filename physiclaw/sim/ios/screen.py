"""What every screen of the twin's phone has in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import BLUE, GREY, Action, Canvas
from physiclaw.sim.ios.painting import Colour

if TYPE_CHECKING:
    from physiclaw.sim.ios.phone import Ios

ROW_PT, BAR_PT = 48, 44


class Screen:
    title = ""
    protected = False
    """Screenshots of it come out black."""

    def __init__(self, ios: Ios) -> None:
        self.ios = ios

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def touched(self, x: float, y: float) -> None:
        """A finger landed, whatever gesture it went on to make."""

    @property
    def takes_back_swipe(self) -> bool:
        """Whether a swipe from the left edge is the screen's own, and not the system's."""
        return False

    def catch_up(self) -> None:
        """Redraw, if it has changed by itself."""

    def finger_at(self, when: float, place: complex) -> None:
        """A finger has landed or moved, on no button that was drawn."""

    def finger_gone(self, when: float, place: complex, *, cancelled: bool) -> None:
        """It has lifted. If `cancelled`, it was too brief, or the system took the gesture."""

    def swiped_back(self) -> None:
        self.ios.back()

    def swiped(self, start: complex, way: complex) -> None:
        """A swipe that the system did not take for itself."""

    def scroll(self, points: float) -> float:
        """Move the content up by so much, and return how far it went."""
        return 0

    def draw_bar(self, canvas: Canvas) -> None:
        bar = Rect(0, 0, canvas.width, canvas.top + BAR_PT)
        y = canvas.top + BAR_PT / 2
        canvas.box(bar, canvas.theme.page)
        canvas.touchable(bar, None)
        canvas.status_bar(self.ios.time_of_day)
        canvas.text(canvas.width / 2, y, self.title, 19, at="m")
        if self is not self.ios.stack[0]:
            canvas.chevron(14, y, -9, BLUE)
            canvas.text(36, y, "Back", colour=BLUE)
            canvas.touchable(Rect(0, canvas.top, 90, bar.bottom), self.ios.back)


@dataclass(frozen=True)
class Row:
    label: str
    tap: Action | None = None
    value: str = ""
    switch: bool | None = None
    tint: Colour | None = None


class Table(Screen):
    """A scrolling list under a title bar."""

    def __init__(self, ios: Ios, title: str, rows: Callable[[], list[Row]]) -> None:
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
