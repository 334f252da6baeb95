"""The lock screen and its passcode pad."""

from __future__ import annotations

import re

from physiclaw.listing import MIDDLE, Listing, Rect
from physiclaw.platforms.ios import places
from physiclaw.platforms.pin_pad import shows_digits

# After a swipe up Face ID has its turn. The pad then goes after about 8 s without a touch.
FACE_ID_S, PAD_GONE_S = 5, 12
_TIME = re.compile(r"\d\d?[:.]\d\d")
_DATE = re.compile(
    r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ?(\d\d? ?[a-z]{3,}|[a-z]{3,} ?\d\d?)|\d\d?月\d\d?日.*",
    re.IGNORECASE,
)
_HINT = re.compile(
    r"swipe ?up ?to ?(open|unlock)|iphone ?(is ?)?(unavailable|disabled)|向上轻扫.*(打开|解锁)"
    r"|iphone ?(不可用|已停用)",
    re.IGNORECASE,
)
_PROMPT = re.compile(r"enter ?passcode|输入密码|輸入密碼", re.IGNORECASE)
# The date's line, and the part of it that the date takes (lock_screen_ios26). Its words are less
# tall than the large clock, which begins above the third and is within the last of the middle.
_DATE_LINE, _DATE_SPAN = Rect(0, 0.07, 1, 0.14), Rect(0.2, 0, 0.8, 1)
_DATE_HEIGHT, _CLOCK_HEIGHT, _CLOCK_BY, _CLOCK_OFF_MIDDLE = 0.06, 0.07, 0.2, 0.15


def has_status_clock(listing: Listing) -> bool:
    """iOS shows it over nearly every app, and never on the lock screen."""
    in_corner = (e.label for e in listing.elements if places.CLOCK.holds(*e.bbox.centre))
    return any(re.search(r"\d\D?\d\d", label) for label in in_corner)


def is_lock_screen(listing: Listing) -> bool:
    if has_status_clock(listing):
        return False
    texts = [e for e in listing.below_status_bar if e.label]
    # Beside album art the date's line has a small clock in it (lock_screen_media_ios26).
    # Unlike a title bar, it has nothing at its ends.
    line = [
        e
        for e in listing.elements
        if _DATE_LINE.holds(*e.bbox.centre) and e.bbox.height < _DATE_HEIGHT
    ]
    alone = all(
        _DATE_SPAN.holds(*e.bbox.centre) and e.bbox.shares_line_with(line[0].bbox) for e in line
    )
    spelt = " ".join(e.label for e in line).strip()
    has_day = bool(re.search(r"\d", _TIME.sub("", spelt)))
    if alone and (_DATE.fullmatch(spelt) or (_TIME.search(spelt) and has_day)):
        return True
    for clock in (e.bbox for e in texts if _TIME.fullmatch(e.label)):
        large = (
            clock.height > _CLOCK_HEIGHT
            and clock.top < _CLOCK_BY
            and abs(clock.x - MIDDLE) < _CLOCK_OFF_MIDDLE
        )
        near = (e for e in texts if clock.top - 0.04 < e.bbox.y < clock.bottom + 0.04)
        if large and any(e.bbox != clock and re.search(r"\d", e.label) for e in near):
            return True
    return any(_HINT.fullmatch(e.label) and e.bbox.is_centred for e in texts)


def asks_for_passcode(listing: Listing) -> bool:
    """An app can draw this as well as iOS can."""
    prompts = any(_PROMPT.search(e.label) for e in listing.elements)
    return prompts and shows_digits(listing)
