"""The calibration page in Chrome, whose address bar is at the top."""

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Canvas
from physiclaw.sim.ios.network import Safari

_ADDRESS_BAR_PT, _HANDLE_PT = 56, 24


class Chrome(Safari):
    title = "Chrome"

    @property
    def page(self) -> Rect:
        handset = self.ios.handset
        bottom = min(self.ios.room_pt, handset.height_pt - _HANDLE_PT)
        return Rect(0, handset.status_pt + _ADDRESS_BAR_PT, handset.width_pt, bottom)

    def draw(self, canvas: Canvas) -> None:
        canvas.status_bar(self.ios.time_of_day)
        field = Rect(48, canvas.top + 8, canvas.width - 88, canvas.top + 48)
        canvas.box(field, canvas.theme.cell, 20)
        canvas.text(field.x, field.y, "physiclaw", 15, GREY, "m")
        if self._picture is not None:
            canvas.picture(self._picture, self.page.top, self.page.height)

    def _on_screen(self, x: float, y: float) -> dict[str, list[float]]:
        return {"on_screen": [x / self.ios.handset.width_pt, y / self.ios.handset.height_pt]}
