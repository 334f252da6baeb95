"""The routes on the phone's port. It faces the local network, so it serves nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, FiniteFloat, ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.types import Message

from physiclaw.bridge.addresses import lan_addresses, local_name
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.page import PagePoint, PageSize
from physiclaw.hosting import hosted

MAX_UPLOAD_BYTES = 30 * 2**20
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|....ftyp(hei|mif|msf)", re.DOTALL)
_NO_STORE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_SEND_A_FILE = "set Request Body to File, and File to Screenshot"
_RESCAN = "scan the QR code that the computer shows now"
_OLD_CODE = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>physiclaw</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<p style="margin: 40vh 2em; font: 17px system-ui; text-align: center">This code is an old one:
{_RESCAN}.</p></html>"""


class _Poll(PageSize, frozen=True):
    shown: str
    tab: str = ""


class _Touch(BaseModel):
    x: FiniteFloat
    y: FiniteFloat
    on_screen: tuple[FiniteFloat, FiniteFloat] | None = None


async def _body(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"the limit is {limit} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def _file_in_form(request: Request, body: bytes) -> bytes:
    async def again() -> Message:
        return {"type": "http.request", "body": body}

    async with Request(request.scope, again).form() as form:
        file = next((value for value in form.values() if isinstance(value, UploadFile)), None)
        return await file.read() if file else b""


def phone_app(bridge: Bridge) -> FastAPI:
    app = FastAPI(openapi_url=None)

    def sender(request: Request) -> str:
        return request.client.host if request.client else ""

    def admit(request: Request, *, or_paired_phone: bool = False) -> None:
        has_token = bridge.pairing.accepts(request.query_params.get("token", ""))
        if not (has_token or (or_paired_phone and bridge.pairing.is_phone(sender(request)))):
            why = "this is not the paired phone, or its address has changed"
            raise HTTPException(
                403, f"{why if or_paired_phone else 'this code is an old one'}: {_RESCAN}"
            )

    def refusal(request: Request, reason: str, status: int) -> Response:
        if status == HTTPStatus.METHOD_NOT_ALLOWED:
            right = "POST" if request.url.path.endswith("screenshot") else "GET"
            reason = f"in Get Contents of URL, set Method to {right}"
        if status != HTTPStatus.NOT_FOUND:
            refuser = bridge if request.url.path.startswith("/api/") else bridge.page
            refuser.refusal = f"The caller at {sender(request)} was told: {reason}."
        if request.url.path == "/bridge":
            return HTMLResponse(_OLD_CODE, status, _NO_STORE)
        return JSONResponse({"error": reason}, status)

    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: HTTPException) -> Response:
        return refusal(request, error.detail, error.status_code)

    @app.exception_handler(ValidationError)
    async def malformed(request: Request, error: ValidationError) -> Response:
        problem = error.errors()[0]
        if {*problem["loc"]} & {*PageSize.model_fields}:
            return refusal(request, "this page is not the size of a phone's: undo any zoom", 400)
        return refusal(request, problem["msg"], 400)

    @app.post("/api/bridge/screenshot")
    async def screenshot(request: Request) -> dict[str, int | bool]:
        if (upload := bridge.upload) is None or upload.data is not None:
            raise HTTPException(403, "no screenshot was asked for")
        admit(request, or_paired_phone=True)
        data = await _body(request, MAX_UPLOAD_BYTES)
        is_form = request.headers.get("content-type", "").startswith("multipart/")
        if is_form and not _PICTURE.match(data):
            data = await _file_in_form(request, data)
        if not data:
            raise HTTPException(400, f"the upload is empty, so {_SEND_A_FILE}")
        if not _PICTURE.match(data):
            raise HTTPException(415, f"that is no PNG, JPEG, WebP or HEIC, so {_SEND_A_FILE}")
        if bridge.upload is not upload or upload.data is not None:
            raise HTTPException(409, "the request lapsed during the upload")
        upload.data = data
        return {"ok": True, "size": len(data)}

    @app.get("/api/bridge/clipboard")
    async def clipboard(request: Request) -> Response:
        admit(request, or_paired_phone=True)
        if (offer := bridge.offer) is None:
            return Response(status_code=204)
        offer.fetched = True
        return Response(offer.text, media_type="text/plain", headers=_NO_STORE)

    @app.get("/bridge")
    def page(request: Request) -> Response:
        admit(request)
        bridge.pairing.pair(sender(request))
        bridge.page.refusal = ""
        html = (files("physiclaw.bridge") / "page.html").read_bytes()
        return HTMLResponse(html, headers=_NO_STORE)

    @app.post("/bridge/state")
    async def state(request: Request) -> dict[str, str]:
        admit(request)
        poll = _Poll.model_validate_json(await _body(request, 1024))
        if not bridge.page.follows(poll.tab):
            raise HTTPException(409, "the page has been opened elsewhere since")
        size = PageSize(width=poll.width, height=poll.height, scale=poll.scale)
        return {"picture": bridge.page.polled(size, poll.shown)}

    @app.get("/bridge/picture")
    def picture(request: Request) -> Response:
        admit(request)
        if (png := bridge.page.picture()) is None:
            raise HTTPException(404, "there is nothing to show")
        return Response(png, media_type="image/png", headers=_NO_STORE)

    @app.post("/bridge/touch")
    async def touch(request: Request) -> dict[str, bool]:
        admit(request)
        point = _Touch.model_validate_json(await _body(request, 1024))
        bridge.page.touches.append(on_page := PagePoint(point.x, point.y))
        if point.on_screen:
            bridge.page.on_screen.append((on_page, point.on_screen))
        return {"ok": True}

    return app


@contextmanager
def listening(bridge: Bridge, address: str, port: int) -> Iterator[None]:
    """Serve the phone on `address`, or on every interface if it is empty."""
    with hosted(phone_app(bridge), address or "0.0.0.0", port) as bound:
        hosts = [address] if address else lan_addresses() or ["127.0.0.1"]
        if not hosts[0].startswith("127."):
            hosts.append(local_name())
        bridge.urls = [f"http://{host}:{bound}" for host in hosts]
        yield
