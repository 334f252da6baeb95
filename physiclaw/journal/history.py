"""The journal, read back as runs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from physiclaw.control.contract import LOOKING
from physiclaw.errors import PhysiclawError
from physiclaw.journal.log import EventLog
from physiclaw.listing import quote

Entry = dict[str, Any]
NEW_TWIN = {"tool": "new twin", "view": ""}
"""A line of the journal: what came before it was on another phone."""
_SAME_SITTING = timedelta(minutes=10)
_UNFINISHED = PhysiclawError(
    "journal", "the call has not ended, or the server died in it", "The press may have happened."
)


@dataclass
class Run:
    """A task, a flow, or a sitting of calls made by hand. Mere looks are left out."""

    name: str
    folder: Path
    time: str
    steps: list[Entry] = field(default_factory=list)
    ending: dict[str, str] = field(default_factory=dict)
    """A flow's goal, status and summary."""

    def verdict(self, home: Path) -> dict[str, Any]:
        """The goal, and how it ended. A task's is in its trace."""
        trace = EventLog.trace(home, self.name)
        if not (first := next(trace.events(), None)):
            return self.ending
        last = next(trace.events(newest_first=True))
        verdict = {
            key: last[key] for key in ("status", "summary", "answer", "error") if key in last
        }
        checks = last.get("evidence", {}).get("checks", [])
        return {"goal": first.get("contract", {}).get("goal", ""), "checks": checks} | verdict


def device_folders(home: Path) -> list[Path]:
    """Wherever a device may keep its journal."""
    return [home, home / "desktop", *sorted((home / "sim").glob("seed-*"))]


def whole(entry: Entry) -> Entry:
    """A call's last line, which is an intent if it never ended."""
    if "intent" in entry:
        entry |= {"error": _UNFINISHED.to_json(), "touched": entry["intent"].get("path", [])}
    elif entry["version"] == 1:  # it told what appeared only in words
        line = re.search(r"^appeared: (.*)", entry.get("report", ""), re.MULTILINE)
        named = re.findall(r'"(?:[^"\\]|\\.)*"', line[1] if line else "")
        rows = entry.get("after", ())
        entry["diff"] = {"appeared": [e for e in rows if quote(e["label"]) in named]}
    return entry


def calls(folder: Path) -> Iterable[Entry]:
    found: dict[object, Entry] = {}
    for number, entry in enumerate(EventLog.journal(folder).events()):
        found[entry.get("call", number)] = whole(entry)
    shown = []
    for entry in found.values():
        if "after" in entry:
            shown = entry["after"]
        else:  # a call that entered a secret keeps no listing, but its id was from this one
            entry["shown"] = shown
    return found.values()


def runs(folder: Path) -> list[Run]:
    """Those that did more than look, oldest first."""
    return [run for run in grouped(calls(folder), folder) if run.steps]


def grouped(entries: Iterable[Entry], folder: Path) -> list[Run]:
    found: dict[str, Run] = {}
    sitting, last = "", None
    for entry in entries:
        is_step = entry["tool"] not in (*LOOKING, "") and not entry.get("chat")
        if not (is_step or entry.get("run")):
            continue
        time = datetime.fromisoformat(entry["time"])
        if entry.get("run") or entry["tool"] == NEW_TWIN["tool"]:
            last = None
        else:
            if last is None or time - last > _SAME_SITTING:
                sitting = f"manual-{time:%Y%m%d-%H%M%S}"
            last = time
        if name := entry.get("run") or (last and sitting):
            run = found.setdefault(name, Run(name, folder, entry["time"]))
            run.ending = entry.get("ending", run.ending)
            if is_step:
                _add(run.steps, entry)
    return list(found.values())


def _add(steps: list[Entry], entry: Entry) -> None:
    """A call that waited for approval, and was then made again, is one step."""
    waited = steps and "approval" in steps[-1].get("error", {})
    if waited and all(steps[-1].get(key) == entry.get(key) for key in ("tool", "arguments")):
        steps.pop()
        entry["approved"] = "error" not in entry
    steps.append(entry)
