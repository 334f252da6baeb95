"""The word lists of `words/`, matched as OCR would read them, in the language of each label."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from physiclaw.listing.labels import tidy
from physiclaw.policy.languages import Languages
from physiclaw.policy.word_lists import LOST_LETTERS, unaccented, word_lists

_STROKES = str.maketrans("i1|05", "lllos")
# OCR drops spaces, so a verb may run into the next word.
_WORD_ENDS = "(?:(?<![a-z])|(?![a-z'])|(?=(?:now|all|wlth|your|thls|account|premlum)(?![a-z])))"
# These lists let a press through, so they count only in the language that a label is surely in.
_REASSURING = {
    "leaving", "harmless", "nouns", "finished", "folders", "jottings", "pronouns", "sheet_titles",
    "benign",
}  # fmt: skip


def _folded(text: str) -> str:
    """Strokes that OCR confuses are made one, here and in the lists: "De1ete" is "delete"."""
    return text.translate(_STROKES).replace("rn", "m")


def _plain(label: str) -> str:
    text = re.sub("(?<=[a-z])!(?=[a-z])", "l", unaccented(tidy(label)))
    text = re.sub(r"[a-z\d|]*[a-z][a-z\d|]*", lambda word: _folded(word[0]), text)
    return re.sub(r"^[^\w×&]+|[\s.,:;!?>›→]+$", "", text)


def _words(language: str, *names: str) -> str:
    entries = "|".join(each for name in names for each in word_lists()[language].get(name, ()))
    # OCR may drop a letter that it lacks, and reads ł as t.
    entries = LOST_LETTERS.sub(r"(?:\g<0>?)", entries).replace("ł", "[lt]")
    # An escape such as \S keeps its case.
    entries = re.sub(r"(?<!\\)[^\\]+", lambda part: unaccented(part[0]), entries)
    entries = entries.replace("i", "l").replace("rn", "m")
    # A space is optional, but not beside a wildcard, which would then take in part of a word.
    entries = re.sub(r"(?<!\\S\+) (?![?*]|\.\*|\\S|\(\?!)", " ?", entries)
    return f"(?:{entries or '(?!)'})"


@cache
def _pattern(shape: str, language: str, name: str) -> re.Pattern[str]:
    words, openings = _words(language, name), _words(language, "openings")
    return re.compile(shape.format(words=words, openings=openings))


class Vocabulary:
    """Of one screen. Its `labels` tell which language a short or doubtful one is in."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        self.languages = Languages(labels)
        self._surest, self._possible = cache(self.languages.surest), cache(self.languages.possible)

    def _has(self, shape: str, label: str, lists: tuple[str, ...]) -> bool:
        text = _plain(label)
        return any(
            _pattern(shape, language, name).search(text)
            for name in lists
            for language in (self._surest if name in _REASSURING else self._possible)(label)
        )

    def parted(self, label: str) -> list[str]:
        """What stands between its conjunctions."""
        words = "|".join(_words(each, "conjunctions") for each in sorted(self._possible(label)))
        return re.split(f"(?:(?<= )|(?![a-z]))(?:{words})(?:(?<![a-z])|(?= ))", _plain(label))

    def is_one_of(self, label: str, *lists: str) -> bool:
        return self._has("^{words}$", label, lists)

    def starts_with(self, label: str, *lists: str) -> bool:
        """Openings such as "Yes," and "Slide to" are passed over."""
        return self._has("^(?:{openings}[ ,]+){{0,5}}{words}" + _WORD_ENDS, label, lists)

    def ends_with(self, label: str, *lists: str) -> bool:
        return self._has("(?<![a-z]){words}$", label, lists)

    def mentions(self, label: str, *lists: str) -> bool:
        return self._has("(?:(?<![a-z])|(?![a-z])){words}" + _WORD_ENDS, label, lists)


@cache
def load_word_lists() -> None:
    """It takes about a second, which should not fall between a look and its press."""
    Vocabulary(["Some words"]).mentions("Some words", "purchase")
