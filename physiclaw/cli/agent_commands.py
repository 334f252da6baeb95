"""`run` and `watch`: the brain's commands."""

from __future__ import annotations

import json
import threading
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from physiclaw.cli.connecting import connected, suitable_server
from physiclaw.cli.options import AsJson, Device, Port, device_options, printable, tell
from physiclaw.cli.serving import serving
from physiclaw.cli.task_terminal import Prompter, interruptible, show
from physiclaw.client import Connection
from physiclaw.control.contract import Contract
from physiclaw.control.targets import checked
from physiclaw.errors import PhysiclawError
from physiclaw.settings import load_settings, user_dir

_DEFAULT = Contract(goal="-")
# Long enough for someone who is looking at the console.
_UNHEARD_S = 30

Allowed = Annotated[
    list[str] | None, typer.Option("--tool", metavar="NAME", help="Allow only the tools named.")
]
Secrets = Annotated[
    list[str] | None, typer.Option("--secret", metavar="NAME", help="A secret that it may type.")
]
Allowance = Annotated[
    str | None,
    typer.Option("--allow-pay", metavar="AMOUNT", help="Pay up to this in a task without asking."),
]
NoNetwork = Annotated[bool, typer.Option("--no-network", help="Block open_url and run_shell.")]
NoSpawn = Annotated[bool, typer.Option("--no-spawn", help="Block run_shell.")]


def _contract(**terms: Any) -> Contract:
    return checked("the contract", Contract, {k: v for k, v in terms.items() if v is not None})


@device_options()
def run(
    device: Device,
    goal: Annotated[str, typer.Argument(metavar="TASK")],
    criteria: Annotated[
        list[str] | None,
        typer.Option(
            "--check",
            metavar="CRITERION",
            help="What must hold at the end: 'shows: LABEL', 'lacks: LABEL', 'on: SWITCH', "
            "'off: SWITCH', or any words for a second model call to judge.",
        ),
    ] = None,
    tools: Allowed = None,
    secrets: Secrets = None,
    allowance: Allowance = None,
    max_steps: int = _DEFAULT.max_steps,
    max_tokens: int = _DEFAULT.max_tokens,
    max_seconds: float = _DEFAULT.max_seconds,
    no_network: NoNetwork = False,
    no_spawn: NoSpawn = False,
    as_json: AsJson = False,
) -> None:
    """Have an LLM do a task, and check that it was done. Only success exits with 0."""
    from physiclaw.tasks.task import Agent, Task

    contract = _contract(
        goal=goal, criteria=criteria, tools=tools, secrets=secrets, allowance=allowance,
        max_steps=max_steps, max_tokens=max_tokens, max_seconds=max_seconds,
        no_network=no_network, no_spawn=no_spawn,
    )  # fmt: skip
    agent = Agent.of(load_settings())
    with connected(device) as (gate, emergency_stop):
        told_s = agent.settings.wait_s if agent.notifier else _UNHEARD_S
        prompter = Prompter(gate, lambda: task, told_s if isinstance(gate, Connection) else 0)
        task: Task = Task(agent, gate, contract, prompter)
        with interruptible(task.cancel, emergency_stop):
            state = task.run()
    if as_json:
        print(json.dumps(state | {"trace": str(task.trace.path)}))
    else:
        checks = state["evidence"]["checks"]
        lines = [
            f"{state['status']}: {state['summary']}",
            state["answer"],
            *(
                f"{'met' if c['met'] else 'not met'}: {c['criterion']} ({c['reason']})"
                for c in checks
            ),
            state["error"] and state["error"]["recovery"],
            f"trace: {task.trace.path}",
        ]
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
    port: Port = 8048,
) -> None:
    """Watch the screen, and wake the brain when it changes or when the owner writes."""
    from physiclaw.tasks.task import Agent
    from physiclaw.tasks.watch import Watcher

    settings = load_settings()
    given = {"instruction": instruction.strip(), "owner": owner.strip()}
    watching = settings.watch.model_copy(update={k: v for k, v in given.items() if v})
    if not (goal := watching.instruction or watching.owner):
        recovery = "Give an instruction, or the title of the owner's thread in --owner."
        raise PhysiclawError("watch", "there is nothing to do on waking", recovery)
    terms = _contract(goal=goal, tools=tools, secrets=secrets, allowance=allowance)
    agent, stopping = Agent.of(settings), threading.Event()
    with ExitStack() as stack:
        server = suitable_server(device) if port == 8048 else None
        server = (server or stack.enter_context(serving("127.0.0.1", port, device))).as_owner()
        folder = user_dir()
        if server.request("GET", "status")["twin"]:
            folder /= "sim"
        watcher = Watcher(agent, server, watching, terms, show, folder)
        tell("Watching. Ctrl-C stops.")

        def stop() -> None:
            stopping.set()
            watcher.stop()

        with interruptible(stop, lambda: server.request("POST", "stop")):
            while not stopping.is_set():
                watcher.look()
                stopping.wait(watching.interval_ms / 1000)
