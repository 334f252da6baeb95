"""The record of a run: one JSON object a line, with no secret in it."""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from physiclaw.files import append_line

_SHORTEST_MASKED = 4


class Trace:
    def __init__(self, folder: Path, hidden: Iterable[str]) -> None:
        self.run = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.path, self._hidden = folder / "runs" / f"{self.run}.jsonl", set(hidden)
        self.events: list[dict[str, Any]] = []

    def hide_codes(self, answer: str) -> None:
        """From now on, mask whatever in the owner's `answer` looks like a code or a password."""
        self._hidden |= {*re.findall(r"\S*\d\S*", answer), *re.findall(r"\d+", answer)}
        self._hidden |= {
            code
            for run in re.findall(r"\d[\d -]+\d", answer)
            for code in (run, re.sub(r"\D", "", run))
        }

    def add(self, event: dict[str, Any]) -> dict[str, Any]:
        stamp = {"version": 1, "time": datetime.now(UTC).isoformat(timespec="seconds")}
        event = {**stamp, **self.masked(event)}
        append_line(self.path, json.dumps(event), limit=10**9)
        self.events.append(event)
        return event

    def masked(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.masked(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.masked(each) for each in value]
        for secret in sorted(self._hidden, key=len, reverse=True):
            if isinstance(value, str) and len(secret) >= _SHORTEST_MASKED:
                value = value.replace(secret, "(secret)")
        return value
