"""`approve`."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from physiclaw.cli.options import tell
from physiclaw.client import running_server
from physiclaw.errors import ApprovalError, PhysiclawError


def ask(question: str) -> bool | None:
    """None if there is nobody to answer."""
    tell(f"{question}\nAllow it? [y/N]")
    answer = sys.stdin.readline()
    return answer.strip().lower() in ("y", "yes") if answer else None


def approve(
    name: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    deny: Annotated[bool, typer.Option("--deny", help="Refuse it.")] = False,
) -> None:
    """Show the actions that wait for the owner, and ask about each."""
    if not (server := running_server()):
        raise PhysiclawError("server", "no server is running", "Start `physiclaw serve`.")
    pending = {n: what for n, what in server.approvals().items() if name in (None, n)}
    if not pending:
        raise ApprovalError("no such request is pending", "It was answered, or has lapsed.")
    for waiting, what in pending.items():
        if (yes := False if deny else ask(f"{waiting}: {what}")) is None:
            print("Left pending.")
            continue
        server.as_owner().answer(waiting, yes)
        print("Approved." if yes else "Refused.")
