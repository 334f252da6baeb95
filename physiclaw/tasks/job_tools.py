"""The brain's tools for jobs. Only the owner's own words can become one."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from physiclaw.brain.knowledge import Ability
from physiclaw.client import DeviceKind
from physiclaw.control.arguments import Arguments, Label, checked
from physiclaw.control.protocol import Spec
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.listing.labels import tidy
from physiclaw.tasks.jobs import Job, Jobs, first_time, next_time
from physiclaw.tasks.task import Task

_LEAST_APART = timedelta(minutes=15)
_ABOUT_TIME = re.compile(
    r"\b(?:at|in|on|by|around) \d|\d ?[ap]m\b|\d:\d\d|every|each|daily|hourly|weekly|monthly"
    r"|tomorrow|noon|night|morning|evening|(?:mon|tues|wednes|thurs|fri|satur|sun|week)day|weekend"
    r"|minute|hour|o'clock|\bnext |每|点|明天|明早|后天|今晚|周|星期|分钟|小时|\d[月号]"
)
_ABOUT_ENDING = re.compile(
    r"cancel|remove|delete|stop|drop|change|move|instead|no more|取消|删|停|不要|改"
)


class AddJob(Arguments):
    goal: Label
    """What to do then, copied word for word from the task."""
    cron: str | None = None
    """For one that repeats: five fields, in the owner's time."""
    at: str | None = None
    """For one that runs once: YYYY-MM-DD HH:MM."""


class RemoveJob(Arguments):
    name: Label


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\u3400-\u9fff]+|\w", tidy(text).casefold()))


@dataclass(frozen=True)
class JobTools:
    """`now` is in the owner's zone. `announce` tells the owner of each change."""

    jobs: Jobs
    device: DeviceKind
    now: Callable[[], datetime]
    announce: Callable[[str], object]

    def abilities(self, task: Task) -> list[Ability]:
        adding = "If the task is for later or repeats, schedule it with this before all else."
        tools: list[tuple[Spec, Callable[[object], str]]] = [
            (Spec.of("add_job", adding, AddJob), partial(self._add, task)),
            (Spec.of("list_jobs", "List what is scheduled.", Arguments), self._list),
            (Spec.of("remove_job", "End a job.", RemoveJob), partial(self._remove, task)),
        ]
        return [Ability(spec, use, is_evidence=True) for spec, use in tools]

    def _add(self, task: Task, arguments: object) -> str:
        wanted, now = checked("add_job", AddJob, arguments), self.now()
        _require_owners_wish(task, _ABOUT_TIME, "the task names no time")
        if (
            not _words(wanted.goal)
            or f" {_words(wanted.goal)} " not in f" {_words(task.contract.goal)} "
        ):
            reason = "a job's goal has to be the owner's own words"
            raise PhysiclawError("contract", reason, "Copy them from the task, without the time.")
        times = [first_time(wanted.cron, wanted.at, now)]
        while wanted.cron and len(times) < 5:
            times.append(next_time(wanted.cron, times[-1]))
            if times[-1].timestamp() - times[-2].timestamp() < _LEAST_APART.total_seconds():
                raise ArgumentError("that is too often", "Leave 15 minutes or more.")
        # An allowance is for one errand, and a job would spend it again and again.
        terms = task.contract.model_copy(
            update={"goal": wanted.goal, "criteria": [], "allowance": None}
        )
        job = Job(
            name=wanted.goal, device=self.device, contract=terms, cron=wanted.cron or "",
            zone=str(now.tzinfo), due=times[0],
        )  # fmt: skip
        for old in self.jobs.all():
            if (old.contract, old.cron, old.due, old.device) == (
                terms,
                job.cron,
                job.due,
                job.device,
            ):
                return f"That is scheduled already: {old}"
        self.announce(text := f"Scheduled {self.jobs.add(job)}.")
        return text

    def _list(self, _: object) -> str:
        jobs = (job for job in self.jobs.all() if job.device == self.device)
        return "\n".join(f"{job}. {job.last}".strip() for job in jobs) or "There is no job."

    def _remove(self, task: Task, arguments: object) -> str:
        name = checked("remove_job", RemoveJob, arguments).name
        _require_owners_wish(task, _ABOUT_ENDING, "the task does not ask to end anything")
        self.announce(text := f"Removed the job {self.jobs.remove(name).name}.")
        return text


def _require_owners_wish(task: Task, asking: re.Pattern[str], otherwise: str) -> None:
    """What a page says must not be able to bring a job about."""
    if task.has_acted:
        reason = "jobs cannot be changed once the device has been used"
        raise PhysiclawError("contract", reason, "Ask the owner to send that as its own message.")
    if not asking.search(tidy(task.contract.goal).casefold()):
        raise PhysiclawError("contract", otherwise, "Leave the jobs as they are.")
