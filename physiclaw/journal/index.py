"""Where each call stands in the journal, so that no line is parsed twice to list the runs."""

from __future__ import annotations

import threading
from contextlib import suppress
from pathlib import Path

from physiclaw.journal.entry import event_in
from physiclaw.journal.history import Entry, Run, grouped, whole
from physiclaw.journal.log import EventLog

_KEPT = ("time", "tool", "arguments", "run", "chat", "ending", "error")


class JournalIndex:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._path = EventLog.journal(folder).path
        self._calls: dict[object, Entry] = {}
        self._file, self._read_to = -1, 0

    def runs(self) -> list[Run]:
        """Oldest first. Their steps are in outline: `steps` has the rest."""
        with self._lock:
            self._catch_up()
            return grouped([dict(each) for each in self._calls.values()], self._folder)

    def steps(self, outlines: list[Entry]) -> list[Entry]:
        found = []
        for outline in outlines:
            path, offset = outline["at"]
            with suppress(OSError), path.open("rb") as file:  # it has just been rotated
                file.seek(offset)
                if entry := event_in(file.readline(), "journal"):
                    found.append(whole(entry) | {"approved": outline.get("approved", False)})
        return found

    def _catch_up(self) -> None:
        older = self._path.with_suffix(".previous.jsonl")
        # It is rotated by renaming, which changes what the older file is.
        file = older.stat().st_mtime_ns if older.exists() else 0
        size = self._path.stat().st_size if self._path.exists() else 0
        if file != self._file or size < self._read_to:
            self._calls, self._file, self._read_to = {}, file, 0
            self._read(older, 0)
        self._read_to = self._read(self._path, self._read_to)

    def _read(self, path: Path, offset: int) -> int:
        """Returns where the last whole line ends."""
        with suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(offset)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                if entry := event_in(line, "journal"):
                    outline = {key: entry[key] for key in _KEPT if key in entry}
                    self._calls[entry.get("call", (path, offset))] = outline | {
                        "at": (path, offset)
                    }
                offset += len(line)
        return offset
