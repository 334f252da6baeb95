"""Split a line that OCR read as one into the things that can be tapped apart.

The detector joins a row of keys, a symbol and its caption, or a sentence and the link that ends
it. A tap on the middle of such a line would miss each of them.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.vision.detection import Detection, Mark
from physiclaw.vision.pictures import Picture, Plane

# Gaps, in heights of the line's letters. A space between words is about 0.3.
_APART = 0.95
_AFTER_SYMBOL = 0.42
_BETWEEN_COLOURS = 0.22
_WIDE_PUNCTUATION = 0.6
# Likewise: the shortest phrase that can hold a picture, and how far that reaches from either end.
_WITH_PICTURE, _FROM_START, _FROM_END = 1.5, 0.9, 1.1
# What OCR makes of a magnifier, a chevron, a cross or a radio button before a caption.
_SYMBOLS = set("Qa<>く〈〉‹›×√✓○◎□口⊗←→")
# A back button's chevron and a search field's magnifier stand as near their words as a space.
_CHEVRON_OR_MAGNIFIER = re.compile(r"(?:[<く〈‹] ?|Q )[A-Z\u4e00-\u9fff]")
# In a line this many heights long, a row of pixels with ink on more of its length is a rule.
_LONG_LINE, _RULE = 3, 0.95
# An underline is so many heights long. The letters' bodies have this share of the most strokes.
_SHORTEST_LINK, _BODY = 2, 0.4
# It ends at a gap if it runs under so much more of one side than of the other.
_MOSTLY = 0.7
# Ink has this share of the line's contrast, and two colours with a smaller cosine differ.
_FAINTEST, _SAME_COLOUR = 0.3, 0.95
# The rest were tuned on real screens. Above these confidences a letter, or any other character, is
# no picture. Below the third it is in doubt, and below the fourth it is no dense ideograph.
_SURE_LETTER, _SURE_OTHER, _IN_DOUBT, _IDEOGRAPH = 0.85, 0.98, 0.95, 0.4
# A picture has ink on more of its square than this.
_FILLED = 0.5
# By the number of signs that it is a picture: the chance of being text that it must stay below.
_MOST_LIKE_TEXT = {2: 0.3, 3: 0.7}
# The confidence of a character that turned out to be a picture.
_NO_TEXT = 0.1


class Character(NamedTuple):
    text: str
    x: float
    conf: float
    steps: int


def _is_wide_punctuation(text: str) -> bool:
    """Chinese punctuation brings most of a character's width of empty space with it."""
    return unicodedata.category(text[0])[0] == "P" and (
        unicodedata.east_asian_width(text[0]) in "FWA" or text in ",:;!?()"
    )


def _mid_word(characters: list[Character], x: float) -> bool:
    before = [c.text for c in characters if c.x < x]
    after = [c.text for c in characters if c.x >= x]
    pair = "".join(before[-1:] + after[:1])
    return pair.isascii() and pair.isalnum()


def _other_colour(left: Plane, right: Plane) -> bool:
    a, b = left.sum(axis=0), right.sum(axis=0)
    return bool(a @ b < _SAME_COLOUR * np.linalg.norm(a) * np.linalg.norm(b))


def _underlined(contrast: Plane, size: float) -> Plane:
    """For each column, whether a rule runs close under the letters there."""
    strokes = np.abs(np.diff(contrast, axis=1)).mean(axis=1)  # a rule has none
    baseline = np.flatnonzero(strokes >= _BODY * strokes.max())[-1]
    below = contrast[baseline + 1 : baseline + 2 + round(size / 5)].max(axis=0, initial=0)
    is_inked = (below > _FAINTEST * np.percentile(contrast, 98)).astype(np.uint8)[None]
    # A browser breaks the rule around a letter's tail.
    joined = cv2.morphologyEx(is_inked, cv2.MORPH_CLOSE, np.ones((1, round(size / 5) | 1)))
    long = np.ones((1, round(_SHORTEST_LINK * size) | 1))
    columns: Plane = cv2.morphologyEx(joined, cv2.MORPH_OPEN, long, borderValue=0)[0]
    return columns


class Ink(NamedTuple):
    """How far each pixel of a line is from the paper: in each colour, and in the furthest."""

    colours: Plane
    contrast: Plane

    @classmethod
    def of(cls, line: Picture) -> Ink:
        smooth = cv2.GaussianBlur(line, (0, 0), 0.6).astype(np.float32)
        edges = np.concatenate([smooth[:, :2], smooth[:, -2:]], axis=1)
        colours = smooth - np.median(edges, axis=(0, 1))
        blue, green, red = cv2.split(np.abs(colours))
        return cls(colours, cv2.max(cv2.max(blue, green), red))


