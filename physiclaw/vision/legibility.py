"""Tell where there is writing that OCR cannot read, such as Korean, Russian, Thai or Arabic.

The detector finds a line in any script. The reader then gives nothing, or a few doubtful letters of
an alphabet that it knows, so most of the line's ink lies under no character that it is sure of.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from statistics import fmean

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.listing.names import UNREADABLE
from physiclaw.vision.detection import Detection, Mark
from physiclaw.vision.naming import is_known
from physiclaw.vision.parsed import Legibility, Line
from physiclaw.vision.phrases import Character, Ink
from physiclaw.vision.pictures import INK

# The reader's confidence in a character that it knows, and its mean over a line of such. Blur and
# lost accents seldom take that mean as low as the last.
_SURE_OF_CHARACTER, _SURE_OF_LINE, _POOR_LINE = 0.9, 0.95, 0.85
# How far a character's ink reaches from its middle, in heights of the line.
_LETTER_REACH, _IDEOGRAPH_REACH = 0.4, 0.6
# Shares of a line's ink under no sure character. An icon before a word leaves up to half.
_UNREAD_SHARE, _DOUBTFUL_SHARE = 0.55, 0.15
# In heights of the line: unread ink any shorter may be one icon, and so may a line any narrower.
_LONGER_THAN_ICON, _WIDEST_ICON = 1.3, 1.9
# In the same unit: a key's W.
_WIDEST_LETTER = 1.25
# A narrow line with less chance than this of being text is an icon, though one with no name.
_UNLIKE_TEXT = 0.01
# Heights of a line's box in points. Smaller print is in a picture, and larger is a stamp or a logo.
_SMALLEST_PT, _LARGEST_PT = 14, 60
# Of 255. Fainter print is a watermark, or lies behind a blurred sheet.
_LEAST_CONTRAST = 45
# As a share of the ink's contrast: a line's rim is plain paper, but not in a photograph.
_PLAIN_RIM = 0.3
# As a share of the ink's height. Stars and a password's dots are thicker than any stroke.
_THICKEST_STROKE = 0.42
# As a share of the ink's contrast: the core of a stroke, which blur does not join to the next.
_CORE = 0.7
# So many of one character are stars or asterisks, whatever they were read as.
_ROW_OF_MARKS = 4
# With this share of its lines in doubt, a screen is in another script, and is not merely blurred.
_FOREIGN_SHARE = 0.4
# What is made up from another script is seldom sure of so many Latin letters.
_SHORTEST_BRAND = 4
_GREEK = re.compile("[\u0370-\u03ff]")
_NUMBER = re.compile(r"\d[\d.,:]*\d")


def _is_print(seen: Ink, strength: float) -> bool:
    """Whether these are thin strokes on plain paper."""
    cores = (seen.contrast > _CORE * strength).astype(np.uint8)
    stroke = 2 * cv2.distanceTransform(cores, cv2.DIST_L2, 3).max()
    height = (seen.contrast > strength / 2).any(axis=1).sum()
    is_plain = np.percentile(seen.contrast[[0, -1]], 75) < _PLAIN_RIM * strength
    return bool(is_plain and stroke < _THICKEST_STROKE * height)


def legibility(
    seen: Ink,
    line: Rect,
    characters: list[Character],
    px_per_pt: float,
    look: Callable[[Rect], Mark],
) -> Legibility:
    if len(_GREEK.findall("".join(c.text for c in characters))) > 1:  # it reads half as Latin
        return "unread"
    height, strength = len(seen.contrast), float(np.percentile(seen.contrast, 98))
    if strength < _LEAST_CONTRAST or not _SMALLEST_PT < height / px_per_pt < _LARGEST_PT:
        return "read"
    solid = [c for c in characters if c.text.strip()]
    if len(solid) >= _ROW_OF_MARKS and len({c.text for c in solid}) == 1:
        return "read"
    inked = (seen.contrast[height // 6 : height * 5 // 6] > INK * strength).any(axis=0)
    unread = np.array(inked)
    for sure in (c for c in solid if c.conf > _SURE_OF_CHARACTER):
        reach = height * (_IDEOGRAPH_REACH if sure.text >= "\u2e80" else _LETTER_REACH)
        unread[max(0, round(sure.x - reach)) : round(sure.x + reach) + 1] = False
    share = unread.sum() / max(1, inked.sum())
    conf = fmean(c.conf for c in solid) if solid else 0
    if share < _DOUBTFUL_SHARE and conf > _SURE_OF_LINE:
        return "read"
    is_a_word = unread.sum() > _LONGER_THAN_ICON * height
    if line.width < _WIDEST_ICON * height:
        if line.width < _WIDEST_LETTER * height:
            return "read"
        if is_known(Detection(line, 1, mark=(mark := look(line)))) or mark.text < _UNLIKE_TEXT:
            return "read"
        is_a_word = mark.kind == "text" and mark.is_sure and conf < _POOR_LINE
    if not _is_print(seen, strength):
        return "doubtful"
    if share > _UNREAD_SHARE and is_a_word:
        return "unread"
    return "poor" if conf < _POOR_LINE else "doubtful"


def _is_worth_keeping(phrase: Detection) -> bool:
    """A price or a brand in the midst of unreadable words, or an icon beside them."""
    label = phrase.label
    is_clear = phrase.conf > _SURE_OF_LINE and len(label) >= _SHORTEST_BRAND and label.isascii()
    return is_clear or is_known(phrase) or bool(_NUMBER.search(label))


def _is_worded(phrase: Detection) -> bool:
    """A word, or a keyboard's letter."""
    letters = sum(map(str.isalpha, phrase.label))
    return letters > 1 or (letters == 1 and phrase.label.isascii() and phrase.conf > _SURE_OF_LINE)


def _is_made_up(line: Line) -> bool:
    """Whether it is print of which OCR has only doubtful letters, on a screen in another script."""
    return line.legibility == "read" and not any(
        is_known(p)
        or p.conf > _SURE_OF_LINE
        or (
            p.mark
            and p.mark.text < _UNLIKE_TEXT
            and line.rect.width < _WIDEST_LETTER * line.rect.height
        )
        for p in line.phrases
    )


def sifted(lines: list[Line]) -> tuple[list[Detection], list[Detection]]:
    """The phrases less what OCR made up, and the places of the lines that it could not read."""
    failed = [line for line in lines if line.legibility == "unread"]
    in_doubt = [line for line in lines if line.legibility not in ("read", "in script")]
    in_script = sum(line.legibility == "in script" for line in lines)
    read = sum(line.legibility == "read" and any(map(_is_worded, line.phrases)) for line in lines)
    is_poor = sum(line.legibility == "poor" for line in lines) > 1
    foreign = len(in_doubt) + in_script
    if (failed or is_poor or in_script) and foreign > _FOREIGN_SHARE * (foreign + read):
        # Small print is judged by the rest of the screen.
        failed = [line for line in lines if line in in_doubt or _is_made_up(line)]
    phrases = [
        phrase
        for line in lines
        for phrase in line.phrases
        if line not in failed or _is_worth_keeping(phrase)
    ]
    return phrases, [Detection(line.rect, 0.5, name=UNREADABLE) for line in failed]
