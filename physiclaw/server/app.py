"""The routes on the control port."""

from __future__ import annotations

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Mapping
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import Route

from physiclaw.calibration.procedure import Person
from physiclaw.client import LEASE_HEADER
from physiclaw.control.gate import Gate
from physiclaw.control.result import Result
from physiclaw.control.tools import TOOLS
from physiclaw.errors import PhysiclawError
from physiclaw.phone.rig import Rig
from physiclaw.server.calibrating import CalibrationJob
from physiclaw.server.guard import Guard, matches, refusal
from physiclaw.server.mcp import mcp_server

# Any other phase is the rig's own trouble, which is 503.
_STATUS = {
    "tool": 404,
    "arguments": 422,
    "target": 422,
    "secret": 422,
    "typing": 422,
    "approval": 403,
    "time": 408,
    "busy": 409,
    "stop": 409,
}
_MOST_BYTES = 1_000_000


async def _json_object(request: Request) -> dict[str, Any]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            break
    try:
        if len(body) <= _MOST_BYTES and isinstance(arguments := json.loads(body or "{}"), dict):
            return arguments
    except (ValueError, RecursionError):
        pass
    raise PhysiclawError("arguments", "the body is not a JSON object of under 1 MB", "Send one.")


def _add_tools(app: FastAPI, gate: Gate) -> None:
    async def call(request: Request) -> dict[str, Any]:
        name, arguments = request.url.path.rpartition("/")[2], await _json_object(request)
        lease, cancelled = request.headers.get(LEASE_HEADER, ""), threading.Event()

        async def notice_hang_up() -> None:
            await request.receive()  # with the body read, only the end of the connection is left
            cancelled.set()

        watch = asyncio.create_task(notice_hang_up())
        try:
            result = await run_in_threadpool(
                gate.call, name, arguments, lease=lease, cancelled=cancelled
            )
        finally:
            watch.cancel()
        return result.to_json()

    @app.post("/api/lease")
    def take_lease() -> dict[str, str]:
        """Keep other callers out. Send it back in the Physiclaw-Lease header."""
        return {"lease": gate.take_lease()}

    @app.delete("/api/lease")
    async def end_lease(request: Request) -> dict[str, bool]:
        gate.end_lease(request.headers.get(LEASE_HEADER, ""))
        return {"ok": True}

    for tool in TOOLS.values():
        body = {"content": {"application/json": {"schema": tool.arguments.model_json_schema()}}}
        app.post(
            f"/api/tools/{tool.name}",
            summary=tool.name,
            operation_id=tool.name,
            description=tool.description,
            openapi_extra={"requestBody": body},
        )(call)
    app.post("/api/tools/{unknown}", include_in_schema=False)(call)


def _add_approvals(app: FastAPI, gate: Gate, owner_token: str) -> None:
    @app.get("/api/approvals")
    async def pending() -> dict[str, str]:
        """The actions that wait for the owner, by id."""
        return gate.policy.pending()

    @app.post("/api/approvals/{name}")
    async def answer(name: str, request: Request) -> Response:
        """Answer with {"approve": true or false, "owner_token": ...}."""
        body = await _json_object(request)
        if not matches(str(body.get("owner_token")), owner_token):
            recovery = "Answer on the server's machine, with its PHYSICLAW_DIR."
            return refusal(PhysiclawError("approval", "that is not the owner token", recovery), 403)
        gate.policy.answer(name, body.get("approve") is True)
        return JSONResponse({"ok": True})


def _add_calibration(app: FastAPI, rig: Rig, gate: Gate, helper: Person | None) -> None:
    job: CalibrationJob | None = None

    @app.post("/api/calibration", include_in_schema=False)
    async def begin(request: Request) -> dict[str, Any]:
        nonlocal job
        check = bool((await _json_object(request)).get("check"))
        if job and job.running:
            recovery = "Finish it, or end it with `physiclaw stop`."
            raise PhysiclawError("busy", "a calibration is under way", recovery)
        job = CalibrationJob(rig, gate, helper, check=check)
        return job.progress()

    @app.post("/api/calibration/progress", include_in_schema=False)
    async def progress(request: Request) -> dict[str, Any]:
        if job is None:
            raise PhysiclawError("calibration", "none is under way", "Calibrate again.")
        if (await _json_object(request)).get("proceed"):
            job.proceed()
        return job.progress()


def control_app(
    rig: Rig,
    gate: Gate,
    helper: Person | None,
    *,
    owner_token: str,
    access_token: str = "",
    elicitation: bool = False,
) -> FastAPI:
    """With a `helper`, calibration needs nobody. An `access_token` lets other machines call."""

    async def call(tool: str, arguments: Mapping[str, Any]) -> Result:
        cancelled = threading.Event()
        try:
            work = partial(gate.call, tool, arguments, cancelled=cancelled)
            return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
        finally:
            cancelled.set()

    mcp = StreamableHTTPSessionManager(
        mcp_server(call, gate.policy.answer if elicitation else None)
    )
    app = FastAPI(
        title="physiclaw",
        version=version("physiclaw"),
        docs_url=None,  # FastAPI's own pages load scripts from a CDN
        redoc_url=None,
        lifespan=lambda _: mcp.run(),
    )
    app.add_middleware(Guard, token=access_token)
    app.router.routes.append(Route("/mcp", StreamableHTTPASGIApp(mcp)))
    _add_approvals(app, gate, owner_token)
    _add_tools(app, gate)
    _add_calibration(app, rig, gate, helper)

    @app.exception_handler(PhysiclawError)
    async def refuse(_: Request, error: PhysiclawError) -> Response:
        return refusal(error, _STATUS.get(error.phase, 503))

    # These two must answer even when waiting calls hold every worker thread.
    @app.get("/api/status")
    async def status() -> dict[str, Any]:
        """Whether the rig is ready and, if not, why."""
        now = rig.status()
        preparing = gate.doing in ("starting", "calibration")
        return now | {
            "ready": now["ready"] and not preparing,
            "doing": gate.doing,
            "paused": gate.paused,
            "twin": helper is not None,
        }

    @app.post("/api/stop")
    async def stop() -> dict[str, Any]:
        """Emergency stop. It latches until cleared."""
        await asyncio.to_thread(rig.stop)
        return await status()

    @app.delete("/api/stop")
    async def clear_stop() -> dict[str, Any]:
        """Clear the emergency stop."""
        rig.clear_stop()
        return await status()

    @app.post("/api/retry")
    def retry() -> dict[str, Any]:
        """Open the camera and the arm again. Opening the arm's port can drop the stylus."""
        with gate.exclusive("retry"):
            rig.start(attended=True)
        return rig.status()

    @app.get("/api/events")
    async def events() -> Response:
        """Each change of status, as server-sent events."""

        async def stream() -> AsyncIterator[str]:
            loop, queue = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any]]()
            with rig.events.listening(lambda e: loop.call_soon_threadsafe(queue.put_nowait, e)):
                yield ": listening\n\n"
                while True:
                    yield f"data: {json.dumps(await queue.get())}\n\n"

        return StreamingResponse(stream(), media_type="text/event-stream")

    return app
