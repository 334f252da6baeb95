"""The one path of every call: check the arguments, lock, run the tool, report, journal."""

from __future__ import annotations

import math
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
from physiclaw.control.call import RunningCall
from physiclaw.control.contract import FLOW_GOAL, Contract
from physiclaw.control.deadline import Deadline
from physiclaw.control.leases import Leases
from physiclaw.control.observer import Observer
from physiclaw.control.protocol import Service, Spec
from physiclaw.control.result import Result
from physiclaw.control.state import GateState
from physiclaw.control.tools import PHONE_TOOLS, Tool, parse
from physiclaw.errors import (
    ApprovalPendingError,
    ArgumentError,
    BusyError,
    CancelledError,
    OutOfTimeError,
    PhysiclawError,
)
from physiclaw.journal.entry import JournalEntry
from physiclaw.journal.pictures import PictureStore
from physiclaw.listing import quote
from physiclaw.platforms.platform import Platform
from physiclaw.policy.secrets import CallSecrets, not_set
from physiclaw.settings import Settings

_QUEUE_S = 10
NO_PICTURE = "No picture is given, as it may show a secret."
CAPTURE = Service(
    "capture_screen",
    "A picture of the screen and the words on it. It touches nothing, and works during a task.",
    Arguments,
    lambda gate, _: gate.glance(),
    "none",
)


class Activity(NamedTuple):
    """What has the rig. It is not ready while it `is_preparing`."""

    name: str
    is_work: bool = True
    is_preparing: bool = False


IDLE, GLANCE = Activity("", is_work=False), Activity("a glance", is_work=False)
STARTING = Activity("starting", is_preparing=True)
CALIBRATION = Activity("calibration", is_preparing=True)


