"""How a flow went."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rapidfuzz import fuzz

from physiclaw.control.result import Result
from physiclaw.errors import FlowStatus, PhysiclawError
from physiclaw.flows.steps import Step
from physiclaw.listing import quote


class Exit(NamedTuple):
    code: int
    junit_kind: str


EXITS: dict[FlowStatus, Exit] = {
    "passed": Exit(0, ""),
    "failed": Exit(1, "failure"),
    "invalid": Exit(2, "error"),
    "unapproved": Exit(3, "error"),
    "fault": Exit(4, "error"),
}
Verdict = Literal["ok", "skipped", "failed", "retried"]
"""A step was "retried" if it failed and was given another try."""


@dataclass(frozen=True)
class StepResult:
    step: Step
    verdict: Verdict
    seconds: float
    report: str = ""
    before: Result | None = None
    after: Result | None = None
    """Each with its picture. None unless pictures are kept, and no secret can be in it."""

    def __str__(self) -> str:
        return f"{self.verdict} {self.step} {self.report}".strip()


@dataclass
class FlowResult:
    name: str
    taken: list[StepResult] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    error: PhysiclawError | None = None
    step: Step | None = None
    """Where the first error came."""
    wanted: str = ""
    screen: Result | None = None
    """At that error, or else at the end."""
    risky: bool = False
    """A press was made, or may have been, that must not be repeated."""
    earlier: FlowResult | None = None
    """A try that failed before this one."""

    @property
    def is_flaky(self) -> bool:
        return bool(self.earlier and not self.error)

    @property
    def status(self) -> FlowStatus:
        return self.error.kind.flow_status if self.error else "passed"

    @property
    def rating(self) -> FlowStatus | Literal["flaky"]:
        return "flaky" if self.is_flaky else self.status

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.taken)

    @property
    def nearest(self) -> list[str]:
        """The labels most like the one that was wanted."""
        rows = self.screen.elements if self.error and self.wanted and self.screen else ()
        labels = dict.fromkeys(e.label for e in rows if len(e.label) > 1)
        return sorted(labels, key=lambda label: -fuzz.ratio(self.wanted.lower(), label.lower()))[:5]

    @property
    def headline(self) -> str:
        at = f"{self.step.where}: {self.step}: " if self.step else ""
        return f"{at}{self.error.reason}" if self.error else ""

    def explained(self) -> str:
        """The step, what went wrong, the nearest labels and the screen."""
        if not self.error:
            return ""
        lines = [f"step: {self.step.where}: {self.step}"] if self.step else []
        lines += [f"nearest labels: {', '.join(map(quote, self.nearest))}"] if self.nearest else []
        lines += [f"screen:\n{self.screen.listing}"] if self.screen else []
        return "\n".join([*lines, str(self.error)])

    def to_json(self) -> dict[str, Any]:
        steps = [
            {"where": t.step.where, "step": str(t.step), "verdict": t.verdict, "report": t.report}
            for t in self.taken
        ]
        reply = {"flow": self.name, "status": self.status, "values": self.values, "steps": steps}
        if not self.error:
            return reply | ({"flaky": self.earlier.headline} if self.earlier else {})
        failure = {"where": self.step and self.step.where, "nearest": self.nearest}
        return reply | {"error": self.error.reason, **self.error.to_json(), **failure}
