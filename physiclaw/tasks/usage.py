"""The tokens that tasks have used, by day."""

from __future__ import annotations

from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

from physiclaw.journal.log import EventLog


def tokens_by_day(folder: Path, now: datetime, days: int) -> dict[date, int]:
    """From the traces, in the zone of `now`, newest first. A task counts on the day it ended."""
    first, totals = (now - timedelta(days - 1)).date(), Counter[date]()
    for path in (folder / "runs").glob("*.jsonl"):
        if path.name >= f"{first - timedelta(2):%Y%m%d}":
            last = next(EventLog.trace(folder, path.stem).events(newest_first=True), None)
            if last:
                ended = datetime.fromisoformat(last["time"]).astimezone(now.tzinfo)
                totals[ended.date()] += last["tokens"]
    return {day: totals[day] for day in sorted(totals, reverse=True) if day >= first}
