"""The lock screen, laid out as the real ones of iOS 16 to 26 are."""

from __future__ import annotations

from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import RED, WHITE, Canvas
from physiclaw.sim.ios.screen import PASSCODE, PhoneState, Screen
from physiclaw.sim.spec import HOME_BAR_PT

_WAKING_S, _FACE_ID_S, _PAD_LASTS_S = 0.5, 2.0, 8.0
_LETTERS = ("", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ", "")


class Lock(Screen):
    """Asleep until touched. After a swipe up, Face ID fails and the pad comes for a while.

    Another swipe cancels the pad.
    """

    title = "Lock Screen"

    def __init__(self, ios: PhoneState) -> None:
        super().__init__(ios)
        self.awake = self._keypad = False
        self._typed, self._touched_at = "", 0.0

    @property
    def kind(self) -> str | None:
        shows = self.awake or self.ios.software.always_on
        return "passcode" if self._keypad else "lock" if shows else None

    def touched(self, x: float, y: float) -> None:
        self._touched_at = self.ios.now
        self.ios.after(_WAKING_S, lambda: setattr(self, "awake", True))
        self.ios.after(_PAD_LASTS_S, self._sleep_if_left)

    def _sleep_if_left(self) -> None:
        if self._keypad and self.ios.now - self._touched_at > _PAD_LASTS_S - 0.01:
            self.awake = self._keypad = False
            self._typed = ""

    def _show_pad(self) -> None:
        self._keypad = True
        self.touched(0, 0)

    def swiped(self, start: complex, way: complex) -> None:
        if not self.awake or start.imag < self.ios.handset.height_pt - HOME_BAR_PT:
            return
        if self._keypad:
            self._keypad, self._typed = False, ""
        else:
            self.ios.after(_FACE_ID_S, self._show_pad)

    def _press(self, digit: str) -> None:
        self._typed += digit
        if self._typed == self.ios.passcode:
            self.ios.lock_screen = None
        elif len(self._typed) == len(PASSCODE):
            self._typed = ""
            self.ios.wrong_passcodes += 1

    def draw(self, canvas: Canvas) -> None:
        if not self.kind:
            canvas.box(Rect(0, 0, canvas.width, canvas.height), (0, 0, 0))
            return
        canvas.wallpaper()
        (self._draw_pad if self._keypad else self._draw_clock)(canvas)
        canvas.status_bar("", WHITE)
        if not self.awake:
            canvas.dim(0.3)

    def _draw_clock(self, canvas: Canvas) -> None:
        middle, date_y, time = canvas.width / 2, canvas.height * 0.109, self.ios.time_of_day
        if self.ios.software.album_art:
            canvas.text(middle - 36, date_y, time, 22, WHITE, "r")
            canvas.text(middle - 16, date_y, "Tue Mar 9", 22, WHITE)
            canvas.box(Rect(16, 160, canvas.width - 16, canvas.width + 128), RED, 20)
        else:
            canvas.text(middle, date_y, "Tuesday, March 9", 20, WHITE, "m")
            canvas.text(middle, date_y + 68, time, 112, (205, 215, 245), "m")
        if self.awake and not self.ios.software.is_liquid_glass:
            canvas.text(middle, canvas.height - 36, "Swipe up to open", 15, WHITE, "m")
        canvas.home_bar(WHITE)

    def _draw_pad(self, canvas: Canvas) -> None:
        canvas.dim(0.55)
        middle, top = canvas.width / 2, canvas.height * 0.38
        canvas.text(middle, top - 140, "Enter Passcode", 21, WHITE, "m")
        for number in range(6):
            ring = middle + 36 * (number - 2.5), top - 100
            canvas.dot(*ring, 6.5, WHITE)
            if number >= len(self._typed):
                canvas.dot(*ring, 5.2, (55, 60, 95))
        for number, digit in enumerate("1234567890"):
            x, y = middle + 103 * (number % 3 - 1 + (digit == "0")), top + 97 * (number // 3)
            canvas.dot(x, y, 39, (95, 95, 130))
            canvas.text(x, y - 6 * (digit != "0"), digit, 36, WHITE, "m")
            canvas.text(x, y + 19, " ".join(_LETTERS[number]), 10, WHITE, "m")
            canvas.touchable(Rect(x - 39, y - 39, x + 39, y + 39), partial(self._press, digit))
        canvas.text(48, canvas.height - 70, "Emergency", 16, WHITE)
        canvas.text(canvas.width - 48, canvas.height - 70, "Cancel", 16, WHITE, "r")
