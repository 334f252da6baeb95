"""Saved flows and jobs, for the console."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field

from physiclaw.control.arguments import Arguments, checked
from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.flows.advance import outdated
from physiclaw.flows.reading import load, saved_flows
from physiclaw.flows.running import terms_of
from physiclaw.server.bodies import JsonBody
from physiclaw.server.rights import Rights
from physiclaw.settings import load_settings, user_dir
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.delegation import Delegation
from physiclaw.tasks.jobs import Jobs, time_zone
from physiclaw.tasks.task import Extras
from physiclaw.tasks.usage import tokens_by_day
from physiclaw.yaml_files import MOST_BYTES


class _Run(Arguments):
    inputs: dict[str, str] = Field(default={})


def _saved(file: str) -> Path:
    if path := next((path for path in saved_flows() if path.name == file), None):
        return path
    raise FlowError("there is no such saved flow", "Choose another.")


def library_routes(tasks: Delegation, rights: Rights) -> APIRouter:
    routes = APIRouter(prefix="/api/console")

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
        content = path.read_bytes()[:MOST_BYTES] if path.is_file() else b""
        return about | {"text": content.decode("utf-8-sig", "replace")}

    @routes.post("/flows/{file}")
    def run(file: str, body: JsonBody, request: Request) -> dict[str, str]:
        loaded, settings = load(_saved(file)), load_settings()
        inputs = checked("the flow", _Run, body).inputs
        loaded.bound(inputs)
        approved = settings.flows.approved if rights.is_owner(request) else ()
        extras = Extras(flow=loaded, inputs=inputs, approved=approved)
        agent = Agent.of(settings, needs_model=False)
        return {"run": tasks.start(terms_of(loaded), extras, agent).name}

    @routes.get("/jobs")
    def jobs() -> dict[str, Any]:
        now = datetime.now(time_zone(load_settings().jobs.timezone))
        used = tokens_by_day(user_dir(), now, 14)
        return {
            "jobs": [
                {"name": job.name, "about": job.about, "device": job.device, "last": job.last}
                for job in Jobs(user_dir()).all()
            ],
            "tokens": [{"day": f"{day:%a %d %b}", "tokens": count} for day, count in used.items()],
        }

    @routes.delete("/jobs/{name}")
    def remove(name: str, request: Request) -> None:
        rights.require_owner(request)
        Jobs(user_dir()).remove(name)

    return routes
