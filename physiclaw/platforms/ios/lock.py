"""The lock screen and its passcode pad."""

from __future__ import annotations

import re

import numpy as np

from physiclaw.listing import MIDDLE, Element, Listing, Rect, ScreenPoint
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
# The date's line, and the part of it that the date takes (lock_screen_ios26). Its words are less
# tall than the large clock, which begins above the third and is within the last of the middle.
_DATE_LINE, _DATE_SPAN = Rect(0, 0.07, 1, 0.14), Rect(0.2, 0, 0.8, 1)
_DATE_HEIGHT, _CLOCK_HEIGHT, _CLOCK_BY, _CLOCK_OFF_MIDDLE = 0.06, 0.07, 0.2, 0.15
# The pad lies between these heights. Its keys are spaced within the ranges, across and down.
_PAD_FROM, _PAD_TO, _ACROSS, _DOWN = 0.3, 0.95, (0.2, 0.32), (0.085, 0.14)
# A key is within the first of its place. Of more keys than the second, one may be misread.
_OFF_GRID, _MANY_KEYS = 0.015, 5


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
    return prompts and len(_digits(listing)) >= _FEWEST_KEYS


def _digits(listing: Listing) -> list[tuple[int, Element]]:
    """Each key that was read, alone or with the letters under it."""
    found = ((_KEY.fullmatch(e.label), e) for e in listing.elements if e.bbox.y > _PAD_FROM)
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
    for left_out in (None, *range(len(read) * (len(read) > _MANY_KEYS))):
        kept = [each for number, each in enumerate(read) if number != left_out]
        if keys := _fit(kept):
            return keys
    return {}


def _fit(read: list[tuple[int, Element]]) -> dict[str, ScreenPoint]:
    columns, rows = np.array([_cell(digit) for digit, _ in read]).reshape(-1, 2).T
    xs, ys = np.array([e.bbox.centre for _, e in read]).reshape(-1, 2).T
    if len({digit for digit, _ in read}) < _FEWEST_KEYS or len(set(rows)) <= 1 or not columns.any():
        return {}
    across = float((xs - 0.5) @ columns / (columns @ columns))
    down, top = np.polyfit(rows, ys, 1).tolist()
    misfit = max(abs(xs - 0.5 - across * columns).max() / 2, abs(ys - top - down * rows).max())
    is_spaced = _ACROSS[0] < across < _ACROSS[1] and _DOWN[0] < down < _DOWN[1]
    if misfit > _OFF_GRID or not (is_spaced and top + 3 * down < _PAD_TO):
        return {}
    cells = {str(digit): _cell(digit) for digit in range(10)}
    return {key: ScreenPoint(0.5 + across * x, top + down * y) for key, (x, y) in cells.items()}
