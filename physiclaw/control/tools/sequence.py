"""Several steps in one call."""

from __future__ import annotations

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Arguments
from physiclaw.control.call import ToolCall
from physiclaw.control.tools.registry import Done, Tool, parse, tool
from physiclaw.errors import ApprovalPendingError, PhysiclawError
from physiclaw.listing import Diff, Listing
from physiclaw.listing.diff import headline
from physiclaw.policy.risk import Risk


class Step(Arguments):
    tool_name: Literal["tap", "double_tap", "long_press", "swipe", "send_to_clipboard"]
    arg: list[Any] | dict[str, Any] | str
    """The tool's arguments; or just a box, a label, or the clipboard's text."""

    def parsed(self) -> tuple[Tool, Arguments]:
        if isinstance(self.arg, dict):
            return parse(self.tool_name, self.arg)
        key = "text" if self.tool_name == "send_to_clipboard" else "label"
        return parse(self.tool_name, {"bbox" if isinstance(self.arg, list) else key: self.arg})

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
            declared, arguments = step.parsed()
            if declared.needs_companion and not call.has_companion:
                raise PhysiclawError("tool", "this phone has no Shortcuts", "Leave that step out.")
            before, call.aimed = call.screen.seen if call.screen.first else None, None
            done = declared.run(call, arguments)
            call.parts.append(_entry(call, step.tool_name, arguments, before or call.screen.first))
        except PhysiclawError as error:
            if isinstance(error, ApprovalPendingError) and number > 1:
                error.recovery += f" Leave out the steps before step {number}: they are done."
            lines.append(f"{number} {step.tool_name} FAIL ({error.reason}. {error.recovery})")
            failure = error
            break
        place = f" at {done.target}" if done.target else ""
        effect = f" | {headline(call.effect)}" if call.effect else ""
        lines.append(f"{number} {step.tool_name} ok — {done.outcome}{place}{effect}")
    return Done("\n".join(lines), error=failure)


def _entry(
    call: ToolCall, tool: str, arguments: Arguments, before: Listing | None
) -> dict[str, Any]:
    diff = call.effect or Diff()
    return {
        "tool": tool,
        "arguments": call.state.redact(arguments.model_dump(exclude_unset=True)),
        "target": call.aimed and [round(edge, 4) for edge in call.aimed.box],
        "before": [e.to_json() for e in before.elements] if before else [],
        "after": [e.to_json() for e in call.screen.seen.elements],
        "changed": diff.changed,
        "diff": diff.to_json(),
    }
