"""The Shortcuts on the phone's floating button, for its screenshot and its clipboard."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Protocol

from physiclaw.arm.travel import ArmPoint
from physiclaw.calibration.shortcut import take_screenshot
from physiclaw.errors import ShortcutError
from physiclaw.gestures import MENU_HOLD_S, NO_GLIDE
from physiclaw.listing import Listing, Rect, ScreenPoint
from physiclaw.phone.button import Button
from physiclaw.phone.rig import Rig
from physiclaw.vision.pictures import Picture

_MM_PER_MIN = 3000
# Of the screen's height: how far the button is dragged, and upwards only from below the second.
_ASIDE, _HIGHEST_REST = 0.13, 0.42
# A fetch takes about a second, but can take 30. After each of these waits we look for a prompt.
_FETCH_WAITS_S = (3, 7, 21)


class _Phone(Protocol):
    def aim(self, point: ScreenPoint) -> ArmPoint: ...
    def peek(self) -> Listing: ...
    def read_screenshot(self, shot: Picture) -> Listing: ...


class PhoneShortcuts:
    def __init__(self, rig: Rig, phone: _Phone, button: Button) -> None:
        self._rig, self._phone, self._button = rig, phone, button

    @property
    def button(self) -> Rect:
        return self._button.area

    @property
    def opaque_s(self) -> float:
        return self._button.opaque_s

    def take_screenshot(self) -> Listing:
        rig = self._rig
        with self._pressing() as button:
            try:
                shot, _ = take_screenshot(rig.arm, rig.bridge, button, rig.tracker.profile.shortcut)
            except ShortcutError:
                self._check_for_prompt("screenshot")
                raise
        return self._phone.read_screenshot(shot)

    def set_clipboard(self, text: str) -> None:
        rig = self._rig
        with self._pressing() as button, rig.bridge.offering(text) as offer:
            rig.arm.stroke(button, button, _MM_PER_MIN, (MENU_HOLD_S, 0))
            rig.arm.retreat()
            for seconds in _FETCH_WAITS_S:
                if rig.arm.wait_for(lambda: offer.fetched, seconds):
                    return
                self._check_for_prompt("clipboard")
            raise ShortcutError(
                "clipboard",
                "the phone did not fetch the text, so its clipboard is as it was",
                "Bind the clipboard Shortcut to AssistiveTouch's Long Press, and run it once "
                "by hand. It must get the URL that `physiclaw shortcuts` gives.",
            )

    def move_button(self) -> None:
        """It starts to move at once, since to rest on it would run the clipboard's Shortcut."""
        start = self._button.to_press()
        end = ScreenPoint(start.x, start.y + math.copysign(_ASIDE, _HIGHEST_REST - start.y))
        self._rig.arm.stroke(self._phone.aim(start), self._phone.aim(end), _MM_PER_MIN, NO_GLIDE)
        self._button.pressed()
        self._rig.arm.retreat()
        self._rig.clock.sleep(self._button.opaque_s)

    def _check_for_prompt(self, shortcut: Literal["screenshot", "clipboard"]) -> None:
        if advice := self._rig.platform.prompt_advice(self._phone.peek()):
            raise ShortcutError(shortcut, "the Shortcut is waiting for the owner", advice)

    @contextmanager
    def _pressing(self) -> Iterator[ArmPoint]:
        """A Shortcut's failure is kept for the status."""
        button = self._phone.aim(self._button.to_press())
        self._rig.phone_fault = None
        try:
            yield button
        except ShortcutError as error:
            error.recovery = self._rig.bridge.refusal or error.recovery
            self._rig.phone_fault = error
            raise
        finally:
            self._button.pressed()
