"""The listings that callers were given."""

from __future__ import annotations

import secrets
from collections import deque
from dataclasses import dataclass

from physiclaw.errors import TargetError
from physiclaw.journal.log import Journal
from physiclaw.listing import Listing


@dataclass(frozen=True)
class View:
    """What a caller was `shown`, what the camera had `seen`, and any `screenshot`, unredacted."""

    name: str
    shown: Listing
    seen: Listing
    screenshot: Listing | None = None


class Views:
    def __init__(self, journal: Journal) -> None:
        self._views: deque[View] = deque(maxlen=8)
        self._glances: deque[View] = deque(maxlen=8)
        self.kept: View | None = None
        """One that stays known, however many come after it."""
        # A command run with no server is a process of its own, yet `@3` must mean the last peek's.
        if (entry := journal.latest_view()) and entry.view and entry.after is not None:
            self._views.append(View(entry.view, entry.screen_after, entry.screen_after))

    def add(self, shown: Listing, seen: Listing, screenshot: Listing | None = None) -> View:
        self._views.append(View(secrets.token_hex(3), shown, seen, screenshot))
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
        raise TargetError("that view is unknown or too old", "Peek, and choose again.")
