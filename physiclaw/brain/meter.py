"""Keep a run within its tokens and its time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait

from physiclaw.brain.model import Answer, Conversation, Reply
from physiclaw.control.contract import Contract, limit_reached
from physiclaw.errors import CancelledError, PhysiclawError

_LEAST_REPLY_TOKENS = 256


class Meter:
    def __init__(self, contract: Contract, cancelled: threading.Event) -> None:
        self._contract, self._cancelled, self._began = contract, cancelled, time.monotonic()
        self.steps = self.tokens = self.cached = 0
        self.meanwhile: Callable[[], object] = lambda: None
        """Called now and then while the model thinks."""

    def leave_out(self, seconds: float) -> None:
        self._began += seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def check(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError("the task was cancelled", "")
        if self.seconds > self._contract.max_seconds:
            raise limit_reached(f"{self._contract.max_seconds:g} s", "seconds")

    def send(self, chat: Conversation, answers: Sequence[Answer], history_tokens: int) -> Reply:
        """No request is made that would pass the limit, as far as its size can be foreseen."""
        self.check()
        coming = history_tokens + sum(len(answer.text.encode()) for answer in answers) // 2
        if (room := self._contract.max_tokens - self.tokens - coming) < _LEAST_REPLY_TOKENS:
            raise limit_reached(f"{self._contract.max_tokens} tokens", "tokens")
        pending = Future[Reply]()

        def ask() -> None:
            try:
                pending.set_result(chat.send(answers, room))
            except Exception as error:
                pending.set_exception(error)

        threading.Thread(target=ask, name="model", daemon=True).start()
        try:
            while not wait([pending], 0.1).done:
                self.meanwhile()
                self.check()
        except BaseException:
            # The request that is on its way is paid for, though its count will never come.
            self.tokens += coming
            chat.close()
            raise
        reply = pending.result()
        self.tokens, self.cached = self.tokens + reply.tokens, self.cached + reply.cached
        if reply.refusal:
            recovery = "Word the task differently, or use another model."
            raise PhysiclawError("model", f"the model stopped: {reply.refusal}", recovery)
        return reply
