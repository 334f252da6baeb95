"""Give a field the focus, and make sure that it is the one that was named."""

from __future__ import annotations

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
_DOTS_S = 3  # a phone shows the last character of a password for up to 2 s


class Focus(NamedTuple):
    """What was `tapped` to get it, and the tap's `effect`. The `caret`, if it was looked for."""

    tapped: Aim | None = None
    effect: Diff = Diff()
    caret: Box | None = None
    is_in_doubt: bool = False
    """Another field may have kept it."""


def _refusal(reason: str) -> PhysiclawError:
    recovery = "Name the field itself in `into`: its placeholder, its id, or `below` its caption."
    return TypingError(f"{reason}, so nothing was typed", recovery)


def focus(call: ToolCall, into: Target | None) -> Focus:
    """A tap that misses leaves the caret in the field that had it before."""
    if not into:
        return Focus()
    screen = call.screen
    screen.look_first()
    had_keys, gestures = screen.takes_keys, len(call.gestures)
    old = screen.find_caret() if had_keys else None
    aim = call.aim(into)
    old = old if len(call.gestures) == gestures else None  # the page was scrolled since
    effect = call.perform(Gesture.press(aim))
    if not had_keys:
        return Focus(aim, effect)
    if not (caret := screen.find_caret()):
        is_ignored = not effect.changed and (old or screen.keyboard)
        return Focus(aim, effect, is_in_doubt=bool(is_ignored))
    has_moved = old and (
        abs(old.y - effect.scrolled - caret.y) > caret.height / 2
        or abs(old.x - caret.x) > _OTHER_FIELD
    )
    if not (has_moved or is_at(caret, aim, effect.scrolled, screen.seen)):
        raise _refusal(f"{aim.name} was tapped, but the caret is in another field")
    return Focus(aim, effect, caret)


def is_at(place: Box, aim: Aim, scrolled: float, listing: Listing) -> bool:
    """Whether `place` is in what was aimed at, beside it, or in the field just under it."""
    (width_pt, height_pt), box = listing.layout.size_pt, aim.box
    top, bottom = box.top - scrolled, box.bottom - scrolled
    if place.right < box.left - _INDENT_PT / width_pt and aim.element:
        return False
    if place.top < bottom and top < place.bottom:
        return True
    between = (e for e in listing.elements if e.label and bottom < e.bbox.y < place.top)
    return 0 < (place.y - bottom) * height_pt < _CAPTION_PT and not any(between)


def require_sure(focus: Focus) -> None:
    """Keys go to whichever field has the focus."""
    if focus.is_in_doubt and focus.tapped:
        raise _refusal(f"{focus.tapped.name} was tapped, but no caret shows that it took the focus")


def place_of(call: ToolCall, focus: Focus) -> Box:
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
    raise _refusal("no field has a caret")


def shows_dots(call: ToolCall) -> bool:
    """Whether the field with the caret shows its last characters as dots."""
    from physiclaw.vision.dots import has_dots_before  # OpenCV is slow to load

    screen = call.screen
    if not (caret := screen.find_caret()):
        return False
    return screen.wait_until(lambda _: has_dots_before(caret, screen.pixels()), _DOTS_S)
