"""Give each mark its name and state, from what it looks like and where it stands."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from physiclaw.listing import Rect
from physiclaw.listing.names import ICONS
from physiclaw.vision.found import SURE, Found

# A bin waits for approval, so to miss one is worse than to see one too many.
_SURE_OF_BIN = 0.5
# A larger disc with a tick on it is a button.
_LARGEST_TICK_PT = 38
_TOGGLES: dict[str, tuple[str, Literal["on", "off"]]] = {
    "square tick": ("checkbox", "on"),
    "square": ("checkbox", "off"),
    "round tick": ("checkbox", "on"),
    "ring with dot": ("radio", "on"),
    "ring": ("radio", "off"),
    "switch on": ("switch", "on"),
    "switch off": ("switch", "off"),
}
SEEN_THROUGH_ASSISTIVE_TOUCH = ("check", "switch on", "switch off")
_KNOWN = {*ICONS, *_TOGGLES, "arrow up"}
# What a key's symbol is taken for. A press on Return may send, so it must not pass for Back.
_AS_KEY = {"back": "return", "close": "backspace", "up": "shift"}


def is_known(found: Found, least: float = SURE) -> bool:
    return bool(found.mark and found.mark.chance > least and found.mark.kind in _KNOWN)


def is_toggle(found: Found) -> bool:
    return bool(found.mark and found.mark.kind in _TOGGLES)


def _beside(mark: Found, texts: list[Found]) -> list[Found]:
    box = mark.rect
    return [t for t in texts if abs(t.rect.y - box.y) < box.height / 2 + t.rect.height / 4]


def _named(found: Found, texts: list[Found], point: float) -> Found:
    if not (mark := found.mark):
        return found
    if mark.kind == "delete" and mark.chance > _SURE_OF_BIN:
        return replace(found, name="delete")
    if not is_known(found):
        return found
    if mark.kind not in _TOGGLES:
        return replace(found, name="up" if mark.kind == "arrow up" else mark.kind)
    name, state = _TOGGLES[mark.kind]
    small = min(found.rect.width, found.rect.height) < _LARGEST_TICK_PT * point
    if name == "switch" or (small and _beside(found, texts)):
        return replace(found, name=name, state=state)
    return replace(found, name="check") if "tick" in mark.kind else found


def _in_column(a: Rect, b: Rect, point: float) -> bool:
    return abs(a.x - b.x) < 5 * point


def _as_its_column(found: Found, toggles: list[Rect], point: float) -> Found:
    """In a column of ticks, less evidence makes another one."""
    rect, mark = found.rect, found.mark
    peers = [t for t in toggles if _in_column(rect, t, point) and 0.7 < rect.width / t.width < 1.4]
    if found.name == "check":  # its box may have run into the words and the rule beside it
        peers = [t for t in toggles if abs(rect.left - t.left) < 3 * point]
    if not (mark and peers and mark.kind in _TOGGLES and mark.chance > 0.5):
        return found
    name, state = _TOGGLES[mark.kind]
    return found if name == "switch" else replace(found, name=name, state=state)


def _ends_row(check: Found, texts: list[Found], point: float, size: tuple[int, int]) -> bool:
    """In the title bar a check is a button."""
    box = check.rect
    placed = box.x > 0.8 * size[0] and box.y > 0.13 * size[1]
    return placed and box.height < 30 * point and bool(_beside(check, texts))


def _choices(check: Found, texts: list[Found], marks: list[Found], point: float) -> list[Found]:
    """iOS puts a check at the end of the chosen row, and nothing on the others: their places."""
    first = min(_beside(check, texts), key=lambda text: text.rect.left)
    column = [t for t in texts if abs(t.rect.left - first.rect.left) < 4 * point]
    places = []
    for way in (-1, 1):
        y, pitch = first.rect.y, 0.0
        for row in sorted(column, key=lambda text: way * text.rect.y):
            if (step := way * (row.rect.y - y) / point) < 30:
                continue
            place = replace(
                check.moved(0, row.rect.y - first.rect.y), name="radio", state="off", mark=None
            )
            taken = any(place.rect.overlap(f.rect) for f in (*texts, *marks))
            if step > 68 or taken or (pitch and abs(step - pitch) > 5):
                break
            places.append(place)
            y, pitch = row.rect.y, step
    return places


def _top_of_keys(texts: list[Found], height: int) -> float:
    """Of a keyboard's letters or digits. With no keyboard, the bottom of the screen."""
    keys = [t.rect for t in texts if len(t.label) == 1 and t.rect.y > height / 2]
    in_rows = (key for key in keys if sum(map(key.shares_line_with, keys)) > 7)
    return min((key.top for key in in_rows), default=height)


def with_names(
    marks: list[Found], texts: list[Found], point: float, size: tuple[int, int]
) -> list[Found]:
    marks = [_named(found, texts, point) for found in marks]
    toggles = [m.rect for m in marks if m.name in ("checkbox", "radio")]
    marks = [_as_its_column(m, toggles, point) if m.name in (None, "check") else m for m in marks]
    round_ticks = [m.rect for m in marks if m.state and m.mark and m.mark.kind == "round tick"]
    keys_top = _top_of_keys(texts, size[1])
    result: list[Found] = []
    for found in marks:
        if found.name in _AS_KEY and found.rect.y > keys_top:
            found = replace(found, name=_AS_KEY[found.name])
        elif found.name == "radio" and any(_in_column(found.rect, r, point) for r in round_ticks):
            found = replace(found, name="checkbox")
        elif found.name == "check" and _ends_row(found, texts, point, size):
            found = replace(found, state="on")
            below_title = [text for text in texts if text.rect.y > 0.12 * size[1]]
            result += _choices(found, below_title, marks + result, point)
        result.append(found)
    return result
