"""A record of each call, with the listings before and after it."""

from __future__ import annotations

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from physiclaw.files import append_line

_LIMIT_BYTES = 10_000_000


class Journal:
    """One JSON object a line. With the one older file that is kept, it takes 20 MB at most."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "journal.jsonl"

    def add(self, entry: dict[str, Any]) -> None:
        stamp = {"version": 1, "time": datetime.now(UTC).isoformat(timespec="seconds")}
        append_line(self._path, json.dumps(stamp | entry), _LIMIT_BYTES)

    def latest(self, key: str) -> dict[str, Any] | None:
        """The last entry that has `key`. A line that a crash cut short is passed over."""
        lines = self._path.read_bytes().splitlines() if self._path.is_file() else []
        for line in reversed(lines):
            try:
                entry: dict[str, Any] = json.loads(line)
            except ValueError:
                continue
            if key in entry:
                return entry
        return None
