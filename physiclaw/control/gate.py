"""The one path of every call: check the arguments, lock, ask, act, observe, journal."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from physiclaw.body import Body
from physiclaw.clock import Clock
from physiclaw.control.access import Service, Spec
from physiclaw.control.album import Album
from physiclaw.control.contract import Contract, Mandate
from physiclaw.control.journal import Journal
from physiclaw.control.policy import ApprovalPendingError, Policy
from physiclaw.control.result import Result
from physiclaw.control.session import Session, Shared
from physiclaw.control.targets import Arguments, checked
from physiclaw.control.tools import TOOLS, Tool, parse
from physiclaw.control.views import Views
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Listing, quote
from physiclaw.listing.diff import apart_from
from physiclaw.settings import Settings

_QUEUE_S = 10
# No press starts after this, so that the one under way and the look after it end within 45 s.
_WORKING_S = 37
LEASE_S = 120
CAPTURE = Service(
    "capture_screen",
    "A picture of the screen and the words on it. It touches nothing, and works during a task.",
    Arguments,
    lambda gate, _: gate.glance(),
)


def _rows(listing: Listing | None) -> list[dict[str, Any]]:
    return [element.to_json() for element in listing.elements] if listing else []


class Gate:
    def __init__(
        self,
        body: Body,
        clock: Clock,
        folder: Path,
        settings: Settings,
        hidden: Mapping[str, str],
        tools: Mapping[str, Tool] = TOOLS,
    ) -> None:
        self.clock, self._journal, self._images = clock, Journal(folder), settings.tools.images
        self.policy, self.tools = Policy(settings.policy, clock), tools
        self.services = {CAPTURE.name: CAPTURE.bound(self)}
        self._shared = Shared(body, clock, folder, self.policy, Views(self._journal), hidden)
        self._lock = threading.Lock()
        self._lease, self._lease_ends = "", 0.0
        self._mandates: dict[str, Mandate] = {}
        self.body, self.folder = body, folder
        self.album = Album(folder, settings.journal.pictures)
        self.doing, self.idle_since = "", time.monotonic()
        self.latest = Result("", (), None, "")
        """The latest look, whoever took it, with its picture."""

    @property
    def paused(self) -> bool:
        return self._shared.paused

    def offered(self) -> list[Spec]:
        return [tool.spec for tool in self.tools.values()]

    def approvals(self) -> dict[str, str]:
        return self.policy.pending()

    def answer(self, approval: str, yes: bool) -> None:
        self.policy.answer(approval, yes)

    def take_lease(self, contract: Contract | None = None, run: str = "") -> str:
        """Keep other callers out between calls. It lapses after `LEASE_S` without one."""
        for name in (contract and contract.tools) or ():
            if name not in (*self.tools, *self.services):
                reason = f"the contract names {quote(name)}, which is no tool"
                raise PhysiclawError("arguments", reason, f"Use {', '.join(self.tools)}.")
        with self.exclusive("a lease"):
            lease, now = secrets.token_hex(8), self.clock.now()
            if contract:
                self._mandates[lease] = Mandate(contract, run, now + contract.max_seconds)
            self._lease = lease
            return lease

    def end_lease(self, lease: str) -> None:
        if mandate := self._mandates.pop(lease, None):
            mandate.ended = True
        if lease == self._lease:
            self._lease = ""

    def glance(self) -> Result:
        """Look on behalf of an onlooker, who may do so between the calls of a lease's holder."""
        with self._locked("a glance"):
            seen = Session(self._shared, lambda: None).look()
            words = "\n".join(quote(e.label) for e in seen.elements if e.label)
            view = self._shared.views.add_glance(seen)
            jpeg = self.body.jpeg()
            self.latest = Result(
                str(seen), seen.elements, None, view.name, jpeg, desk_pt=seen.desk_pt
            )
            return replace(self.latest, text=words)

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
    def exclusive(self, doing: str, lease: str = "") -> Iterator[None]:
        """Have the rig to oneself."""
        with self._locked(doing):
            if self.clock.now() > self._lease_ends:
                self._lease = ""
            if not self._lease and lease in self._mandates:
                self._lease = lease  # a task may think, or wait for its owner, for longer than that
            if lease != self._lease:
                taken = self._lease and (not lease or lease in self._mandates)
                reason = "another caller has leased the rig" if taken else "the lease has lapsed"
                raise PhysiclawError("busy", reason, "Try again later, with a lease of your own.")
            try:
                yield
            finally:
                self._lease_ends = self.clock.now() + LEASE_S

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        *,
        lease: str = "",
        cancelled: threading.Event | None = None,
    ) -> Result:
        mandate = self._mandates.get(lease)
        # A task must not slip its contract by starting another.
        if (service := self.services.get(tool)) and (not mandate or tool == "capture_screen"):
            return service.run(checked(tool, service.arguments, arguments))
        declared, parsed = parse(tool, arguments, self.tools)
        deadline = self.clock.now() + _WORKING_S

        def veto() -> None:
            if (cancelled and cancelled.is_set()) or (mandate and mandate.ended):
                raise PhysiclawError("cancelled", "the caller cancelled", "Peek.")
            if self.clock.now() > deadline:
                raise PhysiclawError(
                    "time", "the call ran out of time", "Peek, and go on from there."
                )

        entry: dict[str, Any] = {"tool": tool, "arguments": parsed.model_dump(exclude_unset=True)}
        body, session = self.body, Session(self._shared, veto, mandate)
        if mandate:
            entry["run"] = mandate.run
        with self.exclusive(tool, lease), body.under(veto):
            try:
                result = self._result(declared.run(session, parsed), session)
                self.latest = replace(result, image=session.picture())
                if (self._images or getattr(parsed, "image", False)) and not session.secret:
                    result = replace(result, image=self.latest.image or body.jpeg())
                entry["view"] = result.view
                if not session.secret:
                    entry |= {"report": result.report, "changed": result.changed}
                if mandate:
                    mandate.view = result.view
                return result
            except PhysiclawError as error:
                entry["error"] = error.to_json()
                if isinstance(error, ApprovalPendingError):
                    picture = session.picture() if session.first else self.latest.image
                    self.policy.illustrate(error.approval, picture or b"")
                if error.phase in ("time", "cancelled"):
                    with suppress(PhysiclawError):
                        body.retreat()
                if not session.touched or isinstance(error, ApprovalPendingError):
                    raise
                reason = f"{error.reason} (gestures already made: {len(session.touched)})"
                raise PhysiclawError(error.phase, reason, error.recovery) from error
            finally:
                self._journal.add(entry | ({} if session.secret else self._record(session)))

    def _result(self, report: str, session: Session) -> Result:
        seen = session.seen if session.first else session.look()
        shown, previous = session.screenshot or seen, self._shared.views.get()
        if session.touched and session.first:
            diff = session.diff
            if len(session.touched) > 1 or not diff:
                diff = apart_from(session.first.diff(seen), self._shared.restless)
            report += ("\n" if "\n" in report else " | ") + str(diff)
            changed: bool | None = diff.changed
        else:
            changed = previous.seen.diff(seen).changed if previous else None
        view = self._shared.views.add(shown, seen)
        shown = replace(shown, notes=(*session.body.news(), *session.notes, *shown.notes))
        text = "\n".join(filter(None, [report, str(shown)]))
        return Result(text, shown.elements, changed, view.name, desk_pt=shown.desk_pt)

    def _record(self, session: Session) -> dict[str, Any]:
        record: dict[str, Any] = {"after": _rows(session.screenshot or session.seen)}
        if session.touched:
            record |= {
                "touched": [[round(x, 4), round(y, 4)] for x, y in filter(None, session.touched)],
                "target": session.aimed and [round(edge, 4) for edge in session.aimed.box],
                "before": _rows(session.first),
                "pictures": [self.album.keep(p) for p in (session.before, session.picture())],
            }
        return record
