"""The word lists of `words/`, in every language at once, matched as OCR would read them."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path

from physiclaw.listing.labels import tidy

_STROKES = str.maketrans("i1|05", "lllos")
# OCR drops spaces, so a verb may run into the next word.
_WORD_ENDS = "(?:(?<![a-z])|(?![a-z'])|(?=(?:now|all|wlth|your|thls|account|premlum)(?![a-z])))"


def _folded(text: str) -> str:
    """Strokes that OCR confuses are made one, here and in the lists: "De1ete" is "delete"."""
    return text.translate(_STROKES).replace("rn", "m")


def _plain(label: str) -> str:
    text = re.sub("(?<=[a-z])!(?=[a-z])", "l", tidy(label).casefold())
    text = re.sub(r"[a-z\d|]*[a-z][a-z\d|]*", lambda word: _folded(word[0]), text)
    return re.sub(r"^[^\w×&]+|[\s.,:;!?>›→]+$", "", text)


@cache
def _lists() -> dict[str, str]:
    entries: dict[str, list[str]] = {}
    for path in sorted((Path(__file__).parent / "words").glob("*.toml")):
        for name, patterns in tomllib.loads(path.read_text("utf-8")).items():
            entries.setdefault(name, []).extend(patterns)
    return {
        name: re.sub(r" (?![?*])", " ?", "|".join(each).replace("i", "l").replace("rn", "m"))
        for name, each in entries.items()
    }


@cache
def _pattern(shape: str, names: tuple[str, ...]) -> re.Pattern[str]:
    words = "|".join(_lists()[name] for name in names)
    return re.compile(shape.format(words=f"(?:{words})", openings=_lists()["openings"]))


def is_one_of(label: str, *lists: str) -> bool:
    return bool(_pattern("{words}", lists).fullmatch(_plain(label)))


def starts_with(label: str, *lists: str) -> bool:
    """Openings such as "Yes," and "Slide to" are passed over."""
    shape = "(?:(?:{openings})[ ,]+){{0,4}}{words}" + _WORD_ENDS
    return bool(_pattern(shape, lists).match(_plain(label)))


def ends_with(label: str, *lists: str) -> bool:
    return bool(_pattern("(?<![a-z]){words}$", lists).search(_plain(label)))


def mentions(label: str, *lists: str) -> bool:
    shape = "(?:(?<![a-z])|(?![a-z])){words}" + _WORD_ENDS
    return bool(_pattern(shape, lists).search(_plain(label)))
