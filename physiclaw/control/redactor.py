"""Keep secrets out of everything that is shown or stored."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from physiclaw.listing import Listing

# Shorter secrets would blank out half of every screen's numbers.
_SHORTEST = 4
# A field may punctuate a number. With fewer digits, any price or time could be taken for it.
_LONG_NUMBER = 7


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._patterns: list[str] = []
        for secret in secrets:
            self.add(secret)

    def add(self, secret: str) -> None:
        """It is found in any letter case, spaced as OCR or a field likes, or escaped in quotes."""
        bare, between = "".join(secret.split()), r"[ \t\\/-]*"
        if re.fullmatch(rf"\d{{{_LONG_NUMBER},}}", digits := re.sub(r"[()+,./:-]", "", bare)):
            bare, between = digits, r"[ \t(),./:-]*"
        if len(bare) >= _SHORTEST:
            pattern = between.join(map(re.escape, bare))
            self._patterns = sorted({*self._patterns, pattern}, key=len, reverse=True)

    def __call__(self, value: Any) -> Any:
        """A text, a listing or JSON data, with "(secret)" in place of each secret."""
        match value:
            case str() if self._patterns:
                return re.sub("|".join(self._patterns), "(secret)", value, flags=re.IGNORECASE)
            case Listing():
                rows = tuple(replace(e, label=self(e.label)) for e in value.elements)
                return replace(value, elements=rows)
            case dict():
                return {key: self(each) for key, each in value.items()}
            case list() | tuple():
                return [self(each) for each in value]
        return value
