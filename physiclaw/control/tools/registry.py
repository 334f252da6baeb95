"""How a tool is declared, and how a call of one is checked and run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from physiclaw.control.arguments import Arguments, checked
from physiclaw.control.call import ToolCall
from physiclaw.control.protocol import Effect, Spec
from physiclaw.control.targets import Target
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box, Listing, quote
from physiclaw.policy.risk import Risk

_SWITCH_S = 10


class Done(NamedTuple):
    """What a tool did, to which `target`. With an `error` it failed, but has a screen to show."""

    outcome: str
    target: Box | None = None
    error: PhysiclawError | None = None


Steps = TypeVar("Steps", bound=Callable[[ToolCall, Any], Done | str])


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    risk: Risk
    steps: Callable[[ToolCall, Any], Done | str]
    needs_companion: bool = False
    effect: Effect = "destructive"

    @property
    def spec(self) -> Spec:
        return Spec.of(self.name, self.description, self.arguments, self.effect)

    def run(self, call: ToolCall, arguments: Arguments) -> Done:
        secret, text = (getattr(arguments, key, None) or "" for key in ("secret", "text"))
        if call.contract:
            call.contract.admit(self.name, secret, call.state.clock.now())
        # Only the lock screen gets the phone's passcode unasked.
        risk = Risk.HIGH if secret.lower() == "passcode" else self.risk
        call.begin_step(self.name, arguments.model_dump(exclude_defaults=True), risk)
        is_secret = secret or text in call.secrets.values() or call.state.redact(text) != text
        with call.in_secret() if is_secret else nullcontext():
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
            raise PhysiclawError("target", reason, "Aim at the switch, or leave out `state`.")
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
            raise PhysiclawError("target", reason, "Look at the listing for what holds it back.")
        reason = f"{aim.name} was pressed and may well be {state}, but its state cannot be read"
        raise PhysiclawError("target", reason, "Do not just press again: that could undo it.")


TOOLS: dict[str, Tool] = {}
"""The phone's."""
DESKTOP: dict[str, Tool] = {}
BOTH = TOOLS, DESKTOP


def tool(
    risk: Risk,
    arguments: type[Arguments] = Arguments,
    bodies: Sequence[dict[str, Tool]] = (TOOLS,),
    *,
    needs_companion: bool = False,
    effect: Effect = "destructive",
) -> Callable[[Steps], Steps]:
    def declare(steps: Steps) -> Steps:
        name, description = steps.__name__, " ".join((inspect.getdoc(steps) or "").split())
        for tools in bodies:
            tools[name] = Tool(name, description, arguments, risk, steps, needs_companion, effect)
        return steps

    return declare


def parse(
    name: str, arguments: Mapping[str, Any], tools: Mapping[str, Tool] = TOOLS
) -> tuple[Tool, Arguments]:
    if name not in tools:
        raise PhysiclawError("tool", f"there is no tool {quote(name)}", f"Use {', '.join(tools)}.")
    return tools[name], checked(name, tools[name].arguments, arguments)
