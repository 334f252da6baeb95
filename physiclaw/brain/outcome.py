"""How a task ends."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from physiclaw.brain.review import Check
from physiclaw.errors import PhysiclawError

Status = Literal["succeeded", "failed", "needs_help", "stopped"]
_STATUS: dict[str, Status] = {
    "cancelled": "stopped",
    "limit": "stopped",
    "loop": "stopped",
    "stop": "stopped",
    "refused": "stopped",
    "help": "needs_help",
}


@dataclass(frozen=True)
class Outcome:
    status: Status
    summary: str
    answer: str = ""
    checks: list[Check] = field(default_factory=list)
    error: dict[str, str] | None = None

    @classmethod
    def of(cls, error: PhysiclawError) -> Outcome:
        return cls(_STATUS.get(error.phase, "failed"), error.reason, error=error.to_json())
