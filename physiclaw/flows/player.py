"""Take a flow's steps, waiting for each one's target."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from physiclaw.clock import Clock
from physiclaw.control.result import Result
from physiclaw.control.targets import Aim, Arguments, Target
from physiclaw.control.tools.looking import WaitFor
from physiclaw.errors import PhysiclawError
from physiclaw.flows.outcome import Outcome, Taken, status_of
from physiclaw.flows.steps import MIDDLE, Flow, Step, target_in

T = TypeVar("T")
Call = Callable[[Step, str, dict[str, Any]], Result]
"""Calls a tool on a step's behalf."""

_WAIT_S, _OPTIONAL_S, _BEFORE_SEARCH_S, _POLL_S = 10, 3, 1, 0.2
_MOST_SCROLL_CALLS = 5


class _AbsentError(PhysiclawError):
    """The step's target did not come, and nothing was done."""


class Player:
    """With `pictures`, each step's is kept. Otherwise one is fetched only to find an icon."""

    def __init__(
        self,
        call: Call,
        clock: Clock,
        *,
        pictures: bool = False,
        tell: Callable[[Taken], object] = lambda _: None,
    ) -> None:
        self._through, self._clock, self._pictures, self._tell = call, clock, pictures, tell
        self._screen: Result | None = None
        self._wanted = ""

    def play(self, flow: Flow, values: Mapping[str, str]) -> Outcome:
        self._outcome = outcome = Outcome(flow.name, values=dict(values))
        with suppress(PhysiclawError):  # it is in the outcome
            self._flow(flow, outcome.values)
        if not outcome.error:
            outcome.screen = self._screen
        return outcome

    def _flow(self, flow: Flow, values: dict[str, str]) -> None:
        errors = []
        for steps in (flow.steps, *([step] for step in flow.teardown)):
            try:
                self._steps(steps, values)
            except PhysiclawError as error:
                errors.append(error)
                if len(errors) > 1 and status_of(error) == "fault":
                    break
        if errors:
            raise errors[0]

    def _steps(self, steps: Sequence[Step], values: dict[str, str]) -> None:
        for step in steps:
            began, outcome, self._wanted = self._clock.now(), self._outcome, ""
            try:
                verdict, report = "ok", self._take(step, values)
            except PhysiclawError as error:
                if isinstance(error, _AbsentError) and step.manner.optional:
                    if step.body or step.flow:
                        outcome.error = outcome.step = None
                    verdict, report = "skipped", error.reason
                elif outcome.error is error:  # an inner step has told of it
                    raise
                else:
                    self._fail(step, error, began)
                    raise
            if not (verdict == "ok" and (step.body or step.flow)):
                self._note(step, verdict, began, report)

    def _fail(self, step: Step, error: PhysiclawError, began: float) -> None:
        self._screen = None
        if status_of(error) != "fault":
            with suppress(PhysiclawError):
                self._look(step)
        self._note(step, "failed", began, error.reason)
        if not (outcome := self._outcome).error:
            outcome.error, outcome.step = error, step
            outcome.wanted, outcome.screen = self._wanted, self._screen

    def _note(self, step: Step, verdict: str, began: float, report: str) -> None:
        seconds = self._clock.now() - began
        if self._pictures and verdict != "failed" and not (self._screen and self._screen.image):
            with suppress(PhysiclawError):  # the next step will meet it
                self._look(step)
        screen = self._screen
        hidden = "secret" in step.given or (screen and screen.secret)
        picture = screen.image if screen and self._pictures and not hidden else None
        self._outcome.taken.append(taken := Taken(step, verdict, seconds, report, picture))
        self._tell(taken)

    def _take(self, step: Step, values: dict[str, str]) -> str:
        given = step.arguments(values)
        target = target_in(given)
        self._wanted = (
            target.words if target else getattr(given, "label", getattr(given, "name", ""))
        )
        if step.flow:
            self._flow(step.flow, step.flow.bound(given.inputs))
        elif step.body:
            self._repeat(step, given.times, target, values)
        elif step.kind == "read":
            values[given.variable.lower()] = label = self._wait(
                step, given, partial(_text_at, given)
            )
            return f"{given.variable} = {label}"
        elif step.kind == "expect":
            self._wait(step, given, partial(_present, given))
        elif step.kind == "expect_not":
            self._wait(step, given, partial(self._gone, step, given))
        elif step.kind == "wait_for":
            self._wait_for(step, given)
        else:
            return self._use(step, given, target).outcome.partition("\n")[0]
        return ""

    def _gone(self, step: Step, target: Target, screen: Result) -> None:
        """Twice, so that a page caught half-drawn proves nothing."""
        _absent(target, screen)
        _absent(target, self._look(step, target))

    def _wait_for(self, step: Step, wait: WaitFor) -> None:
        """Done here and not by the tool, so that the keys beside the step count."""
        if "timeout_s" in step.given:
            step = replace(
                step, manner=step.manner.model_copy(update={"timeout_s": wait.timeout_s})
            )

        def check(screen: Result) -> None:
            if not wait.is_over(screen.listing):
                raise wait.failure()

        self._wait(step, Target(label=wait.label), check)

    def _repeat(self, step: Step, times: int, until: Target | None, values: dict[str, str]) -> None:
        for _ in range(times):
            if until and _shown(until, self._look(step, until)):
                return
            self._steps(step.body, values)
        if until:
            self._wanted = until.words
            self._wait(step, until, partial(_present, until))

    def _use(self, step: Step, arguments: Arguments, target: Target | None) -> Result:
        given = arguments.model_dump(exclude_unset=True)
        if step.kind == "scroll_to":
            return self._scroll_to(step, given)
        if not target or target.bbox:
            return self._call(step, step.kind, given)

        def call_if_there(screen: Result, *, words_only: bool = True) -> Result:
            # A failed call would use up a task's step.
            found = target.find(screen.listing, screen.image)
            in_dock = screen.screen == "home"  # where no app has its name
            if words_only and target.label and not (found.label or target.state or in_dock):
                raise target.missing()
            is_set = found.state and found.state == target.state
            if step.kind not in ("swipe", "scroll") and not is_set:
                Aim.at(found).require_in_reach()
            return self._call(step, step.kind, given)

        try:
            return self._wait(step, target, call_if_there)
        except _AbsentError:
            # Words that were late or further down come before an icon of the same name.
            screen = self._screen
            if not (target.label and screen and len(target.matches(screen.listing, None)) == 1):
                raise
            if step.manner.optional or target.find(screen.listing).blocked:
                raise
            return call_if_there(screen, words_only=False)

    def _wait(self, step: Step, target: Target, attempt: Callable[[Result], T]) -> T:
        """Look and try, until `attempt` finds its target. Nothing is tried after a gesture."""
        manner, clock = step.manner, self._clock
        seconds = manner.timeout_s
        if seconds is None:
            seconds = _OPTIONAL_S if manner.optional else _WAIT_S
        began, ways = clock.now(), ["down", "up"] if manner.search and target.words else []
        searches, nudges = ways, ways[::-1]
        while True:
            screen = self._look(step, target)
            try:
                return attempt(screen)
            except PhysiclawError as error:
                if error.phase != "target" or error.gestures:
                    raise
                waited = clock.now() - began
                listed = screen.listing.find_all(target.words)
                if searches and not listed and waited >= min(seconds, _BEFORE_SEARCH_S):
                    try:
                        self._scroll_to(step, {"label": target.words, "direction": searches.pop(0)})
                    except PhysiclawError as end:
                        if end.phase != "target":
                            raise
                elif nudges and listed and waited >= _BEFORE_SEARCH_S:
                    # It is there, but cut off or covered.
                    way = nudges.pop(-(listed[0].bbox.y < 0.5))
                    self._call(
                        step, "swipe", {**MIDDLE, "size": "s", "speed": "slow", "direction": way}
                    )
                elif waited >= seconds:
                    raise _AbsentError(error.phase, error.reason, error.recovery) from None
                else:
                    clock.sleep(_POLL_S)

    def _scroll_to(self, step: Step, given: dict[str, Any]) -> Result:
        for _ in range(_MOST_SCROLL_CALLS):
            try:
                return self._call(step, "scroll_to", given)
            except PhysiclawError as error:
                if error.phase != "time":
                    raise
        raise Target(label=given["label"]).missing()

    def _look(self, step: Step, target: Target | None = None) -> Result:
        return self._call(
            step, "peek", {"image": self._pictures or bool(target and target.needs_picture)}
        )

    def _call(self, step: Step, tool: str, arguments: dict[str, Any]) -> Result:
        self._screen = self._through(step, tool, arguments)
        if self._screen.error:
            raise self._screen.error
        return self._screen


def _shown(target: Target, screen: Result) -> bool:
    found = target.matches(screen.listing, screen.image, check=True)
    return any(target.state in (None, e.state) for e in found)


def _present(target: Target, screen: Result) -> None:
    if not _shown(target, screen):
        raise target.missing()


def _absent(target: Target, screen: Result) -> None:
    if not screen.elements:
        raise PhysiclawError("target", "the screen is blank, which proves nothing", "Wake it.")
    if _shown(target, screen):
        raise PhysiclawError("target", f"the screen still shows {target}", "Look at the screen.")


def _text_at(target: Target, screen: Result) -> str:
    texts = replace(screen.listing, elements=tuple(e for e in screen.elements if e.label))
    found = target.matches(texts, screen.image, check=True)
    return (found[0] if len(found) == 1 else target.find(texts, screen.image)).label
