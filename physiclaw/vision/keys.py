"""Read the signs on a row of keys, or an input method's candidates, one by one.

OCR makes nothing of a lone comma. Between two letters it reads it as in any text, so each key's ink
is cut out and set between letters that we draw.
"""

from __future__ import annotations

from functools import cache
from string import digits, punctuation

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from physiclaw.listing import PHONE, Box, Element
from physiclaw.vision.ocr import TextReader
from physiclaw.vision.pictures import Picture

# A row is worked on at this many pixels to a point. A key's print is about so many points large.
_SCALE, _PRINT_PT = 2, 20
# In points: no stroke is thicker than the first, and what is closer than the second is one key's.
_STROKE_PT, _SAME_KEY_PT = 5, 8
# Of the darkest ink in the row. The gaps between keys are fainter, and a full stop is darker.
_INK_SHARE = 0.42
# Levels of grey. With less than this, the row is blank.
_LEAST_INK = 40
_SIGNS = {*digits, *punctuation}
_NEIGHBOURS = ("ah", "en")
# What else a reading may stand for. The sign whose shape fits best is taken.
_OR = {"O": "0", "l": "|1", "I": "|", "i": "\\:|!", "'": "`", "t": "{", "o": "。"}
_OR |= {".": ",", ",": ".", ":": ";", ";": ":"}
# Of a correlation. Ink that fits worse is none of those signs. Two like readings need less.
_LEAST_FIT, _LEAST_FIT_IF_AGREED = 0.6, 0.35
# No font's sign is so many points wider than another's. An ellipsis is, than a full stop.
_OTHER_WIDTH_PT = 6
# Chinese punctuation stands in the left half of its square, so many points off the key's middle.
_OFF_MIDDLE_PT = 2.2
_FULL_WIDTH = dict(zip(",?!:;。", "，？！：；。", strict=True))
# Levels of grey by which the gap between two keys is darker than they are.
_GAP = 10


def _ink(grey: Picture) -> Picture:
    """How much darker than its surroundings each pixel is; on a dark keyboard, how much lighter."""
    darkest, usual, lightest = np.percentile(grey, (0.2, 50, 99.8))
    hat = cv2.MORPH_BLACKHAT if usual - darkest > lightest - usual else cv2.MORPH_TOPHAT
    ink: Picture = cv2.morphologyEx(grey, hat, np.ones((_STROKE_PT * _SCALE + 1,) * 2, np.uint8))
    return ink


def _centred(ink: Picture) -> Picture:
    """Only its height tells a full stop from a hyphen, so the row's tall signs set the middle."""
    _, _, stats, middles = cv2.connectedComponentsWithStats(_marks(ink))
    heights = stats[:, cv2.CC_STAT_HEIGHT]
    tall = middles[(heights > _PRINT_PT * _SCALE / 2) & (heights < len(ink)), 1]
    return np.roll(ink, round(len(ink) / 2 - np.median(tall)), axis=0) if len(tall) else ink


def _marks(ink: Picture) -> Picture:
    return (ink > max(_LEAST_INK, _INK_SHARE * ink.max())).astype(np.uint8)


def _keys_ink(ink: Picture) -> list[tuple[int, int, Picture]]:
    """Where each key's ink begins and ends, and that ink alone."""
    marks = _marks(ink)
    count, blobs, stats, _ = cv2.connectedComponentsWithStats(marks)
    for blob in range(1, count):
        if stats[blob, cv2.CC_STAT_HEIGHT] == len(ink):  # the side of a key
            marks[blobs == blob] = 0
    gap = np.ones((1, _SAME_KEY_PT * _SCALE + 1), np.uint8)
    columns = cv2.morphologyEx(
        marks.max(axis=0, keepdims=True), cv2.MORPH_CLOSE, gap, borderValue=0
    )[0]
    spans = np.flatnonzero(np.diff(columns, prepend=0, append=0)).reshape(-1, 2).tolist()
    near = ink * cv2.dilate(marks, np.ones((2 * _SCALE + 1,) * 2, np.uint8))
    return [(a, b, near[:, max(0, a - _SCALE) : b + _SCALE]) for a, b in spans]


@cache
def _letter(letter: str, height: int) -> Picture:
    font = ImageFont.load_default(_PRINT_PT * _SCALE)
    drawn = Image.new("L", (round(font.getlength(letter)) + 2 * _SCALE, height))
    ImageDraw.Draw(drawn).text((_SCALE, height / 2), letter, 255, font, "lm")
    return cv2.GaussianBlur(np.asarray(drawn), (0, 0), 0.6 * _SCALE)


