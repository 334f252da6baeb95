"""Run one errand or job within the day's tokens, and put its result into words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from physiclaw.client import DeviceKind
from physiclaw.control.contract import Contract
from physiclaw.control.protocol import Tools
from physiclaw.errors import BusyError, TaskStatus
from physiclaw.events import Listener
from physiclaw.flows.reading import load
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.settings import Settings
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.by_reply import ByReply, without_questions
from physiclaw.tasks.jobs import Job
from physiclaw.tasks.learned import LearnedFlows
from physiclaw.tasks.task import Extras, Task
from physiclaw.tasks.thread import OwnersThread
from physiclaw.tasks.watch_state import WatchState

# Less than this would not pay for a first request and a review.
_LEAST_TOKENS = 15_000
_ENDINGS = {"succeeded": "Done", "failed": "Failed", "needs_help": "Not done", "stopped": "Stopped"}


@dataclass(frozen=True)
class WatchContext:
    """What errands and jobs are run with. `now` has the owner's zone."""

    agent: Agent
    tools: Tools
    platform: PhonePlatform
    settings: Settings
    device: DeviceKind
    home: Path
    """Where jobs and learned flows are."""
    journals: Sequence[Path]
    now: Callable[[], datetime]
    listener: Listener


@dataclass(frozen=True)
class Ending:
    status: TaskStatus
    text: str

    def __str__(self) -> str:
        return f"{_ENDINGS[self.status]}: {without_questions(self.text)}"


class Errands:
    """Each method raises if the rig is busy, and has then done nothing."""

    def __init__(
        self, context: WatchContext, state: WatchState, thread: OwnersThread | None
    ) -> None:
        self._context, self._state, self._thread = context, state, thread
        self._learned = LearnedFlows(context.home, context.journals)
        self.task: Task | None = None
        self._is_stopped = False

    def stop(self) -> None:
        self._is_stopped = True
        if self.task:
            self.task.cancel()

    def run(
        self,
        terms: Contract,
        extras: Extras,
        begin: Callable[[], object] = lambda: None,
        *,
        repeatable: bool = False,
    ) -> Ending:
        """`begin` is called before the first step. Until then, it is safe to run again."""
        context, state, watch = self._context, self._state, self._context.settings.watch
        if state.day != (today := context.now().date()):
            state.day, state.tokens = today, 0
        repeatable &= watch.replay
        offered = [spec.name for spec in context.tools.offered()]
        replay = self._learned.find(terms, offered) if repeatable else None
        spent, has_begun = state.tokens, False
        if (left := watch.daily_tokens - spent) < _LEAST_TOKENS and not extras.flow:
            text = f"today's {watch.daily_tokens} tokens (watch.daily_tokens) are used up"
            return Ending("stopped", text)

        def hear(event: dict[str, Any]) -> None:
            nonlocal has_begun
            state.tokens = spent + event["tokens"]
            if event["event"] == "step" and not has_begun:
                has_begun = True
                begin()
            if event["event"] == "question" and self.task:
                self.task.wait_at_most(0)  # nobody is at the terminal
            if event["event"] != "end":  # nothing may keep a task from ending
                state.save()
            context.listener(event)

        agent = context.agent.renewed(needs_model=not extras.flow)
        if self._thread:
            self._thread.leave()
        owner = ByReply(self._thread, context.tools, watch.wait_s) if self._thread else None
        contract = terms.model_copy(update={"max_tokens": max(1, min(left, terms.max_tokens))})
        extras = replace(extras, owner=owner, replay=replay, now=context.now)
        self.task = task = Task(agent, context.tools, contract, hear, extras)
        if self._is_stopped:
            task.cancel()
        ended = task.run()
        if self._is_stopped and not has_begun:
            raise BusyError("the watch is ending", "")
        parts = [ended["answer"], ended["summary"]]
        if ended["status"] == "failed" and ended["error"]:
            parts.append(ended["error"]["recovery"])
        is_solved_by_model = ended["status"] == "succeeded" and not task.was_replayed
        if repeatable and is_solved_by_model and self._learned.learn(task):
            parts.append("I have kept the steps, and will repeat them next time.")
        return Ending(ended["status"], " ".join(map(_sentence, filter(None, parts))))


def job_extras(job: Job, settings: Settings) -> Extras:
    if job.flow:
        flow = load(Path(job.flow))
        return Extras(flow=flow, inputs=job.inputs, approved=settings.flows.approved)
    return Extras("This is a job that the owner scheduled for now. They will get your summary.")


def _sentence(text: str) -> str:
    return text if text[-1] in ".!?。！？" else f"{text}."
