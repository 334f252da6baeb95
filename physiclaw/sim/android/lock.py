"""Android's lock screen, with a PIN pad or a pattern."""

from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import WHITE, Canvas
from physiclaw.sim.ios.lock import Lock


class AndroidLock(Lock):
    """A swipe up from anywhere brings the pad, and its last key confirms the PIN."""

    @property
    def kind(self) -> str | None:
        return "lock" if self._keypad and self.ios.software.pattern_lock else super().kind

    def swiped(self, start: complex, way: complex) -> None:
        if self.awake and way.imag < 0:
            self._show_pad()

    def swiped_back(self) -> None:
        self._keypad, self._typed = False, ""

    def _press(self, digit: str) -> None:
        self._typed += digit

    def _confirm(self) -> None:
        if self._typed == self.ios.passcode:
            self.ios.lock_screen = None
        else:
            self._typed = ""
            self.ios.wrong_passcodes += 1

    def _draw_clock(self, canvas: Canvas) -> None:
        middle = canvas.width / 2
        canvas.text(middle, 230, self.ios.time_of_day, 96, WHITE, "m")
        canvas.text(middle, canvas.height - 70, "Swipe up to open", 15, WHITE, "m")

    def _draw_pad(self, canvas: Canvas) -> None:
        canvas.dim(0.45)
        middle, top = canvas.width / 2, canvas.height * 0.47
        is_pattern = self.ios.software.pattern_lock
        canvas.text(
            middle, top - 150, "Draw your pattern" if is_pattern else "Enter PIN", 20, WHITE, "m"
        )
        canvas.text(middle, canvas.height - 50, "Emergency", 16, WHITE, "m")
        for number in range(len(self._typed)):
            canvas.dot(middle + 24 * (number - (len(self._typed) - 1) / 2), top - 90, 6, WHITE)
        for number, key in enumerate("123456789" if is_pattern else "123456789 0>"):
            x, y = middle + 96 * (number % 3 - 1), top + 84 * (number // 3)
            if is_pattern:
                canvas.dot(x, y, 6, WHITE)
            elif key != " ":
                canvas.dot(x, y, 36, (70, 70, 95))
                canvas.text(x, y, key, 30, WHITE, "m")
                action = self._confirm if key == ">" else partial(self._press, key)
                canvas.touchable(Rect(x - 36, y - 36, x + 36, y + 36), action)