def _read(ink: Picture, reader: TextReader, neighbours: str) -> str:
    first, last = (_letter(each, len(ink)) for each in neighbours)
    sign = cv2.normalize(ink, np.empty_like(ink), 0, int(first.max()), cv2.NORM_MINMAX)
    line = np.pad(np.hstack([first, sign, last]), ((0, 0), (4 * _SCALE,) * 2))
    found = [
        c for c in reader.characters(cv2.cvtColor(255 - line, cv2.COLOR_GRAY2BGR)) if c.text != " "
    ]
    return "".join(c.text for c in found[1:-1])


def _fit(ink: Picture, sign: str) -> float:
    """How like our own drawing of `sign` it is, give or take a shift and a font's weight."""
    drawn, room = _letter(sign, len(ink)), _SAME_KEY_PT * _SCALE
    widths = sorted(np.ptp(np.flatnonzero(each.max(0) > each.max() / 2)) for each in (ink, drawn))
    if widths[1] - widths[0] > _OTHER_WIDTH_PT * _SCALE:
        return 0
    wide = np.pad(drawn, ((_SCALE * 3,) * 2, (ink.shape[1] + room,) * 2))
    large, small = (
        cv2.GaussianBlur(each.astype(np.float32), (0, 0), 0.6 * _SCALE)
        for each in (wide, np.pad(ink, ((0, 0), (room,) * 2)))
    )
    return float(cv2.matchTemplate(large, small, cv2.TM_CCOEFF_NORMED).max())


def _gaps(grey: Picture) -> Picture:
    """The middle of each gap between two keys. There are none if the keys have no outlines."""
    top = grey[: 2 * _SCALE].mean(axis=0, keepdims=True)
    is_gap = cv2.morphologyEx(top, cv2.MORPH_BLACKHAT, np.ones((1, 12 * _SCALE)))[0] > _GAP
    middles: Picture = np.flatnonzero(np.diff(is_gap, prepend=0, append=0)).reshape(-1, 2).mean(1)
    return middles


def _stands_left(middle: float, gaps: Picture) -> bool:
    """Of its key's middle, by the gaps on both sides. A row's last key may have room beside it."""
    before, after = gaps[gaps < middle], gaps[gaps > middle]
    if not (len(before) and len(after)):
        return False
    half = min(np.median(np.diff(gaps)), after[0] - before[-1]) / 2
    return bool(before[-1] + half - middle > _OFF_MIDDLE_PT * _SCALE)


def _label(ink: Picture, reader: TextReader, is_left: bool) -> tuple[str, float]:
    readings = {_read(ink, reader, each) for each in _NEIGHBOURS}
    signs = {sign for each in readings for sign in (each, *_OR.get(each, ""))}
    if is_left and (wide := (readings | signs & {"。"}) & set(_FULL_WIDTH)):
        return _FULL_WIDTH[max(wide)], 1
    is_agreed = len(readings) == 1
    if is_agreed and not (word := readings.pop()).isascii():
        return word, 1
    fit, sign = max(((_fit(ink, each), each) for each in signs & _SIGNS), default=(0, ""))
    return (sign, fit) if fit > (_LEAST_FIT_IF_AGREED if is_agreed else _LEAST_FIT) else ("", 0)


def read_keys(picture: Picture, row: Box, reader: TextReader) -> list[Element]:
    """Digits, signs and what is not ASCII, from left to right. `conf` ranks two that read alike."""
    height, width = picture.shape[:2]
    band, zoom = (
        picture[round(row.top * height) : round(row.bottom * height)],
        _SCALE * PHONE.size_pt[0] / width,
    )
    grey = cv2.resize(
        cv2.cvtColor(band, cv2.COLOR_BGR2GRAY), None, None, zoom, zoom, cv2.INTER_CUBIC
    )
    keys: list[Element] = []
    gaps = _gaps(grey)
    for left, right, ink in _keys_ink(_centred(_ink(grey))):
        box = Box(left / grey.shape[1], row.top, right / grey.shape[1], row.bottom)
        if row.holds(*box.centre):
            label, conf = _label(ink, reader, _stands_left((left + right) / 2, gaps))
            keys += [Element(len(keys), "text", label, box, conf)] if label else []
    return keys
