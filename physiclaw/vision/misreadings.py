"""Put right what OCR is known to make of a caret and of a dollar sign."""

from __future__ import annotations

import re
from collections.abc import Callable

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.detection import Mark
from physiclaw.vision.phrases import Character, Ink
from physiclaw.vision.pictures import INK, Picture

_STROKES = "lI1|!i]丨"
_HANGS_BELOW = re.compile(r"[jJfQ@$(){}/\[（）]|[^\x00-\x7f丨]")
_MAYBE_DOLLAR = re.compile(r"(?<![\w$.,:/])(?:[Ss](?= ?\d)|[58](?=\d[\d,]*\.\d\d))")
# A caret is at least this share of the line's height, and hangs this share of its own below it.
_SHORTEST_CARET, _OVERHANG = 0.45, 0.11
# It has the first share of the line's contrast, and a character within the second share of its
# height is beside it. Down to the baseline, a row has the third share of the fullest row's ink.
_FAINTEST, _BESIDE, _BODY = 0.15, 0.55, 0.3
# The chance of a $ that overrules a digit, and an S.
_OVER_DIGIT, _OVER_S = 0.95, 0.6


def without_caret(line: Picture, seen: Ink, characters: list[Character]) -> Picture | None:
    """`line` less any thin bar that is as tall as the letters and hangs below them too."""
    colours, contrast = seen
    strongest = cv2.dilate(contrast.max(axis=0, keepdims=True), np.ones((1, 3), np.uint8))
    ink = (contrast > INK * strongest) & (contrast > _FAINTEST * contrast.max())
    x = int(ink.sum(axis=0).argmax())
    rows = np.flatnonzero(ink[:, x])
    if len(rows) < _SHORTEST_CARET * len(line) or rows[-1] - rows[0] >= len(rows):
        return None
    near = {c.text for c in characters if abs(c.x - x) < _BESIDE * len(rows)}
    if any(map(_HANGS_BELOW.match, near)) and not near & set(_STROKES):
        return None
    half = max(1, round(len(rows) / 11))
    letters = contrast > INK * contrast.max()
    bar = np.s_[max(0, x - 2 * half) : x + 2 * half + 1]
    letters[:, bar] = False
    if not (filled := letters.sum(axis=1)).any():
        return None
    top, baseline = np.flatnonzero(filled)[0], np.flatnonzero(filled > _BODY * filled.max())[-1]
    if rows[0] >= top or rows[-1] < baseline + _OVERHANG * len(rows):
        return None
    # Where it stands clear of the letters, the bar shows how much to take away beside them.
    clear = rows[(rows < top) | (rows > baseline)]
    fullest = clear[contrast[clear, x].argmax()]
    across = colours[fullest, bar]
    down = np.minimum(1.3, contrast[:, x] / contrast[fullest, x])
    cleaned = line.copy()
    cleaned[:, bar] = np.clip(
        np.median(line, axis=(0, 1)) + colours[:, bar] - down[:, None, None] * across, 0, 255
    )
    return cleaned


def was_caret(without: list[Character], with_bar: list[Character]) -> bool:
    """Whether the bar had been read as a stroke, or had made a letter doubtful."""
    before, after = ("".join(c.text for c in each) for each in (with_bar, without))
    if any(before[:i] + before[i + 1 :] == after for i, c in enumerate(before) if c in _STROKES):
        return True
    surest = min((c.conf for c in without), default=0)
    # A bar that touches a letter is read as a stroke, and spoils that letter too.
    is_one_more = len(before) == len(after) + 1 and before[-1] in _STROKES
    return surest > min((c.conf for c in with_bar), default=0) + (0 if is_one_more else 0.1)


def with_dollars(
    characters: list[Character], line: Rect, look: Callable[[Rect], Mark]
) -> list[Character]:
    """In small print the bar of a $ is lost, and leaves an S, a 5 or an 8."""
    text, half = "".join(c.text[0] for c in characters), 0.3 * line.height
    for found in _MAYBE_DOLLAR.finditer(text):
        x = line.left + (character := characters[found.start()]).x
        mark = look(Rect(x - half, line.y - half, x + half, line.y + half))
        is_a_price = re.fullmatch(r"S\d[\d,]*\.\d\d", text)  # nothing else is written so
        least = _OVER_DIGIT if found[0].isdecimal() else _OVER_S
        if is_a_price or (mark.kind == "$" and mark.chance > least):
            characters[found.start()] = character._replace(text="$")
    return characters
