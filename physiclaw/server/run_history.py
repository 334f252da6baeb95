"""Past runs, for the console."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from physiclaw.control.arguments import Arguments, Label, checked
from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.flows.recorder import record, save
from physiclaw.journal.history import Run, runs
from physiclaw.journal.index import JournalIndex
from physiclaw.server.bodies import json_object
from physiclaw.server.wording import step_in_words
from physiclaw.settings import user_dir

RUNS_A_PAGE, STEPS_A_PAGE = 20, 50


class _Choice(Arguments):
    name: Label
    steps: list[int]


def history_routes(gate: Gate) -> APIRouter:
    routes = APIRouter(prefix="/api/console")

    index = JournalIndex(gate.state.folder)

    def named(name: str, known: list[Run]) -> Run:
        if run := next((run for run in known if run.name == name), None):
            return run
        raise PhysiclawError("arguments", "that run has left the journal", "Choose another.")

    def about(run: Run) -> dict[str, Any]:
        return {"name": run.name, "time": run.time, "steps": len(run.steps)} | run.verdict(
            user_dir()
        )

    @routes.get("/runs")
    def listed(before: str = "") -> list[dict[str, Any]]:
        """A page of them, newest first."""
        known = index.runs()
        older = known[: known.index(named(before, known))] if before else known
        return [about(run) for run in reversed(older[-RUNS_A_PAGE:])]

    @routes.get("/runs/{name}/about")
    def one(name: str) -> dict[str, Any]:
        return about(named(name, index.runs()))

    @routes.get("/runs/{name}")
    def steps(name: str, after: int = 0) -> list[dict[str, Any]]:
        outlines = named(name, index.runs()).steps[max(0, after) :][:STEPS_A_PAGE]
        return [
            step | {"number": number, "words": step_in_words(step)}
            for number, step in enumerate(index.steps(outlines), max(0, after) + 1)
        ]

    @routes.post("/runs/{name}/flow")
    async def make_flow(name: str, request: Request) -> dict[str, str]:
        choice = checked("the flow", _Choice, await json_object(request))

        def write() -> dict[str, str]:
            run = named(name, runs(gate.state.folder))
            entries = [e for n, e in enumerate(run.steps, 1) if n in choice.steps]
            text = record(choice.name, entries, gate.pictures)
            return {"path": str(save(choice.name, text)), "text": text}

        return await run_in_threadpool(write)

    @routes.get("/pictures/{name}")
    def picture(name: str) -> Response:
        return Response(gate.pictures.get(name) or b"", media_type="image/jpeg")

    return routes
