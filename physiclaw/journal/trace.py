"""A task's trace: what the model was told, and what it did. One JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel, StrictInt

from physiclaw.files import append_line
from physiclaw.journal.entry import Time

_VERSION, _MOST_BYTES = 1, 10**9


class _Event(BaseModel):
    """What the readers rely on. A line of another shape is passed over."""

    time: Time
    tokens: StrictInt
    contract: dict[str, Any] = {}
    evidence: dict[str, Any] = {}


class Trace:
    def __init__(self, home: Path, run: str) -> None:
        self.path = home / "runs" / f"{run}.jsonl"

    def add(self, event: dict[str, Any]) -> dict[str, Any]:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        event = {"version": _VERSION, "time": time, **event}
        append_line(self.path, json.dumps(event), _MOST_BYTES)
        return event

    def first(self) -> dict[str, Any] | None:
        return next(_events(self._lines()), None)

    def last(self) -> dict[str, Any] | None:
        return next(_events(self._lines()[::-1]), None)

    def questions(self) -> list[tuple[str, str]]:
        """Each that the owner was asked, and what the model was told of their answer."""
        events = [*_events(self._lines()), {}]
        return [
            (str(event.get("text")), str(answer.get("text", "")) if "failed" in answer else "")
            for event, answer in pairwise(events)
            if event.get("event") == "question"
        ]

    def _lines(self) -> list[bytes]:
        return self.path.read_bytes().splitlines() if self.path.is_file() else []


def _events(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        with suppress(ValueError, RecursionError):
            time = _Event.model_validate(event := json.loads(line)).time
            yield dict(event, time=time)