class Gate:
    """It implements `Tools`, in `protocol.py`."""

    def __init__(
        self,
        body: Body,
        platform: Platform,
        clock: Clock,
        folder: Path,
        settings: Settings,
        secret_values: Mapping[str, str],
        tools: Mapping[str, Tool] = PHONE_TOOLS,
    ) -> None:
        self._body, self.clock, self._images = body, clock, settings.tools.images
        self.state = GateState(platform, clock, folder, settings.policy, secret_values)
        self.tools = {n: t for n, t in tools.items() if body.shortcuts or not t.needs_shortcuts}
        self.services = {CAPTURE.name: CAPTURE.bound(self)}
        self.pictures = PictureStore(folder, settings.journal.pictures)
        self.leases, self._lock = Leases(self.state), threading.Lock()
        self.end_lease, self.keep_secret = self.leases.end, self.leases.keep_secret
        self.approvals, self.answer = self.state.approvals.pending, self.state.approvals.answer
        self.activity, self.idle_since, self.called_at = IDLE, time.monotonic(), -math.inf
        self.latest = Result("", (), None, "")
        """The latest look, whoever took it, with its picture."""

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        *,
        lease: str = "",
        cancelled: threading.Event | None = None,
        is_hurried: bool = False,
        is_private: bool = False,
    ) -> Result:
        caller = self.leases.caller(lease)._replace(is_private=is_private)
        contract = caller.contract
        # A task must not slip its contract by starting another.
        if (service := self.services.get(tool)) and (not contract or tool == CAPTURE.name):
            return service.run(checked(tool, service.arguments, arguments))
        declared, parsed = parse(tool, arguments, self.tools)
        deadline = Deadline(
            self.clock,
            lambda: (cancelled and cancelled.is_set()) or (contract and contract.ended),
            is_hurried=is_hurried,
        )
        with self.exclusive(Activity(tool), lease, deadline.check):
            self.state.redact.begin_call()
            call = RunningCall(self._body, self.state, self.tools, caller, deadline)
            try:
                result = self._run(call, declared, parsed)
            finally:
                self.called_at = time.monotonic()
            if not (self._images or getattr(parsed, "image", False)):
                return result
            if caller.is_chat:  # the owner's own code reads the thread from its picture
                return replace(result, image=call.screen.jpeg())
            if result.secret:
                notes, text = (*result.notes, NO_PICTURE), f"{result.text}\nnote: {NO_PICTURE}"
                return replace(result, notes=notes, text=text)
            return self.latest

    def _run(self, call: RunningCall, tool: Tool, arguments: Arguments) -> Result:
        end: Result | PhysiclawError | None = None
        try:
            done = call.run(tool, arguments)
            end = call.report().result(done, self._body.take_corrections())
            self.latest = replace(end, image=call.screen.picture())
            self.state.has_acted_since_picture = False
            return end
        except PhysiclawError as error:
            if isinstance(error, OutOfTimeError | CancelledError):
                with suppress(PhysiclawError):
                    self._body.retreat()
            raise (end := call.report().error(error)) from None
        finally:
            if not isinstance(end.error if isinstance(end, Result) else end, ApprovalPendingError):
                self.state.approvals.withdraw(lambda r: r.is_of(call.asker) and not r.held)
            self.state.journal.add(call.report().entry(end, self.pictures))

    def offered(self) -> list[Spec]:
        return [tool.spec for tool in self.tools.values()]

    def take_lease(self, contract: Contract | None = None, run: str = "") -> str:
        for name in (contract and contract.tools) or ():
            if name not in (*self.tools, *self.services):
                reason = f"the contract names {quote(name)}, which is no tool"
                raise ArgumentError(reason, f"Use {', '.join(self.tools)}.")
        for name in contract.secrets if contract and contract.goal.startswith(FLOW_GOAL) else ():
            if name.lower() not in self.state.secrets:
                raise not_set(name)
        with self.exclusive(Activity("a lease")):
            return self.leases.take(contract, run)

    def take_chat_lease(self, task: str = "") -> str:
        with self.exclusive(Activity("a lease"), task):
            return self.leases.take_for_chat(task)

    def glance(self) -> Result:
        """Look on behalf of an onlooker, who may do so between the calls of a lease's holder."""
        with self._locked(GLANCE):
            view = self.state.views.add_glance(seen := (screen := self._observer()).look())
            words = "\n".join(quote(e.label) for e in seen.elements if e.label)
            words += f"\n{NO_PICTURE}" if screen.may_show_secret else ""
            data = {"paused": True} if self.state.paused else None
            self.latest = Result(
                words, seen.elements, None, view.name, screen.picture(), data, desk_pt=seen.desk_pt,
                screen=seen.screen, notes=seen.notes, secret=screen.may_show_secret,
            )  # fmt: skip
            self.state.has_acted_since_picture = False
            return self.latest

    def park(self) -> None:
        self.unless_busy(self._body.park)

    def look_while_idle(self) -> None:
        """Learn what the page does by itself."""
        self.unless_busy(self._observer().look_again)

    def _observer(self) -> Observer:
        no_secrets = CallSecrets({}, self.state.redact)
        return Observer(self._body, self.state, no_secrets, Deadline(self.clock))

    def unless_busy(self, work: Callable[[], object]) -> None:
        if self._lock.acquire(blocking=False):
            try:
                work()
            finally:
                self._lock.release()

    @contextmanager
    def _locked(self, activity: Activity) -> Iterator[None]:
        if not self._lock.acquire(timeout=_QUEUE_S):
            raise BusyError(f"the rig is busy with {self.activity.name}", "Try again shortly.")
        self.activity = activity
        try:
            yield
        finally:
            self.activity, self.idle_since = IDLE, time.monotonic()
            self._lock.release()

    @contextmanager
    def exclusive(
        self, activity: Activity, lease: str = "", check: Callable[[], None] = lambda: None
    ) -> Iterator[None]:
        """Have the rig to oneself. `check` can raise, to call off a press or a long wait."""
        with self._locked(activity), self._body.interruptible(check):
            self.leases.admit(lease)
            try:
                yield
            finally:
                self.leases.renew()

    @contextmanager
    def bare_arm(
        self, activity: Activity, check: Callable[[], None] = lambda: None
    ) -> Iterator[None]:
        """As `exclusive`, for Set-up's moves. They have no screen to be judged by."""
        with self.exclusive(activity, check=check):
            self.state.require_not_paused()
            self.state.acted()
            self.state.journal.add(JournalEntry.now("", bare_arm=activity.name))
            yield
