"""One call under way. It runs the tool, and hands what the tool asks for to the part that does it.

A tap's way: `aiming.py` finds the target, and `performer.py` judges, records, acts and observes.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from physiclaw.body import Body
from physiclaw.control.aiming import Aimer
from physiclaw.control.arguments import Arguments
from physiclaw.control.contract import ActiveContract
from physiclaw.control.deadline import Deadline
from physiclaw.control.observer import Observer
from physiclaw.control.performer import Performer
from physiclaw.control.reporting import CallReport
from physiclaw.control.state import GateState
from physiclaw.control.tools import Done, Tool
from physiclaw.errors import ApprovalPendingError, PhysiclawError
from physiclaw.gestures import Gesture
from physiclaw.journal.entry import PRIVATE, JournalEntry, JournalStep
from physiclaw.listing import Diff, Listing
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.policy.approvals import Asker
from physiclaw.policy.danger import Risk
from physiclaw.policy.permit import Permit
from physiclaw.policy.secrets import CallSecrets


class Caller(NamedTuple):
    lease: str
    contract: ActiveContract | None
    is_chat: bool
    """It is code's own call, in the owner's thread, where a secret may be an answer."""
    is_private: bool = False
    """A person enters a secret with it, so nothing of it is kept."""


class RunningCall:
    """A tool sees it only as a `ToolCall`, where its methods are described."""

    def __init__(
        self,
        body: Body,
        state: GateState,
        tools: Mapping[str, Tool],
        caller: Caller,
        deadline: Deadline,
    ) -> None:
        self._body, self._state, self._tools, self._deadline = body, state, tools, deadline
        self._caller, contract = caller, caller.contract
        self.clock, self.folder = state.clock, state.folder
        self.has_shortcuts = body.shortcuts is not None
        known = {**state.secrets, **(contract.answers if contract else {})}
        self.secrets = CallSecrets(known, state.redact)
        self.screen = screen = Observer(body, state, self.secrets, deadline)
        self.asker = Asker(caller.lease, [])
        self._permit = permit = Permit(
            state.policy, state.platform, state.approvals, self.asker,
            contract.allowance if contract else None, self.secrets, screen, caller.is_chat,
        )  # fmt: skip
        self._performer = Performer(body, state, screen, permit, deadline, self._record_intent)
        self._aimer = aimer = Aimer(screen, state, contract, body.shortcuts, self._performer)
        self.aim, self.place_of, self.in_reach = aimer.aim, aimer.place_of, aimer.in_reach
        self.perform, self.require_approval = self._performer.perform, permit.require_approval
        self.begin_step, self.require_time = deadline.begin_step, deadline.check
        self._heading = JournalEntry.now("")
        self._parts: list[JournalStep] = []

    def run(self, tool: Tool, arguments: Arguments) -> Done:
        self._heading = self._heading_of(tool.name, arguments)
        with self.in_secret() if self._caller.is_private else nullcontext():
            done = self._run_step(tool, arguments)
        if not self.screen.first:
            self.screen.look()
        return done

    def _run_step(self, tool: Tool, arguments: Arguments) -> Done:
        secret, text = (getattr(arguments, key, None) or "" for key in ("secret", "text"))
        if self._caller.contract:
            self._caller.contract.admit(tool.name, secret, self.clock.now())
        # Only the lock screen gets the phone's passcode unasked.
        risk = Risk.HIGH if secret.lower() == "passcode" else tool.risk
        self._permit.begin_step(tool.name, arguments.model_dump(exclude_defaults=True), risk)
        with self.in_secret() if secret or self.secrets.are_in(text) else nullcontext():
            done = tool.run(self, arguments)
        self.screen.notes += done.notes
        return done

    def run_part(self, tool: str, arguments: Arguments) -> tuple[Done, Diff | None]:
        if tool not in self._tools:
            raise PhysiclawError("tool", "this phone has no Shortcuts", "Leave that step out.")
        self.begin_step()
        self.secrets.is_entering = False
        screen, made, parts = self.screen, len(self._performer.done), len(self._parts)
        before, self._aimer.first = screen.seen if screen.first else None, None
        done = self._run_step(self._tools[tool], arguments)
        effect = self._performer.done[-1].effect if self._performer.done[made:] else None
        step = JournalStep(
            tool=tool,
            arguments=self._recorded(arguments),
            target=self._aimer.first.box if self._aimer.first else None,
            before=(before or screen.first or screen.seen).elements,
            after=screen.seen.elements,
            changed=bool(effect and effect.changed),
            diff=effect,
        )
        if self.secrets.was_entered:
            step = JournalStep(tool=tool, arguments=step.arguments)
        if len(self._parts) == parts and not done.error:  # one with steps of its own is those
            self._parts.append(step)
        return done, effect

    @contextmanager
    def in_secret(self) -> Iterator[None]:
        self.secrets.begin_entering()
        with self._body.in_secret():
            yield

    @contextmanager
    def resumable(self) -> Iterator[None]:
        try:
            yield
        except ApprovalPendingError:
            self._state.held_back = self.asker.calls[-1], self.screen.seen
            raise

    def held_back_at(self) -> Listing | None:
        held, self._state.held_back = self._state.held_back, None
        return held[1] if held and held[0] == self.asker.calls[-1] else None

    def allow_more_time(self, seconds: float) -> None:
        self._deadline.extra_s = seconds

    def set_paused(self, paused: bool) -> None:
        self._state.paused = paused
        if paused:
            self._body.retreat()

    @property
    def phone(self) -> PhonePlatform:
        assert isinstance(self._state.platform, PhonePlatform), "only a phone's tools ask"
        return self._state.platform

    @property
    def gestures(self) -> list[Gesture]:
        return [each.gesture for each in self._performer.done]

    @property
    def shell_output(self) -> tuple[str, str]:
        return self._performer.shell_output or ("", "")

    def report(self) -> CallReport:
        aimed = self._aimer.first
        return CallReport(
            self._state, self._caller.contract, self._heading, self.screen, self._performer.done,
            aimed.box if aimed else None, tuple(self._parts), self.secrets.was_entered,
            self._permit.is_risky,
        )  # fmt: skip

    def _heading_of(self, tool: str, arguments: Arguments) -> JournalEntry:
        name = secrets.token_hex(6)
        if self._caller.is_chat:
            return JournalEntry.now(tool, call=name, chat=True)
        if self._caller.is_private:
            return JournalEntry.now(PRIVATE, call=name)
        run = self._caller.contract.run if self._caller.contract else ""
        return JournalEntry.now(tool, call=name, run=run, arguments=self._recorded(arguments))

    def _recorded(self, arguments: Arguments) -> dict[str, Any]:
        """A secret that was typed as text is recorded by its name, so that a flow can type it."""

        def by_name(given: Any) -> Any:
            if isinstance(given, list):
                return list(map(by_name, given))
            if not isinstance(given, dict):
                return given
            if secret := self.secrets.name_of(given.get("text")):
                return given | {"text": None, "secret": secret}
            return {key: by_name(value) for key, value in given.items()}

        return dict(self._state.redact(by_name(arguments.model_dump(exclude_unset=True))))

    def _record_intent(self, gesture: Gesture) -> None:
        """Where a secret's keys are, and how many, would give it away."""
        is_secret = self.secrets.was_entered
        if not (is_secret and self._performer.done):
            path = [[round(each, 4) for each in gesture.at]] if gesture.at else []
            intent = (
                {} if is_secret else self._state.redact({"gesture": str(gesture), "path": path})
            )
            self._state.journal.add(replace(self._heading, time=datetime.now(UTC), intent=intent))
