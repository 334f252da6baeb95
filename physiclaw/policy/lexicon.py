"""How common a word is in each language, from wordfreq's lists.

The unit is the Zipf: the power of ten of a word's uses in a billion words. "The" has 7.7.
"""

from __future__ import annotations

from functools import cache, lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from physiclaw.policy.word_lists import LOST_LETTERS, unaccented, word_lists

_IN_LATIN = (
    "en", "ca", "cs", "da", "de", "es", "fi", "fil", "fr", "hu", "id", "is", "it", "lt", "lv", "ms",
    "nb", "nl", "pl", "pt", "ro", "sh", "sk", "sl", "sv", "tr", "vi",
)  # fmt: skip
# A list is read only once a word in its script is met.
_BY_SCRIPT = {
    "Latin": _IN_LATIN,
    "Cyrillic": ("ru", "bg", "mk", "uk"),
    "Greek": ("el",),
    "Arabic": ("ar", "fa", "ur"),
    "Devanagari": ("hi",),
}
SCRIPTS = tuple(_BY_SCRIPT)
LANGUAGES = tuple(language for languages in _BY_SCRIPT.values() for language in languages)
# The lists end at 3. A word that one lacks is rarer, and less so if it begins or ends with one
# that is there, as a compound or an inflection does.
UNLISTED_ZIPF, DERIVED_ZIPF = 1.5, 2.5
# In letters and in Zipfs. A shorter or rarer word turns up inside others by chance.
_SHORTEST_STEM, _LEAST_STEM_ZIPF = 5, 3.0
# Apps use the words of the policy's own lists far more than books do.
_ON_CONTROLS_ZIPF = 4.5
# Names and brands are rare words of English, so its longer list is read, down to this.
_RAREST_NAME_ZIPF = 1.8


@cache
def _table(language: str) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The sorted hashes of its words, and their Zipfs. The words would take ten times the room."""
    import wordfreq  # it takes a third of a second, which a command that presses nothing is spared

    path = wordfreq.available_languages("large" if language == "en" else "small")[language]
    # The nth bin holds the words that are n hundredths of a Zipf below 9.
    bins = wordfreq.read_cBpack(path)[: round(100 * (9 - _RAREST_NAME_ZIPF))]
    own = " ".join(each for entry in word_lists().get(language, {}).values() for each in entry)
    bins[round(100 * (9 - _ON_CONTROLS_ZIPF))] += regex.findall(r"(?<![\\\w])[\p{L}\p{M}]{5,}", own)
    text = "\n".join(word for each in bins for word in each)
    zipfs = np.repeat(9 - np.arange(len(bins)) / 100, [len(b) for b in bins])
    # As it is written, and as OCR may read it.
    spellings = dict.fromkeys((text, LOST_LETTERS.sub("", text).replace("ł", "t")))
    hashes = [np.fromiter(map(hash, unaccented(s).split("\n")), np.int64) for s in spellings]
    # Of words that are spelt alike without their accents, the first is the commonest.
    unique, first = np.unique(np.stack(hashes, axis=1), return_index=True)
    return unique, zipfs[first // len(spellings)].astype(np.float32)


@lru_cache(maxsize=4096)
def zipfs(word: str) -> dict[str, float]:
    """For each language. `word` is unaccented."""
    lengths = range(max(_SHORTEST_STEM, len(word) // 3), len(word))
    stems = [*(word[:n] for n in lengths), *(word[-n:] for n in lengths)]
    wanted = np.array([hash(each) for each in (word, *stems)])
    found = dict.fromkeys(LANGUAGES, UNLISTED_ZIPF)
    script = next((each for each in SCRIPTS if regex.match(rf"\p{{{each}}}", word)), "Latin")
    for language in _BY_SCRIPT[script]:
        hashes, values = _table(language)
        places = np.searchsorted(hashes, wanted) % len(hashes)
        listed = np.where(hashes[places] == wanted, values[places], 0)
        is_derived = (listed[1:] > _LEAST_STEM_ZIPF).any()
        found[language] = max(float(listed[0]), DERIVED_ZIPF if is_derived else UNLISTED_ZIPF)
    return found
