"""Run a flow, whoever asked for it: its groups, branches, retries and approvals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.errors import ApprovalPendingError, PhysiclawError, TypingError
from physiclaw.flows.advance import AdvanceApprovals
from physiclaw.flows.checks import Check
from physiclaw.flows.results import FlowResult, StepResult, Verdict
from physiclaw.flows.step_runner import AbsentError, CallTool, StepRunner
from physiclaw.flows.steps import Flow, Step, variables_in

GetAnswer = Callable[[ApprovalPendingError], object]
Mend = Callable[[CallTool, Step, Mapping[str, str]], Step | None]
"""Given a step whose target did not come: another to take in its place."""

_MOST_POPUPS = 3
_ONLY_LOOK = ("expect", "expect_not", "wait_for", "picture", "repeat")


class FlowRunner:
    """For one run.

    `call` calls a tool under its caller's lease, and hands any approval to the function that it is
    given. One that no entry of `approved` covers goes to `ask_owner`, with advice on how to give it
    in advance. With `pictures`, each step's are kept.
    """

    def __init__(
        self,
        tools: Tools,
        call: Callable[[str, dict[str, Any], GetAnswer], Result],
        ask_owner: Callable[[ApprovalPendingError, str], object],
        approved: Collection[str],
        tell: Callable[[StepResult], object],
        *,
        pictures: bool = False,
        mend: Mend | None = None,
    ) -> None:
        self._tools, self._call_tool, self._ask_owner = tools, call, ask_owner
        self._approved, self._tell, self._pictures, self._mend = approved, tell, pictures, mend
        self._step_runner = StepRunner(self._call, tools.clock, pictures, self._handle_popup)
        self._popups: list[tuple[Step, dict[str, str]]] = []
        self._handled: Counter[str] = Counter()
        self._in_popup = False
        self._read: set[str] = set()

    def run(self, flow: Flow, values: Mapping[str, str]) -> FlowResult:
        """`values` are from `flow.bound`. Whatever goes wrong is in the result."""
        self._advance = AdvanceApprovals(flow, self._approved, values)
        self._result = result = FlowResult(flow.name, values=dict(values))
        with suppress(PhysiclawError):
            self._flow(flow, result.values)
        if not result.error:
            result.screen = self._step_runner.screen
        result.risky |= bool(self._step_runner.risky_calls)
        return result

    def _call(self, step: Step, tool: str, arguments: dict[str, Any]) -> Result:
        return self._call_tool(tool, arguments, partial(self._get_answer, step))

    def _get_answer(self, step: Step, pending: ApprovalPendingError) -> None:
        if self._advance.cover(step, pending):
            self._tools.answer(pending.approval, True)
        else:
            self._ask_owner(pending, self._advance.advice(step, pending))
        self._result.risky = True  # a rig that dies cannot say whether it pressed

    def _flow(self, flow: Flow, values: dict[str, str]) -> None:
        errors, outer = [], self._popups
        self._popups = [*((step, values) for step in flow.popups), *outer]
        for steps in (flow.setup + flow.steps, *([step] for step in flow.teardown)):
            try:
                self._steps(steps, values)
            except PhysiclawError as error:
                errors.append(error)
                if len(errors) > 1 and error.kind.flow_status == "fault":
                    break
        self._popups = outer
        if errors:
            raise errors[0]

    def _steps(self, steps: Sequence[Step], values: dict[str, str]) -> None:
        for step, following in zip_longest(steps, steps[1:]):
            began = self._tools.clock.now()
            self._step_runner.begin()
            if not self._in_popup:
                self._handled.clear()
            try:
                why_not = self._unmet_condition(step, values)
                report = why_not or self._take(step, values)
                self._require_check_of_doubtful_text(report, following)
            except PhysiclawError as error:
                if not (isinstance(error, AbsentError) and step.options.optional):
                    if self._result.error is not error:  # or else an inner step has told of it
                        self._fail(step, error, began)
                    raise
                self._forgive(error, "skipped")
                why_not = report = error.reason
            if why_not or not (step.body or step.flow):
                self._note(step, "skipped" if why_not else "ok", began, report)

    def _require_check_of_doubtful_text(self, report: str, following: Step | None) -> None:
        if self._step_runner.typed_doubtfully and not (following and following.kind == "expect"):
            reason = f"what was typed may be wrong, and no `expect` follows ({report})"
            raise TypingError(reason, "Put an `expect` for what the screen should show after it.")

    def _unmet_condition(self, step: Step, values: dict[str, str]) -> str | None:
        for check, wanted in step.conditions(values):
            if bool(why_not := self._step_runner.why_not(step, check, values)) == wanted:
                return why_not or "its `unless` holds"
        return None

    def _handle_popup(self, screen: Callable[[], Result]) -> bool:
        """Whether one was there. A handler that does not get rid of it is given up on."""
        if self._in_popup or not self._popups:
            return False
        now = screen()
        for step, values in self._popups:
            applies = all((not c.why_not(now, values)) == so for c, so in step.conditions(values))
            if applies and self._handled[step.where] < _MOST_POPUPS:
                self._handled[step.where] += 1
                self._in_popup, wanted = True, self._step_runner.wanted
                try:
                    self._steps([step], values)
                finally:
                    self._in_popup = False
                self._step_runner.begin(wanted)
                return True
        return False

    def _forgive(self, error: PhysiclawError, verdict: Verdict) -> None:
        if (result := self._result).error is error:
            result.error = result.step = None
        for number, each in enumerate(result.taken):
            if each.verdict == "failed" and not result.error:
                result.taken[number] = replace(each, verdict=verdict)

    def _fail(self, step: Step, error: PhysiclawError, began: float) -> None:
        runner = self._step_runner
        runner.screen = None
        if error.kind.flow_status != "fault":
            with suppress(PhysiclawError):
                runner.look(step)
        self._note(step, "failed", began, error.reason)
        if not (result := self._result).error:
            result.error, result.step = error, step
            result.wanted, result.screen = runner.wanted, runner.screen

    def _note(self, step: Step, verdict: Verdict, began: float, report: str) -> None:
        seconds, runner = self._tools.clock.now() - began, self._step_runner
        keeps = self._pictures or step.kind == "picture"
        if self._pictures and verdict != "failed" and not (runner.screen and runner.screen.image):
            with suppress(PhysiclawError):  # the next step will meet it
                runner.look(step)
        before, after = runner.evidence() if keeps else (None, None)
        self._result.taken.append(
            taken := StepResult(step, verdict, seconds, report, before, after)
        )
        self._tell(taken)

    def _take(self, step: Step, values: dict[str, str]) -> str:
        given = step.arguments(values)
        if step.kind == "read":
            self._read.add(given.variable.lower())
        if step.kind not in _ONLY_LOOK:
            used = variables_in(step.given) & self._read
            self._advance.acted_on |= {(name, values[name]) for name in used}
        if step.flow:
            self._flow(step.flow, step.flow.bound(given.inputs))
        elif step.kind == "repeat":
            self._repeat(step, given.times, given.until, values)
        elif step.kind == "retry":
            self._retry(step, given.times, values)
        elif step.body:
            self._steps(step.body, values)
        else:
            try:
                return self._step_runner.take(step, given, values)
            except AbsentError:
                mend = None if step.options.optional else self._mend
                if not (other := mend and mend(self._call, step, values)):
                    raise
                return self._step_runner.take(other, other.arguments(values), values)
        return ""

    def _repeat(self, step: Step, times: int, check: Check | None, values: dict[str, str]) -> None:
        for _ in range(times):
            if check and not self._step_runner.why_not(step, check, values):
                return
            self._steps(step.body, values)
        if check:
            self._step_runner.expect(step, check, values)

    def _retry(self, step: Step, times: int, values: dict[str, str]) -> None:
        risky_calls = self._step_runner.risky_calls
        for tries_left in reversed(range(times)):
            try:
                self._steps(step.body, values)
                return
            except PhysiclawError as error:
                if not tries_left or error.kind.flow_status != "failed":
                    raise
                if self._step_runner.risky_calls > risky_calls:
                    error.reason += " (not tried again, as a risky press had been made)"
                    raise
                self._forgive(error, "retried")
