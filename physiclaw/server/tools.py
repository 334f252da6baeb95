"""The routes for tools, leases and approvals."""

from __future__ import annotations

import asyncio
import threading
from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool

from physiclaw.client import HURRY_HEADER, LEASE_HEADER
from physiclaw.control.arguments import Arguments, Label, checked
from physiclaw.control.contract import Contract
from physiclaw.control.gate import Gate
from physiclaw.control.protocol import Spec
from physiclaw.errors import ApprovalError
from physiclaw.server.bodies import JsonBody, json_object
from physiclaw.server.guard import matches
from physiclaw.server.rights import Rights
from physiclaw.server.threads import in_own_thread
from physiclaw.tasks.delegation import DELEGATED


class _Secret(Arguments):
    value: Label


def every_tool(gate: Gate, *, delegate_only: bool = False) -> list[Spec]:
    specs = [*gate.offered(), *(service.spec for service in gate.services.values())]
    return [spec for spec in specs if spec.name in DELEGATED or not delegate_only]


def tool_routes(gate: Gate, rights: Rights) -> APIRouter:
    routes, guarded = APIRouter(prefix="/api"), [Depends(rights.beyond_delegation)]

    async def call(request: Request) -> dict[str, Any]:
        name, arguments = request.url.path.rpartition("/")[2], await json_object(request)
        rights.admit(name, arguments, owner=rights.is_owner(request))
        lease, cancelled = request.headers.get(LEASE_HEADER, ""), threading.Event()

        async def notice_hang_up() -> None:
            await request.receive()  # with the body read, only the end of the connection is left
            cancelled.set()

        watch = asyncio.create_task(notice_hang_up())
        try:
            result = await run_in_threadpool(
                gate.call,
                name,
                arguments,
                lease=lease,
                cancelled=cancelled,
                is_hurried=HURRY_HEADER in request.headers,
            )
        finally:
            watch.cancel()
        return result.to_json()

    for spec in every_tool(gate):
        routes.post(
            f"/tools/{spec.name}",
            summary=spec.name,
            operation_id=spec.name,
            description=spec.description,
            openapi_extra={
                "requestBody": {"content": {"application/json": {"schema": spec.schema}}}
            },
        )(call)
    routes.post("/tools/{unknown}", include_in_schema=False)(call)

    @routes.get("/tools", include_in_schema=False)
    async def tools() -> dict[str, Any]:
        served = every_tool(gate, delegate_only=rights.delegate_only)
        return {"body": list(map(asdict, gate.offered())), "served": list(map(asdict, served))}

    @routes.post("/lease", dependencies=guarded)
    def take_lease(body: JsonBody, request: Request) -> dict[str, str]:
        """Keep other callers out. Send it back in the Physiclaw-Lease header. With a `contract`
        in the body, the calls are held to that."""
        contract = checked("contract", Contract, body["contract"]) if "contract" in body else None
        rights.admit("", body.get("contract", {}), owner=rights.is_owner(request))
        return {"lease": gate.take_lease(contract, str(body.get("run", "")))}

    @routes.post("/lease/chat", include_in_schema=False)
    def take_chat_lease(request: Request) -> dict[str, str]:
        rights.require_owner(request)
        return {"lease": gate.take_chat_lease(request.headers.get(LEASE_HEADER, ""))}

    @routes.post("/lease/secret", dependencies=guarded, include_in_schema=False)
    async def keep_secret(body: JsonBody, request: Request) -> dict[str, str]:
        value = checked("the secret", _Secret, body).value
        return {"name": gate.keep_secret(request.headers.get(LEASE_HEADER, ""), value)}

    @routes.delete("/lease")
    async def end_lease(body: JsonBody, request: Request) -> dict[str, bool]:
        ending = (str(body.get(key, ""))[:1000] for key in ("status", "summary"))
        await in_own_thread(partial(gate.end_lease, request.headers.get(LEASE_HEADER, ""), *ending))
        return {"ok": True}

    @routes.get("/approvals")
    async def pending() -> dict[str, str]:
        """The actions that wait for the owner, by id."""
        return gate.approvals()

    @routes.delete("/approvals/{name}")
    async def take_back(name: str, request: Request) -> dict[str, bool]:
        """Take back a refusal. It needs the owner token in the Physiclaw-Owner header."""
        rights.require_owner(request)
        gate.state.approvals.take_back(name)
        return {"ok": True}

    @routes.post("/approvals/{name}")
    async def answer(name: str, body: JsonBody, request: Request) -> dict[str, bool]:
        """Answer with {"approve": true or false, "owner_token": ...}."""
        if not (
            rights.is_owner(request) or matches(str(body.get("owner_token")), rights.owner_token)
        ):
            recovery = "Answer on the server's machine, with its PHYSICLAW_DIR."
            raise ApprovalError("that is not the owner token", recovery)
        gate.answer(name, body.get("approve") is True)
        return {"ok": True}

    return routes
