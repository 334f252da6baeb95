"""Setting a rig up from the console: camera, board, phone, Shortcuts and calibration."""

from __future__ import annotations

import io
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Literal

import segno
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from physiclaw.calibration.profile import is_calibrated, refuse_blind_press
from physiclaw.camera.devices import Identity
from physiclaw.camera.framing import hints
from physiclaw.control.arguments import Arguments, checked
from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.phone.rig import Rig
from physiclaw.server.bodies import Body, as_data_url
from physiclaw.server.calibrating import CalibrationJob, TwinOperator
from physiclaw.server.wording import error_in_words
from physiclaw.vision.pictures import decode, encode, scaled

_BY_HAND_S = 60


class _Progress(BaseModel):
    """What cannot be told from the rig's other files."""

    version: Literal[1] = 1
    camera: Identity | None = None
    done: list[str] = []


class _Jog(Arguments):
    x: float = Field(default=0, ge=-20, le=20)
    y: float = Field(default=0, ge=-20, le=20)
    tap: bool = False


@dataclass(frozen=True)
class ShortcutTest:
    name: str
    running: bool = True
    passed: bool = False
    words: str = "Now run the Shortcut on the phone."


class Guide:
    def __init__(self, rig: Rig, gate: Gate, helper: TwinOperator | None) -> None:
        self.rig, self._gate, self.helper = rig, gate, helper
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
        bridge = self.rig.bridge
        facts = dict.fromkeys(("camera", "board", "calibration"), self.rig.calibrated)
        facts["phone"] = bridge.pairing.paired
        return {
            "done": [*self._progress.done, *(step for step, true in facts.items() if true)],
            "may_fire": not is_calibrated(self.rig.folder),
            "page_open": bridge.page.size is not None,
            "refusal": bridge.refusal,
            "proposed_camera": self.proposed_camera and self.proposed_camera.name,
            "test": self._test and asdict(self._test),
            "calibration": self.job and self.job.progress(),
        }

    @property
    def may_show_secret(self) -> bool:
        return self._gate.state.redact.is_on_screen

    def choose_camera(self, identity: Identity, *, confirmed: bool = False) -> None:
        if self.rig.calibrated and identity != self.rig.tracker.profile.camera and not confirmed:
            self.proposed_camera = identity
            return
        self.proposed_camera = None
        with self._gate.exclusive("set-up"):
            self.rig.choose_camera(identity)
        self._progress.camera = identity
        self.tick("camera")

    def find_board(self) -> dict[str, str]:
        with self._gate.exclusive("set-up"):
            self.rig.connect_arm()
        self.tick("board")
        return {"port": self.rig.arm.find_port(), "firmware": self.rig.arm.firmware}

    def jog(self, jog: _Jog) -> None:
        if jog.tap:
            refuse_blind_press(self.rig.folder)
        with self._gate.bare_arm("a test of the stylus" if jog.tap else "a jog"):
            self.rig.arm.jog(jog.x, jog.y, tap=jog.tap)

    def begin_test(self, name: str) -> None:
        def run() -> None:
            test = ShortcutTest(name, False, False, "A bug ended the test. Please report it.")
            try:
                test = ShortcutTest(name, False, True, self._test_shortcut(name))
            except PhysiclawError as error:
                words = "{reason} {recovery}".format(**error_in_words(error.to_json()))
                test = ShortcutTest(name, False, False, words.strip())
            finally:
                self._test = test

        if self._test and self._test.running:
            raise PhysiclawError("busy", "a test is under way", "Cancel it first.")
        self._test, self._test_cancelled = ShortcutTest(name), False
        threading.Thread(target=run, name="shortcut test", daemon=True).start()

    def cancel_test(self) -> None:
        self._test_cancelled = True

    def _test_shortcut(self, name: str) -> str:
        """Wait for the person to run it by hand."""
        bridge = self.rig.bridge

        def check() -> None:
            if self._test_cancelled:
                raise PhysiclawError("cancelled", "the test was cancelled", "")
            if bridge.refusal:
                raise PhysiclawError(name, "the Shortcut ran, but was refused", bridge.refusal)

        with (
            self._gate.exclusive("set-up", check=check),
            bridge.expecting_upload() as upload,
            bridge.offering("physiclaw works") as offer,
        ):
            if self.helper:
                self.helper.run_shortcut(name)
            came = self.rig.arm.wait_for(
                lambda: offer.fetched if name == "clipboard" else upload.data, _BY_HAND_S
            )
        if not came:
            raise PhysiclawError(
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
            raise PhysiclawError("busy", "a calibration is under way", recovery)
        self.job = CalibrationJob(self.rig, self._gate, self.helper, check=check, guided=guided)
        return self.job

    def tick(self, step: str) -> None:
        self._progress.done = sorted({*self._progress.done, step})
        write_atomically(self._path, self._progress.model_dump_json().encode())


def guide_routes(guide: Guide) -> APIRouter:
    routes, rig = APIRouter(prefix="/api"), guide.rig

    @routes.post("/calibration")
    def begin(body: Body) -> dict[str, Any]:
        check, guided = bool(body.get("check")), bool(body.get("guided"))
        return guide.calibrate(check=check, guided=guided).progress()

    @routes.post("/calibration/progress")
    def progress(body: Body) -> dict[str, Any]:
        if not (job := guide.job):
            raise PhysiclawError("calibration", "none is under way", "Calibrate again.")
        if body.get("cancel"):
            job.cancel()
        if body.get("proceed"):
            job.proceed()
        return job.progress()

    @routes.get("/console/cameras")
    def cameras() -> list[dict[str, Any]]:
        chosen = rig.camera.identity
        return [{"identity": each, "chosen": each == chosen} for each in rig.camera.connected()]

    def connected(body: Body) -> Identity | None:
        return next((c for c in rig.camera.connected() if c.model_dump() == body), None)

    @routes.post("/console/preview")
    def preview(body: Body) -> dict[str, Any]:
        """A raw frame of the camera named, or else of the one in use."""
        frame = rig.camera.preview(named) if (named := connected(body)) else rig.camera.frame()
        if rig.arm.is_log_paused or guide.may_show_secret:
            raise PhysiclawError("secret", "the screen may show a secret", "Leave that page.")
        small = encode(scaled(frame, min(1, 1280 / frame.shape[1])), ".jpg")
        return {"image": as_data_url(small), "hints": hints(frame) if named else []}

    @routes.post("/console/camera")
    def choose_camera(body: Body) -> dict[str, bool]:
        if not (identity := connected(body)):
            raise PhysiclawError("camera", "that camera is not connected", "Look for it again.")
        guide.choose_camera(identity)
        return {"chosen": not guide.proposed_camera}

    @routes.post("/console/camera/confirm")
    def confirm_camera(body: Body) -> None:
        proposed, guide.proposed_camera = guide.proposed_camera, None
        if proposed and body.get("yes") is True:
            guide.choose_camera(proposed, confirmed=True)

    routes.post("/console/board")(guide.find_board)

    @routes.post("/console/jog")
    def jog(body: Body) -> None:
        guide.jog(checked("jog", _Jog, body))

    @routes.get("/console/addresses")
    def addresses() -> list[dict[str, str]]:
        def code(url: str) -> str:
            segno.make(url).save(png := io.BytesIO(), "png", scale=6)
            return as_data_url(png.getvalue(), "png")

        return [
            {
                "base": base,
                "page": page,
                "code": code(page),
                "screenshot": f"{base}/api/bridge/screenshot",
                "clipboard": f"{base}/api/bridge/clipboard",
            }
            for base, page in zip(rig.bridge.urls, rig.bridge.page_urls(), strict=True)
        ]

    @routes.post("/console/scan")
    def scan() -> None:
        if guide.helper:
            guide.helper.open_page(rig.bridge.page_urls()[0])

    @routes.post("/console/shortcut/{name}")
    def shortcut(name: Literal["screenshot", "clipboard"]) -> None:
        guide.begin_test(name)

    routes.delete("/console/shortcut")(guide.cancel_test)

    @routes.get("/console/residuals")
    def residuals() -> Response:
        path = rig.folder / "residuals.png"
        return Response(path.read_bytes() if path.is_file() else b"", media_type="image/png")

    return routes
