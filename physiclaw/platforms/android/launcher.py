"""Find an app: on the launcher's pages, in its drawer, or through its search."""

from __future__ import annotations

import re

from physiclaw.errors import TargetError
from physiclaw.gestures import Aim, Swipe
from physiclaw.listing import Element, Listing, quote
from physiclaw.platforms.android import gestures
from physiclaw.platforms.android.keyboard import find_keyboard
from physiclaw.platforms.android.navigation import back, go_home
from physiclaw.platforms.android.screens import is_same_page
from physiclaw.platforms.app_names import app_names
from physiclaw.platforms.platform import Navigator

_MOST_PAGES, _RESULTS_S = 6, 2
# Back closes the keyboard, the search and the drawer, in turn.
_TO_CLOSE_SEARCH = 3
# Of the screen: an icon before a result is taller than the first, and within the second of it.
_RESULT_ICON, _BEFORE_NAME = 0.028, 0.08
# An icon is within the first of being centred on its name, and within the second above it.
_OFF_NAME, _ABOVE_NAME = 0.04, 0.09
_SEARCH = re.compile(r"\W?Q? ?(search.*|搜索.*|finder search)", re.IGNORECASE)


def _has_icon_before(name: Element, listing: Listing) -> bool:
    """A suggestion for the web has only a magnifier there, and so has the search field."""
    return any(
        len(e.label) <= 1
        and e.name != "search"
        and e.bbox.height > _RESULT_ICON
        and e.bbox.top < name.bbox.y < e.bbox.bottom
        and -_BEFORE_NAME < name.bbox.left - e.bbox.right < _BEFORE_NAME
        for e in listing.elements
    )


def _has_mark_above(name: Element, listing: Listing) -> bool:
    """Often only a part of an icon gets a box."""
    x, y = name.bbox.centre
    marks = (e.bbox for e in listing.elements if len(e.label) <= 1)
    return any(abs(box.x - x) < _OFF_NAME and 0 < y - box.y < _ABOVE_NAME for box in marks)


def app_in(listing: Listing, name: str) -> Element | None:
    """The dock's icons have no names, so those apps are found by a search."""
    rows = [e for each in app_names(name) for e in listing.find_all(each)]
    # Neither what was typed, nor the keyboard's suggestion.
    bottom = keyboard.top if (keyboard := find_keyboard(listing)) else 1
    rows = [e for e in rows if listing.layout.title_bar < e.bbox.y < bottom]
    apps = [e for e in rows if _has_mark_above(e, listing)]
    if listing.screen == "home":  # a dark icon on dark wallpaper gets no box
        names = [e.bbox for e in listing.elements if e.label and _has_mark_above(e, listing)]
        apps += [e for e in rows if any(map(e.bbox.shares_line_with, names))]
    else:
        apps += [e for e in rows if _has_icon_before(e, listing)]
        # A search's only result, whose icon got no box. A suggestion has symbols on its line.
        beside = (e for row in rows for e in listing.elements if e.bbox.shares_line_with(row.bbox))
        apps += rows if listing.screen == "keyboard" and len(list(beside)) == 1 else []
    return next(iter(apps), None)


def _turn(phone: Navigator, stroke: Swipe) -> bool:
    """Whether another page came."""
    before = phone.seen
    phone.make(stroke)
    return not is_same_page(before, phone.seen)


def _search(phone: Navigator, name: str) -> Element | None:
    if phone.seen.screen != "keyboard":
        if not (
            field := next((e for e in phone.seen.elements if _SEARCH.fullmatch(e.label)), None)
        ):
            return None
        phone.press(field)
    if not phone.wait_until(lambda now: now.screen == "keyboard", _RESULTS_S):
        return None
    phone.search_for(name)
    phone.wait_until(lambda now: app_in(now, name), _RESULTS_S)
    return app_in(phone.seen, name)


def find_app(phone: Navigator, name: str) -> Aim:
    found = app_in(phone.seen, name)
    for stroke in (gestures.NEXT_PAGE, gestures.PREVIOUS_PAGE):
        for _ in range(_MOST_PAGES):
            if found or not _turn(phone, stroke):
                break
            if phone.seen.screen != "home":  # a feed of news lies before the first page
                phone.make(gestures.NEXT_PAGE)
                go_home(phone)
                break
            found = app_in(phone.seen, name)
    if not found:
        phone.make(gestures.UP)
        found = app_in(phone.seen, name) or _search(phone, name)
    if not found:
        for _ in range(_TO_CLOSE_SEARCH):
            if phone.seen.screen != "home":
                back(phone)
        reason = f"neither the launcher nor its search shows an app called {quote(name)}"
        raise TargetError(reason, "Check the name, as the phone spells it.")
    return Aim.at(found)
