"""The options that make a task's contract."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from physiclaw.control.arguments import checked
from physiclaw.control.contract import Contract

DEFAULT = Contract(goal="-")
Criteria = Annotated[
    list[str] | None,
    typer.Option(
        "--check",
        metavar="CRITERION",
        help="What must hold at the end: 'shows: LABEL', 'lacks: LABEL', 'on: SWITCH', "
        "'off: SWITCH', or any words for a second model call to judge.",
    ),
]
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


def contract_of(**terms: Any) -> Contract:
    return checked("the contract", Contract, {k: v for k, v in terms.items() if v is not None})
