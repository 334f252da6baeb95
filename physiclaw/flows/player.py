"""Take a flow's steps, waiting for each one's target."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from physiclaw.clock import Clock
from physiclaw.control.result import Result
from physiclaw.control.tools.looking import WaitFor
from physiclaw.errors import PhysiclawError
from physiclaw.flows.outcome import Outcome, Taken, status_of
from physiclaw.flows.places import Place
from physiclaw.flows.steps import Flow, Manner, Step, aimed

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
        hidden = "secret" in step.given or "(secret)" in (screen.text if screen else "")
        picture = screen.image if screen and self._pictures and not hidden else None
        self._outcome.taken.append(taken := Taken(step, verdict, seconds, report, picture))
        self._tell(taken)

    def _take(self, step: Step, values: dict[str, str]) -> str:
        given, places = step.checked(values)
        place = places.get("")
        self._wanted = next((p.words for p in places.values()), "")
        self._wanted = self._wanted or given.get("label") or given.get("name") or ""
        if step.flow:
            self._flow(step.flow, step.flow.bound(given["inputs"]))
        elif step.body:
            self._repeat(step, given["times"], place, values)
        elif place and step.kind == "read":
            label = self._wait(step, place, partial(_text_at, place))
            values[given["variable"].lower()] = label
            return f"{given['variable']} = {label}"
        elif place and step.kind == "expect":
            self._wait(step, place, partial(_present, place))
        elif place and step.kind == "expect_not":
            self._wait(step, place, partial(self._gone, step, place))
        elif step.kind == "wait_for":
            self._wait_for(step, WaitFor.model_validate(given))
        else:
            return self._use(step, given, places)
        return ""

    def _gone(self, step: Step, place: Place, screen: Result) -> None:
        """Twice, so that a page caught half-drawn proves nothing."""
        _absent(place, screen)
        _absent(place, self._look(step, place))

    def _wait_for(self, step: Step, wait: WaitFor) -> None:
        """Done here and not by the tool, so that the keys beside the step count."""
        if "timeout_s" in step.given:
            manner = step.manner.model_copy(update={"timeout_s": wait.timeout_s})
            step = replace(step, manner=manner)
        place, gone = Place(label=wait.label), wait.gone

        def check(screen: Result) -> None:
            if bool(screen.listing.showing(place.words, whole=True)) == gone:
                reason = f"{place} is {'still' if gone else 'not'} on the screen"
                raise PhysiclawError("target", reason, "Look at the screen.")

        self._wait(step, place, check)

    def _repeat(self, step: Step, times: int, until: Place | None, values: dict[str, str]) -> None:
        for _ in range(times):
            if until and _shown(until, self._look(step, until)):
                return
            self._steps(step.body, values)
        if until:
            self._wanted = until.words
            self._wait(step, until, partial(_present, until))

    def _use(self, step: Step, given: dict[str, Any], places: dict[str, Place]) -> str:
        def aim_and_call(key: str, place: Place, screen: Result) -> Result | None:
            element = place.find(screen)
            if place.state and element.state == place.state:
                return None
            # By id, so that the gate makes sure that it is still there before pressing.
            target = {"id": element.id, "view": screen.view}
            if element not in screen.elements:  # a wrapped label has its first line's id
                target = {"bbox": list(element.bbox), "view": screen.view}
            return self._call(step, step.kind, aimed(given, {key: target}))

        key, place = next(iter(places.items()), ("", None))
        if place and not place.bbox:
            if not (result := self._wait(step, place, partial(aim_and_call, key, place))):
                return f"it was {place.state} already"
            if place.state:
                self._wait(replace(step, manner=Manner()), place, partial(_present, place))
        elif step.kind == "scroll_to":
            result = self._scroll_to(step, given)
        else:
            result = self._call(
                step, step.kind, aimed(given, {key: {"bbox": place.bbox}} if place else {})
            )
        if failed := re.search(r"^\d+ \w+ FAIL \((.*)\)$", result.report, re.MULTILINE):
            raise PhysiclawError("target", failed[1], "Write the sequence as separate steps.")
        return result.report.partition("\n")[0]

    def _wait(self, step: Step, place: Place, attempt: Callable[[Result], T]) -> T:
        """Look and try, until `attempt` finds its target. Nothing is tried after a gesture."""
        manner, clock = step.manner, self._clock
        seconds = manner.timeout_s
        if seconds is None:
            seconds = _OPTIONAL_S if manner.optional else _WAIT_S
        began, searches = clock.now(), ["down", "up"] * bool(manner.search and place.words)
        nudges = ["up", "down"] * manner.search
        while True:
            screen = self._look(step, place)
            try:
                return attempt(screen)
            except PhysiclawError as error:
                if error.phase != "target" or "gestures already made" in error.reason:
                    raise
                waited = clock.now() - began
                listed = screen.listing.find_all(place.words)
                if searches and not listed and waited >= min(seconds, _BEFORE_SEARCH_S):
                    try:
                        self._scroll_to(step, {"label": place.words, "direction": searches.pop(0)})
                    except PhysiclawError as end:
                        if end.phase != "target":
                            raise
                elif nudges and listed and waited >= _BEFORE_SEARCH_S:
                    # It is there, but cut off or covered.
                    way = nudges.pop(-(listed[0].bbox.y < 0.5))
                    middle = {"bbox": [0.45, 0.45, 0.55, 0.55], "size": "s", "speed": "slow"}
                    self._call(step, "swipe", middle | {"direction": way})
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
        raise Place(label=given["label"]).missing()

    def _look(self, step: Step, place: Place | None = None) -> Result:
        return self._call(
            step, "peek", {"image": self._pictures or bool(place and place.needs_picture)}
        )

    def _call(self, step: Step, tool: str, arguments: dict[str, Any]) -> Result:
        self._screen = self._through(step, tool, arguments)
        return self._screen


def _shown(place: Place, screen: Result) -> bool:
    return any(place.state in (None, e.state) for e in place.matches(screen, within=True))


def _present(place: Place, screen: Result) -> None:
    if not _shown(place, screen):
        raise place.missing()


def _absent(place: Place, screen: Result) -> None:
    if not screen.elements:
        raise PhysiclawError("target", "the screen is blank, which proves nothing", "Wake it.")
    if _shown(place, screen):
        raise PhysiclawError("target", f"the screen still shows {place}", "Look at the screen.")


def _text_at(place: Place, screen: Result) -> str:
    texts = replace(screen, elements=tuple(e for e in screen.elements if e.label))
    if len(found := place.matches(texts, within=True)) != 1:
        return place.find(texts).label
    return found[0].label
