"""Who has the rig between calls."""

from __future__ import annotations

import secrets
from typing import NamedTuple

from physiclaw.control.call import Caller
from physiclaw.control.contract import ActiveContract, Contract
from physiclaw.control.state import GateState
from physiclaw.errors import ArgumentError, BusyError, CancelledError
from physiclaw.journal.entry import JournalEntry
from physiclaw.policy.approvals import LASTS_S
from physiclaw.settings import MOST_WAIT_S

LEASE_S = 120
_CANCELLED = "it was cancelled on the console"


class _ChatLease(NamedTuple):
    name: str
    task: str
    began: float


class Leases:
    """A lease lapses after `LEASE_S` without a call. `Tools` describes each kind."""

    def __init__(self, state: GateState) -> None:
        self._state, self._clock = state, state.clock
        self._held, self._ends = "", 0.0
        self._chat: _ChatLease | None = None
        self._contracts: dict[str, ActiveContract] = {}
        self._cancelled = ""

    @property
    def is_held(self) -> bool:
        return bool(self._held) and self._clock.now() <= self._ends

    @property
    def under_way(self) -> ActiveContract | None:
        """That of the task or flow that has the rig, even if it has stepped aside for the chat."""
        held = self._chat.task if self._chat and self._chat.name == self._held else self._held
        return self._contracts.get(held) if self.is_held else None

    def is_open(self, run: str) -> bool:
        """Its lease may have lapsed, as when it waits for the owner or its process has died."""
        now, known = self._clock.now(), list(self._contracts.values())
        return any(each.run == run and now < each.deadline for each in known)

    def cancel(self, run: str) -> None:
        """Whichever process it is in, it hears of that at its next call."""
        for lease, contract in list(self._contracts.items()):
            if contract.run == run:
                self._cancelled = lease
                self.end(lease, "stopped", _CANCELLED)

    def caller(self, lease: str) -> Caller:
        return Caller(
            lease, self._contracts.get(lease), bool(self._chat and self._chat.name == lease)
        )

    def admit(self, lease: str) -> None:
        if lease and lease == self._cancelled:
            raise CancelledError(_CANCELLED, "")
        if not self.is_held:  # a task may think or wait for longer than its lease lasts
            self._held = lease if lease in self._contracts else ""
        if lease != self._held:
            taken = self._held and (not lease or lease in self._contracts)
            reason = "another caller has leased the rig" if taken else "the lease has lapsed"
            raise BusyError(reason, "Try again later, with a lease of your own.")

    def renew(self) -> None:
        self._ends = self._clock.now() + LEASE_S

    def take(self, contract: Contract | None, run: str) -> str:
        lease = secrets.token_hex(8)
        if contract:
            deadline = self._clock.now() + contract.max_seconds
            self._contracts[lease] = ActiveContract(contract, run, deadline)
        self._held = lease
        return lease

    def take_for_chat(self, task: str) -> str:
        self._chat = _ChatLease(self.take(None, ""), task, self._clock.now())
        self._state.approvals.hold(task, MOST_WAIT_S)
        return self._chat.name

    def end(self, lease: str, status: str = "", summary: str = "") -> None:
        state = self._state
        if (chat := self._chat) and chat.name == lease and chat.task in self._contracts:
            self._contracts[chat.task].deadline += self._clock.now() - chat.began
            state.approvals.hold(chat.task, LASTS_S)
            if self._held == lease:
                self._held = chat.task
                self.renew()
        if contract := self._contracts.pop(lease, None):
            contract.ended = True
            if status:
                ending = {"goal": contract.contract.goal, "status": status, "summary": summary}
                state.journal.add(
                    JournalEntry.now("", run=contract.run, ending=state.redact(ending))
                )
        if lease == self._held:
            self._held = ""
        state.approvals.withdraw(lambda request: bool(lease) and request.lease == lease)

    def keep_secret(self, lease: str, value: str) -> str:
        if not (contract := self._contracts.get(lease)):
            raise ArgumentError("that lease has no contract", "Take one that has.")
        self._state.redact.add(value)
        contract.answers[name := f"answer{len(contract.answers) + 1}"] = value
        return name
