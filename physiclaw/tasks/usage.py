"""The tokens that tasks have used, by day."""

from __future__ import annotations

from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

from physiclaw.journal.trace import Trace


def tokens_by_day(folder: Path, now: datetime, days: int) -> dict[date, int]:
    """From the traces, in the zone of `now`, newest first. A task counts on the day it ended."""
    first, totals = (now - timedelta(days - 1)).date(), Counter[date]()
    for path in (folder / "runs").glob("*.jsonl"):
        if path.name >= f"{first - timedelta(2):%Y%m%d}" and (
            last := Trace(folder, path.stem).last()
        ):
            totals[last["time"].astimezone(now.tzinfo).date()] += last["tokens"]
    return {day: totals[day] for day in sorted(totals, reverse=True) if day >= first}
