"""How a tool is declared, and how a call of one is checked and run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from physiclaw.control.arguments import Arguments, checked
from physiclaw.control.protocol import Effect, Spec
from physiclaw.control.targets import Target
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.listing import Listing, quote
from physiclaw.policy.danger import Risk

_SWITCH_S = 10


Steps = TypeVar("Steps", bound=Callable[[ToolCall, Any], Done | str])


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    risk: Risk
    steps: Callable[[ToolCall, Any], Done | str]
    needs_shortcuts: bool = False
    effect: Effect = "destructive"

    @property
    def spec(self) -> Spec:
        return Spec.of(self.name, self.description, self.arguments, self.effect)

    def run(self, call: ToolCall, arguments: Arguments) -> Done:
        if isinstance(arguments, Target) and arguments.state:
            done = self._set_state(call, arguments)
        else:
            done = self.steps(call, arguments)
        return Done(done) if isinstance(done, str) else done

    def _set_state(self, call: ToolCall, target: Target) -> Done | str:
        """Press only if it is in the other state, and then see that it has changed."""
        aim, state = call.aim(target), target.state
        if not (aim.element and aim.element.state):
            reason = f"{aim.name} shows no state, so nothing was pressed"
            raise TargetError(reason, "Aim at the switch, or leave out `state`.")
        if aim.element.state == state:
            return f"it was {state} already"

        def states(now: Listing) -> set[str | None]:
            in_place = (e for e in now.elements if e.bbox.holds(*aim.box.centre))
            return {e.state for e in (target.matches(now, None) if target.words else in_place)}

        done = self.steps(call, target)
        if call.screen.wait_until(lambda now: state in states(now), _SWITCH_S):
            return done
        if any(states(call.screen.seen)):
            reason = f"it was pressed, but the screen does not show {target}"
            raise TargetError(reason, "Look at the listing for what holds it back.")
        reason = f"{aim.name} was pressed and may well be {state}, but its state cannot be read"
        raise TargetError(reason, "Do not just press again: that could undo it.")


PHONE_TOOLS: dict[str, Tool] = {}
DESKTOP_TOOLS: dict[str, Tool] = {}
BOTH = PHONE_TOOLS, DESKTOP_TOOLS


def tool(
    risk: Risk,
    arguments: type[Arguments] = Arguments,
    offered_in: Sequence[dict[str, Tool]] = (PHONE_TOOLS,),
    *,
    needs_shortcuts: bool = False,
    effect: Effect = "destructive",
) -> Callable[[Steps], Steps]:
    def declare(steps: Steps) -> Steps:
        name, description = steps.__name__, " ".join((inspect.getdoc(steps) or "").split())
        for tools in offered_in:
            tools[name] = Tool(name, description, arguments, risk, steps, needs_shortcuts, effect)
        return steps

    return declare


def parse(
    name: str, arguments: Mapping[str, Any], tools: Mapping[str, Tool] = PHONE_TOOLS
) -> tuple[Tool, Arguments]:
    if name not in tools:
        raise PhysiclawError("tool", f"there is no tool {quote(name)}", f"Use {', '.join(tools)}.")
    return tools[name], checked(name, tools[name].arguments, arguments)
