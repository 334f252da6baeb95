"""When two labels are the same words."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

_PUNCTUATION = str.maketrans("‘’“”–—−。、", "''\"\"---.,")
_NUMBER = re.compile(r"(?:(?<!\w)-)?\.?\d+(?:[.,:]\d+)*|[零〇一二两三四五六七八九十百千万亿]+")
_DIGIT_IN_WORD = re.compile(r"(?<=[a-z])[015](?=[a-z])")
_DECORATION = " .,:;!?'\"<>‹›|·•"
_STROKES = str.maketrans("I!|", "lll")
_LOOKALIKES = str.maketrans("i015已巳曰士帐", "lols己己日土账")
# One of these characters turns a Chinese label into its opposite.
_DECISIVE = set("不未无非没否勿已开关上下左右前后收付买卖入出增减加删存取男女")


def _tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).translate(_PUNCTUATION).split())


def _numbers_agree(a: str, b: str) -> bool:
    if _NUMBER.findall(a) == _NUMBER.findall(b):
        return True
    # "Wal1et" holds no number, but only a label with no digit at all may say so.
    return any(
        not _NUMBER.search(clean) and not _NUMBER.search(_DIGIT_IN_WORD.sub("x", misread))
        for clean, misread in ((a, b), (b, a))
    )


def _slips(a: str, b: str) -> int | None:
    """How many characters OCR would have to get wrong, or None if that is not believable."""
    initials = [re.findall(r"\b[a-z]\b", label.translate(_LOOKALIKES)) for label in (a, b)]
    if all(initials) and initials[0] != initials[1]:  # "Plan A" is not "Plan B"
        return None
    a, b = (s.replace(" ", "").replace("rn", "m").translate(_LOOKALIKES) for s in (a, b))
    length = max(len(a), len(b))
    if length == 1:
        return None
    edits = [(edit.tag, edit.src_pos, edit.dest_pos) for edit in Levenshtein.editops(a, b)]
    if len(edits) > (0 if length < 6 else 1 + length // 14):
        return None
    # Neighbouring edits make another word: "subscribe" and "unsubscribe".
    if any(later[1] - earlier[1] <= 1 for earlier, later in pairwise(edits)):
        return None
    for tag, i, j in edits:
        touched = (a[i] if tag != "insert" else "") + (b[j] if tag != "delete" else "")
        if _DECISIVE.intersection(touched) or any(unicodedata.category(c) == "Sc" for c in touched):
            return None
    return len(edits)


def distance(wanted: str, seen: str) -> int | None:
    """0 for the same label, more for a looser match, None for different labels."""
    # OCR cannot tell these strokes apart, so "Emai!" is no worse a match than "Email" beside it.
    if wanted == seen or (
        len(wanted) > 2 and wanted.translate(_STROKES) == seen.translate(_STROKES)
    ):
        return 0
    a, b = _tidy(wanted), _tidy(seen)
    if a == b:
        return 1
    a, b = a.casefold(), b.casefold()
    if not _numbers_agree(a, b):
        return None
    if a.replace(" ", "") == b.replace(" ", ""):
        return 2
    a, b = a.strip(_DECORATION), b.strip(_DECORATION)
    if not a or not b:
        return None
    if a.replace(" ", "") == b.replace(" ", ""):
        return 3
    slips = _slips(a, b)
    return None if slips is None else 4 + slips


def within(wanted: str, seen: str) -> bool:
    """Whether `seen` holds `wanted`, and not as a part of a longer word or number."""
    words, label = (_tidy(each).casefold().replace("i", "l") for each in (wanted, seen))
    pattern = " ?".join(map(re.escape, words.replace(" ", "")))
    alone = rf"(?<![a-z0-9])(?<!\d[.,:]){pattern}(?![a-z0-9])(?![.,:]\d)"
    return bool(pattern and re.search(alone, label))
