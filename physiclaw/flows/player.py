"""Take a flow's steps in order: its groups, branches and retries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from physiclaw.clock import Clock
from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError
from physiclaw.flows.checks import Check
from physiclaw.flows.outcome import Outcome, Taken
from physiclaw.flows.single_step import AbsentError, CallTool, StepTaker
from physiclaw.flows.steps import Flow, Step

Mend = Callable[[Step, Mapping[str, str]], Step | None]
"""Given a step whose target did not come: another to take in its place."""

_MOST_POPUPS = 3
_ONLY_LOOK = ("expect", "expect_not", "wait_for", "picture", "repeat")


class Player:
    """With `pictures`, each step's are kept. Otherwise one is fetched only where it is needed."""

    def __init__(
        self,
        call: CallTool,
        clock: Clock,
        *,
        pictures: bool = False,
        tell: Callable[[Taken], object] = lambda _: None,
        mend: Mend | None = None,
    ) -> None:
        self._clock, self._pictures, self._tell, self._mend = clock, pictures, tell, mend
        self._taker = StepTaker(call, clock, pictures, self._handle_popup)
        self._popups: list[tuple[Step, dict[str, str]]] = []
        self._handled: Counter[str] = Counter()
        self._in_popup = False
        self._read: set[str] = set()
        self.acted_on: set[tuple[str, str]] = set()
        """Each variable that was read from the screen and has gone into a step, with its value."""

    def play(self, flow: Flow, values: Mapping[str, str]) -> Outcome:
        self._outcome = outcome = Outcome(flow.name, values=dict(values))
        with suppress(PhysiclawError):  # it is in the outcome
            self._flow(flow, outcome.values)
        if not outcome.error:
            outcome.screen = self._taker.screen
        outcome.risky = bool(self._taker.risky_calls)
        return outcome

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
        for step in steps:
            began, outcome = self._clock.now(), self._outcome
            self._taker.begin()
            if not self._in_popup:
                self._handled.clear()
            try:
                why_not = self._unmet_condition(step, values)
                verdict, report = (
                    ("skipped", why_not) if why_not else ("ok", self._take(step, values))
                )
            except PhysiclawError as error:
                if isinstance(error, AbsentError) and step.options.optional:
                    self._forgive(error, "skipped")
                    verdict, report = "skipped", error.reason
                elif outcome.error is error:  # an inner step has told of it
                    raise
                else:
                    self._fail(step, error, began)
                    raise
            if not (verdict == "ok" and (step.body or step.flow)):
                self._note(step, verdict, began, report)

    def _unmet_condition(self, step: Step, values: dict[str, str]) -> str | None:
        for check, wanted in step.conditions(values):
            if bool(why_not := self._taker.why_not(step, check, values)) == wanted:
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
                self._in_popup, wanted = True, self._taker.wanted
                try:
                    self._steps([step], values)
                finally:
                    self._in_popup = False
                self._taker.begin(wanted)
                return True
        return False

    def _forgive(self, error: PhysiclawError, verdict: str) -> None:
        if (outcome := self._outcome).error is error:
            outcome.error = outcome.step = None
        outcome.taken = [
            replace(each, verdict=verdict)
            if each.verdict == "failed" and not outcome.error
            else each
            for each in outcome.taken
        ]

    def _fail(self, step: Step, error: PhysiclawError, began: float) -> None:
        taker = self._taker
        taker.screen = None
        if error.kind.flow_status != "fault":
            with suppress(PhysiclawError):
                taker.look(step)
        self._note(step, "failed", began, error.reason)
        if not (outcome := self._outcome).error:
            outcome.error, outcome.step = error, step
            outcome.wanted, outcome.screen = taker.wanted, taker.screen

    def _note(self, step: Step, verdict: str, began: float, report: str) -> None:
        seconds, taker = self._clock.now() - began, self._taker
        keeps = self._pictures or step.kind == "picture"
        if self._pictures and verdict != "failed" and not (taker.screen and taker.screen.image):
            with suppress(PhysiclawError):  # the next step will meet it
                taker.look(step)
        before, after = taker.evidence() if keeps else (None, None)
        self._outcome.taken.append(taken := Taken(step, verdict, seconds, report, before, after))
        self._tell(taken)

    def _take(self, step: Step, values: dict[str, str]) -> str:
        given = step.arguments(values)
        if step.kind == "read":
            self._read.add(given.variable.lower())
        if step.kind not in _ONLY_LOOK:
            self.acted_on |= {(name, values[name]) for name in step.variables & self._read}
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
                return self._taker.take(step, given, values)
            except AbsentError:
                if step.options.optional or not (other := self._mend and self._mend(step, values)):
                    raise
                return self._taker.take(other, other.arguments(values), values)
        return ""

    def _repeat(self, step: Step, times: int, check: Check | None, values: dict[str, str]) -> None:
        for _ in range(times):
            if check and not self._taker.why_not(step, check, values):
                return
            self._steps(step.body, values)
        if check:
            self._taker.expect(step, check, values)

    def _retry(self, step: Step, times: int, values: dict[str, str]) -> None:
        risky_calls = self._taker.risky_calls
        for tries_left in reversed(range(times)):
            try:
                self._steps(step.body, values)
                return
            except PhysiclawError as error:
                if not tries_left or error.kind.flow_status != "failed":
                    raise
                if self._taker.risky_calls > risky_calls:
                    error.reason += " (not tried again, as a risky press had been made)"
                    raise
                self._forgive(error, "retried")
