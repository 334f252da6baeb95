"""Setting a rig up from the console: camera, board, phone, Shortcuts and calibration."""

from __future__ import annotations

import io
from contextlib import suppress
from typing import Annotated, Any, Literal

import segno
from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from physiclaw.camera.devices import Identity
from physiclaw.camera.framing import hints
from physiclaw.control.gate import Gate
from physiclaw.control.targets import Arguments, checked
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.phone.rig import Rig
from physiclaw.server.bodies import as_data_url, json_object
from physiclaw.server.calibrating import CalibrationJob, Hands
from physiclaw.vision.pictures import decode, encode, scaled

Body = Annotated[dict[str, Any], Depends(json_object)]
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


class Guide:
    def __init__(self, rig: Rig, gate: Gate, helper: Hands | None) -> None:
        self.rig, self._gate, self.helper = rig, gate, helper
        self._path, self._progress = rig.folder / "setup.json", _Progress()
        self.job: CalibrationJob | None = None
        with suppress(PhysiclawError):  # then the guide merely starts from its first step
            self._progress = read_record(self._path, _Progress, "setup", "") or self._progress
        rig.camera.identity = rig.camera.identity or self._progress.camera

    def state(self) -> dict[str, Any]:
        bridge = self.rig.bridge
        facts = dict.fromkeys(("camera", "board", "calibration"), self.rig.calibrated)
        facts["phone"] = bridge.pairing.paired
        return {
            "done": [*self._progress.done, *(step for step, true in facts.items() if true)],
            "page_open": bridge.page.size is not None,
            "calibration": self.job and self.job.progress(),
        }

    def choose_camera(self, identity: Identity) -> None:
        with self._gate.exclusive("set-up"):
            self.rig.choose_camera(identity)
        self._progress.camera = identity
        self._tick("camera")

    def find_board(self) -> dict[str, str]:
        with self._gate.exclusive("set-up"):
            self.rig.connect_arm()
        self._tick("board")
        return {"port": self.rig.arm.find_port(), "firmware": self.rig.arm.firmware}

    def jog(self, jog: _Jog) -> None:
        with self._gate.exclusive("set-up"):
            self.rig.arm.jog(jog.x, jog.y, tap=jog.tap)

    def test_shortcut(self, name: Literal["screenshot", "clipboard"]) -> str:
        """Wait for the person to run it by hand."""
        bridge = self.rig.bridge
        with (
            self._gate.exclusive("set-up"),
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
        self._tick(name)
        return message

    def calibrate(self, *, check: bool, guided: bool) -> CalibrationJob:
        if self.job and self.job.running:
            recovery = "Finish it, or end it with `physiclaw stop`."
            raise PhysiclawError("busy", "a calibration is under way", recovery)
        self.job = CalibrationJob(self.rig, self._gate, self.helper, check=check, guided=guided)
        return self.job

    def _tick(self, step: str) -> None:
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
        if rig.arm.hushed:
            raise PhysiclawError("secret", "a secret is being entered", "Wait a moment.")
        small = encode(scaled(frame, min(1, 1280 / frame.shape[1])), ".jpg")
        return {"image": as_data_url(small), "hints": hints(frame) if named else []}

    @routes.post("/console/camera")
    def choose_camera(body: Body) -> None:
        if not (identity := connected(body)):
            raise PhysiclawError("camera", "that camera is not connected", "Look for it again.")
        guide.choose_camera(identity)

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
    def shortcut(name: Literal["screenshot", "clipboard"]) -> dict[str, str]:
        return {"news": guide.test_shortcut(name)}

    @routes.get("/console/residuals")
    def residuals() -> Response:
        path = rig.folder / "residuals.png"
        return Response(path.read_bytes() if path.is_file() else b"", media_type="image/png")

    return routes
