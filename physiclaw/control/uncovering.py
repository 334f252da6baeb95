"""Reach a target that lies under the floating button, or under a translucent bar."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from physiclaw.control.bars import may_be_under_bar
from physiclaw.control.observer import Observer
from physiclaw.control.targets import Target
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.gestures import NO_GLIDE, Aim, Swipe
from physiclaw.listing import MIDDLE, Listing, Rect, ScreenPoint

# Of the screen's width: about 2 mm, which is four times a tap's usual error.
_ROOM = 0.03
_SCROLL = 0.14
# So many characters may be listed as an icon, which is then no taller than this.
_MAY_BE_MISSED, _TALLEST_LETTER = 2, 0.04


def clear_part(aim: Aim, button: Rect) -> Aim | None:
    box = aim.box
    if aim.element and aim.element.blocked:
        return None
    if box.right > button.right + _ROOM:
        return replace(aim, box=replace(box, left=button.right))
    return (
        replace(aim, box=replace(box, right=button.left))
        if box.left < button.left - _ROOM
        else None
    )


def _rest_of_row(aim: Aim, button: Rect, listing: Listing) -> Aim | None:
    """A field, and a row that ends in a chevron, take a tap anywhere, such as beside the button."""
    if not (aim.element and aim.element.label) or aim.element.blocked or button.x > MIDDLE:
        return None
    place = replace(aim.box, left=button.right + _ROOM, right=button.right + 3 * _ROOM)
    line = [e for e in listing.elements if e.bbox.top < place.y < e.bbox.bottom]
    fields = (box for box in listing.fields if box.holds(*aim.box.centre))
    is_one_thing = any(e.is_chevron for e in line) or any(f.right > place.right for f in fields)
    is_taken = any(
        e.bbox.left < place.right + _ROOM and e != aim.element
        for e in line
        if e.bbox.right > place.left
    )
    return replace(aim, box=place) if is_one_thing and not is_taken else None


def require_no_hidden_copy(target: Target, aim: Aim, button: Rect, listing: Listing) -> None:
    """Words are read through the button. An icon, or a character or two, may not be."""
    if not aim.element or target.sides or target.bbox or target.id is not None:
        return
    meant = aim.element
    if len(meant.label) > _MAY_BE_MISSED or meant.state or meant.bbox.overlap(button):
        return
    under = (e for e in listing.elements if not e.label and e.bbox.overlap(button))
    if any(e.name == meant.name and e.bbox.height < _TALLEST_LETTER for e in under):
        reason = f"something under AssistiveTouch may be {aim.name} too, so nothing was pressed"
        raise TargetError(reason, "Choose one by its id, or scroll a little first.")


def uncovered(
    target: Target,
    find: Callable[[], Aim],
    screen: Observer,
    button: Rect,
    scroll: Callable[[Swipe], bool],
    move_button: Callable[[], None],
) -> Aim:
    """What `find` gives, or a part of it, once the page or the button is moved if need be."""
    try:
        aim = find()
        if aim.element and may_be_under_bar(aim.box, screen.seen):
            way = 1 if aim.box.y > MIDDLE else -1
            low, high = (ScreenPoint(0.5, 0.5 + each * _SCROLL / 2) for each in (way, -way))
            return find() if scroll(Swipe(low, high, "medium", NO_GLIDE)) else aim
        if not (aim.element and button.holds(*aim.box.centre)):
            return aim
        if part := clear_part(aim, button) or _rest_of_row(aim, button, screen.seen):
            return part
    except PhysiclawError:
        # A tick under the button cannot be seen at all, but the words beside it can.
        beside = screen.seen.find_all(target.words) if target.switch or target.sides else []
        if not any(button.top < e.bbox.y < button.bottom for e in beside):
            raise
    if screen.seen.screen in (None, "keyboard"):
        low, high = (ScreenPoint(0.5, min(0.9, button.y + way * _SCROLL / 2)) for way in (1, -1))
        if scroll(Swipe(low, high, "medium", NO_GLIDE)):
            with suppress(PhysiclawError):  # at its end, a page may have moved too little
                if not button.holds(*(aim := find()).box.centre):
                    return aim
    move_button()
    return find()
