"""Run the jobs that are due. None runs twice, and none is passed over in silence."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.errors import BusyError, CancelledError, PhysiclawError
from physiclaw.tasks.errands import Ending, Errands, WatchContext, job_extras
from physiclaw.tasks.jobs import Job, Jobs, next_time


class Scheduler:
    """Only one at a time may work for a device. `report` reaches the owner."""

    def __init__(
        self, context: WatchContext, errands: Errands, report: Callable[[str], object]
    ) -> None:
        self._context, self._errands, self._report = context, errands, report
        self._jobs = Jobs(context.home)
        self._unrecorded: tuple[Job, dict[str, object]] | None = None
        """An ending that has been reported, and that the disk has not yet taken."""

    def run_next(self) -> bool:
        """Whether there was one. Raises, and leaves it due, while the rig is busy or broken."""
        self._record()
        if not (job := next_due(self._context)):
            return False
        self._change(job)  # raises on a full disk: what cannot be recorded would come again
        now, due = self._context.now().astimezone(UTC), job.due
        earliest = now - timedelta(minutes=self._context.settings.jobs.late_minutes)
        if job.is_running or not due:
            self._end(job, "Interrupted: I was restarted while it ran. Check how far it got.")
        elif due < earliest:
            missed = f"{due.astimezone(ZoneInfo(job.zone)):%a %d %b %H:%M}"
            # Of a repeating one, a later run may still be in time.
            after = earliest.astimezone(ZoneInfo(job.zone))
            later = next_time(job.cron, after) if job.cron else None
            text = f"Missed: it was due on {missed}, and that is too long ago."
            self._conclude(job, text, due=later, last=f"Missed on {missed}.")
        else:
            self._run(job)
        return True

    def _run(self, job: Job) -> None:
        unpaused_screen(self._context.tools)

        def begin() -> None:
            job.move_on(self._context.now())
            if not self._change(job, due=job.due, is_running=True):
                raise CancelledError("the job was removed", "")
            job.is_running = True

        try:
            extras = job_extras(job, self._context.settings)
            ending = self._errands.run(job.contract, extras, begin, repeatable=not job.flow)
        except PhysiclawError as error:
            if isinstance(error, BusyError) and not job.is_running:
                raise
            ending = Ending("failed", f"{error.reason}.")
        if not job.is_running:
            job.move_on(self._context.now())
        self._end(job, str(ending))

    def _end(self, job: Job, text: str) -> None:
        last = f"{self._context.now():%a %d %b %H:%M}. {text}"[:300]
        self._conclude(job, text, due=job.due, is_running=False, last=last)

    def _conclude(self, job: Job, text: str, **fields: object) -> None:
        self._unrecorded = job, fields
        self._report(f"Job {job.name}. {text}")
        self._record()

    def _record(self) -> None:
        if self._unrecorded:
            job, fields = self._unrecorded
            self._change(job, **fields)
            self._unrecorded = None

    def _change(self, job: Job, **fields: object) -> bool:
        with self._jobs.changing() as jobs:
            found = [number for number, each in enumerate(jobs) if each.name == job.name]
            for number in found:
                jobs[number] = jobs[number].model_copy(update=fields)
        return bool(found)


def unpaused_screen(tools: Tools) -> Result:
    if (capture := tools.call("capture_screen", {})).data == {"paused": True}:
        raise BusyError("the rig is paused for a person", "")
    return capture


def next_due(context: WatchContext) -> Job | None:
    """Or one that was running when its process ended."""
    now, jobs = context.now().timestamp(), Jobs(context.home).all()
    due = {
        0 if job.is_running or not job.due else job.due.timestamp(): job
        for job in reversed(jobs)
        if job.device == context.device
        if job.is_running or (job.due and job.due.timestamp() <= now)
    }
    return due[min(due)] if due else None
