"""Watch a target until it can be counted on to stay where it is."""

from __future__ import annotations

from collections.abc import Callable

from physiclaw.clock import Clock
from physiclaw.control.observer import Observer
from physiclaw.control.targets import Aim
from physiclaw.errors import PhysiclawError

# Long enough for a carousel of three or four slides to come round.
_MOST_S, _EVERY_S = 14, 0.2
# Of two boxes' union. With this much in common, a target has come back to its place.
_SAME_PLACE = 0.5


def still_target(find: Callable[[], Aim], screen: Observer, clock: Clock) -> Aim:
    """What `find` gives then. One that goes meanwhile is taken only if it comes back."""
    deadline, first = clock.now() + _MOST_S, find()
    aim: Aim | None = first
    lost_at, page = None, {e.label for e in screen.seen.elements if e.label}
    while not aim or (aim.element and not (aim.element.blocked or screen.holds_still(aim.element))):
        is_same_page = 2 * len(page & {e.label for e in screen.seen.elements}) >= len(page)
        if clock.now() > deadline or not (aim or is_same_page):
            what = "does not hold still" if aim else "went away by itself"
            recovery = "Peek, and choose again. To press a place whatever is there, give a box."
            raise PhysiclawError("target", f"{first.name} {what}, so it was not pressed", recovery)
        clock.sleep(_EVERY_S)
        screen.look()
        try:
            found = find()
            aim = found if not lost_at or found.box.iou(lost_at) > _SAME_PLACE else None
        except PhysiclawError:
            aim, lost_at = None, first.box
    return aim
