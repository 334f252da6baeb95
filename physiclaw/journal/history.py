"""The one reader of the journal, which gives it back as runs."""

from __future__ import annotations

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from physiclaw.errors import ApprovalPendingError, PhysiclawError
from physiclaw.journal.entry import JournalEntry
from physiclaw.journal.log import NEW_TWIN, Journal
from physiclaw.journal.trace import Trace

LOOKING = ("peek", "wait_for", "capture_screen", "describe_scene", "locate_element", "read_text")
"""The tools that only look."""
_SAME_SITTING = timedelta(minutes=10)
_UNFINISHED = PhysiclawError(
    "journal", "the call has not ended, or the server died in it", "The press may have happened."
)


class _Line(NamedTuple):
    path: Path
    offset: int

    def read(self) -> JournalEntry | None:
        with suppress(OSError), self.path.open("rb") as file:  # it has just been rotated
            file.seek(self.offset)
            return JournalEntry.of_line(file.readline())
        return None


class _Call(NamedTuple):
    """Only an `outline` is held in memory. The listings stay in the file."""

    outline: JournalEntry
    line: _Line
    shown: _Line | None
    """A call that entered a secret keeps no listing, but its id was from this one."""
    approved: bool = False

    def whole(self) -> JournalEntry | None:
        if not (entry := self.line.read()):
            return None
        if entry.intent is not None:
            entry = replace(entry, error=_UNFINISHED, touched=tuple(entry.intent.get("path", ())))
        earlier = self.shown and self.shown.read()
        return replace(entry, shown=(earlier and earlier.after) or (), approved=self.approved)


@dataclass
class Run:
    """A task, a flow, or a sitting of calls made by hand. Mere looks are left out."""

    name: str
    folder: Path
    time: datetime
    ending: dict[str, str] = field(default_factory=dict)
    """A flow's goal, status and summary."""
    _calls: list[_Call] = field(default_factory=list)

    @property
    def step_count(self) -> int:
        return len(self._calls)

    @property
    def last_time(self) -> datetime:
        return self._calls[-1].outline.time if self._calls else self.time

    def steps(self, start: int = 0, stop: int | None = None) -> list[JournalEntry]:
        return [entry for call in self._calls[start:stop] if (entry := call.whole())]

    def add(self, call: _Call) -> None:
        """A call that waited for approval, and was then made again, is one step."""
        new, old = call.outline, self._calls[-1].outline if self._calls else None
        waited = old and isinstance(old.error, ApprovalPendingError)
        if old and waited and (old.tool, old.arguments) == (new.tool, new.arguments):
            self._calls[-1] = call._replace(approved=not new.error)
        else:
            self._calls.append(call)

    def verdict(self, home: Path) -> dict[str, Any]:
        """The goal, and how it ended. A task's is in its trace."""
        trace = Trace(home, self.name)
        if not ((first := trace.first()) and (last := trace.last())):
            return self.ending
        verdict = {
            key: last[key] for key in ("status", "summary", "answer", "error") if key in last
        }
        checks = last.get("evidence", {}).get("checks", [])
        return {"goal": first.get("contract", {}).get("goal", ""), "checks": checks} | verdict


class RunHistory:
    """It parses only the lines that were added since it was last asked."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._journal, self._lock = folder, Journal(folder), threading.Lock()
        self._calls: dict[object, _Call] = {}
        self._shown: _Line | None = None
        self._rotated_at, self._read_to = -1, 0

    def outlines(self) -> list[JournalEntry]:
        """Of every call, oldest first."""
        return [call.outline for call in self._catch_up()]

    def runs(self) -> list[Run]:
        """Oldest first."""
        found: dict[str, Run] = {}
        sitting, last = "", None
        for call in self._catch_up():
            entry = call.outline
            is_step = entry.tool not in (*LOOKING, "") and not entry.chat
            if not (is_step or entry.run):
                continue
            if entry.run or entry.tool == NEW_TWIN:
                last = None
            else:
                if last is None or entry.time - last > _SAME_SITTING:
                    sitting = f"manual-{entry.time:%Y%m%d-%H%M%S}"
                last = entry.time
            if name := entry.run or (last and sitting):
                run = found.setdefault(name, Run(name, self._folder, entry.time))
                run.ending = entry.ending or run.ending
                if is_step:
                    run.add(call)
        return list(found.values())

    def _catch_up(self) -> list[_Call]:
        path, older = self._journal.path, self._journal.older
        with self._lock:
            # It is rotated by renaming, which changes what the older file is.
            rotated_at = older.stat().st_mtime_ns if older.exists() else 0
            size = path.stat().st_size if path.exists() else 0
            if rotated_at != self._rotated_at or size < self._read_to:
                self._calls, self._shown, self._rotated_at, self._read_to = {}, None, rotated_at, 0
                self._read(older, 0)
            self._read_to = self._read(path, self._read_to)
            return list(self._calls.values())

    def _read(self, path: Path, offset: int) -> int:
        """Returns where the last whole line ends. A call's last line stands for it."""
        with suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(offset)
            for text in file:
                if not text.endswith(b"\n"):
                    break
                line, offset = _Line(path, offset), offset + len(text)
                if entry := JournalEntry.of_line(text):
                    error = _UNFINISHED if entry.intent is not None else entry.error
                    outline = replace(
                        entry,
                        before=None,
                        after=None,
                        diff=None,
                        parts=None,
                        report=None,
                        error=error,
                    )
                    shown = self._shown if entry.after is None else None
                    self._calls[entry.call or line] = _Call(outline, line, shown)
                    self._shown = self._shown if entry.after is None else line
        return offset
