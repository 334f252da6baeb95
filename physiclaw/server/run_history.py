"""Past runs, for the console."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from physiclaw.control.gate import Gate
from physiclaw.control.history import Run, runs
from physiclaw.control.targets import Arguments, Label, checked
from physiclaw.errors import PhysiclawError
from physiclaw.flows.recorder import record, save
from physiclaw.server.bodies import json_object
from physiclaw.settings import user_dir

_MOST_RUNS, _MOST_STEPS = 50, 200


class _Choice(Arguments):
    name: Label
    steps: list[int]


def history_routes(gate: Gate) -> APIRouter:
    routes = APIRouter(prefix="/api/console")

    def named(name: str) -> Run:
        if run := next((run for run in runs(gate.state.folder) if run.name == name), None):
            return run
        raise PhysiclawError("arguments", "that run has left the journal", "Choose another.")

    @routes.get("/runs")
    def listed() -> list[dict[str, Any]]:
        return [
            {"name": run.name, "time": run.steps[0]["time"], "steps": len(run.steps)}
            | run.verdict(user_dir())
            for run in reversed(runs(gate.state.folder)[-_MOST_RUNS:])
        ]

    @routes.get("/runs/{name}")
    def steps(name: str) -> list[dict[str, Any]]:
        numbered = [step | {"number": number} for number, step in enumerate(named(name).steps, 1)]
        return numbered[-_MOST_STEPS:]

    @routes.post("/runs/{name}/flow")
    async def make_flow(name: str, request: Request) -> dict[str, str]:
        choice = checked("the flow", _Choice, await json_object(request))

        def write() -> dict[str, str]:
            entries = [e for n, e in enumerate(named(name).steps, 1) if n in choice.steps]
            text = record(choice.name, entries, gate.pictures)
            return {"path": str(save(choice.name, text)), "text": text}

        return await run_in_threadpool(write)

    @routes.get("/pictures/{name}")
    def picture(name: str) -> Response:
        return Response(gate.pictures.get(name) or b"", media_type="image/jpeg")

    return routes
