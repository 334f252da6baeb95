"""What the readers of a journal or a trace rely on. A line of another shape is passed over."""

from __future__ import annotations

import json
from datetime import datetime
from typing import Annotated, Any, Literal, Required

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box

_STRICT = ConfigDict(strict=True)


def _is_a_time(text: str) -> str:
    time = datetime.fromisoformat(text)
    if not time.tzinfo or time.year in (datetime.min.year, datetime.max.year):
        raise ValueError("it cannot be put into another zone")
    return text


_Time = Annotated[str, AfterValidator(_is_a_time)]
_Box = Annotated[
    list[float], Field(min_length=4, max_length=4), AfterValidator(lambda edges: Box(*edges))
]


@with_config(_STRICT)
class _Row(TypedDict, total=False):
    id: Required[int]
    kind: Required[str]
    label: Required[str]
    bbox: Required[_Box]
    conf: Required[float]
    state: str
    name: str
    blocked: str


@with_config(_STRICT)
class _Diff(TypedDict, total=False):
    appeared: list[_Row]
    vanished: list[_Row]
    flipped: list[_Row]
    flashed: list[_Row]
    moved: list[Annotated[list[_Row], Field(min_length=2, max_length=2)]]
    scrolled: float
    repainted: list[_Box]


@with_config(_STRICT)
class _Error(TypedDict):
    phase: str
    reason: str
    recovery: str


@with_config(_STRICT)
class _Step(TypedDict, total=False):
    tool: Required[str]
    arguments: dict[str, Any]
    target: _Box | None
    before: list[_Row]
    after: list[_Row]
    diff: _Diff


@with_config(_STRICT)
class _JournalLine(_Step, total=False):
    version: Required[int]
    time: Required[_Time]
    call: str
    run: str
    view: str
    report: str
    outcome: str
    error: _Error
    intent: dict[str, Any]
    ending: dict[str, str]
    parts: list[_Step]
    pictures: Annotated[list[str | None], Field(min_length=1)]


@with_config(_STRICT)
class _TraceLine(TypedDict, total=False):
    time: Required[_Time]
    tokens: Required[int]
    contract: dict[str, Any]
    evidence: dict[str, Any]


_SHAPES: dict[str, TypeAdapter[Any]] = {
    "journal": TypeAdapter(_JournalLine),
    "trace": TypeAdapter(_TraceLine),
}


def event_in(line: bytes, kind: Literal["journal", "trace"]) -> dict[str, Any] | None:
    """None if a crash cut the line short, or something else has written it."""
    try:
        event: dict[str, Any] = json.loads(line)
        _SHAPES[kind].validate_python(event)
    except (ValueError, RecursionError, PhysiclawError):
        return None
    return event
