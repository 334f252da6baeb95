"""Calibration from start to finish. Each step needs the one before."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint, Travel
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.page import PagePoint, PageSize
from physiclaw.calibration import (
    board_fit,
    carriage,
    edges,
    landmarks,
    lateness,
    markers,
    patterns,
    probe,
    rests,
)
from physiclaw.calibration.first_guess import load_guess
from physiclaw.calibration.geometry import Affine, CameraMap, CameraPoint, distances
from physiclaw.calibration.probe import Prober, ResizedError
from physiclaw.calibration.profile import CORNERS, PARK, Profile
from physiclaw.calibration.rectify import rectify
from physiclaw.calibration.report import Miss, draw_residuals
from physiclaw.calibration.shortcut import Kind, take_screenshot
from physiclaw.calibration.tracking import Tracker, fit_carriage
from physiclaw.camera import optics
from physiclaw.camera.camera import Camera
from physiclaw.camera.quality import Quality
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.listing import ScreenPoint
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.vision.pictures import Picture, encode

MOST_ERROR_MM = 1.5
_OPENING_S = 300
_SHOWING_S = 0.5


class Person(Protocol):
    """Whoever stands at the rig. All but `open_page` return only once it is done."""

    def open_page(self, url: str) -> None: ...
    def centre_tip(self) -> None: ...
    def place_button(self) -> None: ...
    def leave_page(self) -> None: ...


@dataclass(frozen=True)
class Calibration:
    arm: Arm
    camera: Camera
    bridge: Bridge
    platform: PhonePlatform
    clock: Clock
    folder: Path
    person: Person
    say: Callable[[str], None]
    connect_arm: Callable[[], None]

    def run(self) -> Profile:
        """Save and return a new profile. If anything fails, the old one stays as it is."""
        self._open_page()
        self._start_at_cross()
        try:
            for _ in range(3):
                try:
                    return self._measure()
                except ResizedError:
                    self.say("The page changed size, so the fit starts again.")
                    self.arm.move(ArmPoint(0, 0))
                    if (size := self.bridge.page.size) and size.width > size.height:
                        break
            raise _restless()
        except BaseException:
            # These millimetres belong to no saved profile.
            self.arm.park_at = None
            self.arm.locate(None)
            raise

    def check(self, profile: Profile) -> Profile:
        """Verify `profile` in a few taps, first finding the arm again if it is lost.

        Returns it as corrected by the markers.
        """
        if (size := self._open_page()) != profile.page:
            raise PhysiclawError(
                "calibration",
                "the page is not the size that it was when calibrated",
                "Put the browser's bars and zoom back as they were, or run `physiclaw calibrate`.",
            )
        prober = Prober(self.arm, self.bridge.page, size, self.clock)
        prober.scatter_mm = profile.scatter_mm
        try:
            if self.arm.position is None:
                self._find_arm(prober, profile.page_to_mm)
                self.arm.travel, self.arm.park_at = profile.travel(), profile.park
                self.arm.park()
            tracker = Tracker(self.arm, profile, self.folder, self._look, checks_carriage=False)
            tracker.check_screen(tracker.parked_frame())
            profile = tracker.profile
            try:
                checks = self._check(prober, profile.camera_map, profile.page_to_mm, tracker.frame)
            except PhysiclawError as error:
                self.arm.locate(None)
                pushed = "If the carriage was pushed, run `physiclaw calibrate --check` again."
                raise error.reworded(recovery=f"{pushed} {error.recovery}") from error
        except ResizedError:
            raise _restless() from None
        profile = self._with_carriage_views(profile.model_copy(update={"error_mm": _worst(checks)}))
        self.arm.park()
        self.arm.check_called_off()
        profile.save(self.folder)
        self._finish("The profile holds.")
        return profile

    def _open_page(self) -> PageSize:
        page = self.bridge.page
        self.person.open_page(self.bridge.page_urls()[0])
        draw = partial(patterns.message, words="Put the tip over the cross", crosshair=True)
        size = page.show(draw, _OPENING_S, self.arm.check_called_off)
        if size.width > size.height:
            raise _restless()
        return size

    def _start_at_cross(self) -> None:
        self.arm.locate(None)  # before a hand moves it, as the person may then walk away
        self.person.centre_tip()
        self.connect_arm()  # only now, since opening the port can drop the stylus
        self.arm.travel, self.arm.park_at = Travel.around_origin(1), None
        self.arm.locate(ArmPoint(0, 0))

    def _find_arm(self, prober: Prober, to_mm: Affine) -> None:
        self._start_at_cross()
        try:
            heard = [touch for _ in range(3) for touch in prober.touches(ArmPoint(0, 0))]
        finally:
            self.arm.locate(None)
        places = to_mm(heard)
        for place in places:  # a stray touch has no second beside it
            if len(near := places[distances(places, place) < probe.SAME_TOUCH_MM]) > 1:
                self.arm.position = ArmPoint(*near.mean(axis=0).tolist())
                return
        raise probe.unfelt()

    def _look(self, wait_s: float = optics.HUNTING_S) -> Picture:
        self.arm.check_called_off()  # each move without a press is followed by a look
        return self.camera.frame(self.clock.now() + wait_s)

    def _measure(self) -> Profile:
        arm, page = self.arm, self.bridge.page
        size = page.show(
            partial(patterns.message, words="Hands off: tapping"), check=arm.check_called_off
        )
        prober = Prober(arm, page, size, self.clock)
        to_mm = prober.fit(guess := load_guess(self.folder))
        if guess:
            verdict = "holds" if prober.guess_off_mm < probe.GOOD_GUESS_MM else "is not used"
            self.say(
                f"The imported calibration is off by {prober.guess_off_mm:.1f} mm, and {verdict}."
            )
        self.say(f"1/4 Arm: {len(prober.pairs)} touches, scattered by {prober.scatter_mm:.2f} mm.")

        board = patterns.Board(size, self.clock.now())  # so that a twin's seed decides it too
        page.show(board.draw, check=arm.check_called_off)
        arm.move(to_mm.to_arm(prober.clear_of_page()))
        self.camera.use(optics.Optics().apply)
        frame = self._look()
        prober.check_size()
        rough, _ = board_fit.fit_camera(frame, board, size, to_mm)
        whole_page = Affine.fit(CORNERS, to_mm(probe.page_corners(size)))
        lens = optics.lock(
            self.camera, lambda: Quality.of(rectify(self._look(0.3), rough, whole_page))
        )
        # Focusing changes a lens's scale a little, so the fit that counts comes after the lock.
        frame = self._look()
        prober.check_size()
        camera, corners = board_fit.fit_camera(frame, board, size, to_mm)
        locked = "locked" if lens.locked else "cannot both be locked, so each peek waits for them"
        self.say(f"2/4 Camera: {len(corners)} corners; focus and exposure {locked}.")

        to_screen, button, shortcut = self._place_page(board, prober, to_mm)
        screen_to_mm = to_screen.inverse.then(to_mm)
        if not camera.sees(screen_to_mm(CORNERS)):
            raise board_fit.out_of_frame()
        profile = Profile.model_validate({
            "version": 1, "camera": self.camera.identity, "optics": lens, "camera_map": camera,
            "screen_to_mm": screen_to_mm, "park_mm": screen_to_mm.to_arm(PARK), "page": size,
            "page_to_screen": to_screen, "button": button, "shortcut": shortcut,
            "scatter_mm": round(prober.scatter_mm, 2), "error_mm": 0,
        })  # fmt: skip
        arm.travel = profile.travel()
        width, height = profile.screen_mm
        steps = "one tap" if shortcut == "one_tap" else "two steps"
        takes = f" A screenshot takes {steps}." if shortcut else ""
        self.say(f"3/4 Screen: {width:.1f} × {height:.1f} mm.{takes}")

        if lens.locked:  # otherwise each look waits longer than any camera is late
            arm.move(profile.aim(ScreenPoint(0.1, 0.5)))
            late_s = self.camera.late_s = lateness.measure(arm, self.camera, self.clock, profile)
            lens = lens.model_copy(update={"late_s": late_s})
            profile = profile.model_copy(update={"optics": lens})
        arm.move(profile.park)
        checks = self._check(prober, camera, to_mm, self._look)
        profile = self._learn_surroundings(profile.model_copy(update={"error_mm": _worst(checks)}))
        if lens.locked:
            places = rests.learn(arm, profile, self._look)
            profile = profile.model_copy(update={"rests_mm": tuple(map(tuple, places))})
        profile = self._with_carriage_views(profile)
        pixels, corners = board.find(frame)
        misses = {
            "camera": list(zip(to_mm(corners), camera.to_mm(pixels), strict=True)),
            "probe taps": [(np.array(at), to_mm(touch)[0]) for at, touch in prober.pairs],
            "checks": checks,
        }
        picture = draw_residuals(profile.screen_in(frame), profile, {**misses})
        arm.check_called_off()
        write_atomically(self.folder / "residuals.png", encode(picture))
        profile.save(self.folder)
        arm.park_at = profile.park
        arm.park()
        self._finish(f"Saved {self.folder / 'profile.json'}, with residuals.png beside it.")
        return profile

    def _place_page(
        self, board: patterns.Board, prober: Prober, to_mm: Affine
    ) -> tuple[Affine, list[float] | None, Kind | None]:
        """From the page to the screen. With Shortcuts, also their button's box, and their kind."""
        page, size = self.bridge.page, prober.size
        if not (floating := self.platform.button):
            return board_fit.place_page_by_touches(page, size), None, None
        page.show(partial(board.draw, circle_for=floating), check=self.arm.check_called_off)
        self.person.place_button()
        prober.check_size()
        centre = np.array(patterns.button_centre(size, floating))
        screenshot, shortcut = take_screenshot(self.arm, self.bridge, to_mm.to_arm(centre), None)
        prober.check_size()
        to_screen = board_fit.place_page(screenshot, board)
        button = to_screen([centre - floating.radius_pt, centre + floating.radius_pt])
        return to_screen, button.ravel().tolist(), shortcut

    def _check(
        self, prober: Prober, camera: CameraMap, to_mm: Affine, look: Callable[[], Picture]
    ) -> list[Miss]:
        """Tap what the camera sees, and hear from the page how far off that was."""
        size, pick = prober.size, random.Random(str(to_mm)).uniform
        targets = patterns.Targets([
            PagePoint(size.width * pick(x, x + 0.12), size.height * pick(y, y + 0.15))
            for x, y in ((0.26, 0.12), (0.58, 0.12), (0.58, 0.73), (0.26, 0.73))
        ])  # fmt: skip
        self.bridge.page.show(targets.draw, check=self.arm.check_called_off)
        self.clock.sleep(_SHOWING_S)
        seen = targets.find(look())
        prober.check_size()
        if len(seen) < len(targets.centres):
            raise PhysiclawError(
                "calibration",
                f"the camera sees only {len(seen)} of the 4 targets",
                "Clear its view of the phone, shade any glare, and try again.",
            )
        misses: list[Miss] = []
        for number, centre in enumerate(targets.centres):
            at = camera.locate(CameraPoint(*seen[number].mean(axis=0).tolist()))
            repeats = 3 if prober.scatter_mm > probe.QUIET_MM else 1
            if not (heard := [t for _ in range(repeats) if (t := prober.touch(at, to_mm))]):
                raise probe.unfelt()
            misses.append((to_mm(centre)[0], to_mm(heard).mean(axis=0)))
        errors = [math.dist(*miss) for miss in misses]
        self.say(f"4/4 Check: off by {', '.join(f'{error:.2f}' for error in errors)} mm.")
        if max(errors) > MOST_ERROR_MM:
            raise PhysiclawError(
                "calibration",
                f"a check missed by {max(errors):.2f} mm, and the limit is {MOST_ERROR_MM} mm",
                "Look for a slipping belt, a loose tip, or a camera or phone that moves. Then run "
                "`physiclaw calibrate`.",
            )
        return misses

    def _learn_surroundings(self, profile: Profile) -> Profile:
        """Note the phone's outline, landmarks and markers, by which later changes are measured."""
        self.arm.move(profile.park)
        frame = self._look()
        seen = markers.find(frame, profile)
        bed = {
            number: tuple(map(tuple, profile.camera_map.to_mm(seen[number]).tolist()))
            for number in markers.BED
            if number in seen
        }
        marked = markers.CARRIAGE in seen and fit_carriage(self.arm, profile, self._look)
        is_enough = len(bed) >= markers.FEWEST_ON_BED
        needed = f" ({markers.FEWEST_ON_BED} are needed)" if bed and not is_enough else ""
        on_carriage = "one" if marked else "none"
        self.say(f"Markers: {len(bed)} on the bed{needed}, {on_carriage} on the carriage.")
        if (floating := self.platform.button) and (button := profile.button_box):
            found = floating.find(profile.screen_in(frame), button.centre)
            if not (found and button.holds(*found)):
                name = floating.name
                self.say(f"The camera cannot make out {name}. No Shortcut is run until it can.")
        return profile.model_copy(
            update={
                "body_mm": edges.learn_body(edges.measure(frame, profile)[1]),
                "landmarks": landmarks.learn(frame, profile, self.platform.landmark),
                "bed_markers": bed if is_enough else {},
                "carriage_to_mm": marked or None,
            }
        )

    def _with_carriage_views(self, profile: Profile) -> Profile:
        """With no marker on the carriage, only the rests where a push would show are kept."""
        if profile.carriage_to_mm:
            return profile
        places = (profile.park, *profile.rests)
        at_park, *others = (carriage.learn(self.arm, profile, self._look, at) for at in places)
        if not at_park:
            raise PhysiclawError(
                "calibration",
                "the camera cannot make out the parked arm, so a push would go unnoticed",
                "Fix the marker on the carriage (`physiclaw calibrate --markers sheet.svg` saves "
                "it), or light the room and bring the parked arm into view. Then calibrate again.",
            )
        kept = [view for view in others if view]
        return profile.model_copy(
            update={"carriage_views": (at_park, *kept), "rests_mm": tuple(v.at_mm for v in kept)}
        )

    def _finish(self, message: str) -> None:
        self.say(message)
        with suppress(PhysiclawError):  # the page is no longer needed
            self.bridge.page.show(partial(patterns.message, words="Done. You can leave this page."))
        self.person.leave_page()


def _worst(checks: list[Miss]) -> float:
    return round(max(math.dist(*miss) for miss in checks), 2)


def _restless() -> PhysiclawError:
    return PhysiclawError(
        "calibration",
        "the page is sideways, or keeps changing size",
        "Lock the screen upright, leave the browser's bars alone, and try again.",
    )
