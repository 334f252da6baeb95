"""What a person does on the console. The server sees it through, even if the page goes."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from physiclaw.control.gate import Gate
from physiclaw.control.views import View
from physiclaw.errors import ApprovalError, ApprovalPendingError, BusyError, PhysiclawError
from physiclaw.listing import Box
from physiclaw.platforms.platform import Platform
from physiclaw.policy.approvals import with_approval
from physiclaw.server.wording import error_in_words, result_in_words

_PRESSES = ("tap", "double_tap", "long_press", "click", "double_click")
# A camera may miss some of a pad's ten. From a digit to its key's edge, of the screen's height.
_PAD_DIGITS, _KEY_MARGIN = 6, 0.05


@dataclass(frozen=True)
class ManualCall:
    """The latest. One that is `waiting` is made once `approval` is given."""

    number: int = 0
    tool: str = ""
    status: Literal["", "running", "waiting", "done", "failed"] = ""
    words: str = ""
    approval: str = ""


class ByHand:
    def __init__(self, gate: Gate, troubles: Callable[[], frozenset[str]]) -> None:
        self._gate, self._troubles, self._lock = gate, troubles, threading.Lock()
        self.manual_call = ManualCall()
        self._troubles_then: frozenset[str] = frozenset()
        self.has_pressed = False
        self._called_off = threading.Event()

    def shown(self) -> ManualCall:
        """A failure is told of only while what caused it lasts."""
        call = self.manual_call
        is_over = call.status == "failed" and not self._troubles_then <= self._troubles()
        return replace(call, words="") if is_over else call

    def start(self, tool: str, arguments: dict[str, Any], *, is_secret: bool) -> int:
        """A click during a gesture was aimed at a screen that may be gone, so none is queued."""
        gate = self._gate
        targets = (arguments, *(each for each in arguments.values() if isinstance(each, dict)))
        view = None
        with self._lock:
            if self.manual_call.status == "running" or gate.activity.is_work or gate.leases.is_held:
                raise BusyError("the rig is busy, so that was not done", "")
            if tool == "peek" and self.manual_call.status == "waiting":
                gate.glance()
                return self.manual_call.number
            self.call_off()
            self._called_off = threading.Event()
            number = self.manual_call.number + 1
            self.manual_call = ManualCall(number, tool, "running")
        with suppress(PhysiclawError):  # the call will say that it is too old
            name = next((t["view"] for t in targets if "view" in t), None)
            gate.state.views.kept = view = gate.state.views.get(name)
        if is_secret:
            gate.state.redact.add(arguments.get("text") or "")
        is_key = bool(view and tool in _PRESSES and _is_key(arguments, view, gate.state.platform))
        work = number, tool, arguments, self._called_off, is_secret or is_key
        threading.Thread(target=self._run, args=work, name="by hand", daemon=True).start()
        return number

    def call_off(self) -> None:
        self._called_off.set()
        if waiting := self._gate.state.approvals.live().get(self.manual_call.approval):
            self._gate.state.approvals.withdraw(lambda request: request is waiting)

    def _run(
        self,
        number: int,
        tool: str,
        arguments: dict[str, Any],
        called_off: threading.Event,
        is_private: bool,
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
            call = partial(gate.call, tool, arguments, cancelled=called_off, is_private=is_private)
            result = with_approval(call, wait)
            self.has_pressed |= bool(result.gestures)
            words = result_in_words(result.outcome, result.diff, result.elements)
            status = "failed" if result.failed else "done"
            if is_private and status == "done":
                words = "Done. It may be part of a secret, so nothing is kept of it."
                with suppress(PhysiclawError):  # such a call gives no picture
                    gate.glance()
        except PhysiclawError as error:
            words = error_in_words(error)
        finally:
            self._troubles_then = self._troubles()
            become(status, words)


def _is_key(target: dict[str, Any], view: View, platform: Platform) -> bool:
    """Whether a press is on a keyboard, or on a pad of digits in any order."""
    rows, number = view.seen.elements, target.get("id", -1)
    row = view.shown.elements[number] if number in range(len(view.shown.elements)) else None
    if not (box := row.bbox if row else Box(*target["bbox"]) if target.get("bbox") else None):
        return False
    if (keyboard := platform.keyboard(view.seen)) and box.y > keyboard.top:
        return not keyboard.return_key.holds(*box.centre)
    digits = [e.bbox for e in rows if re.fullmatch(r"\d( ?[A-Z]{3,4})?", e.label)]
    is_on_pad = len(digits) >= _PAD_DIGITS and box.y > min(d.top for d in digits) - _KEY_MARGIN
    is_other_word = row and len(row.label) > 1 and row.bbox not in digits
    return bool(is_on_pad and not is_other_word)
