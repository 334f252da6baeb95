"""One line of the journal."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, Field, PlainSerializer, PlainValidator

from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.json_data import JsonData
from physiclaw.listing import Diff, Element, Listing, quote
from physiclaw.listing.box import JsonBox

VERSION = 2
Time = Annotated[
    AwareDatetime,
    # At the very ends of the calendar, a time cannot be put into another zone.
    Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC)),
    PlainSerializer(lambda time: time.isoformat(timespec="seconds")),
]
_Point = Annotated[
    tuple[float, float], PlainSerializer(lambda point: [round(each, 4) for each in point])
]
_Error = Annotated[
    PhysiclawError, PlainValidator(error_from_json), PlainSerializer(lambda error: error.to_json())
]
Rows = tuple[Element, ...]
PRIVATE = "secret"
"""Stands for the tool with which a person entered one on the console."""


@dataclass(frozen=True, kw_only=True)
class JournalStep(JsonData):
    """What one tool did. Of one that entered a secret, only the first two fields are kept."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    target: JsonBox | None = None
    before: Rows | None = None
    after: Rows | None = None
    changed: bool | None = None
    diff: Diff | None = None
    pictures: tuple[str | None, ...] = ()
    """The names of those before and after it."""
    shown: Rows = ()
    """With no `after`: the listing that its caller had. The reader fills this in."""

    @property
    def screen_before(self) -> Listing:
        return Listing(self.before or ())

    @property
    def screen_after(self) -> Listing:
        return Listing(self.after or ())


@dataclass(frozen=True, kw_only=True)
class JournalEntry(JournalStep):
    """A call has a line before each gesture, with its `intent`, and a last one once it has ended.

    A line with no `tool` tells of a run's `ending`, or of a move of the `bare_arm`.
    """

    version: int
    time: Time
    call: str = ""
    run: str = ""
    chat: bool = False
    intent: dict[str, Any] | None = None
    view: str | None = None
    report: str | None = None
    outcome: str | None = None
    error: _Error | None = None
    touched: tuple[_Point, ...] = ()
    mark: _Point | None = None
    """The touch that the first picture is about, if it is not the first."""
    parts: tuple[JournalStep, ...] | None = None
    """The steps of a sequence that succeeded."""
    ending: dict[str, str] | None = None
    bare_arm: str = ""
    approved: bool = False
    """It had waited for the owner, and then went through. The reader fills this in."""

    @classmethod
    def now(cls, tool: str, **fields: Any) -> JournalEntry:
        return cls(version=VERSION, time=datetime.now(UTC), tool=tool, **fields)

    @classmethod
    def of_line(cls, line: bytes) -> JournalEntry | None:
        """None if a crash cut the line short, or something else has written it."""
        try:
            entry = cls.from_json(json.loads(line))
        except (ValueError, LookupError, TypeError, RecursionError, PhysiclawError):
            return None
        return _from_version_1(entry) if entry.version == 1 else entry


def _from_version_1(entry: JournalEntry) -> JournalEntry:
    """It told what appeared only in words."""
    line = re.search(r"^appeared: (.*)", entry.report or "", re.MULTILINE)
    named = re.findall(r'"(?:[^"\\]|\\.)*"', line[1] if line else "")
    return replace(entry, diff=Diff(tuple(e for e in entry.after or () if quote(e.label) in named)))
