"""Options and habits that several commands share."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.client import DEFAULT_URL, Connection, NoServerError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, errors included.")]
Port = Annotated[int, typer.Option(min=1, max=65534, help="The phone's routes are on the next.")]
Sim = Annotated[bool, typer.Option("--sim", help="Use the twin instead of a real rig.")]
SimSeed = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="A different twin. Implies --sim.")
]
SimScreen = Annotated[
    Path | None,
    typer.Option(metavar="IMAGE", help="The twin's phone shows this picture. Implies --sim."),
]
SimUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="The twin's phone shows this page in Chromium. Implies --sim."
    ),
]
OnDesktop = Annotated[
    bool, typer.Option("--desktop", help="Use this computer's screen, mouse and keyboard.")
]
DelegateOnly = Annotated[
    bool,
    typer.Option("--delegate-only", help="Offer callers only the task calls and a screen capture."),
]
# Lets a negative number, or a label that starts with a dash, through as an argument.
DASHES = {"ignore_unknown_options": True}


@dataclass(frozen=True)
class TwinChoice:
    seed: int = 0
    screen: Path | None = None
    url: str | None = None


def chosen_twin(
    sim: bool,
    seed: int | None,
    screen: Path | None = None,
    url: str | None = None,
    desktop: bool = False,
) -> TwinChoice | None:
    """The twin that the options ask for, or None for the real rig."""
    if not (sim or seed is not None or screen or url is not None):
        return None
    if desktop:
        raise typer.BadParameter("the twin is a phone: give --sim or --desktop, not both")
    if screen and url is not None:
        raise typer.BadParameter("give --sim-screen or --sim-url, not both")
    return TwinChoice(seed or 0, screen, url)


def tell(news: object) -> None:
    print(news, file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def running_server() -> Connection | None:
    """The server that owns the hardware. One that PHYSICLAW_URL names has to be there."""
    named = os.environ.get("PHYSICLAW_URL")
    client = Connection(named or DEFAULT_URL)
    try:
        client.request("GET", "status")
    except NoServerError:
        if named:
            raise
        return None
    return client
