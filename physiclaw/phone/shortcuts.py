"""The phone's companion: the Shortcuts on AssistiveTouch, for its screenshot and its clipboard."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from physiclaw.arm.travel import ArmPoint
from physiclaw.calibration.shortcut import take_screenshot
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Listing, ScreenPoint
from physiclaw.phone.rig import Rig
from physiclaw.vision.pictures import Picture

LONG_PRESS_S = 1.2
_FETCH_S, _MM_PER_MIN = 8.0, 3000


class Shortcuts:
    def __init__(
        self, rig: Rig, aim: Callable[[ScreenPoint], ArmPoint], read: Callable[[Picture], Listing]
    ) -> None:
        self._rig, self._aim, self._read = rig, aim, read

    def take_screenshot(self) -> Listing:
        rig = self._rig
        with self._button() as button:
            shot, _ = take_screenshot(rig.arm, rig.bridge, button, rig.tracker.profile.shortcut)
        return self._read(shot)

    def set_clipboard(self, text: str) -> None:
        rig = self._rig
        with self._button() as button, rig.bridge.offering(text) as offer:
            rig.arm.stroke(button, button, _MM_PER_MIN, (LONG_PRESS_S, 0))
            rig.arm.park()
            if not rig.arm.wait_for(lambda: offer.fetched, _FETCH_S):
                raise PhysiclawError(
                    "clipboard",
                    "the phone did not fetch the text, so its clipboard is as it was",
                    "Bind the clipboard Shortcut to AssistiveTouch's Long Press, and run it once "
                    f"by hand. It must get {rig.bridge.urls[0]}/api/bridge/clipboard.",
                )

    @contextmanager
    def _button(self) -> Iterator[ArmPoint]:
        """A Shortcut's failure is kept for the status."""
        button = self._aim(self._rig.tracker.profile.button_box.centre)
        self._rig.phone_fault = None
        try:
            yield button
        except PhysiclawError as error:
            if error.phase in ("screenshot", "clipboard"):
                self._rig.phone_fault = error
            raise
