"""Take one step of a flow, waiting for its target."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from physiclaw.clock import Clock
from physiclaw.control.arguments import Arguments
from physiclaw.control.result import Result
from physiclaw.control.targets import Target
from physiclaw.control.tools.looking import WaitFor
from physiclaw.errors import OutOfTimeError, PhysiclawError, TargetError
from physiclaw.flows.checks import Check, Sought
from physiclaw.flows.steps import MIDDLE, Read, Step, target_in
from physiclaw.gestures import Aim
from physiclaw.listing.labels import within

T = TypeVar("T")
CallTool = Callable[[Step, str, dict[str, Any]], Result]
"""Calls a tool on a step's behalf."""

_WAIT_S, _OPTIONAL_S, _BEFORE_SEARCH_S, _POLL_S = 10, 3, 1, 0.2
_MOST_SCROLL_CALLS = 5
# Of the screen's height. A row above it is nudged down, and one below it up.
_MIDDLE_Y = 0.5
_NO_SCREEN = Result("", (), None, "")


class AbsentError(TargetError):
    """The step's target did not come, and nothing was done."""


def _require(why_not: str | None) -> None:
    if why_not:
        recovery = "Look at the screen, and correct the step if the app has changed."
        raise TargetError(why_not, recovery)


def _has_brought(gesture: Result, check: Check) -> bool:
    if not (diff := gesture.diff):
        return False
    new = {e.label for e in diff.appeared}
    appeared = any(label in e.label for e in check.visible_in(gesture) for label in new if label)
    return appeared or bool(check.visible_in(replace(gesture, elements=diff.flashed)))


def _is_left(check: Check, screen: Result) -> bool:
    return bool(
        check.traces(screen)
        or (check.words and screen.listing.containing(check.words, covered_too=True))
    )


