"""What the screen does with no gesture: a carousel's turns, or a press's late effect."""

from __future__ import annotations

from dataclasses import dataclass, field

from physiclaw.listing import Box, Diff, Listing, ScreenPoint
from physiclaw.listing.diff import apart_from, boxes

# More of the screen's height than this is another page.
_NEW_PAGE = 0.35
# Of its width. Something narrower is no reason to pass over a whole band, where typing may show.
_NARROWEST = 0.03


def bands(changed: list[Box]) -> list[Box]:
    """Full-width bands around the boxes. Close ones are joined, as the parts of one banner."""
    found: list[Box] = []
    for box in sorted(changed, key=lambda box: box.top):
        band = Box(0, max(0, box.top - 0.01), 1, min(1, box.bottom + 0.01))
        if found and band.top < found[-1].bottom + 0.04:
            band = band.union(found.pop())
        found.append(band)
    return found


@dataclass
class SelfChanges:
    """It outlasts a call."""

    zones: list[Box] = field(default_factory=list)
    """The bands of this page that have changed twice by themselves."""
    latest: Listing | None = None
    """The latest look, unless a gesture has been made since."""
    unanswered: tuple[str, Listing] | None = None
    """The latest press, and the screen that it left, if it seemed to do nothing."""
    _once: list[Box] = field(default_factory=list)

    def saw(self, listing: Listing) -> None:
        before, self.latest = self.latest, listing
        if not before or before.elements == listing.elements:
            return
        if self.is_new_page(diff := before.diff(listing)):
            return
        changed = bands([box for box in boxes(diff) if box.width > _NARROWEST])
        # Something that comes and then goes, as a toast does, has not repeated.
        if (diff.appeared and diff.vanished) or diff.moved or diff.repainted:
            again = [new.union(old) for new in changed for old in self._once if old.overlap(new)]
            self.learn(again)
        self._once = bands([*self._once, *changed])

    def zones_away_from(self, *touches: ScreenPoint | None) -> list[Box]:
        """What happens where a finger was may be its doing."""
        return [zone for zone in self.zones if not any(at and zone.holds(*at) for at in touches)]

    def learn(self, repeating: list[Box]) -> None:
        for zone in repeating:
            for old in [old for old in self.zones if old.overlap(zone)]:
                self.zones.remove(old)
                zone = zone.union(old)
            self.zones.append(zone)

    def is_new_page(self, diff: Diff) -> bool:
        """If it is, what was known of the old one is forgotten."""
        changed = bands(boxes(apart_from(diff, self.zones)))
        if is_new := bool(diff.scrolled) or sum(band.height for band in changed) > _NEW_PAGE:
            self.zones.clear()
            self._once = []
        return is_new

    def late_effect(self, now: Listing) -> str | None:
        """A note, once the screen has changed after a press that seemed to do nothing."""
        if not self.unanswered:
            return None
        press, left = self.unanswered
        if not (diff := apart_from(left.diff(now), self.zones)).changed:
            return None
        self.unanswered, what = None, "; ".join(str(diff).splitlines()[1:])
        return f"Since the {press} the screen has changed, which may be its late effect: {what}"
