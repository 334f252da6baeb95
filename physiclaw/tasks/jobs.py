"""Goals and flows that run on a schedule, and the file that keeps them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo, available_timezones

import tzlocal
from cronsim import CronSim, CronSimError
from pydantic import AwareDatetime, BaseModel, ConfigDict, model_validator

from physiclaw.client import DeviceKind
from physiclaw.control.contract import Contract
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.files import locked, read_record, write_atomically
from physiclaw.flows.reading import slug
from physiclaw.listing import quote

MOST_JOBS = 100
# cronsim would take a sixth for seconds, and run a job many times a minute.
_CRON_FIELDS = 5
_SHORT_FORMS = {
    "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}  # fmt: skip


def time_zone(name: str) -> ZoneInfo:
    """By its name in any letter case. With none, this computer's."""
    if not (name := name.strip().replace(" ", "_")):
        with suppress(LookupError, ValueError):  # each job's line shows which zone it has
            return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
        return ZoneInfo("UTC")
    if found := [each for each in available_timezones() if each.lower() == name.lower()]:
        return ZoneInfo(found[0])
    recovery = "Set `jobs.timezone` to one such as Europe/London."
    raise PhysiclawError("settings", f"there is no time zone {quote(name)}", recovery)


def next_time(cron: str, after: datetime) -> datetime:
    """In the zone of `after`. A time that a clock change skips or repeats still comes once."""
    fields = _SHORT_FORMS.get(cron.strip().lower(), cron).upper().split()
    try:
        if len(fields) != _CRON_FIELDS:
            raise CronSimError("it needs five fields")
        times = CronSim(" ".join(fields), after)
        # In the hour that comes twice, the first pass of a time lies behind us.
        return next(time for time in times if time.astimezone(UTC) > after.astimezone(UTC))
    except (CronSimError, StopIteration) as error:
        reason = f"{quote(cron)} is no schedule: {str(error) or 'it never comes'}"
        recovery = "Give minute, hour, day, month and weekday, as in 0 8 * * mon-fri."
        raise ArgumentError(reason, recovery) from None


def first_time(cron: str | None, at: str | None, now: datetime) -> datetime:
    if bool(cron) == bool(at):
        raise ArgumentError("a job needs one schedule", "Give either cron or at.")
    if cron:
        return next_time(cron, now)
    text = (at or "").strip().upper()
    if clock := re.fullmatch(r"(\d\d?):(\d\d)", text):
        return next_time(f"{clock[2]} {clock[1]} * * *", now)
    try:
        time = datetime.fromisoformat(re.sub(r"[ T]+(\d):", r" 0\1:", text))
        time = time if time.tzinfo else time.replace(tzinfo=now.tzinfo)
        if ":" in text and time.astimezone(UTC) > now:
            return time
    except (ValueError, OverflowError):
        pass
    reason = f"{quote(text)} is no time that is yet to come"
    raise ArgumentError(reason, "Write 18:00, or 2027-03-09 18:00.")


class Job(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    device: DeviceKind
    contract: Contract
    flow: str = ""
    """A file to run in place of the contract's goal."""
    inputs: dict[str, str] = {}
    cron: str = ""
    """Empty for one that runs once."""
    zone: str
    due: AwareDatetime | None
    is_running: bool = False
    last: str = ""
    """When its latest run was, and how that ended."""

    @model_validator(mode="after")
    def _can_be_scheduled(self) -> Self:
        """The file may have been edited by hand."""
        try:
            zone = ZoneInfo(self.zone)
        except (LookupError, ValueError, OSError):
            raise ValueError(f"there is no time zone {quote(self.zone)}") from None
        try:
            if self.due:
                self.due.astimezone(UTC).astimezone(zone)
            if self.cron:
                next_time(self.cron, datetime.now(zone))
        except OverflowError:
            raise ValueError("`due` is out of range") from None
        except PhysiclawError as error:
            raise ValueError(error.reason) from None
        return self

    def __str__(self) -> str:
        return f"{self.name}: {self.about}"

    @property
    def about(self) -> str:
        due = self.due and self.due.astimezone(ZoneInfo(self.zone))
        when = f"next on {due:%a %Y-%m-%d at %H:%M} {self.zone}" if due else "not due again"
        when = f"running now{f', and {when}' if due else ''}" if self.is_running else when
        what = f"the flow {Path(self.flow).name}" if self.flow else quote(self.contract.goal)
        return f"{what}, {f'cron {self.cron}' if self.cron else 'once'}, {when}"

    def move_on(self, now: datetime) -> None:
        self.due = next_time(self.cron, now.astimezone(ZoneInfo(self.zone))) if self.cron else None
        # Two times of one zone are compared by their faces, which is wrong as the clocks go back.
        self.due = self.due and self.due.astimezone(UTC)


class _File(BaseModel):
    version: Literal[1] = 1
    jobs: list[Job] = []


class Jobs:
    """Several processes may have the file at once."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "jobs.json"

    def all(self) -> list[Job]:
        return (read_record(self._path, _File, "jobs", "Correct it, or delete it.") or _File()).jobs

    def named(self, name: str) -> Job:
        return _named(self.all(), name)

    @contextmanager
    def changing(self) -> Iterator[list[Job]]:
        with locked(self._path.parent, "jobs.lock", wait=True):
            yield (jobs := self.all())
            write_atomically(self._path, _File(jobs=jobs).model_dump_json(indent=1).encode())

    def add(self, job: Job) -> Job:
        """Under its own name, or else that with a number."""
        with self.changing() as jobs:
            if len(jobs) >= MOST_JOBS:  # those that are over make room
                jobs[:] = [each for each in jobs if each.due or each.is_running]
            if len(jobs) >= MOST_JOBS:
                raise ArgumentError(f"there are {MOST_JOBS} jobs", "Remove one.")
            taken, name = {each.name for each in jobs}, slug(job.name)
            names = (name, *(f"{name}-{number}" for number in range(2, MOST_JOBS + 2)))
            job.name = next(each for each in names if each not in taken)
            jobs.append(job)
        return job

    def remove(self, name: str) -> Job:
        with self.changing() as jobs:
            jobs.remove(job := _named(jobs, name))
        return job


def _named(jobs: list[Job], name: str) -> Job:
    by_name = {each.name: each for each in jobs}
    if job := by_name.get(name) or by_name.get(slug(name)):
        return job
    recovery = f"The jobs are: {', '.join(each.name for each in jobs) or 'none'}."
    raise ArgumentError(f"there is no job {quote(name)}", recovery)
