"""A task at the terminal: show its steps, take the owner's answers, and heed Ctrl-C."""

from __future__ import annotations

import json
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from physiclaw.cli.options import printable, tell
from physiclaw.errors import PhysiclawError

if TYPE_CHECKING:
    from physiclaw.control.protocol import Tools
    from physiclaw.tasks.task import Task

# In characters: three rows of a terminal. A longer line loses its middle.
_LONGEST_LINE = 240


def show(event: dict[str, Any]) -> None:
    match event["event"]:
        case "start":
            lines = [f"Task: {event['contract']['goal'].splitlines()[0]}"]
        case "step":
            given = json.dumps(event["arguments"], ensure_ascii=False)
            head = f"{event['steps']:>3} {event['tool']} {given}  [{event['tokens']:,} tokens]"
            lines = [head, *(f"    | {line}" for line in event["said"].splitlines()[:3])]
        case "result":
            lines = [f"    {line}" for line in event["text"].splitlines()[:2]]
        case "summary":
            lines = ["    The conversation goes on from a summary."]
        case "end":
            lines = [
                f"{event['status']} after {event['steps']} steps and {event['tokens']:,} tokens"
            ]
        case kind:
            tell(printable(f"{kind.capitalize()}: {event['text']}"))
            return
    for line in lines:
        tell(printable(line if len(line) < _LONGEST_LINE else f"{line[:200]} … {line[-30:]}"))


class Prompter:
    """Reads standard input on a thread, since the answer may come from elsewhere instead."""

    def __init__(self, tools: Tools, task: Callable[[], Task], unheard_s: float) -> None:
        """`unheard_s` is how long an approval waits when there is no terminal to ask at."""
        self._tools, self._task, self._unheard_s = tools, task, unheard_s
        self._wanted, self._approval = threading.Event(), ""
        threading.Thread(target=self._read, name="stdin", daemon=True).start()

    def __call__(self, event: dict[str, Any]) -> None:
        show(event)
        if event["event"] == "approval":
            if not sys.stdin.isatty():
                self._task().wait_at_most(self._unheard_s)
                return
            tell("Allow it? [y/N]")
            self._approval = event["id"]
        if event["event"] in ("approval", "question"):
            self._wanted.set()

    def _read(self) -> None:
        # Unbuffered, as a buffer that is locked by a waiting thread would abort Python's exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
            while self._wanted.wait():
                line = stdin.readline().decode(errors="replace")
                self._wanted.clear()
                with suppress(PhysiclawError):  # it was answered elsewhere, or has lapsed
                    self._pass_on(line)

    def _pass_on(self, line: str) -> None:
        task = self._task()
        if not line:
            task.wait_at_most(0)
        elif task.question:
            task.answer(line.strip())
        elif task.approval:
            self._tools.answer(self._approval, line.strip().lower() in ("y", "yes"))


@contextmanager
def interruptible(gently: Callable[[], object], at_once: Callable[[], object]) -> Iterator[None]:
    """The first Ctrl-C calls `gently`, and any further one `at_once`."""
    actions = iter([gently])

    def handle(*_: object) -> None:
        if (action := next(actions, at_once)) is gently:
            tell("Stopping after this gesture. Ctrl-C again is the emergency stop.")
        threading.Thread(target=action, daemon=True).start()  # this one may hold any lock

    before = {each: signal.signal(each, handle) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
