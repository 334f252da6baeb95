"""The listings that callers were given."""

from __future__ import annotations

import secrets
from collections import deque
from dataclasses import dataclass

from physiclaw.errors import PhysiclawError
from physiclaw.journal.log import EventLog
from physiclaw.listing import Element, Listing
from physiclaw.policy.redactor import Redactor


@dataclass(frozen=True)
class View:
    """What a caller was `shown`, what the camera had `seen`, and any `screenshot`, unredacted."""

    name: str
    shown: Listing
    seen: Listing
    screenshot: Listing | None = None


class Views:
    def __init__(self, journal: EventLog) -> None:
        self._views: deque[View] = deque(maxlen=8)
        self._glances: deque[View] = deque(maxlen=8)
        self.kept: View | None = None
        """One that stays known, however many come after it."""
        # A command run with no server is a process of its own, yet `@3` must mean the last peek's.
        entry = next((e for e in journal.events(newest_first=True) if "view" in e), {})
        if "after" in entry:
            listing = Listing(tuple(map(Element.from_json, entry["after"])))
            self._views.append(View(entry["view"], listing, listing))

    def add(self, seen: Listing, screenshot: Listing | None, redact: Redactor) -> View:
        self._views.append(View(secrets.token_hex(3), redact(screenshot) or seen, seen, screenshot))
        return self._views[-1]

    def add_glance(self, seen: Listing) -> View:
        """A view that can be named, but never becomes the latest: it leaves others' ids alone."""
        if not (self._glances and self._glances[-1].seen == seen):
            self._glances.append(View(secrets.token_hex(3), seen, seen))
        else:
            self._glances[-1] = View(self._glances[-1].name, seen, seen)
        return self._glances[-1]

    def get(self, name: str | None = None) -> View | None:
        if name is None:
            return self._views[-1] if self._views else None
        known = filter(None, (*self._views, *self._glances, self.kept))
        if view := next((v for v in known if v.name == name), None):
            return view
        raise PhysiclawError("target", "that view is unknown or too old", "Peek, and choose again.")
