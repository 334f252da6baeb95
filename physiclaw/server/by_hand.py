"""What a person does on the console. The server sees it through, even if the page goes."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from physiclaw.control.gate import Gate
from physiclaw.errors import ApprovalError, ApprovalPendingError, BusyError, PhysiclawError
from physiclaw.policy.approvals import with_approval
from physiclaw.server.wording import error_in_words, result_in_words


@dataclass(frozen=True)
class ManualCall:
    """The latest. One that is `waiting` is made once `approval` is given."""

    number: int = 0
    tool: str = ""
    status: Literal["", "running", "waiting", "done", "failed"] = ""
    words: str = ""
    approval: str = ""


class ByHand:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._lock = gate, threading.Lock()
        self.manual_call = ManualCall()
        self.has_pressed = False
        self._called_off = threading.Event()

    def start(self, tool: str, arguments: dict[str, Any]) -> int:
        """A click during a gesture was aimed at a screen that may be gone, so none is queued."""
        gate = self._gate
        with self._lock:
            if self.manual_call.status == "running" or gate.activity.is_work or gate.leases.is_held:
                raise BusyError("the rig is busy, so that was not done", "")
            self.call_off()
            self._called_off = threading.Event()
            number = self.manual_call.number + 1
            self.manual_call = ManualCall(number, tool, "running")
        targets = (arguments, *(each for each in arguments.values() if isinstance(each, dict)))
        with suppress(PhysiclawError):  # the call will say that it is too old
            gate.state.views.kept = gate.state.views.get(
                next((t["view"] for t in targets if "view" in t), None)
            )
        work = number, tool, arguments, self._called_off
        threading.Thread(target=self._run, args=work, name="by hand", daemon=True).start()
        return number

    def call_off(self) -> None:
        self._called_off.set()
        if waiting := self._gate.state.approvals.live().get(self.manual_call.approval):
            self._gate.state.approvals.withdraw(lambda request: request is waiting)

    def _run(
        self, number: int, tool: str, arguments: dict[str, Any], called_off: threading.Event
    ) -> None:
        gate = self._gate

        def become(status: Any, words: str = "", approval: str = "") -> None:
            with self._lock:
                if self.manual_call.number == number:
                    self.manual_call = ManualCall(number, tool, status, words, approval)

        def wait(pending: ApprovalPendingError) -> None:
            was_approved = self.manual_call.approval != ""
            asked_again = "The screen had changed, so nothing was pressed. " if was_approved else ""
            become("waiting", f"{asked_again}It waits for your approval.", pending.approval)
            requests = gate.state.approvals.live
            while (request := requests().get(pending.approval)) and request.answer is None:
                time.sleep(0.05)
            if called_off.is_set() or not request:
                why = "the request lapsed, or a stop or another gesture ended it"
                raise ApprovalError(f"nothing was pressed: {why}", "")
            if not request.answer:
                raise ApprovalError("you refused, so nothing was pressed", "")
            become("running", approval=pending.approval)

        status, words = "failed", "A bug ended it. Please report it."
        try:
            result = with_approval(lambda: gate.call(tool, arguments, cancelled=called_off), wait)
            self.has_pressed |= bool(result.gestures)
            words = result_in_words(result.outcome, result.diff, result.elements)
            status = "failed" if result.failed else "done"
        except PhysiclawError as error:
            words = error_in_words(error)
        finally:
            become(status, words)
