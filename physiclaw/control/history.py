"""The journal, read back as runs."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from physiclaw.control.contract import LOOKING
from physiclaw.control.journal import Journal

_SAME_SITTING = timedelta(minutes=10)


@dataclass
class Run:
    """A task, a flow, or a sitting of calls made by hand. Mere looks are left out."""

    name: str
    folder: Path
    steps: list[dict[str, Any]] = field(default_factory=list)

    def verdict(self, traces: Path) -> dict[str, str]:
        """The goal and the status, which only a task's trace has."""
        verdict, path = {}, traces / f"{self.name}.jsonl"
        for line in path.read_bytes().splitlines() if path.is_file() else []:
            try:
                event = json.loads(line)
            except ValueError:
                continue
            if event["event"] == "start":
                verdict["goal"] = event["contract"]["goal"]
            elif event["event"] == "end":
                verdict["status"] = event["status"]
        return verdict


def runs(folder: Path) -> list[Run]:
    """Oldest first."""
    found: dict[str, Run] = {}
    sitting, last, shown = "", None, []
    for entry in Journal(folder).entries():
        if "after" in entry:
            shown = entry["after"]
        else:  # a call that entered a secret keeps no listing, but its id was from this one
            entry["shown"] = shown
        if entry["tool"] in LOOKING:
            continue
        time = datetime.fromisoformat(entry["time"])
        if entry.get("run"):
            last = None
        else:
            if last is None or time - last > _SAME_SITTING:
                sitting = f"manual-{time:%Y%m%d-%H%M%S}"
            last = time
        name = entry.get("run") or sitting
        found.setdefault(name, Run(name, folder)).steps.append(entry)
    return list(found.values())
