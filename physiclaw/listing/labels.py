"""When two labels are the same words.

A difference is forgiven only if OCR or a narrow column could have made it. Another word, name, sign
or number is never the same label.
"""

from __future__ import annotations

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

_PUNCTUATION = str.maketrans("‘’“”‐–—−。、", "''\"\"----.,")
_STROKES = str.maketrans("I!|", "lll")
_SAME_STROKE = {"l": "(?:l|(?-i:I))", "I": "(?:i|(?-i:l))"}
_CHINESE_LOOKALIKES = str.maketrans("已巳曰士帐宫入迅", "己己日土账官人讯")
_CHINESE = "\u3400-\u9fff"
# Chevrons, bullets and stops at the ends. Before a digit, "." and "<" are part of the number.
_DECORATION = re.compile(r"""^(?:[ ,:;!?'"|·•‹›]|[.<>](?! ?\d))+|[ .,:;!?'"<>‹›|·•]+$""")
# OCR can take the symbol in a search field for a Q.
_MAGNIFIER = re.compile("^Q ?(?=Search|搜索)")
_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_FAINT_MARKS = re.compile(r"(?<=[^\W\d])(?:[-',](?= ?[^\W\d])|\.(?= [^\W\d])|:)")
# A space tells two numbers apart, and means nothing elsewhere.
_SPACES = re.compile(r"(?<![\d.,]) | (?![\d.,])|(?<=\D[.,]) ")
_ELLIPSIS = re.compile(r" ?\.{2,}$")
# What follows one of these is denied, even on the next line.
_DENIAL = re.compile(
    r"(?:(?<!: )\b(?:not?|non|never|nicht|kein\w*|pas|não|niet|не)|n't)(?: yet| be| longer)*[ -]*$"
    r"|(?:[不未没无非]|无法|取消) ?$",
    re.IGNORECASE,
)
_BAD_NEWS = re.compile(
    r"\b(?:not?|never|cannot|unable|failed)\b|n't|[不未没无]|失败", re.IGNORECASE
)
# In shorter words these slips make other words: Mail and Mall, modern and modem, Emilia and Emila.
_LETTERS_FOR_RN, _LETTERS_FOR_I, _LETTERS_FOR_ANY = 7, 8, 12
# No word has an l between these consonants, so "slx" can only be "six".
_NO_L = re.compile("(?<=[bcdfghjkmnpqstvxz])l(?=[bcdfghjkmnpqrstvwxz])", re.IGNORECASE)
# A shorter label with an ellipsis is whole, such as "Delete…". A Chinese character counts double.
_SHORTEST_CUT, _SHORTEST_CUT_IN_A_WORD = 12, 9
# With no more letters than this, a word may be initials or a code, and is taken as it stands.
_INITIALS = 2


class Match(IntEnum):
    """How two labels differ. The least difference wins."""

    NOTHING = 0
    FORMS = 1
    """Full-width characters, curly quotes and the like."""
    CASE_OR_SPACING = 2
    PUNCTUATION = 3
    MISREAD = 4
    CUT_SHORT = 5


def tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).translate(_PUNCTUATION).split())


def _bare(label: str) -> str:
    return _SPACES.sub("", label).casefold()


def _units(label: str) -> list[tuple[str, str]]:
    """Each character, with the word that it is in."""
    label = re.sub(f"(?<=[{_CHINESE}])[-ー](?=[{_CHINESE}])", "一", label)
    label = _ACCENTS.sub("", unicodedata.normalize("NFD", label)).translate(_CHINESE_LOOKALIKES)
    words = re.findall(r"[^\W_]+(?:[!|][A-Za-z]*)?|(?<=\d) (?=\d)|\S", _FAINT_MARKS.sub("", label))
    return [(character, word) for word in words for character in word]


def _looks_like(a: str, word_a: str, b: str, word_b: str) -> bool:
    if a.casefold() == b.casefold():
        return True
    pair, words = {a, b}, (word_a, word_b)
    if min(map(len, words)) <= 1:
        return False
    if pair == {"I", "l"}:
        return not any(word.isupper() and len(word) > _INITIALS for word in words)
    if pair == {"i", "l"}:
        return min(map(len, words)) >= _LETTERS_FOR_I or _NO_L.sub("i", word_b) == word_a
    if pair in ({"5", "S"}, {"5", "s"}):
        return all(word.replace("5", "", 1).isalpha() and len(word) > _INITIALS for word in words)
    # A word of digits alone is no misreading of a word of letters alone: "II" is not "11".
    mixed = not all(word.isalpha() or word.isdecimal() for word in words)
    strokes = pair <= set("1!|Il") or pair <= set("1!i")
    return mixed and (strokes or pair <= set("0Oo"))


def _misread(wanted: str, seen: str) -> int | None:
    """If `seen` could be a reading of the start of `wanted`, how many characters are left over."""
    ours, theirs = _units(wanted), _units(seen)
    i = j = 0
    while j < len(theirs):
        if i == len(ours):
            return None
        (a, word_a), (b, word_b) = ours[i], theirs[j]
        pair_a, pair_b = (
            "".join(c for c, _ in two) for two in (ours[i : i + 2], theirs[j : j + 2])
        )
        long_enough = max(len(word_a), len(word_b)) >= _LETTERS_FOR_RN
        if _looks_like(a, word_a, b, word_b):
            i, j = i + 1, j + 1
        elif (a, pair_b) == ("w", "vv") or (
            long_enough and (a, pair_b) in (("m", "rn"), ("n", "ri"))
        ):
            i, j = i + 1, j + 2
        elif long_enough and (pair_a, b) == ("rn", "m"):
            i, j = i + 2, j + 1
        elif i and len(word_b) == len(word_a) - 1 and _may_be_lost(ours[i - 1], a, word_a):
            i += 1
        else:
            return None
    return len(ours) - i


