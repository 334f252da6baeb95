"""Find whole words in what people write."""

from __future__ import annotations

import regex

_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
# Not `\b`, which sees no edge between "cancel" and the Chinese that is written against it.
_EDGE = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)\d)"


def whole_words(pattern: str) -> regex.Pattern[str]:
    """It matches in any letter case, and never begins or ends inside a word or a number.

    Chinese does not mark where a word ends, so there a pattern has to spell the whole word out.
    """
    return regex.compile(f"{_EDGE}(?:{pattern}){_EDGE}", regex.IGNORECASE)


def has_phrase(text: str, phrase: str) -> bool:
    return bool(whole_words(regex.escape(phrase)).search(text))
