"""What a flow is made of."""

from __future__ import annotations

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field
from yaml import Node

from physiclaw.control.arguments import Arguments, Label, checked
from physiclaw.control.targets import Target
from physiclaw.control.tools import EVERY_TOOL
from physiclaw.control.tools.system import OpenApp
from physiclaw.errors import ArgumentError, FlowError, PhysiclawError
from physiclaw.flows.checks import Check, Pressed, Sought
from physiclaw.listing.labels import tidy
from physiclaw.yaml_files import MistakeError

VARIABLE = re.compile(r"\$(\$?)\{([^{}]*)\}")
NAME = r"[^\W\d]\w*"
HOLD_CHECKS = ("when", "unless", "until")
HOLD_TARGETS = ("into", "at", "start", "end", "within")
TARGET_KEYS = {k: f for k, f in Target.model_fields.items() if k not in ("id", "view")}
"""An id means nothing on another day."""
CHECK_KEYS = {f.alias or k: f for k, f in Check.model_fields.items() if k not in ("id", "view")}
MIDDLE = {"bbox": [0.45, 0.45, 0.55, 0.55]}


class Expect(Check):
    """Wait until this holds."""


class ExpectNot(Check):
    """Wait until this does not hold."""


class Read(Sought):
    """Read a label into a variable. With a regex, only what its first group matches."""

    variable: Annotated[str, Field(alias="as", pattern=f"^{NAME}$")]


class OpenFresh(OpenApp):
    fresh: bool = False
    """Close it first, so that it starts at its first page. Its data stays."""


class Group(Arguments):
    """Some steps, as one."""


class Retry(Arguments):
    """Take some steps again if one fails, unless a risky or approved press has been made."""

    times: int = Field(default=3, ge=1, le=10)
    """Tries in all."""


class KeepPicture(Arguments):
    """Keep a picture of the screen, for the report."""

    title: Label


class Sleep(Arguments):
    """Do nothing for a while."""

    seconds: float = Field(ge=0, le=100)


class Fail(Arguments):
    """Fail, with this reason."""

    reason: Label


class Repeat(Arguments):
    """Take some steps several times."""

    times: int = Field(ge=1, le=100)
    until: Check | None = None
    """Stop once this holds. If it never does, the flow fails."""


class RunFlow(Arguments):
    """Run another flow."""

    file: Label
    """Its path, from this flow's folder."""
    inputs: dict[str, str] = Field(default={})


class StepOptions(Arguments):
    """The keys that may stand beside any step."""

    name: str = ""
    """For reports, and for the owner to approve the step by."""
    optional: bool = False
    """Skip the step if its target does not come."""
    timeout_s: float | None = Field(default=None, ge=0, le=600)
    """How long to wait for the target: 10, or 3 if optional."""
    search: bool = False
    """Scroll down and up to find the target."""
    when: dict[str, Any] | None = None
    """Take the step only if this check holds."""
    unless: dict[str, Any] | None = None
    """Take the step only if this check does not hold."""


KINDS: dict[str, type[Arguments]] = {name: t.arguments for name, t in EVERY_TOOL.items()} | {
    **dict.fromkeys(("tap", "double_tap", "long_press"), Pressed),
    "expect": Expect,
    "expect_not": ExpectNot,
    "read": Read,
    "repeat": Repeat,
    "run_flow": RunFlow,
    "open_app": OpenFresh,
    "steps": Group,
    "retry": Retry,
    "picture": KeepPicture,
    "sleep": Sleep,
    "fail": Fail,
}
HAVE_STEPS = ("repeat", "retry", "steps")
PARTS = ("setup", "steps", "teardown", "popups")


@cache
def keys_of(kind: str) -> dict[str, Any]:
    """The fields that a step takes, by their keys. A bare value stands for the first."""
    named = KINDS[kind].model_fields.items()
    fields = {f.alias or name: f for name, f in named if name not in ("image", "id", "view")}
    return {key: f for key, f in fields.items() if f.is_required()} | fields


# In a shell command or a sum, text from the screen would be code.
_UNFILLED = ("command", "that")


def filled(value: Any, values: Mapping[str, str], key: str = "") -> Any:
    """`value` with its variables put in, once: what they hold is never read for more."""
    if isinstance(value, dict):
        return {k: v if k in _UNFILLED else filled(v, values, k) for k, v in value.items()}
    if isinstance(value, list):
        return [filled(each, values) for each in value]
    if not isinstance(value, str):
        return value

    def one(found: re.Match[str]) -> str:
        if found[1]:
            return found[0][1:]
        try:
            text = values[found[2].strip().lower()]
        except KeyError:
            recovery = "Declare it under `inputs`, or `read` it first. Write $${ for a plain ${."
            raise ArgumentError(f"{found[0]} has no value here", recovery) from None
        if key == "regex":
            return re.escape(tidy(text))
        return quote(text, "") if key == "url" and found.start() else text

    return VARIABLE.sub(one, value)


def variables_in(value: Any) -> set[str]:
    """Those that `filled` would put in."""
    filled(value, asked_for := defaultdict[str, str](str))
    return set(asked_for)


def secrets_in(given: Any) -> list[str]:
    """The names of those that a step types, or that its own steps or fields do."""
    if isinstance(given, dict):
        return [given["secret"]] if "secret" in given else secrets_in(list(given.values()))
    return [name for each in given for name in secrets_in(each)] if isinstance(given, list) else []


def literal(text: str) -> str:
    """As a flow has to write `text`, for none of it to be taken for a variable."""
    return text.replace("${", "$${")


