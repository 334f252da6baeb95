"""`job add`, `list`, `remove` and `run`."""

from __future__ import annotations

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.cli.agent_commands import carry_out
from physiclaw.cli.connecting import kind_meant
from physiclaw.cli.flowing import Inputs, input_values
from physiclaw.cli.options import AsJson, Device, device_options, printable
from physiclaw.cli.terms import DEFAULT, Allowance, Allowed, Criteria, Secrets, contract_of
from physiclaw.errors import ArgumentError
from physiclaw.settings import load_settings, user_dir

job = typer.Typer(help="Goals and flows that `serve` runs on a schedule.", no_args_is_help=True)


@job.command()
@device_options("sim", "desktop")
def add(
    device: Device,
    goal: Annotated[str, typer.Argument(metavar="[TASK]")] = "",
    cron: Annotated[
        str | None, typer.Option(metavar="FIELDS", help="Repeat, as in '0 8 * * mon-fri'.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Once: 18:00, or '2027-03-09 18:00'.")
    ] = None,
    flow: Annotated[Path | None, typer.Option(help="Run this flow in place of a task.")] = None,
    inputs: Inputs = None,
    name: str = "",
    criteria: Criteria = None,
    tools: Allowed = None,
    secrets: Secrets = None,
    allowance: Allowance = None,
    max_steps: int | None = None,
) -> None:
    """Schedule a task or a flow, in the time zone `jobs.timezone`."""
    from physiclaw.control.tools import EVERY_TOOL
    from physiclaw.flows.reading import flow_named
    from physiclaw.tasks.jobs import Job, Jobs, first_time, time_zone

    if bool(goal.strip()) == bool(flow) or (inputs and not flow) or (criteria and flow):
        recovery = "Give a task, with any --check, or else --flow, with any --input."
        raise ArgumentError("a job is either a task or a flow", recovery)
    if unknown := [each for each in tools or () if each not in EVERY_TOOL]:
        raise ArgumentError(f"there is no tool {unknown[0]}", "See `physiclaw --help`.")
    zone, values = time_zone(load_settings().jobs.timezone), {}
    if flow:
        loaded = flow_named(flow)
        values, flow = input_values(inputs), loaded.path.resolve()
        loaded.bound(values)
        goal, secrets = loaded.name, [*loaded.secrets, *(secrets or ())]
    contract = contract_of(
        goal=goal, criteria=criteria, tools=tools, secrets=secrets, allowance=allowance,
        max_steps=max_steps or (10_000 if flow else DEFAULT.max_steps),
    )  # fmt: skip
    new = Job(
        name=name or goal, device=kind_meant(device), contract=contract, flow=str(flow or ""),
        inputs=values, cron=cron or "", zone=zone.key, due=first_time(cron, at, datetime.now(zone)),
    )  # fmt: skip
    print(printable(f"{Jobs(user_dir()).add(new)}, on the {new.device}"))


@job.command("list")
def show(as_json: AsJson = False) -> None:
    """List the jobs, with when each runs next and how it last ended."""
    from physiclaw.tasks.jobs import Jobs

    jobs = Jobs(user_dir()).all()
    if as_json:
        print(json.dumps([each.model_dump(mode="json") for each in jobs]))
        return
    lines = [printable(f"{each}, on the {each.device}. {each.last}".strip()) for each in jobs]
    print("\n".join(lines) or "There is no job.")


@job.command()
def remove(name: str) -> None:
    """Take one off the schedule."""
    from physiclaw.tasks.jobs import Jobs

    print(printable(f"Removed {Jobs(user_dir()).remove(name).name}."))


@job.command()
@device_options()
def run(device: Device, name: str, as_json: AsJson = False) -> None:
    """Run one now, at this terminal. Its schedule stays as it is."""
    from physiclaw.tasks.agent import Agent
    from physiclaw.tasks.errands import job_extras
    from physiclaw.tasks.jobs import Jobs

    found, settings = Jobs(user_dir()).named(name), load_settings()
    if found.device != "rig" and kind_meant(device) == "rig":
        reason = f"that job is for the {found.device}, and this would run it on the rig"
        raise ArgumentError(reason, "Add --sim or --desktop.")
    agent = Agent.of(settings, needs_model=not found.flow)
    carry_out(device, agent, found.contract, job_extras(found, settings), as_json)
