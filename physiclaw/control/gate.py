"""The one path of every call: check the arguments, lock, act, observe, journal."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from physiclaw.body import Body
from physiclaw.control.journal import Journal
from physiclaw.control.result import Result
from physiclaw.control.session import Session, Views
from physiclaw.control.targets import Arguments
from physiclaw.control.tools import TOOLS, Tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Listing, quote

_QUEUE_S = 10


def parse(name: str, arguments: Mapping[str, Any]) -> tuple[Tool, Arguments]:
    if name not in TOOLS:
        raise PhysiclawError("tool", f"there is no tool {quote(name)}", f"Use {', '.join(TOOLS)}.")
    try:
        return TOOLS[name], TOOLS[name].arguments.model_validate(arguments)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, p['loc'])) or name}: {p['msg'].removeprefix('Value error, ')}"
            for p in error.errors()[:3]
        )
        takes = ", ".join(TOOLS[name].arguments.model_fields) or "no arguments"
        raise PhysiclawError("arguments", "; ".join(problems), f"{name} takes {takes}.") from None


def _rows(listing: Listing | None) -> list[dict[str, Any]]:
    return [element.to_json() for element in listing.elements] if listing else []


class Gate:
    def __init__(self, body: Body, folder: Path) -> None:
        self._body, self._journal = body, Journal(folder)
        self._views = Views(self._journal)
        self._lock = threading.Lock()
        self.doing = ""

    @contextmanager
    def exclusive(self, doing: str) -> Iterator[None]:
        """Have the rig to oneself."""
        if not self._lock.acquire(timeout=_QUEUE_S):
            raise PhysiclawError("busy", f"the rig is busy with {self.doing}", "Try again shortly.")
        self.doing = doing
        try:
            yield
        finally:
            self.doing = ""
            self._lock.release()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Result:
        declared, parsed = parse(tool, arguments)
        entry: dict[str, Any] = {"tool": tool, "arguments": parsed.model_dump(exclude_unset=True)}
        with self.exclusive(tool):
            session = Session(self._body, self._views)
            try:
                result = self._result(declared.run(session, parsed), session)
                entry |= {"view": result.view, "after": result.to_json()["elements"]}
                return result
            except PhysiclawError as error:
                entry["error"] = error.to_json()
                raise
            finally:
                if session.aims:
                    boxes = [[round(edge, 4) for edge in aim.box] for aim in session.aims]
                    entry |= {"targets": boxes, "before": _rows(session.first)}
                self._journal.add(entry)

    def _result(self, report: str, session: Session) -> Result:
        seen = session.seen or session.look()
        shown, previous = session.screenshot or seen, self._views.get()
        diff = session.diff or (previous.seen.diff(seen) if previous else None)
        view = self._views.add(shown, seen)
        # What was corrected before the gesture is news too.
        earlier = session.first.notes if session.first else ()
        shown = replace(shown, notes=tuple(dict.fromkeys((*earlier, *shown.notes))))
        head = [f"{report} | {session.diff}" if session.diff else report] if report else []
        return Result(
            "\n".join([*head, str(shown)]),
            shown.elements,
            diff.changed if diff else None,
            view.name,
        )
