"""What a caller can rely on, whether the gate is in its own process or across a network."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Protocol

from physiclaw.clock import Clock
from physiclaw.control.arguments import Arguments
from physiclaw.control.contract import Contract
from physiclaw.control.result import Result
from physiclaw.control.schema import schema_of

Effect = Literal["none", "harmless", "destructive"]
"""The worst that a tool can do. Whatever presses where it is told to can destroy something."""


@dataclass(frozen=True)
class Spec:
    """A tool as a model is told of it."""

    name: str
    description: str
    schema: dict[str, Any]
    effect: Effect = "destructive"

    @classmethod
    def of(
        cls,
        name: str,
        description: str | None,
        arguments: type[Arguments],
        effect: Effect = "destructive",
    ) -> Spec:
        about = " ".join((description or "").split())
        return cls(name, about, schema_of(name, arguments), effect)


@dataclass(frozen=True)
class Service:
    """A tool that moves nothing itself, and so needs no lease and leaves no journal entry."""

    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[..., Result]
    effect: Effect

    def bound(self, to: object) -> Service:
        """Services are declared as methods, so that they can be listed before anything is wired."""
        return replace(self, run=partial(self.run, to))

    @property
    def spec(self) -> Spec:
        return Spec.of(self.name, self.description, self.arguments, self.effect)


class Tools(Protocol):
    clock: Clock

    def offered(self) -> list[Spec]:
        """The tools that work the body."""

    def call(self, tool: str, arguments: Mapping[str, Any], *, lease: str = "") -> Result: ...

    def take_lease(self, contract: Contract | None = None, run: str = "") -> str:
        """Keep others out. Calls with it are held to `contract`, and journalled under `run`."""

    def take_chat_lease(self, task: str = "") -> str:
        """For the code that talks to the owner. It needs no approvals, and no screen is kept.

        The `task` whose lease is given steps aside meanwhile, and keeps its approvals and its time.
        """

    def end_lease(self, lease: str, status: str = "", summary: str = "") -> None:
        """Under a contract, this also calls off what is under way, and journals any `status`."""

    def keep_secret(self, lease: str, value: str) -> str:
        """Hide `value` from now on. Returns the name by which this lease may type it."""

    def approvals(self) -> dict[str, str]:
        """What waits for the owner, by id."""

    def answer(self, name: str, yes: bool) -> None:
        """Speak for the owner."""
