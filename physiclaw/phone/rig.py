"""The devices, kept running, and the calibration that ties them together."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from physiclaw.arm.arm import Arm
from physiclaw.bridge.bridge import Bridge
from physiclaw.calibration.procedure import Calibration, Person
from physiclaw.calibration.profile import Profile
from physiclaw.calibration.tracking import Look, Tracker, require_carriage_check
from physiclaw.camera.camera import Camera
from physiclaw.camera.devices import Identity
from physiclaw.camera.optics import HUNTING_S
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.events import Events
from physiclaw.files import require_room
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.supervisor import Supervisor
from physiclaw.vision.pictures import Picture

# A frame counts as 0.17 s old when it arrives, though most are younger.
_ON_ITS_WAY_S = 0.2
# So long before it stops beside the screen, the arm has less than 7 mm to go, and usually 1.
_BRAKING_S = 0.12
# The longest move is over before the last two of these, which then agree to within so much.
_LOOKS_FOR_TIP, _STILL_MM = 4, 0.5


class Rig:
    def __init__(
        self,
        arm: Arm,
        camera: Camera,
        bridge: Bridge,
        platform: PhonePlatform,
        clock: Clock,
        folder: Path,
    ) -> None:
        self.arm, self.camera, self.bridge = arm, camera, bridge
        self.platform, self.clock, self.folder = platform, clock, folder
        self.events = Events()
        self._arm_supervisor = Supervisor("arm", self._open_arm, arm.close, clock, self.events)
        self._camera_supervisor = Supervisor(
            "camera", self._open_camera, camera.close, clock, self.events
        )
        arm.on_disconnect, camera.on_lost = (
            self._arm_supervisor.crashed,
            self._camera_supervisor.crashed,
        )
        self._tracker: Tracker | None = None
        self.phone_fault: PhysiclawError | None = None
        """Why its Shortcuts or presses last failed, until they work again."""
        self._no_profile = PhysiclawError(
            "profile",
            f"there is no calibration profile in {folder}",
            "Follow Set-up in the console, or run `physiclaw calibrate`.",
        )
        try:
            self._adopt(Profile.load(folder))
        except PhysiclawError as error:  # calibrating again must still be possible
            self._no_profile = error

    @property
    def calibrated(self) -> bool:
        return self._tracker is not None

    @property
    def tracker(self) -> Tracker:
        if self._tracker is None:
            raise self._no_profile
        return self._tracker

    def start(self, *, attended: bool = False) -> None:
        """Open what is not open. The first call belongs on the main thread, for the camera."""
        self.phone_fault = None
        self._camera_supervisor.start()
        # Opening the port can drop the stylus, which is not worth it for a rig that cannot look.
        was_tried = attended and self._arm_supervisor.state == "failed"
        if was_tried or (self.calibrated and self._camera_supervisor.state == "running"):
            self._arm_supervisor.start(attended=attended)

    def require(self) -> Tracker:
        """Raise whatever keeps the rig from working."""
        self.arm.latch.check()
        tracker = self.tracker
        self._camera_supervisor.require()
        self._arm_supervisor.require()
        return tracker

    def close(self) -> None:
        self._camera_supervisor.stop()
        self._arm_supervisor.stop()
        with suppress(PhysiclawError):  # then the next start does not trust the position
            self.arm.park()
        self.arm.close()
        self.camera.close()

    def stop(self) -> None:
        self.arm.stop()
        self.events.publish({"stopped": True})

    def clear_stop(self) -> None:
        self.arm.latch.clear()
        self.events.publish({"stopped": False})

    def status(self) -> dict[str, Any]:
        arm, problem = self.arm, None
        try:
            require_room(self.folder, by_writing=arm.could_not_write)
            profile = self.require().profile
            require_carriage_check(profile)
            if not profile.carriage_to_mm:
                arm.check_move(profile.park)
        except PhysiclawError as error:
            problem = error.to_json()
        return {
            "ready": problem is None,
            "problem": problem,
            "stopped": bool(arm.latch),
            "error_mm": self._tracker and self._tracker.profile.error_mm,
            "camera": self._camera_supervisor.status(),
            "arm": self._arm_supervisor.status()
            | {"firmware": arm.firmware, "heat": round(arm.heat, 2), "parked": arm.is_out_of_view}
            | {"located": arm.position is not None},
            "phone": {
                "state": "paired" if self.bridge.pairing.paired else "not paired",
                "error": self.phone_fault and self.phone_fault.to_json(),
            },
        }

    def choose_camera(self, identity: Identity) -> None:
        """The saved profile stays on disk, but is of no use with another camera."""
        if self._tracker and self._tracker.profile.camera != identity:
            self._tracker = None
            reason = "the profile was made with another camera"
            self._no_profile = PhysiclawError("profile", reason, "Calibrate again.")
        elif not self._tracker:
            with suppress(PhysiclawError):  # it may be the way back from a wrong choice
                saved = Profile.load(self.folder)
                self._adopt(saved if saved and saved.camera == identity else None)
        self._switch_camera(identity)
        self._camera_supervisor.start()
        self._camera_supervisor.require()

    def _switch_camera(self, identity: Identity) -> None:
        """One that is open must never stay so under another's name."""
        if identity != self.camera.identity:
            was_open = self._camera_supervisor.state != "stopped"
            self._camera_supervisor.stop()
            if was_open:
                self.camera.close()
            self.camera.identity = identity
            if was_open:
                self._camera_supervisor.start()

    def connect_arm(self) -> None:
        """On the word of a person who is watching, as opening the port can drop the stylus."""
        self._arm_supervisor.start(attended=True)
        self._arm_supervisor.require()

    def calibrate(self, person: Person, say: Callable[[str], None], *, check: bool = False) -> None:
        old = self.tracker.profile if check else self._tracker and self._tracker.profile
        # Everything that can be found wrong without the person's help is found first.
        self.arm.latch.check()
        self.arm.find_port()
        if not check and self._camera_supervisor.state != "running":
            self.camera.identity = None  # the old profile's camera may be gone for good
        self._camera_supervisor.start()
        self._camera_supervisor.require()
        if check:
            self._arm_supervisor.start()
        calibration = Calibration(
            self.arm,
            self.camera,
            self.bridge,
            self.platform,
            self.clock,
            self.folder,
            person,
            say,
            self.connect_arm,
        )
        try:
            self._adopt(calibration.check(old) if old and check else calibration.run())
        except BaseException:
            self.bridge.page.clear()
            if old:
                self._adopt(Profile.load(self.folder))
                with suppress(PhysiclawError):
                    self.camera.use(old.optics.apply)
            raise

    def _adopt(self, profile: Profile | None) -> None:
        if profile:
            self.camera.late_s = profile.optics.late_s
            self._tracker = Tracker(self.arm, profile, self.folder, self._look)
            self._switch_camera(profile.camera)

    def _open_arm(self, attended: bool) -> None:
        """Opening the port can drop the stylus. The camera can vouch for that, as a person can."""
        self.arm.connect(attended or (not self.arm.saved.parked and self._is_seen_beside_glass()))

    def _is_seen_beside_glass(self) -> bool:
        """And standing still: a board that has lost its host finishes the move it was given."""
        before = None
        for _ in range(_LOOKS_FOR_TIP):
            try:
                now = self.tracker.tip_beside_glass()
            except PhysiclawError:
                now = None
            if before and now and math.dist(before, now) < _STILL_MM:
                return True
            before = now
            self.clock.sleep(0.6)
        return False

    def _open_camera(self, _attended: bool) -> None:
        self.camera.open()
        if self._tracker:
            self.camera.use(self._tracker.profile.optics.apply)

    @property
    def _steady_at(self) -> float:
        """When automatic focus and exposure will have stopped hunting."""
        return self.arm.moved_at + (0 if self.tracker.profile.optics.locked else HUNTING_S)

    def _look(self) -> Picture:
        return self.camera.frame(max(self.clock.now(), self._steady_at))

    def next_frame(self) -> Picture:
        """The next to arrive, which was taken a moment ago, but after the arm had stopped."""
        return self.camera.frame(max(self.clock.now() - _ON_ITS_WAY_S, self._steady_at))

    def first_frame(self) -> tuple[Picture, float]:
        """One as soon as the arm hides nothing, and a time after which it was taken."""
        since = max(self.clock.now() - _ON_ITS_WAY_S, self._steady_at - _BRAKING_S)
        return self.camera.frame(since), since

    def frame_after(self, when: float) -> tuple[Look, float]:
        """A way to get the next to arrive that is no older, and a time after which it was taken."""
        since = max(when, self.clock.now() - _ON_ITS_WAY_S, self._steady_at)
        return partial(self.camera.frame, since), since
