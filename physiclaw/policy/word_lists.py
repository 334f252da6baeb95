"""The files of `words/`: one for each language that the policy covers."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

# Accents, and the like in Arabic, Hindi and kana, which OCR drops or takes for one another.
_MARKS = re.compile("[\u0300-\u036f\u064b-\u0655\u093c\u3099\u309a]")
_PLAIN_LETTERS = {"ł": "l", "đ": "d", "ð": "d", "ı": "i", "ø": "o", "ə": "a", "æ": "ae", "œ": "oe"}
LOST_LETTERS = re.compile("[\u1ea0-\u1ef9]")
"""Vietnamese vowels that OCR's alphabet lacks. It gives another accent for them, or nothing."""


def unaccented(text: str) -> str:
    """In lower case."""
    text = _MARKS.sub("", unicodedata.normalize("NFD", text.casefold()))
    for letter, plain in _PLAIN_LETTERS.items():
        text = text.replace(letter, plain)
    return unicodedata.normalize("NFC", text).replace("\u0e4d\u0e32", "\u0e33")  # Korean and Thai


@cache
def word_lists() -> dict[str, dict[str, list[str]]]:
    """By language, then by the list's name."""
    paths = sorted((Path(__file__).parent / "words").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in paths}
