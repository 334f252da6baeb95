"""Several steps in one call."""

from __future__ import annotations

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Arguments
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.control.tools.registry import parse, tool
from physiclaw.errors import ApprovalPendingError, PhysiclawError
from physiclaw.listing.diff import headline
from physiclaw.policy.danger import Risk


class Step(Arguments):
    tool_name: Literal["tap", "double_tap", "long_press", "swipe", "send_to_clipboard"]
    arg: list[Any] | dict[str, Any] | str
    """The tool's arguments; or just a box, a label, or the clipboard's text."""

    def parsed(self) -> Arguments:
        if isinstance(self.arg, dict):
            return parse(self.tool_name, self.arg)[1]
        key = "text" if self.tool_name == "send_to_clipboard" else "label"
        return parse(self.tool_name, {"bbox" if isinstance(self.arg, list) else key: self.arg})[1]

    @model_validator(mode="after")
    def _valid(self) -> Self:
        self.parsed()  # a mistake in the last step is found before the first is taken
        return self


class Sequence(Arguments):
    actions: list[Step] = Field(min_length=2, max_length=5)
    """In JSON: [{"tool_name": "tap", "arg": "General"}, {"tool_name": "tap", "arg": "Back"}]"""


@tool(Risk.NONE, Sequence)
def sequence(call: ToolCall, sequence: Sequence) -> Done:
    """Take two to five steps, looking before each. It stops at the first that fails, and
    skips the rest."""
    lines, failure = [], None
    for number, step in enumerate(sequence.actions, 1):
        try:
            done, diff = call.run_part(step.tool_name, step.parsed())
        except PhysiclawError as error:
            if isinstance(error, ApprovalPendingError) and number > 1:
                error.recovery += f" Leave out the steps before step {number}: they are done."
            lines.append(f"{number} {step.tool_name} FAIL ({error.reason}. {error.recovery})")
            failure = error
            break
        place = f" at {done.target}" if done.target else ""
        effect = f" | {headline(diff)}" if diff else ""
        lines.append(f"{number} {step.tool_name} ok — {done.outcome}{place}{effect}")
    return Done("\n".join(lines), error=failure)
