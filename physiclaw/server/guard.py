"""Keep web pages in the owner's browser from driving the rig."""

from __future__ import annotations

from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from physiclaw.errors import PhysiclawError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def refusal(error: PhysiclawError, status: int) -> JSONResponse:
    return JSONResponse({"error": error.reason, **error.to_json()}, status)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "http" and self._check(Headers(scope=scope))
        await (refused or self._app)(scope, receive, send)

    def _check(self, headers: Headers) -> JSONResponse | None:
        host, recovery = headers.get("host", ""), "Call http://127.0.0.1 directly."
        # A page can point its own name at this machine, but cannot hide that name.
        if host.rpartition(":")[0].strip("[]") not in _LOOPBACK and host not in _LOOPBACK:
            return refusal(PhysiclawError("server", "that Host is not this machine", recovery), 421)
        if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
            return refusal(PhysiclawError("server", "that Origin is another site", recovery), 403)
        return None
