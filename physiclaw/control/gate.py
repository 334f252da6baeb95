"""The one path of every call: check the arguments, lock, run the tool, report, journal."""

from __future__ import annotations

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from physiclaw.body import Body
from physiclaw.clock import Clock
from physiclaw.control.arguments import Arguments, checked
from physiclaw.control.call import GateState, ToolCall
from physiclaw.control.contract import ActiveContract, Contract
from physiclaw.control.protocol import Service, Spec
from physiclaw.control.reporting import entry_heading, entry_of, result_of, with_listing
from physiclaw.control.result import Result
from physiclaw.control.tools import TOOLS, Tool, parse
from physiclaw.errors import ApprovalPendingError, PhysiclawError
from physiclaw.journal.pictures import PictureStore
from physiclaw.listing import quote
from physiclaw.policy.approvals import LASTS_S
from physiclaw.settings import MOST_WAIT_S, Settings

_QUEUE_S = 10
# No press starts after this, so that the one under way and the look after it end within 45 s.
_WORKING_S = 37
LEASE_S = 120
NO_PICTURE = "No picture is given, as it may show a secret."
CAPTURE = Service(
    "capture_screen",
    "A picture of the screen and the words on it. It touches nothing, and works during a task.",
    Arguments,
    lambda gate, _: gate.glance(),
    "none",
)


class _ChatLease(NamedTuple):
    name: str
    task: str
    began: float