class StepRunner:
    """`handle_popup` is given a way to look, and says whether it had one to deal with."""

    def __init__(
        self,
        call: CallTool,
        clock: Clock,
        pictures: bool,
        handle_popup: Callable[[Callable[[], Result]], bool],
    ) -> None:
        self._through, self._clock, self._pictures = call, clock, pictures
        self._handle_popup = handle_popup
        self.screen: Result | None = None
        self.wanted, self.risky_calls = "", 0
        self._before: Result | None = None
        self._has_acted = self.typed_doubtfully = False

    def begin(self, wanted: str = "") -> None:
        self.wanted, self._before = wanted, self.screen
        self._has_acted = self.typed_doubtfully = False

    def evidence(self) -> tuple[Result | None, Result | None]:
        """The screen before and after the step, where the gate has given a picture of it."""
        before, after = (s if s and s.image else None for s in (self._before, self.screen))
        return before if self._has_acted else None, after

    def take(self, step: Step, given: Any, values: dict[str, str]) -> str:
        """Returns its report."""
        target = target_in(given)
        names = (getattr(target or given, key, "") for key in ("words", "label", "name"))
        self.wanted = next(filter(None, names), "")
        match step.kind:
            case "read":
                values[given.variable.lower()] = text = self._read(step, given)
                return f"{given.variable} = {text}"
            case "expect":
                self.expect(step, given, values)
            case "expect_not":
                self._expect_not(step, given, values)
            case "wait_for" if not given.screen:
                self._wait_for(step, given)
            case "tap" | "double_tap" | "long_press" if given.regex:
                return self._press_like(step, given.sought).outcome
            case "picture":
                self._call(step, "peek", {"image": True})
                return str(given.title)
            case "sleep":
                self._clock.sleep(given.seconds)
                self.screen = None
            case "fail":
                raise TargetError(given.reason, "See the flow's own step.")
            case _:
                return self._use(step, given, target).outcome.partition("\n")[0]
        return ""

    def why_not(self, step: Step, check: Check, values: Mapping[str, str]) -> str | None:
        """Now, with no waiting."""
        screen = self._look_past_popups(step, check) if check.looks else _NO_SCREEN
        return check.why_not(screen, values)

    def expect(self, step: Step, check: Check, values: Mapping[str, str]) -> None:
        self.wanted, last = check.words, self.screen
        is_words = check.model_fields_set <= {"label", "contains", "regex", "exact"}
        was_brought = is_words and last and _has_brought(last, check)

        def attempt(screen: Result) -> None:
            # A toast may have gone by the time that this looks. What has been covered since, or
            # has become a part of other words, is no toast.
            if was_brought and not _is_left(check, screen):
                return
            _require(check.why_not(screen, values))
            if check.count is not None or check.none_of:  # a page may be half drawn
                _require(check.why_not(self.look(step, check), values))

        self._check(step, check, attempt)

    def _expect_not(self, step: Step, check: Check, values: Mapping[str, str]) -> None:
        def attempt(screen: Result) -> None:
            """Twice, so that a page caught half-drawn proves nothing."""
            _require(check.why_it_may_hold(screen, values))
            _require(check.why_it_may_hold(self.look(step, check), values))

        self._check(step, check, attempt)

    def _check(self, step: Step, check: Check, attempt: Callable[[Result], None]) -> None:
        if check.looks:
            self._wait(step, check, attempt)
        else:  # waiting changes no variable
            attempt(_NO_SCREEN)

    def _read(self, step: Step, read: Read) -> str:
        def attempt(screen: Result) -> str:
            texts = replace(screen, elements=tuple(e for e in screen.elements if e.label))
            if len(found := read.visible_in(texts)) > 1:
                _require(f"{len(found)} elements match {read}: {'; '.join(map(str, found))}")
            _require(None if found else read.why_unseen(texts))
            label, whole = found[0].label, texts.listing.sentence_at(found[0]).label
            if not any(within(anchor, whole) for anchor in read.sides.values()):
                label = whole
            part = read.search(label) if read.regex else None
            return part[1 if part.lastindex else 0] or "" if part else label

        return self._wait(step, read, attempt)

    def _press_like(self, step: Step, sought: Sought) -> Result:
        def attempt(screen: Result) -> Result:
            if len(found := sought.visible_in(screen)) > 1:
                _require(f"{len(found)} elements match {sought}: {'; '.join(map(str, found))}")
            _require(None if found else sought.why_unseen(screen))
            Aim.at(found[0]).require_in_reach()
            return self._call(step, step.kind, {"id": found[0].id, "view": screen.view})

        return self._wait(step, sought, attempt)

    def _wait_for(self, step: Step, wait: WaitFor) -> None:
        """Done here and not by the tool, so that the keys beside the step count."""
        if "timeout_s" in step.given:
            options = step.options.model_copy(update={"timeout_s": wait.timeout_s})
            step = replace(step, options=options)

        def check(screen: Result) -> None:
            if not wait.is_over(screen.listing):
                raise wait.failure(screen.listing)
            if wait.gone:  # the tool sees that it stays away
                self._call(step, "wait_for", wait.model_dump(exclude_unset=True) | {"timeout_s": 0})

        self._wait(step, Target(label=wait.words), check)

    def _use(self, step: Step, arguments: Arguments, target: Target | None) -> Result:
        given = arguments.model_dump(exclude_unset=True)
        if step.kind == "scroll_to" or not target or target.bbox:
            while self._handle_popup(lambda: self.look(step)):
                pass
            if self._pictures and not (self.screen and self.screen.image):
                self.look(step)
            if step.kind == "scroll_to":
                return self._scroll_to(step, given)
            if given.pop("fresh", False):
                self._call(step, step.kind, given)  # only the app in front can be closed
                self._call(step, "force_quit", {})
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
        except AbsentError:
            # Words that were late or further down come before an icon of the same name.
            screen = self.screen
            if not (target.label and screen and len(target.matches(screen.listing, None)) == 1):
                raise
            if step.options.optional or target.find(screen.listing).blocked:
                raise
            return call_if_there(screen, words_only=False)

    def _wait(self, step: Step, target: Target, attempt: Callable[[Result], T]) -> T:
        """Look and try, until `attempt` finds its target. Nothing is tried after a gesture."""
        options, clock = step.options, self._clock
        seconds = options.timeout_s
        if seconds is None:
            seconds = _OPTIONAL_S if options.optional else _WAIT_S
        began, ways = clock.now(), ["down", "up"] if options.search and target.words else []
        searches, nudges, has_reread = ways, ways[::-1], False
        while True:
            screen = self._look_past_popups(step, target)
            try:
                return attempt(screen)
            except TargetError as error:
                if error.gestures:
                    raise
                waited = clock.now() - began
                listed = screen.listing.find_all(target.words)
                if searches and not listed and waited >= min(seconds, _BEFORE_SEARCH_S):
                    with suppress(TargetError):
                        self._scroll_to(step, {"label": target.words, "direction": searches.pop(0)})
                elif nudges and listed and waited >= _BEFORE_SEARCH_S:
                    # It is there, but cut off or covered.
                    way = nudges.pop(-(listed[0].bbox.y < _MIDDLE_Y))
                    nudge = {**MIDDLE, "size": "s", "speed": "slow", "direction": way}
                    self._call(step, "swipe", nudge)
                elif waited >= seconds > 0 and target.words and not (listed or has_reread):
                    # A still screen is read once, from a frame that may have been a poor one.
                    has_reread = True
                    self._call(step, "peek", {"anew": True})
                elif waited >= seconds:
                    raise AbsentError(error.reason, error.recovery) from None
                else:
                    clock.sleep(_POLL_S)

    def _scroll_to(self, step: Step, given: dict[str, Any]) -> Result:
        for _ in range(_MOST_SCROLL_CALLS):
            with suppress(OutOfTimeError):
                return self._call(step, "scroll_to", given)
        raise Target(label=given["label"]).missing()

    def _look_past_popups(self, step: Step, target: Target) -> Result:
        while True:
            screen = self.look(step, target)
            if not self._handle_popup(lambda: screen):  # noqa: B023
                return screen

    def look(self, step: Step, target: Target | None = None) -> Result:
        with_image = self._pictures or bool(target and target.needs_picture)
        return self._call(step, "peek", {"image": with_image})

    def _call(self, step: Step, tool: str, arguments: dict[str, Any]) -> Result:
        if tool != "peek" and not self._has_acted:
            self._before, self._has_acted = self.screen, True
        try:
            self.screen = result = self._through(step, tool, arguments)
        except PhysiclawError as error:
            self.risky_calls += error.risky
            raise
        self.risky_calls += result.risky
        if result.error:
            raise result.error
        # No check could look at a secret.
        self.typed_doubtfully |= result.doubtful and not result.secret
        return result
