"""The routes that a server has only with the twin."""

from __future__ import annotations

from ipaddress import ip_address
from typing import Any

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from physiclaw.control.arguments import Arguments, checked
from physiclaw.control.gate import Gate
from physiclaw.errors import BusyError, PhysiclawError
from physiclaw.server.bodies import JsonBody
from physiclaw.server.rights import Rights
from physiclaw.sim.browser.launch import address_of
from physiclaw.sim.twin import Twin


class _Page(Arguments):
    url: str = Field(min_length=1)


def twin_routes(twin: Twin, gate: Gate, rights: Rights) -> APIRouter:
    routes = APIRouter(prefix="/sim")
    routes.get("/state")(twin.state)
    routes.post("/message")(twin.receive)

    @routes.post("/open", dependencies=[Depends(rights.beyond_delegation)])
    def open_page(body: JsonBody, request: Request) -> dict[str, Any]:
        url = address_of(checked("/sim/open", _Page, body).url)
        local = request.client and ip_address(request.client.host).is_loopback
        if url.lower().startswith("file:") and not local:
            reason = "only a caller on this machine may open its files"
            raise PhysiclawError("owner", reason, "Serve the page over HTTP.")
        if gate.activity.is_preparing:
            raise BusyError("the twin is being calibrated", "Try again shortly.")
        twin.open(url)
        return twin.state()

    return routes
