"""Several steps in one call."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Arguments
from physiclaw.control.targets import Edges, Target
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.control.tools.registry import PHONE_TOOLS, parse, tool
from physiclaw.errors import ApprovalPendingError, PhysiclawError, TargetError, TypingError
from physiclaw.listing.diff import headline
from physiclaw.policy.danger import Risk

# These do not check their own effect, so the next step needs to see one.
_GESTURES = ("tap", "double_tap", "long_press", "swipe", "drag", "go_back")
_LOOKS = ("wait_for", "read_text")
# A page may show its title at once, and its rows this much later.
_COMING_S = 2


class Step(Arguments):
    tool_name: Literal[
        "tap", "double_tap", "long_press", "swipe", "drag", "slide", "pick", "scroll_to",
        "type_text", "fill", "send_to_clipboard", "wait_for", "go_back", "home_screen", "open_app",
        "read_text", "read_list",
    ]  # fmt: skip
    arg: Edges | dict[str, Any] | str = Field(default={})
    """Its arguments; or just a box, a label, the text or an app's name."""

    def parsed(self) -> Arguments:
        given: Any = self.arg
        with suppress(ValueError):  # some clients send an object or a list as a string
            if isinstance(given, str) and given.startswith(("{", "[")) and self._first != "text":
                given = json.loads(given)
        if not isinstance(given, dict):
            given = {"bbox" if isinstance(given, list) else self._first: given}
        return parse(self.tool_name, given)[1]

    @property
    def _first(self) -> str:
        return next(iter(PHONE_TOOLS[self.tool_name].arguments.model_fields), "arg")

    @model_validator(mode="after")
    def _valid(self) -> Self:
        self.parsed()  # a mistake in the last step is found before the first is taken
        return self


class Sequence(Arguments):
    actions: list[Step] = Field(min_length=1, max_length=20)
    """Such as [{"tool_name": "tap", "arg": "General"}, {"tool_name": "go_back"}]"""


def failed_line(title: str, error: PhysiclawError) -> str:
    return f"{title} FAIL ({error.reason}. {error.recovery})"


def _await_target(call: ToolCall, arguments: Arguments) -> None:
    target = getattr(arguments, "into", arguments)
    if isinstance(target, Target) and (target.words or target.icon) and not target.needs_picture:
        call.screen.wait_until(lambda now: target.matches(now, None), _COMING_S)


@tool(Risk.NONE, Sequence)
def sequence(call: ToolCall, sequence: Sequence) -> Done:
    """Take several steps in one call. Use it for every step that you can foresee, even on pages
    not yet seen: each looks first, and a label that is not there presses nothing. It stops at a
    step that fails or has no effect, and lists the screen. read_text keeps a page passed. It has
    time for about 20 presses, or 50 keys."""
    lines: list[str] = []
    steps, is_doubtful = sequence.actions, False

    def stopped(line: str, error: PhysiclawError, steps_done: int) -> Done:
        return Done("\n".join([*lines, line]), error=error, data={"steps_done": steps_done})

    for number, step in enumerate(steps, 1):
        title = f"{number} {step.tool_name}"
        try:
            if call.gestures:
                _await_target(call, step.parsed())
            done, diff = call.run_part(step.tool_name, step.parsed())
        except PhysiclawError as error:
            if isinstance(error, ApprovalPendingError) and number > 1:
                error.recovery += f" Leave out the steps before step {number}: they are done."
            return stopped(failed_line(title, error), error, number - 1)
        if done.error:
            line = f"{title} FAIL ({done.outcome}. {done.error.recovery})"
            return stopped(line, done.error, number - 1)
        place = f" at {done.target}" if done.target else ""
        effect = f" | {headline(diff)}" if diff else ""
        lines.append(f"{title} ok — {done.outcome}{place}{effect}")
        is_doubtful |= done.is_doubtful
        if done.is_doubtful and any(later.tool_name not in _LOOKS for later in steps[number:]):
            reason = f"what step {number} typed may be wrong, so the rest were not taken"
            doubt = TypingError(reason, "Look at the field. If it is right, go on in a new call.")
            return stopped(f"{reason}. {doubt.recovery}", doubt, number)
        goes_on = number < len(steps) and steps[number].tool_name != "wait_for"
        if goes_on and step.tool_name in _GESTURES and diff and not diff.changed:
            reason = f"step {number} had no visible effect, so the rest were not taken"
            stop = TargetError(reason, "It may be late: a wait_for step after it allows for that.")
            return stopped(f"{reason}. {stop.recovery}", stop, number)
    return Done("\n".join(lines), is_doubtful=is_doubtful)
