"""The journal, read back as runs."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from physiclaw.control.contract import LOOKING
from physiclaw.control.event_log import EventLog
from physiclaw.errors import PhysiclawError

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
    steps: list[dict[str, Any]] = field(default_factory=list)

    def verdict(self, home: Path) -> dict[str, str]:
        """The goal and the status, which only a task's trace has."""
        verdict = {}
        for event in EventLog.trace(home, self.name).events():
            if event["event"] == "start":
                verdict["goal"] = event["contract"]["goal"]
            elif event["event"] == "end":
                verdict["status"] = event["status"]
        return verdict


def device_folders(home: Path) -> list[Path]:
    """Wherever a device may keep its journal."""
    return [home, home / "desktop", *sorted((home / "sim").glob("seed-*"))]


def calls(folder: Path) -> Iterable[dict[str, Any]]:
    """One entry for each call: its last line, which is an intent if it never ended."""
    found: dict[object, dict[str, Any]] = {}
    for number, entry in enumerate(EventLog.journal(folder).events()):
        if "intent" in entry:
            entry |= {"error": _UNFINISHED.to_json(), "touched": entry["intent"].get("path", [])}
        elif entry["version"] == 1:  # it told what appeared only in words
            line = re.search(r"^appeared: (.*)", entry.get("report", ""), re.MULTILINE)
            named = [*map(json.loads, re.findall(r'"(?:[^"\\]|\\.)*"', line[1] if line else ""))]
            entry["diff"] = {"appeared": [e for e in entry.get("after", ()) if e["label"] in named]}
        found[entry.get("call", number)] = entry
    return found.values()


def runs(folder: Path) -> list[Run]:
    """Oldest first."""
    found: dict[str, Run] = {}
    sitting, last, shown = "", None, []
    for entry in calls(folder):
        if "after" in entry:
            shown = entry["after"]
        else:  # a call that entered a secret keeps no listing, but its id was from this one
            entry["shown"] = shown
        if entry["tool"] in LOOKING or entry.get("chat"):
            continue
        time = datetime.fromisoformat(entry["time"])
        if entry.get("run") or entry["tool"] == NEW_TWIN["tool"]:
            last = None
        else:
            if last is None or time - last > _SAME_SITTING:
                sitting = f"manual-{time:%Y%m%d-%H%M%S}"
            last = time
        if name := entry.get("run") or (last and sitting):
            found.setdefault(name, Run(name, folder)).steps.append(entry)
    return list(found.values())
