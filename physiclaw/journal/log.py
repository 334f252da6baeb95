"""The journal's file: one JSON object a line."""

from __future__ import annotations

import json
from pathlib import Path

from physiclaw.files import append_line
from physiclaw.journal.entry import JournalEntry

_MOST_BYTES = 10**7
NEW_TWIN = "new twin"
"""In place of a tool: what came before this line was on another phone."""


class Journal:
    """Once it is full it starts afresh, and keeps the one `older` file."""

    def __init__(self, folder: Path) -> None:
        self.path, self.older = folder / "journal.jsonl", folder / "journal.previous.jsonl"

    def add(self, entry: JournalEntry) -> None:
        append_line(self.path, json.dumps(entry.to_json()), _MOST_BYTES)

    def latest_view(self) -> JournalEntry | None:
        """The latest call that gave its caller a listing."""
        files = (path for path in (self.path, self.older) if path.is_file())
        lines = (line for path in files for line in reversed(path.read_bytes().splitlines()))
        entries = filter(None, map(JournalEntry.of_line, lines))
        return next((entry for entry in entries if entry.view is not None), None)


def device_folders(home: Path) -> list[Path]:
    """Wherever a device may keep its journal."""
    return [home, home / "desktop", *sorted((home / "sim").glob("seed-*"))]
