"""The listings that callers were given."""

from __future__ import annotations

import secrets
from collections import deque
from dataclasses import dataclass, replace

from physiclaw.errors import TargetError
from physiclaw.journal.log import Journal
from physiclaw.listing import Element, Listing

# Of two boxes' union.
_SAME_PLACE = 0.7


@dataclass(frozen=True)
class View:
    """What a caller was `shown`, what the camera had `seen`, and any `screenshot`, unredacted."""

    name: str
    shown: Listing
    seen: Listing
    screenshot: Listing | None = None
    printed: Listing | None = None
    """If the reply's text left the listing out: the last one that a text had."""

    def same_rows_as(self, other: Listing) -> bool:
        """Whether every id means there what it does here. The status bar's clock moves on."""
        rows = self.shown.elements
        return len(rows) == len(other.elements) and all(map(self.is_same_row, other.elements))

    def is_same_row(self, other: Element) -> bool:
        row = self.shown.elements[other.id]
        is_clock = row.bbox.y < self.shown.layout.status_bar
        is_alike = replace(row, bbox=other.bbox, conf=other.conf) == other
        return is_clock or (is_alike and row.bbox.iou(other.bbox) > _SAME_PLACE)


class Views:
    def __init__(self, journal: Journal) -> None:
        self._views: deque[View] = deque(maxlen=8)
        self._glances: deque[View] = deque(maxlen=8)
        self.kept: View | None = None
        """One that stays known, however many come after it."""
        # A command run with no server is a process of its own, yet `@3` must mean the last peek's.
        if (entry := journal.latest_view()) and entry.view and entry.after is not None:
            self._views.append(View(entry.view, entry.screen_after, entry.screen_after))

    def add(self, view: View) -> None:
        self._views.append(view)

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
