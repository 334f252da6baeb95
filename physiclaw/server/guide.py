"""The routes of the console's Set-up."""

from __future__ import annotations

import io
from typing import Any

import segno
from fastapi import APIRouter, Response

from physiclaw.camera.devices import Identity
from physiclaw.camera.framing import hints
from physiclaw.control.arguments import checked
from physiclaw.errors import PhysiclawError
from physiclaw.server.bodies import JsonBody, as_data_url
from physiclaw.setup.guide import Guide, Jog, Shortcut
from physiclaw.vision.pictures import encode, scaled


def guide_routes(guide: Guide) -> APIRouter:
    routes, rig = APIRouter(prefix="/api"), guide.rig

    @routes.post("/calibration")
    def begin(body: JsonBody) -> dict[str, Any]:
        check, guided = bool(body.get("check")), bool(body.get("guided"))
        return guide.calibrate(check=check, guided=guided).progress()

    @routes.post("/calibration/progress")
    def progress(body: JsonBody) -> dict[str, Any]:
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

    def connected(body: JsonBody) -> Identity | None:
        return next((c for c in rig.camera.connected() if c.model_dump() == body), None)

    @routes.post("/console/preview")
    def preview(body: JsonBody) -> dict[str, Any]:
        """A raw frame of the camera named, or else of the one in use."""
        frame = rig.camera.preview(named) if (named := connected(body)) else rig.camera.frame()
        if rig.arm.is_log_paused or guide.may_show_secret:
            raise PhysiclawError("secret", "the screen may show a secret", "Leave that page.")
        small = encode(scaled(frame, min(1, 1280 / frame.shape[1])), ".jpg")
        return {"image": as_data_url(small), "hints": hints(frame) if named else []}

    @routes.post("/console/camera")
    def choose_camera(body: JsonBody) -> dict[str, bool]:
        if not (identity := connected(body)):
            raise PhysiclawError("camera", "that camera is not connected", "Look for it again.")
        guide.choose_camera(identity)
        return {"chosen": not guide.proposed_camera}

    @routes.post("/console/camera/confirm")
    def confirm_camera(body: JsonBody) -> None:
        proposed, guide.proposed_camera = guide.proposed_camera, None
        if proposed and body.get("yes") is True:
            guide.choose_camera(proposed, confirmed=True)

    routes.post("/console/board")(guide.find_board)

    @routes.post("/console/jog")
    def jog(body: JsonBody) -> None:
        guide.jog(checked("jog", Jog, body))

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
                **rig.bridge.shortcut_urls(base),
            }
            for base, page in zip(rig.bridge.urls, rig.bridge.page_urls(), strict=True)
        ]

    @routes.post("/console/scan")
    def scan() -> None:
        if guide.helper:
            guide.helper.open_page(rig.bridge.page_urls()[0])

    @routes.post("/console/shortcut/{name}")
    def shortcut(name: Shortcut) -> None:
        guide.begin_test(name)

    routes.delete("/console/shortcut")(guide.cancel_test)

    @routes.get("/console/residuals")
    def residuals() -> Response:
        path = rig.folder / "residuals.png"
        return Response(path.read_bytes() if path.is_file() else b"", media_type="image/png")

    return routes
