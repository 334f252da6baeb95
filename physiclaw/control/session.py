"""The steps that tools are made of: look, aim, act, look again."""

from __future__ import annotations

import secrets
from collections import deque

from physiclaw.body import Body
from physiclaw.control.journal import Journal
from physiclaw.control.targets import Aim, Target, View, resolve
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Diff, Element, Listing


class Views:
    """The latest listings that callers were given."""

    def __init__(self, journal: Journal) -> None:
        self._views: deque[View] = deque(maxlen=8)
        # A command run with no server is a process of its own, yet `@3` must mean the last peek's.
        if entry := journal.latest("view"):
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


class Session:
    """One call's dealings with the body."""

    def __init__(self, body: Body, views: Views) -> None:
        self._body, self._views = body, views
        self.first: Listing | None = None
        self.seen: Listing | None = None
        self.screenshot: Listing | None = None
        self.aims: list[Aim] = []
        self.diff: Diff | None = None

    def look(self) -> Listing:
        self.seen = self._body.peek()
        self.first = self.first or self.seen
        return self.seen

    def take_screenshot(self) -> None:
        self.look()
        self.screenshot = self._body.screenshot()

    def tap(self, target: Target) -> Aim:
        view = self._views.get(target.view)
        before = self.look()
        aim = resolve(target, view, before)
        self.aims.append(aim)
        self._body.tap(aim.box.centre)
        try:
            self.seen = self._body.settle()
        except PhysiclawError as error:
            reason = f"{error.reason}; the tap on {aim} had already been made"
            raise PhysiclawError(error.phase, reason, error.recovery) from error
        self.diff = before.diff(self.seen)
        return aim
