"""How a task ends."""

from __future__ import annotations

from dataclasses import dataclass, field

from physiclaw.brain.review import Finding
from physiclaw.errors import PhysiclawError, TaskStatus


@dataclass(frozen=True)
class TaskResult:
    status: TaskStatus
    summary: str
    answer: str = ""
    checks: list[Finding] = field(default_factory=list)
    error: dict[str, str] | None = None

    @classmethod
    def of(cls, error: PhysiclawError) -> TaskResult:
        return cls(error.kind.task_status, error.reason, error=error.to_json())
