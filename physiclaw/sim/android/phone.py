"""Android's navigation: by gestures, or by three buttons."""

from collections.abc import Callable
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.android.keyboard import AndroidKeyboard
from physiclaw.sim.android.launcher import Launcher, Recents
from physiclaw.sim.android.lock import AndroidLock
from physiclaw.sim.ios.canvas import BLUE, GREY, Canvas
from physiclaw.sim.ios.phone import Ios
from physiclaw.sim.ios.screen import App, PhoneState
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.spec import Handset, Software

_BAR_PT, _EDGE_PT = 48, 24
# They fill the dock and the drawer.
_EMPTY_APPS = ("Calendar", "Camera", "Clock", "Contacts", "Files", "Maps", "Phone", "Photos")


def _empty_app(name: str, phone: PhoneState) -> Table:
    return Table(phone, name, lambda: [Row("Nothing here")])


class Android(Ios):
    has_button, slides_after_s = False, 0

    def __init__(self, handset: Handset, software: Software, *, two_step_shortcut: bool) -> None:
        super().__init__(handset, software, two_step_shortcut=two_step_shortcut)
        self.apps |= {name: App(BLUE, partial(_empty_app, name)) for name in _EMPTY_APPS}
        self.home = Launcher(self)
        self.refresh(fade=False)

    @property
    def room_pt(self) -> int:
        return self.handset.height_pt - _BAR_PT * self.software.three_buttons

    def new_keyboard(self, press: Callable[[str], object]) -> AndroidKeyboard:
        return AndroidKeyboard(self.software, press)

    def lock(self) -> None:
        self.lock_screen = AndroidLock(self)

    def _goes_home(self, start: complex, way: complex) -> bool:
        return not self.software.three_buttons and super()._goes_home(start, way)

    def _goes_back(self, start: complex, way: complex) -> bool:
        from_edge = start.real < _EDGE_PT and not self.software.three_buttons
        return from_edge and way.real > abs(way.imag)

    def _go_home(self, *, switching: bool) -> None:
        if not self.lock_screen:
            self.stack = [Recents(self)] if switching else []

    def _go_back(self) -> None:
        if self._canvas.keyboard_top:
            self.screen.hide_keys()
        else:
            self.screen.swiped_back()

    def back(self) -> None:
        """An app's first page leads to the launcher."""
        if len(self.stack) > 1:
            self.stack.pop()
        else:
            self.stack = []

    def _draw(self) -> Canvas:
        canvas = super()._draw()
        canvas.height = self.handset.height_pt
        if self.screen.is_whole_phone or (self.lock_screen and not self.lock_screen.kind):
            return canvas
        if not self.software.three_buttons:
            canvas.home_bar(GREY)
            return canvas
        middle, y, ink = canvas.width / 2, self.room_pt + _BAR_PT / 2, canvas.theme.ink
        canvas.box(Rect(0, self.room_pt, canvas.width, canvas.height), canvas.theme.page)
        canvas.chevron(middle - 99, y, -8, ink)
        canvas.dot(middle, y, 8, ink)
        canvas.box(Rect(middle + 88, y - 7, middle + 102, y + 7), ink, 2)
        home, recents = (partial(self._go_home, switching=each) for each in (False, True))
        for x, action in ((middle - 95, self._go_back), (middle, home), (middle + 95, recents)):
            canvas.touchable(Rect(x - 40, self.room_pt, x + 40, canvas.height), action)
        return canvas
