"""A log of events, one JSON object a line: the gate's journal, or a task's trace."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from physiclaw.files import append_line
from physiclaw.journal.entry import event_in


@dataclass(frozen=True)
class EventLog:
    """Past `most_bytes` it starts afresh, and keeps the one older file."""

    path: Path
    version: int
    most_bytes: int
    kind: Literal["journal", "trace"]

    @classmethod
    def journal(cls, folder: Path) -> EventLog:
        return cls(folder / "journal.jsonl", 2, 10**7, "journal")

    @classmethod
    def trace(cls, folder: Path, run: str) -> EventLog:
        return cls(folder / "runs" / f"{run}.jsonl", 1, 10**9, "trace")

    def add(self, event: dict[str, Any]) -> dict[str, Any]:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        event = {"version": self.version, "time": time, **event}
        append_line(self.path, json.dumps(event), self.most_bytes)
        return event

    def events(self, *, newest_first: bool = False) -> Iterator[dict[str, Any]]:
        order = -1 if newest_first else 1
        for path in (self.path.with_suffix(".previous.jsonl"), self.path)[::order]:
            for line in path.read_bytes().splitlines()[::order] if path.is_file() else ():
                if event := event_in(line, self.kind):
                    yield event
