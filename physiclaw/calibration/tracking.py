"""Keep a profile true while the camera is bumped, the phone slides and the carriage is pushed."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint
from physiclaw.calibration import carriage, edges, landmarks, markers
from physiclaw.calibration.geometry import Affine, CameraMap, Points, distances, points
from physiclaw.calibration.profile import CORNERS, Profile
from physiclaw.errors import PhysiclawError
from physiclaw.vision.pictures import Picture, resize

# Smaller movements than these are within the noise of measuring them.
_BUMP_MM, _PUSH_MM, _SHIFT_MM = 0.2, 0.35, 0.45
# The carriage's fit is exact at park, and can be out by this much elsewhere.
_OFF_PARK_MM = 4 * _PUSH_MM
_TIP_RADIUS_MM = 3.5
# If a marker's corner is further than this from where the new fit puts it, the marker has moved.
_LOOSE_MARKER_MM = 0.5
# A bump may shift the raised marker by this many times what its height alone would explain.
_PARALLAX_MARGIN = 1.3
# Of the screen's sides: so many show that it is still, and only all of them show how it has moved.
_MOST_SIDES, _ALL_SIDES = 3, 4
# Frames whose shape differs by a smaller share are the same view at another size.
_SAME_SHAPE = 0.01
# Fractions of the screen. Here the beam leaves the carriage's marker in view.
_CARRIAGE_STOPS = ((0.5, 0.05), (0.5, 0.5), (0.05, 0.5))
# One frame may be spoilt by a hand that passes, or by noise.
_LOOKS_FOR_CARRIAGE = 3
_RECALIBRATE = "run `physiclaw calibrate`."

Look = Callable[[], Picture]
"""Returns a steady frame, taken after the arm's last move."""


class UnverifiedError(PhysiclawError):
    """The frame is good to read, but does not show that a press would land true."""


def require_carriage_check(profile: Profile) -> None:
    if not (profile.carriage_to_mm or profile.carriage_views):
        raise PhysiclawError(
            "tracking",
            "this profile has no way to notice a pushed carriage",
            "Run `physiclaw calibrate --check` once, which learns how the arm looks.",
        )


def fit_carriage(arm: Arm, profile: Profile, look: Look) -> Affine | None:
    """Fit the carriage's marker in its own plane, by moving it about with no presses."""
    stops = [*map(profile.screen_to_mm.to_arm, _CARRIAGE_STOPS), profile.park]
    seen = []
    for stop in stops:
        arm.move(stop)
        seen.append(markers.carriage_mm(markers.find(look(), profile), profile))
    found = [place for place in seen if place is not None]
    if len(found) < len(stops):
        return None
    fit = Affine.fit(found, stops)
    if distances(fit(found), stops).max() > 1:
        return None
    # The arm is always looked for at park in the end, so the fit is made exact there.
    dx, dy = (points(profile.park) - fit(found[-1]))[0].tolist()
    return fit.then(Affine.of([(1, 0, dx), (0, 1, dy)]))