def _may_be_lost(before: tuple[str, str], letter: str, word: str) -> bool:
    """The dot of an i runs into a tall letter before it."""
    if before[1] != word or not (word.isascii() and word.isalpha()) or word.endswith(letter):
        return False
    merges = letter == "i" and before[0] in "flt"
    return len(word) >= (_LETTERS_FOR_I if merges else _LETTERS_FOR_ANY)


def _cut_short(wanted: str, stem: str, *, strict: bool) -> bool:
    if not (left := _misread(wanted, stem)):
        return False
    lost = wanted[len(stem) - 1 :]  # with the last character that shows
    width = len(stem) + len(re.findall(f"[{_CHINESE}]", stem))
    in_a_word = left > _INITIALS and lost[:2].isascii() and lost[:2].isalpha()
    if re.search(r"\d", lost[1:]) or (strict and (left > len(stem) or _BAD_NEWS.search(lost))):
        return False
    return width >= (_SHORTEST_CUT_IN_A_WORD if in_a_word else _SHORTEST_CUT)


@lru_cache(maxsize=4096)
def difference(wanted: str, seen: str, *, strict: bool = False) -> Match | None:
    """None for different labels. A check is `strict`: it must see half of a label that is cut."""
    # "Emai!" is no worse a match than "Email" beside it, so neither is taken for the other.
    if wanted == seen or (
        len(wanted) > _INITIALS
        and not re.search(r"\d", wanted)
        and wanted.translate(_STROKES) == seen.translate(_STROKES)
    ):
        return Match.NOTHING
    whole_a, whole_b = tidy(wanted), tidy(seen)
    if whole_a == whole_b:
        return Match.FORMS
    if _bare(whole_a) == _bare(whole_b):
        return Match.CASE_OR_SPACING
    a, b = _DECORATION.sub("", whole_a), _MAGNIFIER.sub("", _DECORATION.sub("", whole_b))
    if not a or not b:
        return None
    if _bare(a) == _bare(b):
        return Match.PUNCTUATION
    if len(a) > 1 and 0 in (_misread(a, b), _misread(a, whole_b)):
        return Match.MISREAD
    return (
        Match.CUT_SHORT if _ELLIPSIS.search(whole_b) and _cut_short(a, b, strict=strict) else None
    )


def read_exactly(wanted: str, seen: str) -> bool:
    """Whether they are the same label, with no character misread or missing."""
    found = difference(wanted, seen)
    return found is not None and found < Match.MISREAD


def is_copy(clean: str, seen: str) -> bool:
    """Whether `seen` is `clean` but for spaces, a row's chevron or look-alike strokes.

    Case, accents and other punctuation count here, as they can make another name or a sentence.
    """
    a, b = (tidy(each).rstrip(" >›·|") for each in (clean, seen))
    if _SPACES.sub("", a) == _SPACES.sub("", b):
        return bool(a)
    same_marks = re.sub(r"[\w !|]", "", a) == re.sub(r"[\w !|]", "", b)
    return (a + b).isascii() and same_marks and difference(a, b) in (Match.NOTHING, Match.MISREAD)


def ends_in_denial(text: str) -> bool:
    return bool(_DENIAL.search(tidy(text)))


def within(wanted: str, seen: str, *, unless_denied: bool = False) -> bool:
    """Whether `wanted` is in `seen`, and not as a part of a longer word or number."""
    words, label = tidy(wanted).replace(" ", ""), tidy(seen)
    strokes = {} if label.isupper() else _SAME_STROKE
    pattern = " ?".join(strokes.get(c) or re.escape(c) for c in words)
    return bool(words) and any(
        _stands_alone(before, found[0], label[found.end() :])
        for found in re.finditer(pattern, label, re.IGNORECASE)
        for before in [label[: found.start()]]
        if not (unless_denied and _DENIAL.search(before))
    )


def _stands_alone(before: str, words: str, after: str) -> bool:
    """Chinese has no spaces, so any of its characters may begin or end a word."""
    joined_before = joined_after = None
    if re.match(r"[$€£¥]? ?\d", words):
        joined_before = re.search(r"(?:[A-Za-z\d]|\d[.,:/]|(?<!\S)\.|[-<>] ?[$€£¥]?)$", before)
        joined_before = None if re.search(r"\w [->] $", before) else joined_before
    elif re.match(rf"[^\W{_CHINESE}]", words):
        joined_before = re.search(rf"[^\W{_CHINESE}][-.'@]?$", before)
    if words[-1].isdecimal():
        joined_after = re.match(rf"[^\W{_CHINESE}]|[万千亿]|[.,:/]\d", after)
    elif re.match(rf"[^\W{_CHINESE}]", words[-1]):
        joined_after = re.match(rf"[-.'@]?[^\W{_CHINESE}]|\+", after)
    return not (joined_before or joined_after)
