"""Put a task's questions to the owner in their thread, and keep the model out of that thread."""

from __future__ import annotations

import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from physiclaw.brain.words import whole_words
from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.errors import ApprovalPendingError, CancelledError, PhoneError, PhysiclawError
from physiclaw.journal.history import LOOKING
from physiclaw.listing import Listing
from physiclaw.listing.labels import tidy
from physiclaw.platforms.chats import apps
from physiclaw.platforms.chats.bubbles import Message
from physiclaw.tasks import chat
from physiclaw.tasks.task import Task
from physiclaw.tasks.thread import OwnersThread

_LEAVING = (
    *LOOKING,
    "screenshot",
    "unlock_phone",
    "home_screen",
    "open_app",
    "go_back",
    "force_quit",
)
# The words with which we ask for approval: at a sentence's start, as a question, or with a reply.
_LIKE_OURS = whole_words(r"(?<!\p{Latin} )allow\W*this|allow\W*this(?=\W*\?|.*\breply\b)")
_POLL_S, _REREAD_S = 2, 120


@dataclass
class _Question:
    """It follows the thread, message by message, from just before it is sent."""

    code: str
    """Empty for a question that takes any answer."""
    is_secret: bool
    needs_code: bool = False
    number: int = 0
    is_out: bool = False
    answer: str | None = None
    is_stopped: bool = False

    def hear(self, message: Message) -> bool | None:
        """As `keep` of `OwnersThread.exchange`."""
        if not message.incoming:
            self.needs_code |= self.is_out  # nothing of ours follows an open question
            self.is_out |= bool(self.number) and chat.number_of(message) == self.number
            return False
        meant = chat.meaning(message.text, self.code) if message.kind == "text" else None
        self.is_stopped |= meant == "stop"
        if meant == "stop" or not self.is_out or message.kind != "text":
            return True
        if not self.code:
            if self.answer is not None:
                return True
            self.answer = message.text
            return None if self.is_secret else False
        # A reply to an older message is about that one.
        is_about_it = not message.quote or bool(re.search(rf"#{self.number}\b", message.quote))
        is_yes = meant == "code" or (meant == "yes" and is_about_it and not self.needs_code)
        if meant == "no" or (is_yes and self.answer is None):
            self.answer = "yes" if is_yes else "no"
        return not (meant == "no" or is_yes)


def without_questions(text: str) -> str:
    """A model's words, made unlike a request for approval."""
    changed, count = _LIKE_OURS.subn("…", tidy(text))
    return changed if count else text


