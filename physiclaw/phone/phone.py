"""The phone as a body: look at it, and touch it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from physiclaw.arm.travel import ArmPoint
from physiclaw.calibration.rectify import rectify
from physiclaw.calibration.shortcut import take_screenshot
from physiclaw.calibration.tracking import UnverifiedError
from physiclaw.camera.quality import Quality
from physiclaw.errors import PhysiclawError
from physiclaw.listing import STATUS_BAR, Listing, Rect, ScreenPoint
from physiclaw.phone.rig import Rig
from physiclaw.vision.change import Imprint
from physiclaw.vision.eyes import Eyes, Sight
from physiclaw.vision.pictures import Picture

_BLUR_TRIES, _REFOCUS_S = 4, 0.5
_MOST_SETTLING_S = 3.0


class Phone:
    """`eyes` is called when they are first needed, since loading the models takes a while."""

    def __init__(self, rig: Rig, eyes: Callable[[], Eyes]) -> None:
        self._rig, self._eyes = rig, eyes
        self._sight: Sight | None = None
        self._doubt: PhysiclawError | None = None
        self.picture: Picture | None = None
        """What the latest listing was read from."""

    @property
    def _button(self) -> Rect:
        """AssistiveTouch, with room for the tip's width and for a button placed by eye."""
        box = self._rig.tracker.profile.button_box
        across, down = box.width / 10, box.height / 10
        return Rect(box.left - across, box.top - down, box.right + across, box.bottom + down)

    def peek(self) -> Listing:
        return self._read(*self._view())

    def settle(self) -> Listing:
        rig = self._rig
        tracker = rig.require()
        rig.arm.park()
        deadline = rig.clock.now() + _MOST_SETTLING_S
        before = Imprint.of(self._screen_in(tracker.frame()), self._button)
        while True:
            picture, notes = self._view()
            now = Imprint.of(picture, self._button)
            if not any(box.y > STATUS_BAR for box in now.changes_since(before) or ()):
                return self._read(picture, notes)
            if rig.clock.now() > deadline:
                restless = f"The screen was still changing after {_MOST_SETTLING_S:.0f} s."
                return self._read(picture, [*notes, restless])
            before = now

    def screenshot(self) -> Listing:
        rig = self._rig
        profile = rig.tracker.profile
        button = self._aim(profile.button_box.centre)
        self.picture, _ = take_screenshot(rig.arm, rig.bridge, rig.clock, button, profile.shortcut)
        return self._eyes().see(self.picture).listing

    def tap(self, point: ScreenPoint) -> None:
        self._keep_off_button(point)
        self._rig.arm.tap(self._aim(point))

    def _aim(self, point: ScreenPoint) -> ArmPoint:
        if self._doubt:
            raise self._doubt
        return self._rig.require().profile.aim(point)

    def _keep_off_button(self, point: ScreenPoint) -> None:
        if self._button.holds(*point):
            raise PhysiclawError(
                "target",
                "the AssistiveTouch button is in the way",
                "Scroll the target clear of it, or aim at another part of the target.",
            )

    def _screen_in(self, frame: Picture) -> Picture:
        profile = self._rig.tracker.profile
        return rectify(frame, profile.camera_map, profile.screen_to_mm)

    def _view(self) -> tuple[Picture, list[str]]:
        """The rectified screen, and what the user should know about it."""
        tracker = self._rig.require()
        for tries_left in reversed(range(_BLUR_TRIES)):
            frame = tracker.parked_frame()
            picture = self._screen_in(frame)
            quality = Quality.of(picture)
            if not (quality.blurred and tries_left):
                break
            self._rig.clock.sleep(_REFOCUS_S)
        notes, profile = quality.advice, tracker.profile
        try:
            tracker.check_screen(frame)
            self._doubt = None
        except UnverifiedError as doubt:
            self._doubt = doubt
            notes.append(f"Presses are refused: {doubt.reason}. {doubt.recovery}")
        notes += tracker.corrections
        tracker.corrections.clear()
        return picture if tracker.profile is profile else self._screen_in(frame), notes

    def _read(self, picture: Picture, notes: list[str]) -> Listing:
        self._sight, self.picture = self._eyes().see(picture, self._sight, self._button), picture
        return replace(self._sight.listing, notes=tuple(notes))
