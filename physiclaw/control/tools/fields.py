"""Give a field the focus, and make sure that it is the one that was named."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from physiclaw.control.targets import Target
from physiclaw.control.tools.interface import ToolCall
from physiclaw.errors import PhysiclawError, TypingError
from physiclaw.gestures import Aim, Gesture
from physiclaw.listing import Box, Diff, Listing

# In points: from the bottom of a caption to the middle of its field's first line.
_CAPTION_PT = 44
# In points: how far a caret may stand before the words of its field or caption.
_INDENT_PT = 24
# Of the screen: a caret that moves further across is in another field, and no keyboard reaches
# higher than the second.
_OTHER_FIELD, _ABOVE_KEYS = 0.1, 0.55
# Of the screen's width: where a row that begins with its caption has its field.
_ROW_VALUE = 0.55, 0.7
_MOST_PLACES = 2
# Of the screen's height. Below this is the system's bar.
_LOWEST = 0.95
_DOTS_S = 3  # a phone shows the last character of a password for up to 2 s


class Focus(NamedTuple):
    """What was `tapped` to get it, and the tap's `effect`. The `caret`, if it was looked for."""

    tapped: Aim | None = None
    effect: Diff = Diff()
    caret: Box | None = None
    is_in_doubt: bool = False
    """Another field may have kept it."""


_NAME_IT = "Name the field itself in `into`: its placeholder, its id, or a box in it."
NO_CARET = "no field has a caret, so nothing was typed", _NAME_IT


def _refusal(reason: str) -> PhysiclawError:
    return TypingError(f"{reason}, so nothing was typed", _NAME_IT)


def focus(call: ToolCall, into: Target | None) -> Focus:
    """What is named is tapped first: it may be a placeholder, or a caption that takes the tap."""
    if not into:
        return Focus()
    screen = call.screen
    screen.look_first()
    had_keys = screen.takes_keys
    found, has_it = _tap(call, lambda: call.aim(into))
    named = found.tapped
    assert named
    for attempt in range(_MOST_PLACES):
        rows = [] if has_it or not into.label else into.matches(screen.seen, None)
        # The caption has moved if the tap put the keyboard away, and gone if it opened a page.
        if len(rows) != 1:
            break
        is_calm = not replace(found.effect, repainted=()).changed or had_keys > screen.takes_keys
        places = _outline_of(rows[0].bbox, screen.seen)
        places = places or (_blanks_near(rows[0].bbox, screen.seen) if is_calm else [])
        floor = screen.keyboard.top if screen.keyboard else _LOWEST
        if not (places := [box for box in places if box.y < floor][attempt:]):
            break
        place = call.in_reach(Aim(places[0])) or Aim(places[0])
        found, has_it = _tap(call, lambda: place)  # noqa: B023
    if found.caret and not has_it:
        raise _refusal(f"{named.name} was tapped, but the caret is in another field")
    return found


def _tap(call: ToolCall, find: Callable[[], Aim]) -> tuple[Focus, bool]:
    """Also whether it was seen to give the focus. A miss leaves the caret where it was."""
    screen = call.screen
    had_keys, gestures = screen.takes_keys, len(call.gestures)
    old = screen.find_caret() if had_keys else None
    aim = find()
    old = old if len(call.gestures) == gestures else None  # the page was scrolled since
    effect = call.perform(Gesture.press(aim, may_be_late=not had_keys))
    if not had_keys:
        return Focus(aim, effect), screen.takes_keys or bool(screen.find_caret())
    if not (caret := screen.find_caret()):
        is_ignored = not effect.changed and (old or screen.keyboard)
        return Focus(
            aim, effect, is_in_doubt=bool(is_ignored)
        ), screen.takes_keys and not is_ignored
    has_moved = old and (
        abs(old.y - effect.scrolled - caret.y) > caret.height / 2
        or abs(old.x - caret.x) > _OTHER_FIELD
    )
    return Focus(aim, effect, caret), bool(has_moved) or is_at(
        caret, aim, effect.scrolled, screen.seen
    )


