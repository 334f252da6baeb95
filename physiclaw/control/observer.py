"""One call's looks at the screen."""

from __future__ import annotations

from collections.abc import Callable

from physiclaw.body import Display
from physiclaw.clock import Clock
from physiclaw.control.redactor import Redactor
from physiclaw.listing import Box, Diff, Listing, ScreenPoint
from physiclaw.listing.diff import apart_from, boxes

# A carousel's usual pause. A longer one is taken for the gesture's doing.
_WATCH_S = 2.5
# Asking the owner again costs more than this longer wait.
_LONG_WATCH_S = 6


class Observer:
    """`check` raises once the call should end.

    `self_changing` holds the bands of this page that change by themselves, and outlasts the call.
    """

    def __init__(
        self,
        display: Display,
        clock: Clock,
        redact: Redactor,
        self_changing: list[Box],
        check: Callable[[], None],
    ) -> None:
        self._display, self._clock, self._redact = display, clock, redact
        self._self_changing, self._check = self_changing, check
        self.is_dark, self.find_caret = display.is_dark, display.find_caret
        self.jpeg, self.retreat = display.jpeg, display.retreat
        self.take_corrections = display.take_corrections
        self.first: Listing | None = None
        self.seen = self.unredacted = Listing(())
        self.notes: list[str] = []

    def look(self) -> Listing:
        self._check()
        return self._saw(self._display.peek())

    def settle(self) -> Listing:
        return self._saw(self._display.settle())

    def wait_until(self, wanted: Callable[[Listing], object], seconds: float) -> bool:
        deadline = self._clock.now() + seconds
        while not wanted(self.look()):
            if self._clock.now() >= deadline:
                return False
            self._clock.sleep(0.2)
        return True

    @property
    def shows_secret(self) -> bool:
        return self.seen != self.unredacted

    def _saw(self, listing: Listing) -> Listing:
        seen: Listing = self._redact(listing)
        self.unredacted, self.seen, self.first = listing, seen, self.first or seen
        return seen

    def effect(self, at: ScreenPoint | None, *, watch: bool) -> Diff:
        """What a gesture has just done, less what the page does by itself.

        With `watch`, a small change away from the touch is watched, to see if it repeats.
        """
        zones, whole = self._self_changing, self.seen.diff(self.settle())
        diff = apart_from(whole, [zone for zone in zones if not (at and zone.holds(*at))])
        bands = _bands(boxes(diff))
        if diff.scrolled or sum(band.height for band in bands) > 0.35:
            zones.clear()  # it is another page now
            return whole
        if watch and at:
            zones += (repeating := self._changing_again([b for b in bands if not b.holds(*at)]))
            diff = apart_from(diff, repeating)
        if diff != whole:
            places = ", ".join(map(str, zones))
            self.notes.append(f"Changing by itself, so left out of the changes: {places}")
        return diff

    def still_shows(self, earlier: Listing, at: ScreenPoint | None) -> bool:
        """Whether the words are as they were, but for those that change by themselves."""

        def changed() -> list[Box]:
            zones = [zone for zone in self._self_changing if not (at and zone.holds(*at))]
            diff = apart_from(earlier.diff(self.seen), zones)
            rows = (*diff.appeared, *diff.vanished, *(after for _, after in diff.moved))
            return [e.bbox for e in rows if len(e.label) > 1]

        self._self_changing += self._changing_again(_bands(changed()), _LONG_WATCH_S)
        return not changed()

    def _changing_again(self, bands: list[Box], seconds: float = _WATCH_S) -> list[Box]:
        settled = self.seen
        if not (bands and self.wait_until(lambda now: settled.diff(now).changed, seconds)):
            return []
        again = _bands(boxes(settled.diff(self.seen)))
        return [later.union(band) for later in again for band in bands if band.overlap(later)]


def _bands(changed: list[Box]) -> list[Box]:
    """Full-width bands around the boxes. Close ones are joined, as the parts of one banner."""
    bands: list[Box] = []
    for box in sorted(changed, key=lambda box: box.top):
        band = Box(0, max(0, box.top - 0.01), 1, min(1, box.bottom + 0.01))
        if bands and band.top < bands[-1].bottom + 0.04:
            band = band.union(bands.pop())
        bands.append(band)
    return bands
