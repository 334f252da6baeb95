"""`run` and `watch`: the brain's commands."""

from __future__ import annotations

import json
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from physiclaw.cli.connecting import connected, kind_meant, suitable_server, watch_loop_for
from physiclaw.cli.options import AsJson, Device, Port, device_options, printable, tell
from physiclaw.cli.serving import serving
from physiclaw.cli.task_terminal import Prompter, interruptible
from physiclaw.cli.terms import (
    DEFAULT,
    Allowance,
    Allowed,
    Criteria,
    NoNetwork,
    NoSpawn,
    Secrets,
    contract_of,
)
from physiclaw.client import DEFAULT_PORT, Connection
from physiclaw.control.contract import Contract
from physiclaw.settings import load_settings, user_dir

if TYPE_CHECKING:
    from physiclaw.tasks.agent import Agent
    from physiclaw.tasks.task import Extras

# Long enough for someone who is looking at the console.
_UNHEARD_S = 30


@device_options()
def run(
    device: Device,
    goal: Annotated[str, typer.Argument(metavar="TASK")],
    criteria: Criteria = None,
    tools: Allowed = None,
    secrets: Secrets = None,
    allowance: Allowance = None,
    max_steps: int = DEFAULT.max_steps,
    max_tokens: int = DEFAULT.max_tokens,
    max_seconds: float = DEFAULT.max_seconds,
    no_network: NoNetwork = False,
    no_spawn: NoSpawn = False,
    as_json: AsJson = False,
) -> None:
    """Have an LLM do a task, and check that it was done. Only success exits with 0."""
    from physiclaw.tasks.agent import Agent
    from physiclaw.tasks.job_tools import JobTools
    from physiclaw.tasks.jobs import Jobs, time_zone
    from physiclaw.tasks.task import Extras

    contract = contract_of(
        goal=goal, criteria=criteria, tools=tools, secrets=secrets, allowance=allowance,
        max_steps=max_steps, max_tokens=max_tokens, max_seconds=max_seconds,
        no_network=no_network, no_spawn=no_spawn,
    )  # fmt: skip
    agent = Agent.of(settings := load_settings())
    now = partial(datetime.now, time_zone(settings.jobs.timezone))
    jobs = JobTools(Jobs(user_dir()), kind_meant(device), now, tell)
    carry_out(device, agent, contract, Extras(abilities=jobs.abilities, now=now), as_json)


def carry_out(
    device: Device, agent: Agent, contract: Contract, extras: Extras, as_json: bool
) -> None:
    """Run a task with the owner at this terminal, and exit."""
    from physiclaw.tasks.task import Task

    with connected(device) as (gate, emergency_stop):
        told_s = agent.settings.wait_s if agent.notifier else _UNHEARD_S
        prompter = Prompter(gate, lambda: task, told_s if isinstance(gate, Connection) else 0)
        task: Task = Task(agent, gate, contract, prompter, extras)
        with interruptible(task.cancel, emergency_stop):
            state = task.run()
    if as_json:
        print(json.dumps(state | {"trace": str(task.trace.path)}))
    else:
        lines = [f"{state['status']}: {state['summary']}", state["answer"]]
        for check in state["evidence"]["checks"]:
            met = "met" if check["met"] else "not met"
            lines.append(f"{met}: {check['criterion']} ({check['reason']})")
        lines += [state["error"] and state["error"]["recovery"], f"trace: {task.trace.path}"]
        if state["status"] == "succeeded" and state["tokens"] and task.has_acted:
            lines.append(f"To repeat these steps with no model: physiclaw flow record {task.name}")
        print("\n".join(map(printable, filter(None, lines))))
    raise typer.Exit(state["status"] != "succeeded")


@device_options("sim", "sim_seed")
def watch(
    device: Device,
    instruction: Annotated[
        str, typer.Argument(help="What to do on each change. By default, `watch.instruction`.")
    ] = "",
    owner: Annotated[
        str, typer.Option(metavar="TITLE", help="Take tasks from this thread: `watch.owner`.")
    ] = "",
    tools: Allowed = None,
    secrets: Secrets = None,
    allowance: Allowance = None,
    port: Port = DEFAULT_PORT,
) -> None:
    """Watch the screen, and wake the brain when it changes or when the owner writes."""
    from physiclaw.tasks.watch_loop import require_something_to_watch

    settings = load_settings()
    given = {"instruction": instruction.strip(), "owner": owner.strip()}
    watching = settings.watch.model_copy(update={k: v for k, v in given.items() if v})
    require_something_to_watch(settings := settings.model_copy(update={"watch": watching}))
    goal = watching.instruction or watching.owner
    terms = contract_of(goal=goal, tools=tools, secrets=secrets, allowance=allowance)
    with ExitStack() as stack:
        found = suitable_server(device) if port == DEFAULT_PORT else None
        server = found or stack.enter_context(serving("127.0.0.1", port, device))
        watch_loop = watch_loop_for(server, device, settings, terms)
        tell("Watching. Ctrl-C stops.")
        with interruptible(watch_loop.stop, lambda: server.request("POST", "stop")):
            watch_loop.run()


def tokens(days: Annotated[int, typer.Option(min=1, max=3660)] = 14) -> None:
    """Show the tokens that tasks have used, by day."""
    from physiclaw.tasks.jobs import time_zone
    from physiclaw.tasks.usage import tokens_by_day

    now = datetime.now(time_zone(load_settings().jobs.timezone))
    used = tokens_by_day(user_dir(), now, days)
    lines = [f"{day:%a %Y-%m-%d} {count:>12,}" for day, count in used.items()]
    print("\n".join(lines) or f"No task has run in the last {days} days.")
