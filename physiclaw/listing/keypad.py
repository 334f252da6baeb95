"""An app's own keys: a pad of digits, or any other lone characters."""

from __future__ import annotations

from string import digits

from physiclaw.listing import Element, Listing
from physiclaw.listing.keys import index_letters

# A pad has three keys to a row. Two of its digits may go unread, and so spoil a row.
_TO_A_ROW, _FEWEST_READ = 3, 8


def lone_characters(listing: Listing) -> dict[str, Element]:
    """What might be a key of an app's own. Of two alike it is the lower: the other was typed."""
    index = index_letters(listing.elements)
    found = {
        e.label: e
        for e in listing.elements
        if len(e.label) == 1 and not e.blocked and e not in index
    }
    ring = found.get("O") or found.get("o")
    if ring and sum(map(str.isdecimal, found)) == len(digits) - 1:  # among digits, a ring is a zero
        found.setdefault("0", ring)
    return found


def keypad(listing: Listing) -> dict[str, Element]:
    """The keys of a pad of digits, in any order. Empty if none shows."""
    keys = {key: e for key, e in lone_characters(listing).items() if key.isdecimal()}
    boxes = [e.bbox for e in keys.values()]
    in_threes = sum(sum(map(box.shares_line_with, boxes)) >= _TO_A_ROW for box in boxes)
    return keys if len(keys) >= _FEWEST_READ and in_threes >= 2 * _TO_A_ROW else {}
