"""Decide whether the screen has come to rest, from what changes between two looks."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from physiclaw.listing import PHONE, Box, Diff, Rect
from physiclaw.listing.diff import boxes
from physiclaw.listing.wording import SPINNING, still_changing

_MOST_S, _MOST_SPINNING_S = 4.0, 7.0
# Longer than a transition. Pixels that move for so long under the same words are a film.
_FILM_S = 1.6
# In fractions of the screen: about 60 points each way.
_SPINNER, _FEWEST_SPOKES = (0.16, 0.075), 3
# What is known never to rest may stray this far. More of the height than the second is a page.
_STRAYS, _LARGEST_TICKER = 0.03, 0.35


class Settling:
    """What has outlasted one wait is not given another, for as long as it goes on."""

    def __init__(self) -> None:
        self._endless: list[Box] = []
        self._lately: list[tuple[float, Box]] = []
        self._words_changed_s = 0.0

    def begin(self) -> None:
        self._lately, self._words_changed_s = [], 0

    def is_endless(self, change: Box) -> bool:
        places = (Rect(0, b.top - _STRAYS, 1, b.bottom + _STRAYS) for b in self._endless)
        return any(each.top <= change.top and change.bottom <= each.bottom for each in places)

    def verdict(self, changes: list[Box], diff: Diff, waited_s: float) -> str | None:
        """None to wait on. Otherwise a note, which is empty if the listing can be relied on."""
        changes = [box for box in changes if box.y > PHONE.status_bar]
        if len(changes) < _FEWEST_SPOKES:  # a spinner's spokes are as thin as carets
            changes = [box for box in changes if not PHONE.is_caret(box)]
        if not changes:
            self._endless = []
            return ""
        words = _changed_words(diff)
        self._words_changed_s = waited_s if words else self._words_changed_s
        self._lately = [(at, box) for at, box in self._lately if at > waited_s - _FILM_S]
        self._lately += [(waited_s, box) for box in changes]
        whole = reduce(Box.union, changes)
        is_known = all(map(self.is_endless, changes))
        if whole.width <= _SPINNER[0] and whole.height <= _SPINNER[1] and not words:
            is_over, note = is_known or waited_s > _MOST_SPINNING_S, SPINNING
        elif not words and waited_s - self._words_changed_s > (0 if is_known else _FILM_S):
            is_over, note = True, ""
        else:
            part = reduce(Box.union, words or changes)
            is_ticker = is_known and part.height < _LARGEST_TICKER
            is_over, note = is_ticker or waited_s > _MOST_S, still_changing(part)
        if is_over and not is_known:
            self._endless = [box for _, box in self._lately]
        return note if is_over else None


def _changed_words(diff: Diff) -> list[Box]:
    """Specks of a film come and go as icons, and as single characters."""
    if diff.scrolled:
        return [Box(0, 0, 1, 1)]
    appeared, vanished = (
        tuple(e for e in rows if len(e.label) > 1 or e.label.isdecimal())
        for rows in (diff.appeared, diff.vanished)
    )
    return boxes(replace(diff, appeared=appeared, vanished=vanished, repainted=()))
