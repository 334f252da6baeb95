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
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.listing import quote
from physiclaw.server.bodies import JsonBody, as_data_url
from physiclaw.server.by_hand import ByHand
from physiclaw.server.rights import Rights
from physiclaw.server.threads import in_own_thread
from physiclaw.server.wording import errors_in_words, sentence
from physiclaw.settings import load_settings
from physiclaw.setup.guide import Guide
from physiclaw.tasks.delegation import Delegation
from physiclaw.tasks.task import Extras, Task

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


def _steps_taken(task: Task) -> str:
    """For a model that takes a task over."""
    lines = [
        f"{event['tool']} {json.dumps(event['arguments'], ensure_ascii=False)}"
        if event["event"] == "step"
        else f"  gave: {quote(event['outcome'] or event['text'])}"
        for event in task.events
        if event["event"] in ("step", "result")
    ]
    return "".join(f"\n{line}" for line in lines)


def console_routes(
    status: Callable[[], dict[str, Any]],
    gate: Gate,
    tasks: Delegation,
    rights: Rights,
    guide: Guide | None,
    by_hand: ByHand,
) -> APIRouter:
    routes, glancing = APIRouter(prefix="/api/console"), threading.Lock()
    model, steps_before = _ModelState(tasks), dict[str, str]()

    def check(with_picture: bool) -> None:
        try:
            if guide:
                gate.unless_busy(guide.rig.arm.check_link)
            with suppress(PhysiclawError):  # the status says what is wrong
                if with_picture:
                    gate.glance()
            if not with_picture:
                time.sleep(_IDLE_S)
        finally:
            glancing.release()

    def keep_fresh(now: dict[str, Any], is_watched: bool) -> None:
        """A look parks the arm first, and an open page must never be what moves it."""
        still = is_watched and now["ready"] and now.get("arm", {}).get("parked", True)
        idle = gate.activity is IDLE and time.monotonic() - gate.idle_since > _IDLE_S
        if idle and glancing.acquire(blocking=False):
            threading.Thread(target=check, args=[still], name="glance", daemon=True).start()

    def state(request: Request) -> dict[str, Any]:
        now, task = status(), tasks.latest
        keep_fresh(now, bool(request.query_params.get("live")))
        if guide and by_hand.has_pressed and "tap" not in guide.state()["done"]:
            with suppress(PhysiclawError):  # the status tells of a full disk
                guide.tick("tap")
        doing = gate.activity.name if gate.activity.is_work else ""
        busy = bool(doing or gate.leases.is_held or by_hand.manual_call.status == "running")
        answers = {"approvals": None, "approved": True, "refused": False}
        approvals = {
            key: {name: sentence(what) for name, what in gate.state.approvals.pending(yes).items()}
            for key, yes in answers.items()
        }
        whole = {
            **now,
            **approvals,
            "doing": doing,
            "busy": busy,
            "manual_call": asdict(by_hand.shown()),
            "owner": rights.is_owner(request),
            "model": model(),
            "tools": list(gate.tools),
            "look": str(hash(gate.latest)),
            "stale": gate.state.has_acted_since_picture and not busy,
            "task": task and task.state() | {"events": task.events[-80:]},
            "guide": guide and guide.state(),
        }
        return errors_in_words(whole)

    @routes.post("/do/{tool}")
    def do(tool: str, body: JsonBody, secret: bool = False) -> dict[str, int]:
        arguments = parse(tool, body, gate.tools)[1].model_dump(exclude_unset=True)
        return {"number": by_hand.start(tool, arguments, is_secret=secret)}

    @routes.post("/task/again")
    def again(request: Request) -> None:
        """It goes on from the screen as it is, and is told what was done."""
        if not (task := tasks.latest):
            raise ArgumentError("the server has been restarted since", "")
        done = steps_before.pop(task.name, "") + _steps_taken(task)
        # The first try may have spent it.
        contract = task.contract.model_copy(update={"allowance": None} if task.has_acted else {})
        rights.admit("start_task", contract.model_dump(), owner=rights.is_owner(request))
        told = done and f"An earlier try was cut off after these steps. Repeat none; go on:{done}"
        steps_before[tasks.start(contract, Extras(told)).name] = done

    @routes.get("/state")
    async def follow(request: Request) -> Response:
        """The whole state, a line each time that it changes, and an empty line as a heartbeat."""

        async def lines() -> AsyncIterator[str]:
            sent = ""
            while True:
                line = json.dumps(await in_own_thread(lambda: state(request)))
                yield "\n" if line == sent else f"{line}\n"
                sent = line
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