class Tracker:
    """Without `checks_carriage`, it is for the caller to prove where an unmarked arm stands."""

    def __init__(
        self, arm: Arm, profile: Profile, folder: Path, look: Look, *, checks_carriage: bool = True
    ) -> None:
        self._arm, self._folder, self._look = arm, folder, look
        self._checks_carriage = checks_carriage
        self.profile = profile
        self.corrections: list[str] = []
        arm.travel, arm.park_at, arm.rests = profile.travel(), profile.park, profile.rests

    def frame(self) -> Picture:
        return self.sized(self._look())

    def sized(self, frame: Picture) -> Picture:
        """`frame` at the calibrated size."""
        width, height = self.profile.camera_map.size
        if abs(frame.shape[1] / frame.shape[0] * height / width - 1) > _SAME_SHAPE:
            raise PhysiclawError(
                "camera",
                f"frames are {frame.shape[1]}×{frame.shape[0]}, but were {width}×{height} when "
                "calibrated",
                f"Plug the camera into the port it had, or {_RECALIBRATE}",
            )
        return frame if frame.shape[1] == width else resize(frame, width, height)

    def parked_frame(self, first: Look | None = None) -> Picture:
        """A frame with the arm aside, after correcting for whatever the markers say has moved.

        The `first` one tried may come from another source.
        """
        profile, look = self.profile, first if first and self._arm.is_out_of_view else self._look
        if not profile.bed_markers and not profile.carriage_to_mm:
            if self._arm.position:
                self._arm.retreat()
            return self._with_arm_in_place(self.sized(look()))
        for _ in range(6):
            frame, look = self.sized(look()), self._look
            seen = markers.find(frame, self.profile)
            if self._arm.is_out_of_view and not self._arm.parked:
                # Park is where the carriage's fit is exact, so whatever is amiss is settled there.
                if self._is_as_calibrated(seen):
                    return self._with_arm_in_place(frame)
                self._arm.park()
                continue
            if self._correct_camera(seen):
                continue
            self._find_arm(seen)
            if self._arm.parked or not self._arm.position:
                return self._with_arm_in_place(frame)
            self._arm.park()
        raise PhysiclawError(
            "tracking",
            "the arm or the camera keeps moving",
            "Check the belts and the camera's mount, then run `physiclaw calibrate --check`.",
        )

    def _with_arm_in_place(self, frame: Picture) -> Picture:
        """With no marker to find it by, the arm has to look as it did at one of its rests."""
        profile, arm = self.profile, self._arm
        if profile.carriage_to_mm or not self._checks_carriage:
            return frame
        require_carriage_check(profile)
        believed = arm.position
        views = sorted(profile.carriage_views, key=lambda v: math.dist(v.at_mm, believed or (0, 0)))
        for tried in range(_LOOKS_FOR_CARRIAGE):
            frame = self.frame() if tried else frame
            for view in views[:1] if believed else views:
                if carriage.shows(view, frame, profile):
                    if not believed:
                        arm.locate(ArmPoint(*view.at_mm))
                        self.corrections.append("The arm was found at one of its rests.")
                    return frame
        with suppress(UnverifiedError):  # a camera that was bumped has a better message
            self.check_screen(frame)
        arm.locate(None)
        raise PhysiclawError(
            "tracking",
            "the camera does not show the carriage at its rest, so its position is unknown",
            "Take away what hides it, or light the room. If it or the camera has been moved, run "
            "`physiclaw calibrate --check`.",
        )

    def tip_beside_glass(self) -> ArmPoint | None:
        """Where the markers show the tip, if that is a rest and a press would miss the screen."""
        profile, to_mm = self.profile, self.profile.carriage_to_mm
        if not (profile.bed_markers and to_mm):
            return None
        seen = markers.find(frame := self.frame(), profile)
        marker = markers.carriage_mm(seen, profile)
        if marker is None or not self._camera_is_still(seen):
            return None
        tip = to_mm.to_arm(marker)
        # Only at a rest does the arm hide nothing, so that a phone which has slid is noticed.
        if min(math.dist(tip, rest) for rest in (profile.park, *profile.rests)) > _OFF_PARK_MM:
            return None
        self.check_screen(frame)
        is_clear = self.profile.beyond_screen_mm(tip)[0] > _TIP_RADIUS_MM + _OFF_PARK_MM
        return tip if is_clear else None

    def _is_as_calibrated(self, seen: dict[int, Points]) -> bool:
        profile, believed = self.profile, self._arm.position
        if profile.bed_markers and not self._camera_is_still(seen):
            return False
        if not (to_mm := profile.carriage_to_mm):
            return True
        marker = markers.carriage_mm(seen, profile)
        assert believed
        return marker is not None and math.dist(to_mm.to_arm(marker), believed) <= _PUSH_MM

    def _slips_mm(self, seen: dict[int, Points]) -> list[float]:
        """Of each bed marker that is in view, least first."""
        to_mm, known = self.profile.camera_map.to_mm, self.profile.bed_markers
        slips = ((to_mm(seen[n]) - points(known[n])).mean(axis=0) for n in known if n in seen)
        return sorted(math.hypot(*slip) for slip in slips)

    def _camera_is_still(self, seen: dict[int, Points]) -> bool:
        """No bump leaves two markers where they were. The beam can clip and skew the others."""
        return sum(slip < _BUMP_MM for slip in self._slips_mm(seen)) > 1

    @property
    def _slack_mm(self) -> float:
        return _PUSH_MM if self._arm.parked else _OFF_PARK_MM

    def _adopt(self, correction: str, **changes: object) -> None:
        profile = self.profile.model_copy(update=changes)
        profile.save(self._folder)
        self.profile, self._arm.travel = profile, profile.travel()
        self.corrections.append(correction)

    def _correct_camera(self, seen: dict[int, Points]) -> bool:
        """Refit the camera to the bed markers if it was bumped, and say whether it was."""
        profile, old = self.profile, self.profile.camera_map
        if not profile.bed_markers or self._camera_is_still(seen):
            return False
        visible = [number for number in profile.bed_markers if number in seen]
        pixels = points([seen[number] for number in visible])
        mm = points([profile.bed_markers[number] for number in visible])
        if len(visible) < markers.FEWEST_ON_BED:
            raise PhysiclawError(
                "tracking",
                f"the camera sees only {len(visible)} of the bed markers",
                "Uncover them, light the room a little, or point the camera back at them; if they "
                f"are gone, {_RECALIBRATE}",
            )
        camera = CameraMap.fit(old.size, pixels, mm, old.radial)
        if distances(camera.to_mm(pixels), mm).max() > _LOOSE_MARKER_MM:
            raise PhysiclawError(
                "tracking", "a bed marker has moved", f"Stick it down, and {_RECALIBRATE}"
            )
        if not camera.sees(profile.screen_to_mm(CORNERS)):
            raise PhysiclawError(
                "tracking",
                "the camera was bumped, and the screen is now partly out of frame",
                "Point the camera back at the phone.",
            )
        bump_mm = self._slips_mm(seen)[-1]
        refitted = self._refit_carriage(
            profile.model_copy(update={"camera_map": camera}), seen, bump_mm
        )
        correction = f"The camera had moved by {bump_mm:.1f} mm; corrected."
        self._adopt(correction, camera_map=camera, carriage_to_mm=refitted)
        return True

    def _refit_carriage(
        self, profile: Profile, seen: dict[int, Points], bump_mm: float
    ) -> Affine | None:
        """A moved camera sees the raised marker from another angle, so it is fitted again."""
        if not (old := profile.carriage_to_mm):
            return None
        marker, believed = markers.carriage_mm(seen, profile), self._arm.position
        parallax = 1 - math.sqrt(abs(np.linalg.det(old.linear)))
        if marker is not None and believed:
            allowed_mm = self._slack_mm + _PARALLAX_MARGIN * parallax * bump_mm
            if math.dist(old.to_arm(marker), believed) > allowed_mm:
                self._arm.locate(None)
            elif fit := fit_carriage(self._arm, profile, self.frame):
                return fit
        raise PhysiclawError(
            "tracking",
            "the camera has moved, and the arm's position cannot be confirmed",
            "Point the camera so that it sees the carriage's marker, and run "
            "`physiclaw calibrate --check`.",
        )

    def _find_arm(self, seen: dict[int, Points]) -> None:
        if not (to_mm := self.profile.carriage_to_mm):
            return
        if (marker := markers.carriage_mm(seen, self.profile)) is None:
            if self._arm.position and not self._arm.parked:
                return  # it may be out of view here; park will tell
            raise PhysiclawError(
                "tracking",
                "the camera cannot see the carriage's marker",
                "Uncover it, or slide the carriage towards the screen's top left corner.",
            )
        found: ArmPoint = to_mm.to_arm(marker)
        if self._arm.position is None:
            self.corrections.append("The arm was found by its marker.")
        elif (push_mm := math.dist(found, self._arm.position)) <= self._slack_mm:
            return
        elif not self.profile.bed_markers:
            self._arm.locate(None)
            raise PhysiclawError(
                "tracking",
                "the carriage or the camera has moved, and only bed markers could tell which",
                "Run `physiclaw calibrate --check`.",
            )
        elif push_mm > 1:
            self.corrections.append(f"The carriage had been pushed by {push_mm:.1f} mm; corrected.")
        self._arm.locate(found)

    def check_screen(self, frame: Picture) -> None:
        """Follow a phone that has slid, or refuse if that cannot be measured."""
        profile = self.profile
        lit, outline = edges.measure(frame, profile)
        motion = edges.motion(lit, profile)
        # A dark page's first bright row passes for an edge. Four of them cannot all fit.
        if motion.sides < _ALL_SIDES and profile.body_mm:
            body = edges.motion(edges.beyond_body(outline, profile.body_mm), profile)
            if body.sides >= _MOST_SIDES and body.largest_mm < _SHIFT_MM:
                return
            if body.sides >= _MOST_SIDES and not profile.bed_markers:
                raise _shifted(body.largest_mm)
        if motion.sides >= _MOST_SIDES and motion.largest_mm < _SHIFT_MM:
            return
        if motion.sides < _ALL_SIDES:
            if landmarks.are_in_place(frame, profile):
                return
            raise UnverifiedError(
                "tracking",
                "the screen's edge is unclear, so the phone may have moved",
                "Show a light page, or put the phone back. A light sheet under it, in a lit room, "
                "lets its outline stand in for the edge on dark pages.",
            )
        if not profile.bed_markers:
            raise _shifted(motion.largest_mm)
        correction = f"The phone had moved by {motion.largest_mm:.1f} mm; corrected."
        self._adopt(correction, screen_to_mm=motion.on_screen.then(profile.screen_to_mm))


def _shifted(by_mm: float) -> PhysiclawError:
    return PhysiclawError(
        "tracking",
        f"the screen has shifted by {by_mm:.1f} mm, and without bed markers a moved phone "
        "cannot be told from a moved camera",
        f"Put it back, or {_RECALIBRATE}",
    )