class ByReply:
    """One task's owner."""

    def __init__(self, thread: OwnersThread, tools: Tools, wait_s: float) -> None:
        self._thread, self._tools, self._wait_s = thread, tools, wait_s
        self._screen, self._app, self._glanced_at = Listing(()), "", 0.0

    def check(self, tool: str, arguments: dict[str, Any]) -> None:
        text = tidy(str(arguments.get("text") or arguments.get("fields") or ""))
        is_in_thread = self._thread.shows_in(self._screen) and tool not in _LEAVING
        if is_in_thread or _LIKE_OURS.search(text):
            reason = "only code writes in the owner's thread, or asks for approval"
            recovery = "What you give to finish is sent there. To ask, use ask_owner."
            raise PhysiclawError("tool", reason, recovery)

    def saw(self, task: Task, tool: str, arguments: dict[str, Any], result: Result) -> None:
        before, self._screen = self._screen, result.listing
        self._thread.is_open &= not result.gestures
        if tool == "open_app":
            self._app = arguments["name"]
        elif self._screen.screen == "home":
            self._app = ""
        elif before.screen == "home" and result.gestures:
            row = next((e for e in before.elements if e.id == arguments.get("id")), None)
            self._app = arguments.get("label") or (row.label if row else "")
        self._heed_banner(task, self._screen)

    def glance(self, task: Task) -> None:
        """While the model thinks, a banner could come and go unseen."""
        if time.monotonic() - self._glanced_at > 1:
            with suppress(PhysiclawError):  # the next call will meet it
                self._heed_banner(task, self._tools.call("capture_screen", {}).listing)
            self._glanced_at = time.monotonic()

    def _heed_banner(self, task: Task, screen: Listing) -> None:
        if chat.meaning(apps.banner(screen, self._thread.owner)) == "stop":
            task.cancel()

    def approve(self, task: Task, pending: ApprovalPendingError) -> None:
        question = _Question(str(1000 + secrets.randbelow(9000)), False)
        action = self._tools.approvals().get(pending.approval, pending.reason)
        text = f"Allow this? {action}. It is for: {task.contract.goal[:60]}."

        def answered_elsewhere() -> bool:
            return pending.approval not in self._tools.approvals()

        self._put(task, question, text, answered_elsewhere)
        if question.answer == "no":
            raise PhysiclawError("refused", f"you refused this: {action}", "")
        if question.answer and not answered_elsewhere():
            self._tools.answer(pending.approval, True)
        if not self._go_back(task):
            reason = "the owner has allowed it, but the page is no longer in front"
            raise PhoneError(reason, "Go back to it, and make the same call again.")

    def ask(self, task: Task, text: str, secret: bool) -> str:
        question = _Question("", secret)
        self._put(task, question, f"A question: {without_questions(text)}", lambda: False)
        self._go_back(task)  # if that leads elsewhere, the model's next call shows it
        return question.answer or ""

    def _put(self, task: Task, question: _Question, text: str, is_over: Callable[[], bool]) -> None:
        """Returns once it is answered."""
        thread, clock, began = self._thread, self._tools.clock, time.monotonic()
        state = thread.state

        def is_open() -> bool:
            if question.is_stopped or task.is_cancelled:
                raise CancelledError("you said stop", "")
            return question.answer is None and not is_over()

        try:
            with self._visit(task):
                thread.exchange(question.hear)
                if not is_open():
                    return
                question.needs_code = state.yes_is_ambiguous
                how = question.code if question.needs_code else f"yes or {question.code}"
                question.number = thread.say(text, f"Reply {how}, or no." if question.code else "")
                thread.exchange(question.hear)
                deadline = clock.now() + self._wait_s
                while is_open():
                    if clock.now() >= deadline:
                        raise PhysiclawError("help", f"no answer came to #{question.number}", "")
                    self._await_change(min(deadline, clock.now() + _REREAD_S), is_open)
                    thread.exchange(question.hear)
        finally:
            task.meter.leave_out(time.monotonic() - began)
            thread.take_from_outbox(question.number)
            if question.is_out:
                state.yes_is_ambiguous = question.answer is None

    def _await_change(self, until: float, is_open: Callable[[], bool]) -> None:
        """The camera does the waiting, as each screenshot takes a press. The first look is compared
        with the one just before that press."""
        clock, thread = self._tools.clock, self._thread
        while clock.now() < until and is_open():
            clock.sleep(_POLL_S)
            if thread.call("peek").changed:
                return

    def _go_back(self, task: Task) -> bool:
        """Whether the page is in front again. iOS brings an app back as it was left."""
        words = [e.label for e in self._screen.elements if len(e.label) > 1]
        with self._visit(task):
            self._thread.is_open, call = False, self._thread.call
            now = (call("open_app", name=self._app) if self._app else call("home_screen")).listing
        self._screen = now
        return sum(bool(now.find_all(each)) for each in words) >= len(words) / 2

    @contextmanager
    def _visit(self, task: Task) -> Iterator[None]:
        """Trouble here ends the task. The model must not be left to mend it in the thread."""
        try:
            with self._thread.visit(task.lease):
                yield
        except PhysiclawError as error:
            if not error.kind.allows_next_step:
                raise
            reason = f"the owner could not be asked: {error.reason}"
            raise PhysiclawError("watch", reason, "Look at the phone.") from error