def split_line(
    seen: Ink, line: Rect, characters: list[Character], look: Callable[[Rect], Mark]
) -> list[Detection]:
    solid = [c for c in characters if c.text.strip()]
    if not solid:
        return []
    colours, contrast = seen
    ink = contrast > _FAINTEST * np.percentile(contrast, 98)
    if ink.shape[1] > _LONG_LINE * len(ink):  # a rule or a window's edge would bridge every gap
        ink[ink.mean(axis=1) > _RULE] = False
    rows = np.flatnonzero(ink.any(axis=1))
    columns = np.flatnonzero(ink[len(ink) // 6 : len(ink) * 5 // 6].any(axis=0))
    if not len(columns):
        return []
    size = float(np.clip(rows[-1] - rows[0], 0.6 * line.height, 0.8 * line.height))
    tint = (colours * ink[..., None]).sum(axis=0)
    reach, underlined = round(size * 1.5), _underlined(contrast, size)

    # In a fixed-width font a space is as wide as a letter, with the letters' margins besides.
    steps = np.diff(columns)
    pitch = steps[steps < size / 2].sum() / len(solid) / size
    apart = max(_APART, 1.9 * pitch) if all(c.text.isascii() for c in solid) else _APART

    has_glyph = _CHEVRON_OR_MAGNIFIER.match("".join(c.text for c in characters).strip())
    starts, ends = [int(columns[0])], []
    for i in np.flatnonzero(np.diff(columns) > _BETWEEN_COLOURS * size).tolist():
        end, start = int(columns[i]) + 1, int(columns[i + 1])
        before = [c.text for c in solid if starts[-1] - size / 2 <= c.x < (end + start) / 2]
        after = [c.text for c in solid if c.x >= (end + start) / 2]
        gap = (start - end) / size
        spaced = any(_is_wide_punctuation(text) for text in before[-1:] + after[:1])
        symbol = any(set(side) <= _SYMBOLS and len(side) <= 1 for side in (before, after))
        sides = np.s_[max(0, end - reach) : end], np.s_[start : start + reach]
        link = (
            all(sum(map(str.isalnum, side)) > 1 for side in (before, after))
            and not _mid_word(characters, (end + start) / 2)
            and (
                _other_colour(*(tint[side] for side in sides))
                or abs(np.subtract(*(underlined[side].mean() for side in sides))) > _MOSTLY
            )
        )
        caption = symbol and (gap > _AFTER_SYMBOL or (has_glyph and len(after) == len(solid) - 1))
        if gap > max(apart, _APART + _WIDE_PUNCTUATION * spaced) or caption or link:
            ends.append(end)
            starts.append(start)
    ends.append(int(columns[-1]) + 1)

    def square_at(left: float) -> Rect:
        return Rect(line.left + left, line.y - size / 2, line.left + left + size, line.y + size / 2)

    def is_picture(character: Character, left: float, rest: slice) -> bool:
        """Whether an emoji or an icon, which begins at `left`, was read as this character."""
        cell = np.s_[max(0, round(left)) : round(left + size)]
        sure = _SURE_LETTER if character.text.isascii() else _SURE_OTHER
        if character.text in "()[]%.,:/" or character.conf > sure:
            return False
        coloured = _other_colour(tint[cell], tint[rest])
        # A Chinese character of many strokes fills its square as a picture does.
        dense = character.conf > _IDEOGRAPH and all(c.text >= "\u4e00" for c in solid)
        filled = not dense and ink[rows[0] : rows[-1] + 1, cell].mean() > _FILLED
        signs = sum((coloured, filled, character.conf < _IN_DOUBT))
        return signs > 1 and look(square_at(left)).text < _MOST_LIKE_TEXT[signs]

    cuts = [-np.inf, *((a + b) / 2 for a, b in zip(ends, starts[1:], strict=False)), np.inf]
    phrases = []
    for i, (start, end) in enumerate(zip(starts, ends, strict=True)):
        inside = [c for c in characters if cuts[i] <= c.x < cuts[i + 1]]
        inked, step = [c for c in inside if c.text.strip()], round(size)
        if len(inked) > 1 and end - start > _WITH_PICTURE * size:
            first, last = inked[0], inked[-1]
            if last.x > end - size * _FROM_END > inked[-2].x - size / 4 and is_picture(
                last, end - size, np.s_[start : end - step]
            ):
                inside, end = [c for c in inside if c is not last], end - step
                phrases.append(Detection(square_at(end), _NO_TEXT, last.text))
            elif (
                first.text not in "+-−"
                and first.x < start + size * _FROM_START < inked[1].x
                and is_picture(first, start, np.s_[start + step : end])
            ):
                phrases.append(Detection(square_at(start), _NO_TEXT, first.text))
                inside, start = [c for c in inside if c is not first], start + step
        label = "".join(c.text for c in inside)
        if underlined[start:end].sum() > _MOSTLY * (end - start) and not re.search("[@/]", label):
            label = " ".join(label.replace("_", " ").split())  # a space with the rule under it
        if label := label.strip(" |"):  # a caret is read as "|"
            left = line.left + max(0, start - size / 5)
            right = line.left + min(line.width, end + size / 5)
            conf = fmean(c.conf for c in inside if c.text.strip())
            phrases.append(Detection(Rect(left, line.top, right, line.bottom), conf, label))
    return phrases
