"""`secret`."""

from __future__ import annotations

import sys

import typer

from physiclaw import keychain
from physiclaw.errors import PhysiclawError

secret = typer.Typer(help="Secrets and API keys in the system's keychain.", no_args_is_help=True)


@secret.command("set")
def store(name: str) -> None:
    """Keep a secret such as `passcode`, or a key such as ANTHROPIC_API_KEY.

    The value is asked for, or read from standard input.
    """
    name = keychain.checked_name(name)
    if sys.stdin.isatty():
        value = typer.prompt("Value", hide_input=True, confirmation_prompt=True)
    else:
        value = sys.stdin.readline().rstrip("\r\n")
    if not value:
        raise PhysiclawError("secret", "no value was given", "Type it when asked, or pipe it in.")
    keychain.store(name, value)
    print(f"Kept {name}. A server that is running needs a restart.")


@secret.command("list")
def show() -> None:
    """List the names, and never the values."""
    for name in keychain.names():
        print(name)


@secret.command()
def remove(name: str) -> None:
    """Take one out of the keychain."""
    keychain.remove(name)
    print("Removed.")
