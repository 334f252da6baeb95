"""`approve`, and the tokens that only the owner can read."""

from __future__ import annotations

import secrets
import sys
from typing import Annotated

import typer

from physiclaw.cli.options import running_server, tell
from physiclaw.client import OWNER_HEADER, Connection
from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.settings import user_dir


def token(name: str) -> str:
    """The token in PHYSICLAW_DIR/`name`, which is made on first use."""
    path = user_dir() / name
    if not path.is_file() or not path.read_bytes().strip():
        write_atomically(path, secrets.token_hex(16).encode() + b"\n", private=True)
    return path.read_text("utf-8-sig").strip()


def as_owner(server: Connection) -> Connection:
    server.headers[OWNER_HEADER] = token("owner-token")
    return server


def send_answer(server: Connection, name: str, yes: bool) -> None:
    server.request(
        "POST", f"approvals/{name}", {"approve": yes, "owner_token": token("owner-token")}
    )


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
    pending = {
        n: what for n, what in server.request("GET", "approvals").items() if name in (None, n)
    }
    if not pending:
        raise PhysiclawError(
            "approval", "no such request is pending", "It was answered, or has lapsed."
        )
    for waiting, what in pending.items():
        if (yes := False if deny else ask(f"{waiting}: {what}")) is None:
            print("Left pending.")
            continue
        send_answer(server, waiting, yes)
        print("Approved." if yes else "Refused.")
