"""How a tool is declared, and how a call of one is checked and run."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from physiclaw.control.access import Spec
from physiclaw.control.policy import Action, ApprovalPendingError, Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Arguments, Target, checked
from physiclaw.errors import PhysiclawError
from physiclaw.listing import quote

Run = TypeVar("Run", bound=Callable[[Session, Any], str])


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    risk: Risk
    steps: Callable[[Session, Any], str]

    @property
    def spec(self) -> Spec:
        return Spec.of(self.name, self.description, self.arguments)

    def run(self, session: Session, arguments: Arguments) -> str:
        """Returns the report that heads the result."""
        if session.mandate:
            session.mandate.admit(self.name, session.shared.clock.now())
            if secret := getattr(arguments, "secret", None):
                session.mandate.admit_secret(secret)
        if self.risk and session.shared.paused:
            raise PhysiclawError("busy", "the rig is paused for a person", "Call resume.")
        if isinstance(arguments, Target):  # a gesture is judged once its target is found
            return self.steps(session, arguments)
        given = json.dumps(arguments.model_dump(exclude_defaults=True))
        policy, action = session.shared.policy, Action(f"{self.name} {given}")
        policy.permit(self.risk, action)
        try:
            return self.steps(session, arguments)
        except ApprovalPendingError:
            policy.give_back(self.risk, action)  # the call has to come again, for one of its steps
            raise


TOOLS: dict[str, Tool] = {}
"""The phone's."""
DESKTOP: dict[str, Tool] = {}
BOTH = TOOLS, DESKTOP


def tool(
    risk: Risk, arguments: type[Arguments] = Arguments, bodies: Sequence[dict[str, Tool]] = (TOOLS,)
) -> Callable[[Run], Run]:
    def declare(steps: Run) -> Run:
        description = " ".join((inspect.getdoc(steps) or "").split())
        for tools in bodies:
            tools[steps.__name__] = Tool(steps.__name__, description, arguments, risk, steps)
        return steps

    return declare


def parse(
    name: str, arguments: Mapping[str, Any], tools: Mapping[str, Tool] = TOOLS
) -> tuple[Tool, Arguments]:
    if name not in tools:
        raise PhysiclawError("tool", f"there is no tool {quote(name)}", f"Use {', '.join(tools)}.")
    return tools[name], checked(name, tools[name].arguments, arguments)
