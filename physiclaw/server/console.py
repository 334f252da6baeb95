"""The console's page, and what it shows live. These routes are the page's own, and may change."""

from __future__ import annotations

import asyncio
import json
import math
import mimetypes
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from physiclaw.brain.providers import choose
from physiclaw.control.gate import IDLE, Gate
from physiclaw.control.tools import parse
from physiclaw.errors import ArgumentError, PhysiclawError, error_from_json
from physiclaw.server.bodies import JsonBody, as_data_url
from physiclaw.server.by_hand import ByHand
from physiclaw.server.rights import Rights
from physiclaw.server.threads import in_own_thread
from physiclaw.server.wording import for_a_person, sentence
from physiclaw.settings import load_settings
from physiclaw.setup.guide import Guide
from physiclaw.tasks.delegation import Delegation

_FILES = Path(__file__).parent / "static"
# Named here, since Windows takes these types from a registry that other programs alter.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
}
_TICK_S = 0.2
# A caller that is at work calls again sooner than this, and so never queues behind a glance.
_IDLE_S = 1.5
# A key that has just been set shows within this.
_MODEL_KNOWN_S = 3


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def add_page(app: FastAPI) -> None:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/console", files := _Files(directory=_FILES))

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)


class _ModelState:
    """Which model is set up. A keychain can take long to tell, so nothing waits for it."""

    def __init__(self, tasks: Delegation) -> None:
        self._tasks, self._reading, self._read_at = tasks, threading.Lock(), -math.inf
        self._known: dict[str, Any] = {"state": "being looked up", "error": None}

    def _read(self) -> None:
        try:
            self._known = {"state": choose(load_settings()).model, "error": None}
        except PhysiclawError as error:
            self._known = {"state": "not set up", "error": error.to_json()}
        finally:
            self._read_at = time.monotonic()
            self._reading.release()

    def __call__(self) -> dict[str, Any]:
        is_stale = time.monotonic() - self._read_at > _MODEL_KNOWN_S
        if is_stale and self._reading.acquire(blocking=False):
            (reader := threading.Thread(target=self._read, name="model", daemon=True)).start()
            reader.join(_TICK_S)
        known, task = self._known, self._tasks.latest
        failure = task.state().get("error") if task else None
        if failure and failure["phase"] == "model" and not known["error"]:
            return known | {"error": failure}
        return known


def _with_errors_in_words(value: Any) -> Any:
    """The state, with each error in it put into a person's words."""
    if isinstance(value, list):
        return list(map(_with_errors_in_words, value))
    if not isinstance(value, dict):
        return value
    if all(isinstance(value.get(key), str) for key in ("phase", "reason", "recovery")):
        return value | for_a_person(error_from_json(value)).to_json()
    return {key: _with_errors_in_words(each) for key, each in value.items()}


def console_routes(
    status: Callable[[], dict[str, Any]],
    gate: Gate,
    tasks: Delegation,
    rights: Rights,
    guide: Guide | None,
    by_hand: ByHand,
) -> APIRouter:
    routes, glancing = APIRouter(prefix="/api/console"), threading.Lock()
    model = _ModelState(tasks)

    def glance() -> None:
        try:
            with suppress(PhysiclawError):  # the status says what is wrong
                gate.glance()
        finally:
            glancing.release()

    def keep_fresh(now: dict[str, Any]) -> None:
        """A look parks the arm first, and an open page must never be what moves it."""
        still = now["ready"] and now.get("arm", {}).get("parked", True)
        idle = gate.activity is IDLE and time.monotonic() - gate.idle_since > _IDLE_S
        if still and idle and glancing.acquire(blocking=False):
            threading.Thread(target=glance, name="glance", daemon=True).start()

    def state(request: Request) -> dict[str, Any]:
        now, task = status(), tasks.latest
        if request.query_params.get("live"):
            keep_fresh(now)
        if guide and by_hand.has_pressed and "tap" not in guide.state()["done"]:
            with suppress(PhysiclawError):  # the status tells of a full disk
                guide.tick("tap")
        doing = gate.activity.name if gate.activity.is_work else ""
        approvals = gate.state.approvals
        whole = now | {
            "doing": doing,
            "busy": bool(doing or gate.leases.is_held or by_hand.manual_call.status == "running"),
            "manual_call": asdict(by_hand.manual_call),
            "approved": approvals.pending(True),
            "refused": approvals.pending(False),
            "owner": rights.is_owner(request),
            "model": model(),
            "tools": list(gate.tools),
            "look": str(hash(gate.latest)),
            "approvals": gate.approvals(),
            "task": task and task.state() | {"events": task.events[-80:]},
            "guide": guide and guide.state(),
        }
        return dict(_with_errors_in_words(whole))

    @routes.post("/do/{tool}")
    def do(tool: str, body: JsonBody) -> dict[str, int]:
        parse(tool, body, gate.tools)
        return {"number": by_hand.start(tool, body)}

    @routes.post("/task/again")
    def again(request: Request) -> None:
        if not (task := tasks.latest):
            raise ArgumentError("the server has been restarted since", "")
        rights.admit("start_task", task.contract.model_dump(), owner=rights.is_owner(request))
        tasks.start(task.contract)

    @routes.get("/state")
    async def follow(request: Request) -> Response:
        """The whole state, a line each time that it changes."""

        async def lines() -> AsyncIterator[str]:
            sent = ""
            while True:
                if (line := json.dumps(await in_own_thread(lambda: state(request)))) != sent:
                    yield (sent := line) + "\n"
                await asyncio.sleep(_TICK_S)

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @routes.get("/look")
    async def look() -> dict[str, Any]:
        latest = gate.latest
        return {
            "view": latest.view,
            "elements": [element.to_json() for element in latest.elements],
            "notes": list(map(sentence, latest.notes)),
            "image": as_data_url(latest.image),
        }

    @routes.get("/approvals/{name}")
    async def approval(name: str) -> dict[str, Any]:
        request = gate.state.approvals.live().get(name)
        return {
            "image": as_data_url(request.picture if request else None),
            "at": request and request.action.at,
        }

    return routes
