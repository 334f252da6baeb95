"""Keep secrets out of everything that is shown or stored."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from physiclaw.listing import Box, Element, Listing, quote
from physiclaw.listing.sentences import with_wrapped
from physiclaw.platforms.platform import Platform
from physiclaw.policy import secret_places
from physiclaw.policy.secret_places import TypedPage

# Shorter secrets would blank out half of every screen's numbers.
_SHORTEST = 4
# A field may punctuate a number. With fewer digits, any price or time could be taken for it.
_LONG_NUMBER = 7
# So many characters in a row are a piece of a secret that has been typed. Fewer could be guessed,
# a few at a time, by a caller who watches what gets hidden.
_PIECE = 6
# Of a secret that has not been typed, this share has to show.
_MOST_OF_IT = 0.75
_MOST_PAGES, _MOST_ROWS = 20, 200
HIDDEN = "(secret)"


class Redactor:
    """For text and JSON data."""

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
        """`value`, with "(secret)" in place of each secret."""
        match value:
            case str():
                return self._text(value)
            case dict():
                return {key: self(each) for key, each in value.items()}
            case list() | tuple():
                return [self(each) for each in value]
        return value

    def _text(self, text: str) -> str:
        pattern = "|".join(self._patterns)
        return re.sub(pattern, HIDDEN, text, flags=re.IGNORECASE) if pattern else text


class ScreenRedactor(Redactor):
    """For listings too, where a secret may be wrapped, cut short or misread."""

    def __init__(self, secrets: Iterable[str], platform: Platform) -> None:
        self._platform = platform
        self._runs: dict[str, int] = {}
        """How many characters of each secret give a row away."""
        self._pages: deque[TypedPage] = deque(maxlen=_MOST_PAGES)
        self._hidden_rows: deque[str] = deque(maxlen=_MOST_ROWS)
        """Their real words, which an error or a request for approval may quote."""
        self.is_on_screen = False
        """Whether the latest look may have shown one."""
        super().__init__(secrets)

    def add(self, secret: str) -> None:
        super().add(secret)
        if (length := len(secret_places.plain(secret))) >= _LONG_NUMBER:
            self._runs.setdefault(secret, max(_LONG_NUMBER, round(_MOST_OF_IT * length)))

    def typed(self, secret: str, field: Box | None, before: Listing, now: Listing) -> None:
        """From here on it is also hidden by its pieces, and by its place on the page `now`."""
        if (length := len(secret_places.plain(secret))) >= _SHORTEST:
            self._runs[secret] = max(_SHORTEST, min(_PIECE, length - 1))
        self._pages.append(TypedPage.of(self._platform, secret, field, before, now))

    def was_readable(self, secret: str) -> None:
        """The app showed a short one as it was typed, and may show it on its next page too."""
        if _SHORTEST - 1 <= len(secret_places.plain(secret)) <= _PIECE:
            self._runs[secret] = _SHORTEST - 1

    def saw(self, listing: Listing, now: float) -> Listing:
        """Note a look at the screen, and return it redacted."""
        for page in list(self._pages):
            page.saw(listing, now)
            if page.is_forgotten(now):
                self._pages.remove(page)
        redacted = self.listing(listing)
        self.is_on_screen = self.may_show(listing, redacted)
        return redacted

    def begin_call(self) -> None:
        """A later page may have the same words as a row that was hidden only for its place."""
        self._hidden_rows.clear()

    def may_show(self, listing: Listing, redacted: Listing) -> bool:
        """Whether a picture of this screen could give away a secret, even one that OCR missed."""
        return redacted != listing or any(page.may_show_in(listing) for page in self._pages)

    def _text(self, text: str) -> str:
        for label in sorted(self._hidden_rows, key=len, reverse=True):
            text = text.replace(quote(label), quote(HIDDEN))
            text = text.replace(label, HIDDEN) if len(label) >= _PIECE else text
        return super()._text(text)

    def listing(self, listing: Listing) -> Listing:
        without_whole = super()._text
        rows = tuple(replace(e, label=without_whole(e.label)) for e in listing.elements)
        listing, found = replace(listing, elements=rows), set[Element]()
        content = secret_places.content(listing, self._platform) if self._runs else []
        for secret, length in self._runs.items():
            if pieces := secret_places.rows_with_run(content, secret, length):
                alike = [e for e in content if secret_places.is_like_piece(e.label, secret)]
                found |= with_wrapped(pieces, alike)
        for page in self._pages:
            found |= page.rows_in(listing)
        self._hidden_rows.extend({e.label for e in found} - {HIDDEN, *self._hidden_rows})
        hidden = (replace(e, label=HIDDEN) if e in found else e for e in rows)
        return replace(listing, elements=tuple(hidden))
