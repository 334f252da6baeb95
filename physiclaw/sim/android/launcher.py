"""The launcher's pages, its drawer and recents."""

from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, LIGHT, WHITE, Canvas
from physiclaw.sim.ios.chinese import WORDS
from physiclaw.sim.ios.home import column, draw_app
from physiclaw.sim.ios.painting import Colour, Image
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.typing import Field

_PAGES = ("Settings", "Notes", "Shop"), ("Music", "Maps", "Clock")
_DOCK = ("Phone", "Messages", "Chatter", "Camera")
# The drawer shows so many. The others are found by its search.
_IN_DRAWER = 12
# Of the screen: a card's size, and where it begins.
_CARD, _CARD_TOP = 0.68, 0.14


def _draw_apps(
    phone: PhoneState, canvas: Canvas, names: list[str], top: float, ink: Colour | None
) -> None:
    for number, name in enumerate(names):
        x, y = column(canvas, number % 4), top + 100 * (number // 4)
        draw_app(phone, canvas, name, x, y)
        canvas.text(x, y + 43, name, 13, ink, "m")


class Launcher(Screen):
    title, _page = "Home", 0

    def swiped(self, start: complex, way: complex) -> None:
        if abs(way.real) > abs(way.imag):
            self._page = int(way.real < 0)
        elif way.imag < 0:
            self.ios.stack = [Drawer(self.ios)]

    def draw(self, canvas: Canvas) -> None:
        canvas.wallpaper()
        canvas.status_bar(self.ios.time_of_day, WHITE)
        _draw_apps(self.ios, canvas, list(_PAGES[self._page]), canvas.top + 70, WHITE)
        for number, name in enumerate(_DOCK):
            draw_app(self.ios, canvas, name, column(canvas, number), canvas.height - 70)


class Drawer(Screen):
    title = "All apps"

    def __init__(self, phone: PhoneState) -> None:
        super().__init__(phone)
        self.field = Field(phone, "Search apps")

    def draw(self, canvas: Canvas) -> None:
        canvas.status_bar(self.ios.time_of_day)
        typed = self.field.text.lower()
        names = [
            name
            for name in sorted(self.ios.apps)
            if any(each.lower().startswith(typed) for each in (name, WORDS.get(name, name)))
        ]
        _draw_apps(self.ios, canvas, names[:_IN_DRAWER], canvas.top + 130, None)
        self.field.draw(canvas, Rect(16, canvas.top + 20, canvas.width - 16, canvas.top + 64))


class Recents(Screen):
    """The latest app's card, which is a small copy of its screen."""

    title = "App Switcher"

    def swiped(self, start: complex, way: complex) -> None:
        if -way.imag > abs(way.real) and self.ios.running:
            self.ios.running.popitem()

    def _copy_of(self, name: str, canvas: Canvas) -> Image:
        copy = Canvas(self.ios.handset, canvas.theme, self.ios.software.language)
        self.ios.running[name][-1].draw(copy)
        return copy.painting.pixels[::2, ::2]

    def _clear(self) -> None:
        self.ios.running.clear()
        self.ios.stack = []

    def draw(self, canvas: Canvas) -> None:
        phone, middle, height = self.ios, canvas.width / 2, self.ios.handset.height_pt
        canvas.box(Rect(0, 0, canvas.width, height), GREY)
        canvas.status_bar(phone.time_of_day, WHITE)
        if not (name := next(reversed(phone.running), None)):
            canvas.text(middle, height / 2, "No recent items", 20, WHITE, "m")
            return
        margin, top = middle * (1 - _CARD), _CARD_TOP * height
        card = Rect(margin, top, canvas.width - margin, top + _CARD * height)
        canvas.picture(self._copy_of(name, canvas), top, card.height, margin)
        canvas.text(middle, top - 22, name, 15, WHITE, "m")
        canvas.touchable(card, partial(phone.launch, name))
        clear = Rect(middle - 60, card.bottom + 20, middle + 60, card.bottom + 56)
        canvas.button(clear, "Clear all", self._clear, LIGHT.ink)
