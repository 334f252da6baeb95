"""One call's looks at the screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from physiclaw.body import Display
from physiclaw.control.deadline import Deadline
from physiclaw.control.self_changes import bands
from physiclaw.control.state import GateState
from physiclaw.listing import Box, Element, Listing, ScreenPoint
from physiclaw.listing.diff import apart_from, boxes
from physiclaw.platforms.keyboard import Keyboard
from physiclaw.policy.secrets import CallSecrets

if TYPE_CHECKING:  # OpenCV is slow to load
    from physiclaw.vision.pictures import Picture

# Longer than a carousel's pause. Asking the owner again costs more than this wait.
_WATCH_S = 6
_BETWEEN_LOOKS_S = 0.1


class Observer:
    """`seen` is the latest look, with its secrets hidden. `first` is the call's first."""

    def __init__(
        self, display: Display, state: GateState, secrets: CallSecrets, deadline: Deadline
    ) -> None:
        self._display, self._state, self._secrets, self._deadline = (
            display,
            state,
            secrets,
            deadline,
        )
        self.is_dark, self.find_caret, self.jpeg = display.is_dark, display.find_caret, display.jpeg
        self.read_keys = display.read_keys
        self.first: Listing | None = None
        self.seen = self.unredacted = Listing(())
        self.screenshot: Listing | None = None
        """The one that this call took, unredacted."""
        self.notes: list[str] = []
        """For the caller."""

    def look(self, *, anew: bool = False) -> Listing:
        self._deadline.check()
        return self._saw(self._display.peek_anew() if anew else self._display.peek())

    def look_again(self) -> Listing:
        """As `look`, but a moment's age is allowed."""
        self._deadline.check()
        return self._saw(self._display.peek_again())

    def look_first(self) -> Listing:
        """The look before a gesture."""
        seen = self.look_again()
        self.mention_late_effect()
        return seen

    def settle(self) -> Listing:
        return self._saw(self._display.settle())

    def wait_until(self, wanted: Callable[[Listing], object], seconds: float) -> bool:
        clock = self._state.clock
        ends, now = clock.now() + seconds, self.look_again()
        while not wanted(now):
            if clock.now() >= ends:
                return False
            clock.sleep(_BETWEEN_LOOKS_S)
            now = self.look()
        return True

    def _saw(self, listing: Listing) -> Listing:
        state = self._state
        seen = state.redact.saw(listing, state.clock.now())
        self.unredacted, self.seen, self.first = listing, seen, self.first or seen
        state.self_changes.saw(seen)
        state.stillness.saw(seen, state.clock.now())
        return seen

    def note(self, words: str) -> None:
        if words not in self.notes:  # each step of a long call may say it
            self.notes.append(words)

    def mention_late_effect(self) -> None:
        if note := self._state.self_changes.late_effect(self.seen):
            self.note(note)

    @property
    def last_listed(self) -> Listing | None:
        """What this call has last seen, or else the call before it."""
        view = self._state.views.get()
        return self.seen if self.first else view.seen if view else None

    @property
    def keyboard(self) -> Keyboard | None:
        return self._state.platform.keyboard(self.unredacted)

    @property
    def takes_keys(self) -> bool:
        return self._state.platform.takes_keys(self.unredacted)

    @property
    def aspect(self) -> float:
        return self._display.aspect

    @property
    def readings(self) -> list[Listing]:
        """The real words: the camera's, and a screenshot's if there is one of this page."""
        view = self._state.views.get()
        if view and view.screenshot and not view.seen.diff(self.seen).changed:
            return [self.unredacted, view.screenshot]
        return [self.unredacted]

    @property
    def may_show_secret(self) -> bool:
        redact, shot = self._state.redact, self.screenshot
        in_screenshot = shot and redact.may_show(shot, redact.listing(shot))
        return self._secrets.was_entered or redact.is_on_screen or bool(in_screenshot)

    def picture(self) -> bytes:
        """The screen, to be kept or given out: empty if it might show a secret."""
        return b"" if self.may_show_secret else self.jpeg()

    def pixels(self) -> Picture:
        from physiclaw.vision.pictures import decode

        return decode(self.jpeg(), "the screen")

    def holds_still(self, target: Element) -> bool:
        """The system's own screens have no carousels, and a pointer is there at once."""
        if self.seen.layout.has_pointer or self.seen.screen not in (None, "keyboard"):
            return self._state.stillness.is_at_rest(target)
        return self._state.stillness.will_hold(target, self._state.clock.now())

    def still_shows(self, earlier: Listing, at: ScreenPoint | None) -> bool:
        """Whether the words are as they were, but for those that change by themselves."""
        self_changes = self._state.self_changes

        def changed() -> list[Box]:
            diff = apart_from(earlier.diff(self.seen), self_changes.zones_away_from(at))
            rows = (*diff.appeared, *diff.vanished, *(after for _, after in diff.moved))
            return [e.bbox for e in rows if len(e.label) > 1]

        settled, first = self.seen, bands(changed())
        if first and self.wait_until(lambda now: settled.diff(now).changed, _WATCH_S):
            again = bands(boxes(settled.diff(self.seen)))
            self_changes.learn([b.union(a) for a in first for b in again if a.overlap(b)])
        return not changed()
