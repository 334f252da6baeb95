"""Decide whether the screen has come to rest, from what changes between two frames."""

from __future__ import annotations

from functools import reduce

from physiclaw.listing import PHONE, Box
from physiclaw.listing.wording import SPINNING

_MOST_S, _MOST_SPINNING_S = 4.0, 7.0
# In fractions of the screen: about 60 points each way.
_SPINNER, _FEWEST_SPOKES = (0.16, 0.075), 3


class Settling:
    def __init__(self) -> None:
        self._endless: Box | None = None
        """A spinner that has outlasted one wait, and is not given another."""

    def verdict(self, changes: list[Box], waited_s: float) -> str | None:
        """None to wait on. Otherwise a note, which is empty if all is still."""
        changes = [box for box in changes if box.y > PHONE.status_bar]
        if len(changes) < _FEWEST_SPOKES:  # a spinner's spokes are as thin as carets
            changes = [box for box in changes if not PHONE.is_caret(box)]
        if not changes:
            self._endless = None
            return ""
        whole = reduce(Box.union, changes)
        if whole.width > _SPINNER[0] or whole.height > _SPINNER[1]:
            return "The screen was still changing." if waited_s > _MOST_S else None
        if waited_s > _MOST_SPINNING_S or (self._endless and self._endless.overlap(whole)):
            self._endless = whole
            return SPINNING
        return None
