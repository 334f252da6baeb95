"""The lock screen and its passcode pad."""

from __future__ import annotations

import re

import numpy as np

from physiclaw.listing import PHONE, Element, Listing, ScreenPoint
from physiclaw.platforms.ios import places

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
_LETTERS = ("", "", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ")
_KEY = re.compile(r"(\d) ?([A-Z ]{3,7})?")
_FEWEST_KEYS = 3


def has_status_clock(listing: Listing) -> bool:
    """iOS shows it over nearly every app, and never on the lock screen."""
    in_corner = (e.label for e in listing.elements if places.CLOCK.holds(*e.bbox.centre))
    return any(re.search(r"\d\D?\d\d", label) for label in in_corner)


def is_lock_screen(listing: Listing) -> bool:
    if has_status_clock(listing):
        return False
    texts = [e for e in listing.elements if e.label and e.bbox.y > PHONE.status_bar]
    # The date's line (lock_screen_ios26), with a small clock in it beside album art
    # (lock_screen_media_ios26). Unlike a title bar, it has nothing at its ends.
    line = [e for e in listing.elements if 0.07 < e.bbox.y < 0.14 and e.bbox.height < 0.06]
    alone = all(0.2 < e.bbox.x < 0.8 and e.bbox.shares_line_with(line[0].bbox) for e in line)
    spelt = " ".join(e.label for e in line).strip()
    has_day = bool(re.search(r"\d", _TIME.sub("", spelt)))
    if alone and (_DATE.fullmatch(spelt) or (_TIME.search(spelt) and has_day)):
        return True
    for clock in (e.bbox for e in texts if _TIME.fullmatch(e.label)):
        large = clock.height > 0.07 and clock.top < 0.2 and abs(clock.x - 0.5) < 0.15
        near = (e for e in texts if clock.top - 0.04 < e.bbox.y < clock.bottom + 0.04)
        if large and any(e.bbox != clock and re.search(r"\d", e.label) for e in near):
            return True
    return any(_HINT.fullmatch(e.label) and abs(e.bbox.x - 0.5) < 0.06 for e in texts)


def asks_for_passcode(listing: Listing) -> bool:
    """An app can draw this as well as iOS can."""
    prompts = any(_PROMPT.search(e.label) for e in listing.elements)
    return prompts and len(_digits(listing)) >= _FEWEST_KEYS


def _digits(listing: Listing) -> list[tuple[int, Element]]:
    """Each key that was read, alone or with the letters under it."""
    found = ((_KEY.fullmatch(e.label), e) for e in listing.elements if e.bbox.y > 0.3)
    return [
        (int(key[1]), e)
        for key, e in found
        if key and (key[2] or "").replace(" ", "") in ("", _LETTERS[int(key[1])])
    ]


def _cell(digit: int) -> tuple[int, int]:
    """Its column, from the middle one, and its row."""
    return ((digit - 1) % 3 - 1, (digit - 1) // 3) if digit else (0, 3)


def passcode_keys(listing: Listing) -> dict[str, ScreenPoint]:
    """All ten, if those that were read lie on a telephone's grid. Otherwise none."""
    read = _digits(listing)
    for left_out in (None, *range(len(read) * (len(read) > 5))):  # one of many may be misread
        kept = [each for number, each in enumerate(read) if number != left_out]
        if keys := _fit(kept):
            return keys
    return {}


def _fit(read: list[tuple[int, Element]]) -> dict[str, ScreenPoint]:
    columns, rows = np.array([_cell(digit) for digit, _ in read]).reshape(-1, 2).T
    xs, ys = np.array([e.bbox.centre for _, e in read]).reshape(-1, 2).T
    if len({digit for digit, _ in read}) < _FEWEST_KEYS or len(set(rows)) < 2 or not columns.any():
        return {}
    across = float((xs - 0.5) @ columns / (columns @ columns))
    down, top = np.polyfit(rows, ys, 1).tolist()
    misfit = max(abs(xs - 0.5 - across * columns).max() / 2, abs(ys - top - down * rows).max())
    if misfit > 0.015 or not (
        0.2 < across < 0.32 and 0.085 < down < 0.14 and top + 3 * down < 0.95
    ):
        return {}
    cells = {str(digit): _cell(digit) for digit in range(10)}
    return {key: ScreenPoint(0.5 + across * x, top + down * y) for key, (x, y) in cells.items()}
