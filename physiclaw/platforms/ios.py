"""Recognise the screens and keyboards of iOS, in English and Chinese."""

from __future__ import annotations

import re

from physiclaw.listing import Element, Listing, ScreenPoint
from physiclaw.listing.keys import index_letters

HOME_BAR = ScreenPoint(0.5, 0.97)
CLEAR_OF_KEYS = ScreenPoint(0.5, 0.3)
PASTE, SELECT_ALL = ("Paste", "粘贴", "貼上"), ("Select All", "全选", "全選")
_PASSCODE_PROMPT = re.compile(r"enter ?passcode|输入密码|輸入密碼", re.IGNORECASE)
_LOCK_HINT = re.compile(
    r"swipe ?up ?to|iphone ?(is ?)?(unavailable|disabled)|向上轻扫|不可用", re.IGNORECASE
)


def keys(listing: Listing) -> dict[str, Element]:
    """What might be a key, by its character. Of two alike it is the lower: the other was typed."""
    index = index_letters(listing.elements)
    found = {
        e.label: e
        for e in listing.elements
        if len(e.label) == 1 and not e.blocked and e not in index
    }
    ring = found.get("O") or found.get("o")
    if ring and sum(map(str.isdecimal, found)) == 9:  # among digits, a ring is a zero
        found.setdefault("0", ring)
    if space := [e for e in listing.elements if e.label in ("space", "空格")]:
        found[" "] = space[-1]
    return found


def digit_keys(listing: Listing) -> dict[str, Element]:
    return {key: e for key, e in keys(listing).items() if key.isdecimal()}


def keyboard(listing: Listing) -> list[Element]:
    """The keys of a keyboard or a keypad: rows of single characters. Empty if neither shows."""
    letters = [e for e in keys(listing).values() if e.bbox.y > 0.5 and not e.label.isdecimal()]
    digits = list(digit_keys(listing).values())
    for group, fewest, in_a_row in ((letters, 15, 7), (digits, 8, 3)):
        rows = [sum(e.bbox.shares_line_with(other.bbox) for other in group) for e in group]
        if len(group) >= fewest and sum(n >= in_a_row for n in rows) >= 2 * in_a_row:
            return group
    return []


def asks_for_passcode(listing: Listing) -> bool:
    """An app can draw this as well as iOS can."""
    prompts = any(_PASSCODE_PROMPT.search(e.label) for e in listing.elements)
    return prompts and len(digit_keys(listing)) >= 8


def looks_locked(listing: Listing) -> bool:
    return asks_for_passcode(listing) or any(
        _LOCK_HINT.search(e.label)
        or (re.fullmatch(r"\d\d?:\d\d", e.label) and e.bbox.height > 0.06)
        for e in listing.elements
    )