class Gate:
    def __init__(
        self,
        body: Body,
        clock: Clock,
        folder: Path,
        settings: Settings,
        secret_values: Mapping[str, str],
        tools: Mapping[str, Tool] = TOOLS,
    ) -> None:
        self._body, self.clock, self._images = body, clock, settings.tools.images
        self.state = GateState(clock, folder, settings.policy, secret_values)
        self.tools = {n: t for n, t in tools.items() if body.companion or not t.needs_companion}
        self.services = {CAPTURE.name: CAPTURE.bound(self)}
        self.pictures = PictureStore(folder, settings.journal.pictures)
        self._lock = threading.Lock()
        self._lease, self._lease_ends = "", 0.0
        self._chat: _ChatLease | None = None
        self._contracts: dict[str, ActiveContract] = {}
        self.doing, self.idle_since = "", time.monotonic()
        self.called_at = -math.inf
        self.latest = Result("", (), None, "")
        """The latest look, whoever took it, with its picture."""

    def offered(self) -> list[Spec]:
        return [tool.spec for tool in self.tools.values()]

    def approvals(self) -> dict[str, str]:
        return self.state.approvals.pending()

    def answer(self, name: str, yes: bool) -> None:
        self.state.approvals.answer(name, yes)

    def take_lease(self, contract: Contract | None = None, run: str = "") -> str:
        """Keep other callers out between calls. It lapses after `LEASE_S` without one."""
        for name in (contract and contract.tools) or ():
            if name not in (*self.tools, *self.services):
                reason = f"the contract names {quote(name)}, which is no tool"
                raise PhysiclawError("arguments", reason, f"Use {', '.join(self.tools)}.")
        with self.exclusive("a lease"):
            lease, now = secrets.token_hex(8), self.clock.now()
            if contract:
                self._contracts[lease] = ActiveContract(contract, run, now + contract.max_seconds)
            self._lease = lease
            return lease

    def take_chat_lease(self, task: str = "") -> str:
        with self.exclusive("a lease", task):
            self._lease = lease = secrets.token_hex(8)
            self._chat = _ChatLease(lease, task, self.clock.now())
            self.state.approvals.hold(task, MOST_WAIT_S)
            return lease

    def end_lease(self, lease: str, status: str = "", summary: str = "") -> None:
        if (chat := self._chat) and chat.name == lease and chat.task in self._contracts:
            self._contracts[chat.task].deadline += self.clock.now() - chat.began
            self.state.approvals.hold(chat.task, LASTS_S)
            if self._lease == lease:
                self._lease, self._lease_ends = chat.task, self.clock.now() + LEASE_S
        if contract := self._contracts.pop(lease, None):
            contract.ended = True
            if status:
                ending = {"goal": contract.contract.goal, "status": status, "summary": summary}
                self.state.journal.add(
                    {"tool": "", "run": contract.run, "ending": self.state.redact(ending)}
                )
        if lease == self._lease:
            self._lease = ""
        self.state.approvals.withdraw(lambda request: bool(lease) and request.lease == lease)

    @property
    def is_leased(self) -> bool:
        return bool(self._lease) and self.clock.now() <= self._lease_ends

    def keep_secret(self, lease: str, value: str) -> str:
        if not (contract := self._contracts.get(lease)):
            raise PhysiclawError("arguments", "that lease has no contract", "Take one that has.")
        self.state.redact.add(value)
        contract.answers[name := f"answer{len(contract.answers) + 1}"] = value
        return name

    def glance(self) -> Result:
        """Look on behalf of an onlooker, who may do so between the calls of a lease's holder."""
        with self._locked("a glance"):
            screen = (call := ToolCall(self._body, self.state, lambda: None)).screen
            view = self.state.views.add_glance(seen := screen.look())
            words = "\n".join(quote(e.label) for e in seen.elements if e.label)
            data = {"paused": True} if self.state.paused else None
            words += f"\n{NO_PICTURE}" if screen.shows_secret else ""
            look = Result(words, seen.elements, None, view.name, call.picture(), data)
            self.latest = replace(
                look,
                desk_pt=seen.desk_pt,
                screen=seen.screen,
                notes=seen.notes,
                secret=screen.shows_secret,
            )
            return self.latest

    def park(self) -> None:
        self._unless_busy(self._body.park)

    def look_while_idle(self) -> None:
        """Learn what the page does by itself."""
        self._unless_busy(ToolCall(self._body, self.state, lambda: None).screen.look_before_acting)

    def _unless_busy(self, work: Callable[[], object]) -> None:
        if self._lock.acquire(blocking=False):
            try:
                work()
            finally:
                self._lock.release()

    @contextmanager
    def _locked(self, doing: str) -> Iterator[None]:
        if not self._lock.acquire(timeout=_QUEUE_S):
            raise PhysiclawError("busy", f"the rig is busy with {self.doing}", "Try again shortly.")
        self.doing = doing
        try:
            yield
        finally:
            self.doing, self.idle_since = "", time.monotonic()
            self._lock.release()

    @contextmanager
    def exclusive(
        self, doing: str, lease: str = "", check: Callable[[], None] = lambda: None
    ) -> Iterator[None]:
        """Have the rig to oneself. `check` can raise, to call off a press or a long wait."""
        with self._locked(doing), self._body.interruptible(check):
            if self.clock.now() > self._lease_ends:
                self._lease = ""
            if not self._lease and lease in self._contracts:
                self._lease = lease  # a task may think or wait for longer than LEASE_S
            if lease != self._lease:
                taken = self._lease and (not lease or lease in self._contracts)
                reason = "another caller has leased the rig" if taken else "the lease has lapsed"
                raise PhysiclawError("busy", reason, "Try again later, with a lease of your own.")
            try:
                yield
            finally:
                self._lease_ends = self.clock.now() + LEASE_S

    @contextmanager
    def bare_arm(self, doing: str, check: Callable[[], None] = lambda: None) -> Iterator[None]:
        """As `exclusive`, for Set-up's moves. They have no screen to be judged by."""
        with self.exclusive(doing, check=check):
            self.state.require_not_paused()
            self.state.journal.add({"tool": "", "bare_arm": doing})
            yield

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        *,
        lease: str = "",
        cancelled: threading.Event | None = None,
    ) -> Result:
        contract = self._contracts.get(lease)
        # A task must not slip its contract by starting another.
        if (service := self.services.get(tool)) and (not contract or tool == "capture_screen"):
            return service.run(checked(tool, service.arguments, arguments))
        declared, parsed = parse(tool, arguments, self.tools)
        deadline = self.clock.now() + _WORKING_S

        def check() -> None:
            if (cancelled and cancelled.is_set()) or (contract and contract.ended):
                raise PhysiclawError("cancelled", "the caller cancelled", "Peek.")
            if self.clock.now() > deadline + call.extra_s:
                recovery = "Peek, and go on from there."
                raise PhysiclawError("time", "the call ran out of time", recovery)

        with self.exclusive(tool, lease, check):
            self.state.redact.begin_call()
            call = ToolCall(self._body, self.state, check, lease, contract)
            call.private = bool(self._chat and self._chat.name == lease)
            try:
                return self._run(call, declared, parsed)
            finally:
                self.called_at = time.monotonic()

    def _run(self, call: ToolCall, tool: Tool, arguments: Arguments) -> Result:
        call.entry |= entry_heading(call, tool.name, arguments)
        result = error = None
        try:
            result = result_of(call, tool.run(call, arguments))
            error, self.latest = result.error, replace(result, image=call.picture())
            if not (self._images or getattr(arguments, "image", False)):
                return result
            if call.private:  # the owner's own code reads the thread from its picture
                return replace(result, image=call.screen.jpeg())
            if call.may_show_secret:
                notes, text = (*result.notes, NO_PICTURE), f"{result.text}\nnote: {NO_PICTURE}"
                return replace(result, notes=notes, text=text)
            return self.latest
        except PhysiclawError as raised:
            if raised.phase in ("time", "cancelled"):
                with suppress(PhysiclawError):
                    self._body.retreat()
            raise (error := with_listing(call, raised)) from None
        finally:
            if not isinstance(error, ApprovalPendingError):
                self.state.approvals.withdraw(lambda r: r.is_of(call.asker) and not r.held)
            self.state.journal.add(entry_of(call, result, error, self.pictures))
