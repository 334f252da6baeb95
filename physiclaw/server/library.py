"""Saved flows and jobs, for the console."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from fastapi import APIRouter, Request
from pydantic import Field

from physiclaw.control.arguments import Arguments, checked
from physiclaw.control.gate import Gate
from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.flows.advance import outdated
from physiclaw.flows.reading import load, saved_flows
from physiclaw.flows.running import terms_of
from physiclaw.flows.steps import Flow, Step
from physiclaw.server.bodies import JsonBody
from physiclaw.server.rights import Rights
from physiclaw.server.wording import errors_in_words
from physiclaw.settings import load_settings, user_dir
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.delegation import Delegation
from physiclaw.tasks.jobs import Job, Jobs, time_zone
from physiclaw.tasks.task import Extras, Task
from physiclaw.tasks.usage import tokens_by_day
from physiclaw.yaml_files import MOST_BYTES


class _Run(Arguments):
    inputs: dict[str, str] = Field(default={})


def _saved(file: str) -> Path:
    if path := next((path for path in saved_flows() if path.name == file), None):
        return path
    raise FlowError("there is no such saved flow", "Choose another.")


def _text(path: Path) -> str:
    content = path.read_bytes()[:MOST_BYTES] if path.is_file() else b""
    return content.decode("utf-8-sig", "replace")


class _FlowRun(NamedTuple):
    task: Task
    flow: Flow
    text: str
    """Of its file, as it was run."""

    def shown(self, text_now: str) -> dict[str, Any]:
        task, played = self.task, self.task.played
        steps = [event for event in task.events if event["event"] == "flow"]
        if played:  # only now is it known which failures were got past
            steps = [
                step | {"verdict": each.verdict}
                for step, each in zip(steps, played.taken, strict=False)
            ]
        failed = played.step if played else None
        return task.state() | {
            "taken": [
                {"verdict": step["verdict"], "text": step["text"].partition(" ")[2]}
                for step in steps
            ],
            "where": failed and f"{failed.path.name}, line {failed.line}",
            "line": failed and text_now == self.text and self._own_line(failed),
            "edited": text_now != self.text,
        }

    def _own_line(self, failed: Step) -> int | None:
        """The step's own, or that which runs the sub-flow that it is in."""
        own = (step for step in self.flow.walk() if step.path == self.flow.path)
        holding = (s for s in own if any(x is failed for x in (s.flow.walk() if s.flow else [s])))
        return next((step.line for step in holding), None)


def library_routes(gate: Gate, tasks: Delegation, rights: Rights) -> APIRouter:
    routes = APIRouter(prefix="/api/console")
    latest_runs: dict[str, _FlowRun] = {}

    def run_of(job: Job) -> str:
        own = gate.leases.under_way
        return own.run if job.is_running and own and own.contract.goal == job.contract.goal else ""

    @routes.get("/flows")
    def flows() -> list[str]:
        return [path.name for path in saved_flows()]

    @routes.get("/flows/{file}")
    def flow(file: str) -> dict[str, Any]:
        path = _saved(file)
        try:
            loaded = load(path)
            warnings = outdated(loaded, load_settings().flows.approved)
            about = {"name": loaded.name, "inputs": loaded.inputs, "warnings": warnings}
        except PhysiclawError as error:
            about = {"name": file, "error": error.to_json()}
        text, latest = _text(path), latest_runs.get(file)
        return errors_in_words(about | {"text": text, "run": latest and latest.shown(text)})

    @routes.delete("/flows/{file}")
    def delete(file: str, request: Request) -> None:
        rights.require_owner(request)
        _saved(file).unlink()
        latest_runs.pop(file, None)

    @routes.post("/flows/{file}")
    def run(file: str, body: JsonBody, request: Request) -> dict[str, str]:
        loaded, settings = load(_saved(file)), load_settings()
        inputs = checked("the flow", _Run, body).inputs
        loaded.bound(inputs)
        approved = settings.flows.approved if rights.is_owner(request) else ()
        extras = Extras(flow=loaded, inputs=inputs, approved=approved)
        agent = Agent.of(settings, needs_model=False)
        task = tasks.start(terms_of(loaded), extras, agent)
        latest_runs[file] = _FlowRun(task, loaded, _text(_saved(file)))
        return {"run": task.name}

    @routes.get("/jobs")
    def jobs() -> dict[str, Any]:
        now = datetime.now(time_zone(load_settings().jobs.timezone))
        used = tokens_by_day(user_dir(), now, 14)
        return {
            "jobs": [
                {"name": job.name, "about": job.about, "device": job.device, "last": job.last}
                | {"run": run_of(job)}
                for job in Jobs(user_dir()).all()
            ],
            "tokens": [{"day": f"{day:%a %d %b}", "tokens": count} for day, count in used.items()],
        }

    @routes.delete("/jobs/{name}")
    def remove(name: str, request: Request) -> None:
        rights.require_owner(request)
        if run := run_of(Jobs(user_dir()).remove(name)):
            gate.leases.cancel(run)

    return routes
