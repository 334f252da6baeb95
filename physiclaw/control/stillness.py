"""Whether a place on the screen will hold still until the stylus gets there.

No camera sees the last few tenths of a second before a press. So a press is made only when what
is known of its place makes a change just then unlikely:

- it has been watched for longer than a carousel pauses, and has not changed; or
- it has only just changed, by our gesture or by itself, and has come to rest.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from physiclaw.listing import Box, Diff, Element, Listing
from physiclaw.listing.diff import boxes

# Carousels pause for 3 to 5 s.
WATCH_S = 5.2
# Between two looks further apart, a carousel may have come round to the same slide.
_LONGEST_GAP_S = 2.5
# A place is at rest once two looks this far apart agree.
_REST_S = 0.25
# What has changed by itself is taken to pause this long, unless it was seen to pause for less.
_USUAL_PAUSE_S = 2.8
# From a look to the press that follows it.
_PRESS_S = 1.0
# A script's next press begins within this of the look after its last one.
_PROMPTLY_S = 1.5
# What changes within this of a gesture may be its late effect, such as a page that loads.
_LATE_EFFECT_S = 15
# A place that changed twice by itself within this is expected to do so again.
_REMEMBERED_S = 15
# A banner has the screen to itself for this far above and below its words, in its upper part.
# Its picture takes more than the last share of the width.
_BANNER_CLEARANCE, _BANNER_ABOVE, _BANNER_WIDTH = 0.06, 0.6, 0.5
_WHOLE_SCREEN = Box(0, 0, 1, 1)
_MOST_CHANGES = 200


@dataclass
class _Change:
    """It happened between two looks, at the times `after` and `seen`."""

    after: float
    seen: float
    rows: list[Box]
    pixels: Sequence[Box]
    is_ours: bool
    watched_s: float = 0
    """From then until the next change anywhere."""


def identifying_boxes(target: Element, listing: Listing) -> tuple[Box, ...]:
    """What shows that `target` is still the one that was meant: with a twin, its line's words."""
    kind = target.label, target.name
    if sum((e.label, e.name) == kind for e in listing.elements) <= 1:
        return (target.bbox,)
    line = (e.bbox for e in listing.elements if e.label and e.bbox.shares_line_with(target.bbox))
    return tuple(dict.fromkeys((target.bbox, *line)))


class Stillness:
    """The screen's recent changes. It outlasts a call."""

    def __init__(self) -> None:
        self._changes: deque[_Change] = deque(maxlen=_MOST_CHANGES)
        self._latest: Listing | None = None
        self._first: _Change | None = None
        """The first look, before which anything may have happened."""
        self._looked_at, self._acted_at, self._has_acted = 0.0, -math.inf, False

    def acted(self) -> None:
        self._has_acted = True

    def saw(self, listing: Listing, now: float) -> None:
        diff = self._latest.diff(listing) if self._latest else None
        if diff is None:
            self._first = _Change(now - _REMEMBERED_S, now, [_WHOLE_SCREEN], (), False)
            self._changes.append(self._first)
        elif diff.changed:
            moved = Diff(diff.appeared, diff.vanished, diff.moved)
            rows = [_WHOLE_SCREEN] if diff.scrolled else boxes(moved)
            self._changes.append(
                _Change(self._looked_at, now, rows, diff.repainted, self._has_acted)
            )
        else:
            self._changes[-1].watched_s += min(now - self._looked_at, _LONGEST_GAP_S)
        self._acted_at = now if self._has_acted else self._acted_at
        self._latest, self._looked_at, self._has_acted = listing, now, False

    def is_at_rest(self, target: Element) -> bool:
        """Whether its place has been seen unchanged since it last changed by itself."""
        last, watched_s = next(iter(self._history(target)), (self._first, 0))
        return not last or last is self._first or last.is_ours or watched_s >= _REST_S

    def will_hold(self, target: Element, now: float) -> bool:
        """Whether a press that begins `now` can count on `target`."""
        if not (history := self._history(target)) or history[0][1] >= WATCH_S:
            return True
        last, watched_s = history[0]
        # How long it paused, each time that it had changed by itself.
        pauses = [
            paused_s
            for change, paused_s in history[1:]
            if not (change.is_ours or change is self._first)
            and paused_s >= _REST_S
            and now - change.after < _REMEMBERED_S
        ]
        if last.is_ours:
            is_restless = len(pauses) > 1 or self._is_like_banner(target)
            return now - last.seen < _PROMPTLY_S and not is_restless
        if not pauses and last.after - self._acted_at > _LATE_EFFECT_S:
            return False  # a second change will tell how long it pauses
        pause_s = min([_USUAL_PAUSE_S, *pauses[:1]])
        return watched_s >= _REST_S and now - last.after + _PRESS_S < pause_s

    def _history(self, target: Element) -> list[tuple[_Change, float]]:
        """The changes at its place, newest first, each with how long nothing changed after it."""
        assert self._latest
        places = identifying_boxes(target, self._latest)
        # Words and known icons may stand over a film. A picture has only its pixels.
        by_pixels = not target.label and target.name in (None, "picture")
        history, watched_s = [], 0.0
        for change in reversed(self._changes):
            watched_s += change.watched_s
            changed = [*change.rows, *(change.pixels if by_pixels else ())]
            if any(box.overlap(place) for box in changed for place in places):
                history.append((change, watched_s))
                watched_s = 0
            else:
                watched_s += min(change.seen - change.after, _LONGEST_GAP_S)
        return history

    def _is_like_banner(self, target: Element) -> bool:
        """A page that we have just opened may begin with a carousel."""
        assert self._latest
        box, others = target.bbox, [e for e in self._latest.elements if e.bbox != target.bbox]
        pictures = (e.bbox for e in (target, *others) if e.name == "picture")
        is_alone = all(abs(e.bbox.y - box.y) > _BANNER_CLEARANCE for e in others if e.label)
        is_on_picture = any(
            each.holds(*box.centre) and each.width > _BANNER_WIDTH for each in pictures
        )
        return is_on_picture or (bool(target.label) and is_alone and box.y < _BANNER_ABOVE)