def shortest_form(kind: str, given: dict[str, Any]) -> Any:
    """The bare value, if that is all that a step is given."""
    return next(iter(given.values())) if given and [*given] == [*keys_of(kind)][:1] else given


@dataclass(frozen=True)
class Step:
    kind: str
    given: dict[str, Any]
    options: StepOptions
    path: Path
    line: int
    nodes: tuple[Node, Node] = field(compare=False, repr=False)
    """The step and its value, as they stand in the file."""
    body: tuple[Step, ...]
    flow: Flow | None

    def __str__(self) -> str:
        given = shortest_form(self.kind, self.given)
        text = f"{self.kind}: {json.dumps(given, ensure_ascii=False)}" if given else self.kind
        return f"{self.options.name} ({text})" if self.options.name else text

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    def arguments(self, values: Mapping[str, str]) -> Any:
        """An instance of the step's class in `KINDS`."""
        given = filled(self.given, values)
        if self.kind == "swipe" and not given.keys() & TARGET_KEYS:
            given |= MIDDLE
        if self.kind == "sequence":
            given = _with_numbers(given)
        return checked(self.kind, KINDS[self.kind], given, strict=False)

    def conditions(self, values: Mapping[str, str]) -> Iterator[tuple[Check, bool]]:
        """Each check beside it, and whether that has to hold."""
        for given, wanted in ((self.options.when, True), (self.options.unless, False)):
            if given is not None:
                yield checked("the condition", Check, filled(given, values), strict=False), wanted


def _with_numbers(value: Any) -> Any:
    """A sequence checks its own steps, and takes no text for the edge of a box."""
    if isinstance(value, dict):
        return {key: _with_numbers(each) for key, each in value.items()}
    if isinstance(value, list):
        is_box = all(re.fullmatch(r"\d*\.?\d+", str(each)) for each in value)
        return list(map(float if is_box else _with_numbers, value))
    return value


def target_in(arguments: Arguments) -> Target | None:
    candidates = (arguments, *(getattr(arguments, key, None) for key in HOLD_TARGETS))
    return next((each for each in candidates if isinstance(each, Target)), None)


@dataclass(frozen=True)
class Flow:
    name: str
    path: Path
    steps: tuple[Step, ...]
    teardown: tuple[Step, ...] = ()
    description: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    """Each with its default. One with an empty default has to be given."""
    setup: tuple[Step, ...] = ()
    popups: tuple[Step, ...] = ()
    """Each is taken whenever its `when` holds."""
    tags: tuple[str, ...] = ()

    @property
    def own_steps(self) -> list[Step]:
        return [step for part in PARTS for step in getattr(self, part)]

    def walk(self) -> Iterator[Step]:
        """Every step, those of groups and sub-flows included."""
        waiting = self.own_steps[::-1]
        while waiting:
            yield (step := waiting.pop())
            waiting += reversed([*step.body, *(step.flow.own_steps if step.flow else ())])

    @property
    def tools(self) -> set[str]:
        used = {step.kind for step in self.walk() if step.kind in EVERY_TOOL}
        used |= {"force_quit" for step in self.walk() if "fresh" in step.given}
        return used | {"scroll_to" for step in self.walk() if step.options.search}

    @property
    def secrets(self) -> list[str]:
        return sorted({name for step in self.walk() for name in secrets_in(step.given)})

    @cached_property
    def hash(self) -> str:
        """Of what it does, sub-flows included. Layout, comments and line ends do not count."""

        def meaning(step: Step) -> object:
            options, body = step.options.model_dump(exclude_defaults=True), map(meaning, step.body)
            return [step.kind, step.given, options, list(body), step.flow and step.flow.hash]

        whole = [self.inputs, *(list(map(meaning, getattr(self, part))) for part in PARTS)]
        return hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()[:32]

    def bound(self, given: Mapping[str, str]) -> dict[str, str]:
        """The values to start with. Every step is checked with them, before anything moves."""
        given = {name.strip().lower(): value for name, value in given.items()}
        if unknown := sorted(set(given) - set(self.inputs)):
            recovery = f"Its inputs are: {', '.join(self.inputs) or 'none'}."
            raise FlowError(f"{self.path} has no input `{unknown[0]}`", recovery)
        values = self.inputs | given
        if empty := [name for name, value in values.items() if not value]:
            reason = f"{self.path} needs a value for its input `{empty[0]}`"
            raise FlowError(reason, f"Give it one, as in --input {empty[0]}=VALUE.")
        check_steps(self.own_steps, dict(values))
        return values


def check_steps(steps: Iterable[Step], values: dict[str, str]) -> None:
    """What is yet to be read or given stands in as "1", which is both a label and a number."""
    for step in steps:
        try:
            known = {name: value or "1" for name, value in values.items()}
            given = step.arguments(known)
            until = getattr(given, "until", None)
            for check in (given, until, *(each for each, _ in step.conditions(known))):
                for name in check.variables if isinstance(check, Check) else ():
                    filled(f"${{{name}}}", known)
            used = VARIABLE.findall(step.given.get("command", ""))
            if any(name.lower() in values for _, name in used):
                reason = "a variable is never put into a command"
                raise ArgumentError(reason, "Pass it in `stdin`.")
            if step.flow:
                step.flow.bound(given.inputs)
        except PhysiclawError as error:
            raise MistakeError(step.path, step.line, error) from None
        if step.kind == "read":
            values[given.variable.lower()] = ""
        check_steps(step.body, values)
