"""The bounds of one task, and holding a caller to them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.views import View
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.journal.history import LOOKING
from physiclaw.policy.allowance import Allowance

_BLOCKED = {"no_network": ("open_url", "run_shell"), "no_spawn": ("run_shell",)}

FLOW_GOAL = "Flow: "
"""How the goal of a flow begins. Its secrets are all needed, where a task's are only allowed."""


class Contract(Arguments):
    goal: Annotated[str, Field(pattern=r"\S", max_length=4000)]
    """The task, in words."""
    criteria: list[Label] = Field(default=[], max_length=20)
    """What must hold at the end; by default, the goal. "shows: WHOLE LABEL", "contains: WORDS",
    "lacks: WORDS", "on: SWITCH" and "off: SWITCH" are checked in code, and any other wording by a
    second model call."""
    tools: list[Label] | None = None
    """The tools that it may use; by default, all. Looking is always allowed."""
    secrets: list[Label] = Field(default=[])
    """The names of the secrets that it may type."""
    max_steps: int = Field(default=40, ge=1, le=10_000)
    max_tokens: int = Field(default=1_000_000, ge=1)
    """Input, cached input and output, summed over every request."""
    max_seconds: float = Field(default=1200, gt=0, le=86_400)
    no_network: bool = False
    """Block open_url and run_shell. It is no sandbox: a tap can still reach the network."""
    no_spawn: bool = False
    """Block run_shell. It is no sandbox: a click can still start a program."""
    allowance: SkipJsonSchema[str | None] = None
    """Payments up to this amount need no approval. Only the owner may set it."""

    @field_validator("criteria")
    @classmethod
    def _each_names_something(cls, criteria: list[str]) -> list[str]:
        for criterion in criteria:
            if re.fullmatch(
                r"\s*(shows|contains|lacks|on|off)\s*[:：]\s*", criterion, re.IGNORECASE
            ):
                raise ValueError(f"`{criterion.strip()}` needs a label after it")
        return criteria

    @field_validator("allowance")
    @classmethod
    def _an_amount(cls, text: str | None) -> str | None:
        if text is not None:
            Allowance(text)
        return text

    def objection(self, tool: str) -> str | None:
        """Why `tool` may not be used, if it may not."""
        for constraint, blocked in _BLOCKED.items():
            if tool in blocked and getattr(self, constraint):
                return f"the contract's {constraint} blocks {tool}"
        if self.tools is not None and tool not in (*self.tools, *LOOKING):
            return f"the contract does not allow {tool}"
        return None


@dataclass
class ActiveContract:
    """A contract in force, and how much of it has been used."""

    contract: Contract
    run: str
    deadline: float
    steps: int = 0
    view: View | None = None
    """The latest listing that its holder was given, whoever else has looked since."""
    ended: bool = False
    answers: dict[str, str] = field(default_factory=dict)
    """The owner's secret answers, which only this holder may type."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]{0,64}", self.run):
            raise ArgumentError("that is no name for a run", "Use letters and digits.")
        self.allowance = Allowance(text) if (text := self.contract.allowance) else None

    def admit(self, tool: str, secret: str, now: float) -> None:
        """Count a step, or refuse it."""
        objection = self.contract.objection(tool)
        if secret and secret.lower() not in (*map(str.lower, self.contract.secrets), *self.answers):
            objection = objection or "the contract does not name that secret"
        if objection:
            raise PhysiclawError("contract", objection, "Do without it, or give the task up.")
        if tool in LOOKING:
            return
        if now > self.deadline:
            raise limit_reached(f"{self.contract.max_seconds:g} s", "seconds")
        if self.steps >= self.contract.max_steps:
            raise limit_reached(f"{self.steps} steps", "steps")
        self.steps += 1


def limit_reached(limit: str, unit: str) -> PhysiclawError:
    reason = f"the contract's limit of {limit} is reached"
    return PhysiclawError("limit", reason, f"Run it again with a higher max_{unit}.")
