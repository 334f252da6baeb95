"""Keep strangers, and web pages in the owner's browser, from driving the rig."""

from __future__ import annotations

import secrets
from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from physiclaw.errors import PhysiclawError
from physiclaw.proxies import LOOPBACK


def refusal(error: PhysiclawError, status: int) -> JSONResponse:
    return JSONResponse({"error": error.reason, **error.to_json(), **error.listing}, status)


def matches(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


class Guard:
    def __init__(self, app: ASGIApp, token: str, owner_token: str) -> None:
        self._app, self._token = app, token
        self._bearers = f"Bearer {token}", f"Bearer {owner_token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "http" and self._check(scope)
        await (refused or self._app)(scope, receive, send)

    def _check(self, scope: Scope) -> JSONResponse | None:
        headers, sender = Headers(scope=scope), scope["client"][0]
        host, recovery = headers.get("host", ""), "Call http://127.0.0.1 directly."
        # A page can point its own name at this machine, but cannot hide that name.
        named_here = host in LOOPBACK or host.rpartition(":")[0].strip("[]") in LOOPBACK
        if not (named_here and sender in LOOPBACK):
            if not self._token:
                return refusal(
                    PhysiclawError("server", "that Host is not this machine", recovery), 421
                )
            # The console's own files hold nothing, and must load before it can ask for a token.
            public = scope["path"] == "/" or scope["path"].startswith("/console/")
            given = headers.get("authorization", "")
            if not (public or any(matches(given, bearer) for bearer in self._bearers)):
                recovery = (
                    "Put the server's access-token in PHYSICLAW_TOKEN, or send it as a Bearer."
                )
                return refusal(
                    PhysiclawError("server", "the token is missing or wrong", recovery), 401
                )
        if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
            return refusal(PhysiclawError("server", "that Origin is another site", recovery), 403)
        return None
