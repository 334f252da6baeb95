"""The listings that callers were given."""

from __future__ import annotations

import secrets
from collections import deque
from dataclasses import dataclass

from physiclaw.control.journal import Journal
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Element, Listing


@dataclass(frozen=True)
class View:
    """A listing that a caller was given, and what the camera saw at that time."""

    name: str
    shown: Listing
    seen: Listing


class Views:
    def __init__(self, journal: Journal) -> None:
        self._views: deque[View] = deque(maxlen=8)
        # A command run with no server is a process of its own, yet `@3` must mean the last peek's.
        if (entry := journal.latest("view")) and "after" in entry:
            listing = Listing(tuple(map(Element.from_json, entry["after"])))
            self._views.append(View(entry["view"], listing, listing))

    def add(self, shown: Listing, seen: Listing) -> View:
        self._views.append(View(secrets.token_hex(3), shown, seen))
        return self._views[-1]

    def get(self, name: str | None = None) -> View | None:
        if name is None:
            return self._views[-1] if self._views else None
        if view := next((view for view in self._views if view.name == name), None):
            return view
        raise PhysiclawError("target", "that view is unknown or too old", "Peek, and choose again.")
