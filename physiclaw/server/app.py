"""The routes on the control port."""

from __future__ import annotations

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import Route

from physiclaw.body import Devices
from physiclaw.control.gate import Activity, Gate
from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError
from physiclaw.phone.rig import Rig
from physiclaw.server.by_hand import ByHand
from physiclaw.server.console import add_page, console_routes
from physiclaw.server.guard import Guard, refusal
from physiclaw.server.guide import guide_routes
from physiclaw.server.library import library_routes
from physiclaw.server.mcp import mcp_server
from physiclaw.server.rights import Rights
from physiclaw.server.run_history import history_routes
from physiclaw.server.threads import in_own_thread
from physiclaw.server.tools import every_tool, tool_routes
from physiclaw.server.wording import error_in_words, for_a_person
from physiclaw.setup.calibration_job import TwinOperator
from physiclaw.setup.guide import Guide
from physiclaw.setup.troubles import troubles
from physiclaw.tasks.delegation import CALLS, Delegation


def control_app(
    rig: Devices,
    gate: Gate,
    helper: TwinOperator | None,
    tasks: Delegation,
    *,
    owner_token: str,
    access_token: str = "",
    elicitation: bool = False,
    delegate_only: bool = False,
) -> FastAPI:
    """With a `helper`, calibration needs nobody. An `access_token` lets other machines call."""
    gate.services |= {service.name: service.bound(tasks) for service in CALLS}
    rights, by_hand = (
        Rights(owner_token, delegate_only),
        ByHand(gate, lambda: troubles(rig.status(), gate)),
    )
    guarded = [Depends(rights.beyond_delegation)]

    async def call(tool: str, arguments: Mapping[str, Any]) -> Result:
        rights.admit(tool, arguments, owner=False)
        cancelled = threading.Event()
        try:
            work = partial(gate.call, tool, arguments, cancelled=cancelled, is_hurried=True)
            return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
        finally:
            cancelled.set()

    mcp = StreamableHTTPSessionManager(
        mcp_server(
            partial(every_tool, gate, delegate_only=delegate_only),
            call,
            gate.answer if elicitation else None,
        )
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            async with mcp.run():
                yield
        finally:
            by_hand.call_off()

    app = FastAPI(
        title="physiclaw",
        version=version("physiclaw"),
        docs_url=None,  # FastAPI's own pages load scripts from a CDN
        redoc_url=None,
        lifespan=lifespan,
    )
    app.add_middleware(Guard, token=access_token, owner_token=owner_token)
    app.router.routes.append(Route("/mcp", StreamableHTTPASGIApp(mcp)))
    app.include_router(tool_routes(gate, rights))
    guide = Guide(rig, gate, helper, error_in_words) if isinstance(rig, Rig) else None
    if guide:
        app.include_router(guide_routes(guide), dependencies=guarded, include_in_schema=False)

    @app.exception_handler(PhysiclawError)
    async def refuse(request: Request, error: PhysiclawError) -> Response:
        is_console = request.url.path.startswith("/api/console/")
        return refusal(for_a_person(error) if is_console else error, error.kind.http_status)

    def rig_status() -> dict[str, Any]:
        now = rig.status()
        return now | {
            "ready": now["ready"] and not gate.activity.is_preparing,
            "doing": gate.activity.name,
            "paused": gate.state.paused,
            "twin": helper is not None,
        }

    @app.get("/api/status")
    async def status() -> dict[str, Any]:
        """Whether the rig is ready and, if not, why."""
        return await in_own_thread(rig_status)

    @app.post("/api/stop")
    async def stop() -> dict[str, Any]:
        """Emergency stop. It latches until cleared."""
        await in_own_thread(rig.stop)
        gate.state.approvals.withdraw(lambda _: True)
        return await status()

    @app.delete("/api/stop", dependencies=guarded)
    async def clear_stop() -> dict[str, Any]:
        """Clear the emergency stop."""
        await in_own_thread(rig.clear_stop)
        return await status()

    @app.post("/api/retry", dependencies=guarded)
    def retry() -> dict[str, Any]:
        """Open the camera and the arm again. Opening the arm's port can drop the stylus."""
        with gate.exclusive(Activity("retry")):
            rig.start(attended=True)
        return rig.status()

    @app.get("/api/events", dependencies=guarded)
    async def events() -> Response:
        """Each change of status, as server-sent events."""

        async def stream() -> AsyncIterator[str]:
            loop, queue = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any]]()
            with rig.events.listening(lambda e: loop.call_soon_threadsafe(queue.put_nowait, e)):
                yield ": listening\n\n"
                while True:
                    yield f"data: {json.dumps(await queue.get())}\n\n"

        return StreamingResponse(stream(), media_type="text/event-stream")

    add_page(app)
    live = console_routes(rig_status, gate, tasks, rights, guide, by_hand)
    for routes in (live, history_routes(gate, tasks), library_routes(gate, tasks, rights)):
        app.include_router(routes, dependencies=guarded, include_in_schema=False)
    return app
