"""Setting a rig up from the console: camera, board, phone, Shortcuts and calibration."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from physiclaw.calibration.profile import is_calibrated, refuse_blind_press
from physiclaw.camera.devices import Identity
from physiclaw.control.arguments import Arguments
from physiclaw.control.gate import Activity, Gate
from physiclaw.errors import BusyError, CancelledError, PhysiclawError, ShortcutError
from physiclaw.files import read_record, write_atomically
from physiclaw.phone.rig import Rig
from physiclaw.setup.calibration_job import CalibrationJob, TwinOperator
from physiclaw.setup.troubles import troubles
from physiclaw.vision.pictures import decode

_BY_HAND_S = 60
_SET_UP = Activity("set-up")
Shortcut = Literal["screenshot", "clipboard"]


class _Progress(BaseModel):
    """What cannot be told from the rig's other files."""

    version: Literal[1] = 1
    camera: Identity | None = None
    done: list[str] = []


class Jog(Arguments):
    x: float = Field(default=0, ge=-20, le=20)
    y: float = Field(default=0, ge=-20, le=20)
    tap: bool = False


@dataclass(frozen=True)
class ShortcutTest:
    name: str
    running: bool = True
    passed: bool = False
    words: str = "Now run the Shortcut on the phone."
    troubles: frozenset[str] = frozenset()


class Guide:
    def __init__(
        self,
        rig: Rig,
        gate: Gate,
        helper: TwinOperator | None,
        in_words: Callable[[PhysiclawError], str],
    ) -> None:
        self.rig, self._gate, self.helper, self._in_words = rig, gate, helper, in_words
        self._path, self._progress = rig.folder / "setup.json", _Progress()
        self.job: CalibrationJob | None = None
        self.proposed_camera: Identity | None = None
        """One that would cost the profile, and waits for the owner to confirm it."""
        self._test: ShortcutTest | None = None
        self._test_cancelled = False
        with suppress(PhysiclawError):  # then the guide merely starts from its first step
            self._progress = read_record(self._path, _Progress, "setup", "") or self._progress
        rig.camera.identity = rig.camera.identity or self._progress.camera

    def state(self) -> dict[str, Any]:
        bridge, now = self.rig.bridge, troubles(status := self.rig.status(), self._gate)
        done = dict.fromkeys(("camera", "board", "calibration"), self.rig.calibrated)
        done |= {"phone": bridge.pairing.paired} | dict.fromkeys(self._progress.done, True)
        for step, device in (("camera", "camera"), ("board", "arm")):
            done[step] &= not status[device]["error"]
        test, job = self._test, self.job
        return {
            "done": [step for step, is_done in done.items() if is_done],
            "has_profile": is_calibrated(self.rig.folder),
            "has_shortcuts": bool(self.rig.platform.button),
            "page_open": bridge.page.size is not None,
            "refusal": bridge.page.refusal,
            "proposed_camera": self.proposed_camera and self.proposed_camera.name,
            "test": asdict(test) | {"troubles": []} if test and test.troubles <= now else None,
            "calibration": job.progress() if job and job.troubles <= now else None,
        }

    @property
    def may_show_secret(self) -> bool:
        return self._gate.state.redact.is_on_screen

    def choose_camera(self, identity: Identity, *, confirmed: bool = False) -> None:
        if self.rig.calibrated and identity != self.rig.tracker.profile.camera and not confirmed:
            self.proposed_camera = identity
            return
        self.proposed_camera = None
        with self._gate.exclusive(_SET_UP):
            self.rig.choose_camera(identity)
        self._progress.camera = identity
        self.tick("camera")

    def find_board(self) -> dict[str, str]:
        with self._gate.exclusive(_SET_UP):
            self.rig.connect_arm()
        self.tick("board")
        return {"port": self.rig.arm.find_port(), "firmware": self.rig.arm.firmware}

    def jog(self, jog: Jog) -> None:
        if jog.tap:
            refuse_blind_press(self.rig.folder)
        with self._gate.bare_arm(Activity("a test of the stylus" if jog.tap else "a jog")):
            self.rig.arm.jog(jog.x, jog.y, tap=jog.tap)

    def begin_test(self, name: Shortcut) -> None:
        def run() -> None:
            test = ShortcutTest(name, False, False, "A bug ended the test. Please report it.")
            try:
                test = ShortcutTest(name, False, True, self._test_shortcut(name))
            except PhysiclawError as error:
                test = ShortcutTest(name, False, False, self._in_words(error))
                test = replace(test, troubles=troubles(self.rig.status(), self._gate))
            finally:
                self._test = test

        if self._test and self._test.running:
            raise BusyError("a test is under way", "Cancel it first.")
        self._test, self._test_cancelled = ShortcutTest(name), False
        threading.Thread(target=run, name="shortcut test", daemon=True).start()

    def cancel_test(self) -> None:
        self._test_cancelled = True

    def _test_shortcut(self, name: Shortcut) -> str:
        """Wait for the person to run it by hand."""
        bridge = self.rig.bridge

        def check() -> None:
            if self._test_cancelled:
                raise CancelledError("the test was cancelled", "")
            if bridge.refusal:
                raise ShortcutError(name, "the Shortcut ran, but was refused", bridge.refusal)

        with (
            self._gate.exclusive(_SET_UP, check=check),
            bridge.expecting_upload() as upload,
            bridge.offering("physiclaw works") as offer,
        ):
            if self.helper:
                self.helper.run_shortcut(name)
            came = self.rig.arm.wait_for(
                lambda: offer.fetched if name == "clipboard" else upload.data, _BY_HAND_S
            )
        if not came:
            raise ShortcutError(
                name,
                f"nothing came from the phone in {_BY_HAND_S} s",
                "Check the address letter by letter, and allow what the phone asks.",
            )
        message = 'The phone fetched "physiclaw works". Paste anywhere to see it.'
        if name == "screenshot":
            height, width = decode(upload.data or b"", "the screenshot").shape[:2]
            message = f"A screenshot of {width} × {height} arrived."
        self.tick(name)
        return message

    def calibrate(self, *, check: bool, guided: bool) -> CalibrationJob:
        if self.job and self.job.running:
            recovery = "Finish it, or end it with `physiclaw stop`."
            raise BusyError("a calibration is under way", recovery)
        self.job = CalibrationJob(self.rig, self._gate, self.helper, check=check, guided=guided)
        return self.job

    def tick(self, step: str) -> None:
        self._progress.done = sorted({*self._progress.done, step})
        write_atomically(self._path, self._progress.model_dump_json().encode())
