"""A record of each call, with the listings before and after it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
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

    def entries(self) -> Iterator[dict[str, Any]]:
        for path in (self._path.with_suffix(".previous.jsonl"), self._path):
            yield from _parsed(_lines(path))

    def latest(self, key: str) -> dict[str, Any] | None:
        """The last entry that has `key`."""
        return next((e for e in _parsed(reversed(_lines(self._path))) if key in e), None)


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []


def _parsed(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """A line that a crash cut short is passed over."""
    for line in lines:
        try:
            yield json.loads(line)
        except ValueError:
            continue
