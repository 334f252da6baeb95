"""The system's screens that stand in front of apps: the lock, the switcher and Spotlight."""

from __future__ import annotations

from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Canvas
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.typing import Field, draw_keypad
from physiclaw.sim.spec import HOME_BAR_PT

_FACE_ID_S, _PAD_LASTS_S = 2.0, 8.0


class Lock(Screen):
    """Asleep until touched. After a swipe up, Face ID fails and the keypad comes for a while."""

    title = "Lock Screen"

    def __init__(self, ios: PhoneState) -> None:
        super().__init__(ios)
        self.awake = self._keypad = False
        self._typed, self._touched_at = "", 0.0

    def touched(self, x: float, y: float) -> None:
        self.awake, self._touched_at = True, self.ios.now
        self.ios.after(_FACE_ID_S + _PAD_LASTS_S, self._sleep_if_left)

    def _sleep_if_left(self) -> None:
        if self._keypad and self.ios.now - self._touched_at > _PAD_LASTS_S:
            self.awake = self._keypad = False
            self._typed = ""

    def swiped(self, start: complex, way: complex) -> None:
        if start.imag > self.ios.handset.height_pt - HOME_BAR_PT:
            self.ios.after(_FACE_ID_S, lambda: setattr(self, "_keypad", True))

    def _press(self, digit: str) -> None:
        self._typed += digit
        if self._typed == self.ios.passcode:
            self.ios.lock_screen = None
        elif len(self._typed) == 6:
            self._typed = ""
            self.ios.wrong_passcodes += 1

    def draw(self, canvas: Canvas) -> None:
        if not self.awake:
            canvas.box(Rect(0, 0, canvas.width, canvas.height), (0, 0, 0))
            return
        canvas.status_bar("")
        if self._keypad:
            draw_keypad(canvas, "Enter Passcode", "1234567890", len(self._typed), self._press)
        else:
            canvas.text(canvas.width / 2, 170, self.ios.time_of_day, 80, at="m")
            canvas.text(canvas.width / 2, canvas.height - 50, "Swipe up to open", 15, GREY, "m")


class Switcher(Screen):
    title = "App Switcher"

    def swiped(self, start: complex, way: complex) -> None:
        if -way.imag > abs(way.real) and self.ios.running:
            self.ios.running.popitem()

    def draw(self, canvas: Canvas) -> None:
        canvas.status_bar(self.ios.time_of_day)
        for name in list(self.ios.running)[-1:]:
            card = Rect(60, 150, canvas.width - 60, canvas.height - 130)
            canvas.text(card.left, card.top - 22, name)
            canvas.box(card, self.ios.apps[name].colour, 24)
            canvas.touchable(card, partial(self.ios.launch, name))


class Spotlight(Screen):
    title = "Spotlight"

    def __init__(self, ios: PhoneState) -> None:
        super().__init__(ios)
        self._field = Field(ios, "Search", focused=True)

    def draw(self, canvas: Canvas) -> None:
        canvas.status_bar(self.ios.time_of_day)
        wanted = self._field.text.lower()
        hits = [name for name in self.ios.apps if wanted and name.lower().startswith(wanted)]
        for number, name in enumerate(hits):
            y = canvas.top + 60 + 56 * number
            canvas.box(Rect(24, y - 20, 64, y + 20), self.ios.apps[name].colour, 9)
            canvas.text(80, y, name)
            canvas.touchable(Rect(0, y - 26, canvas.width, y + 26), partial(self.ios.launch, name))
        bottom = canvas.height - 270
        self._field.draw(canvas, Rect(16, bottom - 40, canvas.width - 16, bottom))
