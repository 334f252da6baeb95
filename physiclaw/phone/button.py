"""Keep track of the floating button, which a hand can drag and a keyboard pushes up."""

from __future__ import annotations

import math

from physiclaw.errors import PhoneError, PhysiclawError
from physiclaw.listing import Box, Rect, ScreenPoint
from physiclaw.phone.rig import Rig
from physiclaw.platforms.platform import FloatingButton
from physiclaw.vision.pictures import Picture


class Button:
    def __init__(self, rig: Rig, kind: FloatingButton) -> None:
        self._rig, self.kind, self._missing = rig, kind, False
        self._moved_to: ScreenPoint | None = None
        self._fades_at = -math.inf

    @property
    def opaque_s(self) -> float:
        return max(0, self._fades_at - self._rig.clock.now())

    def pressed(self) -> None:
        self._fades_at = self._rig.clock.now() + self.kind.opaque_s

    @property
    def _box(self) -> Box:
        """Where calibration had it put."""
        if not (box := self._rig.tracker.profile.button_box):
            recovery = "Correct `phone.platform`, or run `physiclaw calibrate`."
            raise PhysiclawError(
                "profile", "the profile was made with another kind of phone", recovery
            )
        return box

    @property
    def _centre(self) -> ScreenPoint:
        return self._moved_to or self._box.centre

    @property
    def area(self) -> Rect:
        """With room for the tip's width, and for a button placed by eye."""
        box, (x, y) = self._box, self._centre
        across, down = 0.6 * box.width, 0.6 * box.height
        return Rect(x - across, y - down, x + across, y + down)

    def look_for(self, screen: Picture) -> None:
        found = self.kind.find(screen, self._centre)
        box = self._box
        self._missing = not found

        def is_near(place: ScreenPoint) -> bool:
            assert found
            return (
                abs(found.x - place.x) < box.width / 5 and abs(found.y - place.y) < box.height / 5
            )

        if found and not is_near(self._centre):
            self._moved_to = None if is_near(box.centre) else found

    def to_press(self) -> ScreenPoint:
        if self._missing:
            raise PhoneError(
                f"{self.kind.name} cannot be seen on the screen", self.kind.how_to_show
            )
        return self._centre
