"""The brain's tools for jobs. Only the owner's own words can become one."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

import regex

from physiclaw.brain.knowledge import Ability
from physiclaw.brain.words import whole_words
from physiclaw.client import DeviceKind
from physiclaw.control.arguments import Arguments, Label
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.listing.labels import tidy
from physiclaw.tasks.jobs import Job, Jobs, first_time, next_time
from physiclaw.tasks.task import Task

# The first runs of a new job are checked for being this far apart.
_LEAST_APART, _RUNS_CHECKED = timedelta(minutes=15), 5
_NUMERAL = r"[\d零一二两三四五六七八九十]"
_ABOUT_TIME = whole_words(
    r"(?:at|in|on|by|around) \d+|\d+ ?[ap]\.?m|\d+:\d\d|o'clock|every(?:day)?|each|next(?= )"
    r"|daily|(?:bi)?(?:hour|week|month)ly|tomorrow|(?:after)?noons?|mornings?|evenings?|weekends?"
    r"|(?:to|mid|over|fort|week)?night(?:s|ly)?|(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?"
    r"|minutes?|hours?|每|[明后]天|[今明][早晚]|[早晚]上|[上中下]午|凌晨|分钟|小时(?!候)|星期"
    # 点 alone also means to order or to tap, and 一点 a little.
    rf"|(?!(?<!{_NUMERAL})一点(?![钟半整\d]|{_NUMERAL}+分)){_NUMERAL}+ ?点|\d+ ?[月号]"
    rf"|周[一二三四五六日天末1-7]|(?:[下本这]|{_NUMERAL})个?周(?![围边年])"
)
_ABOUT_ENDING = whole_words(
    r"(?<!\w-)(?:cancel(?:s|l?ed|l?ing|l?ation)?|(?:remove|delete|change|move)[sd]?"
    r"|(?:stop|drop)(?:s|ped|ping)?)(?!-\w)|instead|no more"
    r"|取消|删|(?<!要)不要|暂停|停[止掉下了用]|[修更]改|改[成为到在掉期]|改时间"
    rf"|(?<!不)[停改](?=每|{_NUMERAL}|吧|\P{{Han}}|$)"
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
        abilities = (
            Ability.of("add_job", adding, AddJob, partial(self._add, task)),
            Ability.of("list_jobs", "List what is scheduled.", Arguments, self._list),
            Ability.of("remove_job", "End a job.", RemoveJob, partial(self._remove, task)),
        )
        return [replace(each, is_evidence=True) for each in abilities]

    def _add(self, task: Task, wanted: AddJob) -> str:
        now = self.now()
        _require_owners_wish(task, _ABOUT_TIME, "the task names no time")
        words = _words(wanted.goal)
        if not words or f" {words} " not in f" {_words(task.contract.goal)} ":
            reason = "a job's goal has to be the owner's own words"
            raise PhysiclawError("contract", reason, "Copy them from the task, without the time.")
        times = [first_time(wanted.cron, wanted.at, now)]
        while wanted.cron and len(times) < _RUNS_CHECKED:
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
            is_same_time = (old.cron, old.due) == (job.cron, job.due)
            if is_same_time and (old.contract, old.device) == (terms, job.device):
                return f"That is scheduled already: {old}"
        self.announce(text := f"Scheduled {self.jobs.add(job)}.")
        return text

    def _list(self, _: object) -> str:
        jobs = (job for job in self.jobs.all() if job.device == self.device)
        return "\n".join(f"{job}. {job.last}".strip() for job in jobs) or "There is no job."

    def _remove(self, task: Task, wanted: RemoveJob) -> str:
        _require_owners_wish(task, _ABOUT_ENDING, "the task does not ask to end anything")
        self.announce(text := f"Removed the job {self.jobs.remove(wanted.name).name}.")
        return text


def _require_owners_wish(task: Task, asking: regex.Pattern[str], otherwise: str) -> None:
    """What a page says must not be able to bring a job about."""
    if task.has_acted:
        reason = "jobs cannot be changed once the device has been used"
        raise PhysiclawError("contract", reason, "Ask the owner to send that as its own message.")
    if not asking.search(tidy(task.contract.goal)):
        raise PhysiclawError("contract", otherwise, "Leave the jobs as they are.")
