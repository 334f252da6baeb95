"""Past runs, for the console."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from physiclaw.control.arguments import Arguments, Label, checked
from physiclaw.control.gate import Gate
from physiclaw.errors import ArgumentError
from physiclaw.flows.recorder import record, save, succeeded
from physiclaw.journal.entry import PRIVATE, JournalEntry
from physiclaw.journal.history import Run, RunHistory
from physiclaw.journal.trace import Trace
from physiclaw.server.bodies import JsonBody
from physiclaw.server.wording import step_in_words
from physiclaw.settings import user_dir
from physiclaw.tasks.delegation import Delegation

RUNS_A_PAGE, STEPS_A_PAGE = 20, 50


class _Choice(Arguments):
    name: Label
    left_out: list[int] = Field(default=[])


def _is_recordable(step: JournalEntry) -> bool:
    return step.tool != PRIVATE and bool(succeeded([step]))


def history_routes(gate: Gate, tasks: Delegation) -> APIRouter:
    routes = APIRouter(prefix="/api/console")

    history = RunHistory(gate.state.folder)

    def named(name: str, known: list[Run]) -> Run:
        if run := next((run for run in known if run.name == name), None):
            return run
        raise ArgumentError("that run has left the journal", "Choose another.")

    def about(run: Run) -> dict[str, Any]:
        verdict = run.verdict(user_dir())
        if "status" not in verdict and not run.name.startswith("manual-"):
            verdict = verdict | {"status": "running" if is_running(run.name) else "interrupted"}
        return {"name": run.name, "time": run.time, "steps": run.step_count} | verdict

    def is_running(name: str) -> bool:
        """A lease lapses while the owner is asked, and also when its process has died."""
        own, last = gate.leases.under_way, Trace(user_dir(), name).last() or {}
        waits = last.get("event") in ("question", "approval") and gate.leases.is_open(name)
        return waits or bool(own and own.run == name)

    @routes.get("/runs")
    def listed(before: str = "") -> list[dict[str, Any]]:
        """A page of them, newest first."""
        known = history.runs()
        older = known[: known.index(named(before, known))] if before else known
        return [about(run) for run in reversed(older[-RUNS_A_PAGE:])]

    @routes.get("/runs/{name}/about")
    def one(name: str) -> dict[str, Any]:
        run = named(name, history.runs())
        return about(run) | {"questions": Trace(user_dir(), run.name).questions()}

    @routes.delete("/runs/{name}")
    def cancel(name: str) -> None:
        if (task := tasks.latest) and task.name == name:
            task.cancel()  # which also ends its wait for an answer
        gate.leases.cancel(name)

    @routes.get("/runs/{name}")
    def steps(name: str, after: int = 0) -> list[dict[str, Any]]:
        found = named(name, history.runs()).steps(start := max(0, after), start + STEPS_A_PAGE)
        return [
            {"arguments": {}}
            | step.to_json()
            | {"number": number, "words": step_in_words(step), "recordable": _is_recordable(step)}
            for number, step in enumerate(found, start + 1)
        ]

    @routes.post("/runs/{name}/flow")
    def make_flow(name: str, body: JsonBody) -> dict[str, str]:
        choice, steps = checked("the flow", _Choice, body), named(name, history.runs()).steps()
        kept = (step for number, step in enumerate(steps, 1) if number not in choice.left_out)
        entries = list(filter(_is_recordable, kept))
        text = record(choice.name, entries, gate.pictures)
        return {"path": str(save(choice.name, text)), "text": text}

    @routes.get("/pictures/{name}")
    def picture(name: str) -> Response:
        return Response(gate.pictures.get(name) or b"", media_type="image/jpeg")

    return routes