def _outline_of(caption: Box, listing: Listing) -> list[Box]:
    """The middle of the field that is beside a caption, or else under it, if one is outlined."""
    reach = _CAPTION_PT / listing.layout.size_pt[1]
    rows = [e.bbox for e in listing.elements if e.label]
    beside = [b for b in listing.fields if b.top < caption.y < b.bottom and b.left > caption.x]
    under = [
        box
        for box in listing.fields
        if caption.y < box.top < caption.bottom + reach
        and box.left < caption.x < box.right
        and not any(caption.bottom < r.y < box.top and r.left < caption.right for r in rows)
    ]
    outlines = sorted(beside, key=lambda box: box.left) or sorted(under, key=lambda box: box.top)
    return [replace(b, left=b.x - b.width / 4, right=b.x + b.width / 4) for b in outlines[:1]]


def _blanks_near(caption: Box, listing: Listing) -> list[Box]:
    """Where a field with no outline may be, if nothing else is there."""
    reach = _CAPTION_PT / listing.layout.size_pt[1]
    below = min(1 - reach / 4, caption.bottom + reach / 2)
    places = [
        Box(_ROW_VALUE[0], caption.top, _ROW_VALUE[1], caption.bottom),
        Box(caption.left, below - reach / 4, caption.right, below + reach / 4),
    ]
    return [box for box in places if not any(box.overlap(e.bbox) for e in listing.elements)]


def is_at(place: Box, aim: Aim, scrolled: float, listing: Listing) -> bool:
    """Whether `place` is in what was aimed at, beside it, or in the field just under it."""
    (width_pt, height_pt), box = listing.layout.size_pt, aim.box
    top, bottom = box.top - scrolled, box.bottom - scrolled
    if place.right < box.left - _INDENT_PT / width_pt and aim.element:
        return False
    outline = next((each for each in listing.fields if each.holds(*place.centre)), None)
    if outline and outline.top > bottom - box.height / 2 and outline.left > box.right:
        return False  # the next column's
    if outline and not aim.element and not outline.left < box.x < outline.right:
        return False
    if place.top < bottom and top < place.bottom:
        return True
    between = (e for e in listing.elements if e.label and bottom < e.bbox.y < place.top)
    return 0 < (place.y - bottom) * height_pt < _CAPTION_PT and not any(between)


def require_sure(focus: Focus) -> None:
    """Keys go to whichever field has the focus."""
    if focus.is_in_doubt and focus.tapped:
        raise _refusal(f"{focus.tapped.name} was tapped, but no caret shows that it took the focus")


def place_of(call: ToolCall, focus: Focus) -> Box | None:
    """The caret, since a field moves when its keyboard comes up."""
    screen, effect = call.screen, focus.effect
    tapped = focus.tapped.box if focus.tapped else None
    caret = focus.caret or screen.find_caret()
    if caret and tapped and not focus.caret and not caret.shares_line_with(tapped):
        caret = screen.find_caret()  # something that was still settling can pass for one
    if caret:
        return caret
    if tapped and not effect.changed:
        return tapped
    # A caret at the start of an empty field can be lost in the field's outline.
    if tapped and screen.takes_keys and not (effect.scrolled or effect.moved):
        kept = [e for e in screen.seen.below_status_bar if e.label and e not in effect.appeared]
        if tapped.y < _ABOVE_KEYS and kept:
            return tapped
    return None


def shows_dots(call: ToolCall) -> bool:
    """Whether the field with the caret shows its last characters as dots."""
    from physiclaw.vision.dots import has_dots_before  # OpenCV is slow to load

    screen = call.screen
    if not (caret := screen.find_caret()):
        return False
    return screen.wait_until(lambda _: has_dots_before(caret, screen.pixels()), _DOTS_S)
