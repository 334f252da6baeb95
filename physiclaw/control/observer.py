"""One call's looks at the screen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rapidfuzz import fuzz

from physiclaw.body import Display, TargetMovedError
from physiclaw.clock import Clock
from physiclaw.control.self_changes import SelfChanges, bands
from physiclaw.control.stillness import Stillness
from physiclaw.listing import STATUS_BAR, Box, Diff, Element, Listing, ScreenPoint
from physiclaw.listing.diff import apart_from, boxes
from physiclaw.policy.redactor import Redactor

# A toast usually goes within this.
_TOAST_S = 2.5
# Longer than a carousel's pause. Asking the owner again costs more than this wait.
_WATCH_S = 6
_LATE_SCROLL_S = 0.7


class Observer:
    """`check` raises once the call should end."""

    def __init__(
        self,
        display: Display,
        clock: Clock,
        redact: Redactor,
        self_changes: SelfChanges,
        stillness: Stillness,
        check: Callable[[], None],
    ) -> None:
        self._display, self._clock, self._redact = display, clock, redact
        self._self_changes, self._stillness, self._check = self_changes, stillness, check
        self.is_dark, self.find_caret = display.is_dark, display.find_caret
        self.jpeg, self.retreat = display.jpeg, display.retreat
        self.take_corrections = display.take_corrections
        self.first: Listing | None = None
        self.seen = self.unredacted = Listing(())
        self.notes: list[str] = []
        self.flashed: list[Element] = []

    def look(self, *, anew: bool = False) -> Listing:
        self._check()
        return self._saw(self._display.peek_anew() if anew else self._display.peek())

    def look_before_acting(self) -> Listing:
        self._check()
        return self._saw(self._display.peek_again())

    def acted(self) -> None:
        self._self_changes.latest = self._self_changes.unanswered = None
        self._stillness.acted()

    @contextmanager
    def acting(self) -> Iterator[None]:
        """What changes meanwhile is our doing, unless the press was called off for it."""
        is_ours = True
        try:
            yield
        except TargetMovedError:
            is_ours = False
            raise
        finally:
            if is_ours:
                self.acted()

    def has_changed(self, target: Element | None) -> bool:
        """Look again: at the rows, and for a target with no words at the pixels too."""
        diff = self.seen.diff(self.look())
        return (replace(diff, repainted=()) if target and target.label else diff).changed

    def settle(self) -> Listing:
        return self._saw(self._display.settle())

    def wait_until(self, wanted: Callable[[Listing], object], seconds: float) -> bool:
        deadline, now = self._clock.now() + seconds, self.look_before_acting()
        while not wanted(now):
            if self._clock.now() >= deadline:
                return False
            self._clock.sleep(0.1)
            now = self.look()
        return True

    @property
    def shows_secret(self) -> bool:
        """Or may: a field can show one that OCR does not read."""
        return self._redact.may_show(self.unredacted)

    def _saw(self, listing: Listing) -> Listing:
        self._redact.saw(listing, self._clock.now())
        seen: Listing = self._redact(listing)
        self.unredacted, self.seen, self.first = listing, seen, self.first or seen
        self._self_changes.saw(seen)
        self._stillness.saw(seen, self._clock.now())
        return seen

    def holds_still(self, target: Element) -> bool:
        """The system's own screens have no carousels, and a mouse is there at once."""
        if self.seen.desk_pt or self.seen.screen not in (None, "keyboard"):
            return self._stillness.is_at_rest(target)
        return self._stillness.will_hold(target, self._clock.now())

    def effect(self, at: ScreenPoint | None, *, watch: bool, scrolls: bool) -> Diff:
        """What a gesture has just done, less what the page does by itself.

        With `watch`, words that look like a toast are watched until they go. A gesture that
        `scrolls` is given longer: a busy page shows a scroll late, and a press that went by the old
        picture would miss.
        """
        before, zones = self.seen, self._self_changes.zones
        whole = before.diff(self.settle())
        may_be_late = scrolls and not whole.changed
        if may_be_late and self.wait_until(lambda now: before.diff(now).scrolled, _LATE_SCROLL_S):
            whole = before.diff(self.settle())
        glimpses = [self._redact(each) for each in self._display.take_glimpses()]
        others = self._self_changes.zones_away_from(at)
        if watch and at and (toast := _toast(apart_from(whole, others), at)):
            glimpses.append(self.seen)
            if self.wait_until(lambda now: not now.find_all(toast.label), _TOAST_S):
                whole = before.diff(self.settle())
        if not whole.scrolled:
            whole = replace(whole, flashed=_flashed(glimpses, before, self.seen))
        diff = whole if self._self_changes.is_new_page(whole) else apart_from(whole, others)
        if diff != whole:
            places = ", ".join(map(str, zones))
            self.notes.append(f"Changing by itself, so left out of the changes: {places}")
        self.flashed += diff.flashed
        return diff

    def still_shows(self, earlier: Listing, at: ScreenPoint | None) -> bool:
        """Whether the words are as they were, but for those that change by themselves."""

        def changed() -> list[Box]:
            diff = apart_from(earlier.diff(self.seen), self._self_changes.zones_away_from(at))
            rows = (*diff.appeared, *diff.vanished, *(after for _, after in diff.moved))
            return [e.bbox for e in rows if len(e.label) > 1]

        settled, first = self.seen, bands(changed())
        if first and self.wait_until(lambda now: settled.diff(now).changed, _WATCH_S):
            again = bands(boxes(settled.diff(self.seen)))
            self._self_changes.learn([b.union(a) for a in first for b in again if a.overlap(b)])
        return not changed()


def _toast(diff: Diff, at: ScreenPoint) -> Element | None:
    """A few centred words that have come away from the touch, and have moved nothing."""
    words, gone = [e for e in diff.appeared if len(e.label) > 1], diff.vanished
    if not 0 < len(words) <= 2 or diff.moved or diff.scrolled or len(bands(boxes(diff))) > 1:
        return None
    replaces = any(e.label and abs(e.bbox.x - 0.5) < 0.12 for e in gone)
    away = abs(words[0].bbox.y - at.y) > 0.05 and abs(words[0].bbox.x - 0.5) < 0.12
    return words[0] if away and not replaces else None


def _flashed(glimpses: Sequence[Listing], *ends: Listing) -> tuple[Element, ...]:
    """A page in mid-slide shows scraps of the words before and after it, which are no news."""
    lasting = [e for end in ends for e in end.elements if len(e.label) > 1]
    known = [e.label for e in lasting]
    found = []
    for e in (e for glimpse in reversed(glimpses) for e in glimpse.elements):
        legible = len(e.label) > (2 if e.label.isascii() else 1) and e.conf > 0.97
        is_scrap = any(
            len(e.label) < len(old) + 4 and fuzz.partial_ratio(e.label, old) > 70 for old in known
        )
        misread = any(e.bbox.iou(old.bbox) > 0.6 for old in lasting)
        if legible and e.bbox.y > STATUS_BAR and not (is_scrap or misread):
            found.append(e)
            known.append(e.label)
    return tuple(found)
