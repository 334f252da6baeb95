"""Every tool, declared once. The REST routes and the commands are derived from these."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from physiclaw.control.session import Session
from physiclaw.control.targets import Arguments, Target

A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Session, Any], str]
    """Returns the line that heads the result."""


TOOLS: dict[str, Tool] = {}


def tool(
    arguments: type[A],
) -> Callable[[Callable[[Session, A], str]], Callable[[Session, A], str]]:
    def declare(run: Callable[[Session, A], str]) -> Callable[[Session, A], str]:
        TOOLS[run.__name__] = Tool(run.__name__, inspect.getdoc(run) or "", arguments, run)
        return run

    return declare


@tool(Arguments)
def peek(session: Session, _: Arguments) -> str:
    """List what is on the screen, through the camera. It touches nothing."""
    session.look()
    return ""


@tool(Arguments)
def screenshot(session: Session, _: Arguments) -> str:
    """List the phone's own screenshot: exact, but slower than a peek, and apps can notice it."""
    session.take_screenshot()
    return ""


@tool(Target)
def tap(session: Session, target: Target) -> str:
    """Tap the centre of a target, and list the screen once it has settled."""
    return f"tapped {session.tap(target)}"
