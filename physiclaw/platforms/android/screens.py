"""Which of the system's screens is this? Every maker draws them its own way."""

from __future__ import annotations

import re
from dataclasses import replace

from physiclaw.listing import Element, Listing, Rect, Screen
from physiclaw.platforms.android.keyboard import find_keyboard
from physiclaw.platforms.pin_pad import shows_digits
from physiclaw.platforms.pixels import Pixels

# Of the screen. A dock stands below this, and has at least three icons, over half of the width.
_DOCK_FROM, _FEWEST_IN_DOCK, _DOCK_SPAN = 0.78, 3, 0.5
# The detector's box for an app's icon (launcher_pixel, launcher_coloros). A tab's icon is smaller.
_ICON_WIDTHS, _ICON_HEIGHTS = (0.12, 0.27), (0.055, 0.14)
# Above a dock, icons have names. More than so many without are photographs, or a calculator's keys.
_MOST_UNNAMED, _NAME_WITHIN = 3, 0.075
# A lock screen's clock is taller than this, and it has no more lines of words than the second.
_LARGE_CLOCK, _MOST_ON_LOCK = 0.06, 22
# Of the screen's height: the buttons of recents stand below this.
_UNDER_CARDS = 0.7
# With one of these in its title bar, a page is an app's. A launcher has no such bar.
_APP_BAR_ICONS = ("back", "down", "menu", "more")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", " ?"), re.IGNORECASE)


_TIME = re.compile(r"\d[:.：][0-5]\d(?! ?[KM])")  # not the network's speed
_CLOCK = re.compile(r"\d\d?\W?\d?\d?( ?[AP]M)?")
_LOCK_HINT = _words(r"swipe (up )?to (open|unlock|enter)|.{0,4}滑.{0,4}解锁")
EMERGENCY = _words(r"emergency( call)?|紧急(呼叫|电话|情况)")
_RECENTS = _words(
    r"(clear|close) all|no recent(ly used)? (items|apps)"
    r"|(清除|关闭)全部|全部(清除|关闭)|近期没有任何内容"
)
_ANSWERS = _words(
    r"while using the app|only this time|don.?t allow|allow|deny"
    r"|(仅|始终|本次).{0,8}(允许|一次)|允许|不允许|拒绝"
)


def says(listing: Listing, words: re.Pattern[str]) -> list[Element]:
    return [e for e in listing.elements if words.fullmatch(e.label)]


def is_same_page(one: Listing, other: Listing, share: float = 0.5) -> bool:
    """By the `share` of their words that they have in common. A clock or a widget may change."""
    first, second = (
        {e.label for e in each.below_status_bar if len(e.label) > 1} for each in (one, other)
    )
    return len(first & second) > share * len(first | second)


def has_status_clock(listing: Listing) -> bool:
    """It is at either end of the bar. The lock screen has the carrier's name there instead."""
    return any(
        e.bbox.y < listing.layout.status_bar and _TIME.search(e.label) for e in listing.elements
    )


def _has_name(icon: Element, listing: Listing) -> bool:
    x, y = icon.bbox.centre
    names = (e.bbox for e in listing.elements if len(e.label) > 1)
    return any(box.left < x < box.right and 0 < box.y - y < _NAME_WITHIN for box in names)


def _has_dock(listing: Listing) -> bool:
    """A row of large icons at the bottom. An app's tabs are smaller, and have words under them."""
    low = [e for e in listing.elements if e.bbox.y > _DOCK_FROM]
    large = [
        e
        for e in listing.elements
        if len(e.label) <= 1
        and _ICON_WIDTHS[0] < e.bbox.width < _ICON_WIDTHS[1]
        and _ICON_HEIGHTS[0] < e.bbox.height < _ICON_HEIGHTS[1]
    ]
    icons = [e for e in large if e in low]
    named = [_has_name(e, listing) for e in large if e not in low]
    if named.count(False) > max(_MOST_UNNAMED, named.count(True)):
        return False
    row = max(
        ([e for e in icons if e.bbox.shares_line_with(i.bbox)] for i in icons), key=len, default=[]
    )
    if (
        len(row) < _FEWEST_IN_DOCK
        or max(e.bbox.x for e in row) - min(e.bbox.x for e in row) < _DOCK_SPAN
    ):
        return False
    words = [e for e in low if len(e.label) > 1 and e.bbox.y > row[0].bbox.y]
    return len(words) <= 1  # a search bar may have one


def _has_app_bar(listing: Listing) -> bool:
    layout = listing.layout
    in_bar = (e for e in listing.below_status_bar if e.bbox.bottom < layout.title_bar)
    return any(e.name in _APP_BAR_ICONS for e in in_bar)


def _is_recents(listing: Listing) -> bool:
    low = Listing(tuple(e for e in listing.elements if e.bbox.y > _UNDER_CARDS))
    on_pixel = all(low.find_all(word) for word in ("Screenshot", "Select"))
    middle = (e for e in says(listing, _RECENTS) if e.bbox.is_centred)
    return on_pixel or any(middle)


def _is_lock_screen(listing: Listing) -> bool:
    texts = [e for e in listing.below_status_bar if len(e.label) > 1]
    has_clock = any(e.bbox.height > _LARGE_CLOCK and _CLOCK.fullmatch(e.label) for e in texts)
    return bool(says(listing, _LOCK_HINT)) or (has_clock and len(texts) <= _MOST_ON_LOCK)


def _kind(listing: Listing) -> Screen | None:
    is_open = has_status_clock(listing)
    if says(listing, EMERGENCY) and not is_open:
        return "passcode" if shows_digits(listing) else "lock"
    if len(says(listing, _ANSWERS)) > 1:
        return "alert"
    if find_keyboard(listing):
        return "keyboard"
    if _is_recents(listing):
        return "switcher"
    if _has_dock(listing) and not _has_app_bar(listing):
        return "home"
    return "lock" if not is_open and _is_lock_screen(listing) else None


def recognised(listing: Listing, picture: Pixels, button: Rect | None = None) -> Listing:
    return replace(listing, screen=_kind(listing))
