"""Find a target on the screen as it is now: at rest, and clear of what lies over the page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from physiclaw.body import Shortcuts
from physiclaw.control.contract import ActiveContract
from physiclaw.control.observer import Observer
from physiclaw.control.performer import Performer
from physiclaw.control.state import GateState
from physiclaw.control.targets import Target
from physiclaw.control.uncovering import clear_part, require_no_hidden_copy, uncovered
from physiclaw.control.views import View
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.gestures import Aim, Gesture, MoveButton, Swipe
from physiclaw.listing import Box, Diff, Element, Listing, Rect
from physiclaw.listing.diff import boxes
from physiclaw.policy.vocabulary import load_word_lists

# Long enough for a carousel of three or four slides to come round.
_MOST_WATCHING_S, _BETWEEN_LOOKS_S = 14, 0.2
# Of two boxes' union. With the first in common they are at one place, and with the second one box.
_SAME_PLACE, _SAME_BOX = 0.5, 0.8
# Of the height: from a row's words to its edge.
_ROW_MARGIN = 0.03
_NO_BUTTON = Rect(0, 0, 0, 0)


@dataclass
class Aimer:
    """Of one call."""

    _screen: Observer
    _state: GateState
    _contract: ActiveContract | None
    _shortcuts: Shortcuts | None
    _performer: Performer
    first: Aim | None = None
    """What the current step first aimed at."""
    _was_scrolled_clear: bool = False

    def aim(self, target: Target, *, once_still: bool = True) -> Aim:
        view, shortcuts = self._view_of(target), self._shortcuts
        load_word_lists()  # the first time this is slow, and would age the look
        if shortcuts and target.words and once_still:  # a copy of them may be under the button
            self._state.clock.sleep(shortcuts.opaque_s)
        self._screen.look_first()
        # After this call's own gestures, a bare box is a place and not a row of the old listing.
        view = None if self._performer.done and target.bbox else view
        find: Callable[[], Aim] = partial(_resolve, target, view, self._screen)
        find = partial(self._once_still, find) if once_still else find
        if self._screen.seen.layout.has_pointer:
            aim = find()
        else:
            button = shortcuts.button if shortcuts else _NO_BUTTON
            aim = uncovered(
                target, find, self._screen, button, self._scroll_clear, self._move_button
            )
            button = shortcuts.button if shortcuts else _NO_BUTTON
            require_no_hidden_copy(target, aim, button, self._screen.seen)
        self.first = self.first or aim
        return aim

    def place_of(self, target: Target) -> Box:
        box = _resolve(target, None if target.bbox else self._view_of(target), self._screen).box
        if target.bbox and self._was_scrolled_clear:
            reason = "the page had to be scrolled, so the second box no longer means what it did"
            raise TargetError(reason, "Choose both again from the listing.")
        return box

    def in_reach(self, aim: Aim) -> Aim | None:
        if self._shortcuts and self._shortcuts.button.holds(*aim.box.centre):
            return clear_part(aim, self._shortcuts.button)
        return aim

    def _view_of(self, target: Target) -> View | None:
        own = self._contract and self._contract.view
        return (
            own if own and target.view in (None, own.name) else self._state.views.get(target.view)
        )

    def _scroll_clear(self, scroll: Swipe) -> bool:
        """Whether the page moved. What the call then reports starts from there."""
        screen, done = self._screen, self._performer.done
        if not self._performer.perform(Gesture(scroll, "scroll")).scrolled:
            return False
        if len(done) == 1:
            screen.first, done[0].picture_before = screen.seen, screen.picture()
        screen.note("The page was scrolled, as a bar or AssistiveTouch was in the way.")
        self._was_scrolled_clear = True
        return True

    def _move_button(self) -> None:
        self._performer.perform(Gesture(MoveButton(), "system"))
        self._screen.note("AssistiveTouch was in the way, and was dragged aside.")

    def _once_still(self, find: Callable[[], Aim]) -> Aim:
        """What `find` gives then. One that goes meanwhile is taken only if it comes back."""
        screen, clock = self._screen, self._state.clock
        ends, first = clock.now() + _MOST_WATCHING_S, find()
        aim: Aim | None = first
        lost_at, page = None, {e.label for e in screen.seen.elements if e.label}
        while not aim or (
            aim.element and not (aim.element.blocked or screen.holds_still(aim.element))
        ):
            is_same_page = 2 * len(page & {e.label for e in screen.seen.elements}) >= len(page)
            if clock.now() > ends or not (aim or is_same_page):
                what = "does not hold still" if aim else "went away by itself"
                recovery = "Choose again. To press a place whatever is there, give a box."
                raise TargetError(f"{first.name} {what}, so it was not pressed", recovery)
            clock.sleep(_BETWEEN_LOOKS_S)
            screen.look()
            try:
                found = find()
                aim = found if not lost_at or found.box.iou(lost_at) > _SAME_PLACE else None
            except PhysiclawError:
                aim, lost_at = None, first.box
        return aim


def _resolve(target: Target, view: View | None, screen: Observer) -> Aim:
    """Where `target`, chosen from `view`, is on the screen as just seen."""
    now, rows = screen.seen, view.shown.elements if view else ()
    if target.bbox:
        box = Box(*target.bbox)
        listed = [e for e in rows if e.bbox.iou(box) > _SAME_BOX]
        if view and listed:
            return _find_again(listed[0], view, now)
        if view and target.view and _has_moved(box, view.seen.diff(now), len(rows)):
            reason = "the screen has changed since that place was chosen, so nothing was pressed"
            raise TargetError(reason, "Choose again.")
        return Aim(box)
    if target.id is not None:
        printed = view.printed.elements if view and view.printed and not target.view else ()
        if (
            view
            and target.id < min(len(rows), len(printed))
            and not view.is_same_row(printed[target.id])
        ):
            reason = f"the screen has changed since id {target.id} was listed"
            raise TargetError(reason, "Choose again.")
        if view and target.id < len(rows):
            return _find_again(rows[target.id], view, now)
        reason = f"there is no id {target.id} in {'the listing' if view else 'any listing yet'}"
        raise TargetError(reason, "Choose again.")
    jpeg = screen.jpeg() if target.needs_picture else None
    if len(real := target.matches(screen.unredacted, jpeg)) == 1:
        return Aim.at(real[0])
    if view and view.screenshot and not target.matches(now, jpeg):
        # A screenshot shows print that is too fine for the camera.
        return _find_again(target.find(view.shown), view, now)
    return Aim.at(target.find(now, jpeg))


def _has_moved(place: Box, diff: Diff, row_count: int) -> bool:
    """A blank place belongs to the words nearest above and below it."""
    rows = boxes(replace(diff, repainted=()))
    is_near = any(r.top - _ROW_MARGIN < place.y < r.bottom + _ROW_MARGIN for r in rows)
    return bool(diff.scrolled) or is_near or 2 * len(diff.vanished) > row_count


def _find_again(element: Element, view: View, now: Listing) -> Aim:
    diff, box = view.seen.diff(now), element.bbox
    # In a list, each row's button looks like the last one's. Only its neighbours tell them apart.
    rows = boxes(replace(diff, repainted=()))
    disturbed = any(row.top < box.bottom and box.top < row.bottom for row in rows)
    if not diff.scrolled and not disturbed and not any(map(box.overlap, diff.repainted)):
        # A veil may have come over it or gone, with no row near it changing.
        in_place = (
            e for e in now.elements if e.kind == element.kind and e.bbox.iou(box) > _SAME_PLACE
        )
        return Aim.at(replace(element, blocked=next(in_place, element).blocked))
    if found := _by_anchor(element, view.shown, now):
        return Aim.at(found)
    name = f"{Aim.at(element).name} at {box}"
    reason = f"{name} has moved or changed since it was listed, so nothing was pressed"
    raise TargetError(reason, "Choose again.")


def _by_anchor(element: Element, then: Listing, now: Listing) -> Element | None:
    """The element beside the same words as before, if those are on the screen just once."""
    row = [e for e in then.elements if e.label and e.bbox.shares_line_with(element.bbox)]
    for anchor in sorted(row, key=lambda e: e is not element):
        old, new = ([e for e in side.elements if e.label == anchor.label] for side in (then, now))
        if len(old) == len(new) == 1:
            x = element.bbox.x + new[0].bbox.x - anchor.bbox.x
            y = element.bbox.y + new[0].bbox.y - anchor.bbox.y
            what = element.label, element.state, element.name
            same = (e for e in now.elements if (e.label, e.state, e.name) == what)
            return next((e for e in same if e.bbox.holds(x, y)), None)
    return None
