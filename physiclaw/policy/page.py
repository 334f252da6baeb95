"""One screen as the policy reads it: its words and prices, and what stands near what."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import regex

from physiclaw.listing import Element, Listing, Rect, ScreenPoint
from physiclaw.listing.amounts import AMOUNT, amounts_in, amounts_on
from physiclaw.listing.labels import tidy
from physiclaw.listing.names import UNREADABLE
from physiclaw.listing.sentences import continues
from physiclaw.policy.vocabulary import Vocabulary

VERBS = ("purchase", "transfer", "destruction")
# In points: from a control's middle to its edge; to a neighbour; from a dialog's title to a button.
HALF_ROW_PT, BESIDE_PT, DIALOG_PT = 16, 64, 280
# Of the screen's height: a page's heading stands above this.
HEADING_TO = 0.2
# A price has no more words than the first. A label with more than the second is a sentence.
_PRICE_WORDS, SENTENCE_WORDS = 3, 7
# With this share of its lines unreadable, what was read of a screen is not to be trusted either.
_ILLEGIBLE_SHARE = 1 / 3
# A sum that is being entered is this much taller than the page's other words.
_LARGE_PRINT = 1.5
_ENDS_IN_NUMBER = re.compile(r"\D*?(\d[\d., ]*)")


_LONG_NUMBER = re.compile(r"\D{0,2}\d[\d,. ]+\d\D{0,2}")
_SHORT_LETTER = "[\u3041-\u30ff\u0e01-\u0e30]"
_WORD = regex.compile(
    r"(?:[A-Za-z\p{Hangul}]|[\p{Cyrillic}\p{Greek}\p{Arabic}\p{Devanagari}]\w)[\w'-]*"
)


def word_count(label: str) -> float:
    """Without amounts. Two Chinese characters make a word, and so do four kana or Thai letters."""
    text = AMOUNT.sub(" ", tidy(label))
    han, short = (len(regex.findall(each, text)) for each in (r"\p{Han}", _SHORT_LETTER))
    return len(_WORD.findall(text)) + han / 2 + short / 4


class Page:
    def __init__(self, listing: Listing) -> None:
        self.layout, self.elements = listing.layout, listing.elements
        rows = (
            replace(e, label="Send") if e.name == "send" else e for e in listing.below_status_bar
        )
        self.texts = [e for e in rows if e.label]
        self.unreadable = [e for e in listing.elements if e.name == UNREADABLE]
        worded = sum(word_count(e.label) > 0 for e in self.texts) + len(self.unreadable)
        self.is_illegible = len(self.unreadable) > max(1, _ILLEGIBLE_SHARE * worded)
        self.words = Vocabulary(e.label for e in self.texts)
        self.amounts = sorted({*amounts_on(self.texts), *self._bare_sums()})
        # An amount in a sentence, such as a chat message, is no price.
        self.prices = [
            e
            for e in self.texts
            if self._has_sum(e.label)
            and (
                (
                    word_count(e.label) <= _PRICE_WORDS
                    and not self.words.mentions(e.label, "pronouns")
                )
                or self.words.mentions(e.label, "totals", "recurring", "warnings")
            )
        ]

    def _has_sum(self, label: str) -> bool:
        """Where OCR loses the currency's sign, any number of three digits may be money."""
        may_be = self.words.languages.may_lose_signs and _LONG_NUMBER.fullmatch(tidy(label))
        return bool(amounts_in(label) or may_be or self.words.mentions(label, "tokens"))

    def _bare_sums(self) -> list[str]:
        """A number with no currency is a sum if its caption says so, or in the largest print."""
        tallest = max(self.texts, key=lambda e: e.bbox.height, default=None)
        captions = [e for e in self.texts if self.words.mentions(e.label, "totals")]

        def is_captioned(number: Element) -> bool:
            return any(
                each is number
                or each.bbox.shares_line_with(number.bbox)
                or (
                    each.bbox.y < number.bbox.y
                    and self.gaps(each.bbox, number.bbox)[1] < 1.5 * HALF_ROW_PT
                )
                for each in captions
            )

        usual = median(e.bbox.height for e in self.texts) if self.texts else 0
        return [
            found[1].replace(" ", "")
            for e in self.texts
            if not amounts_in(e.label) and (found := _ENDS_IN_NUMBER.fullmatch(tidy(e.label)))
            if (found[1] == tidy(e.label) or e in captions)
            if is_captioned(e) or (e is tallest and e.bbox.height > _LARGE_PRINT * usual)
        ]

    def gaps(self, a: Rect, b: Rect) -> tuple[float, float]:
        across = max(0, a.left - b.right, b.left - a.right) * self.layout.size_pt[0]
        return across, max(0, a.top - b.bottom, b.top - a.bottom) * self.layout.size_pt[1]

    def beside(self, a: Rect, b: Rect) -> bool:
        across, down = self.gaps(a, b)
        return down < BESIDE_PT and across < 3 * BESIDE_PT

    def controls(self, at: ScreenPoint, others: Sequence[Element] = ()) -> list[Element]:
        """The words that may be on what is pressed: those under it, or the nearest in its row."""
        rows = (*self.texts, *others)
        gaps = {e: self.gaps(e.bbox, Rect(*at, *at)) for e in rows}
        found = [e for e, gap in gaps.items() if gap == (0, 0)]
        if not found:
            # An icon in the title bar is not named by the title, and its caption is below it.
            in_bar, has_rows = at.y < self.layout.title_bar, not self.layout.has_pointer
            reach = HALF_ROW_PT if in_bar else math.inf if has_rows else BESIDE_PT
            far = {
                e: across + 4 * down
                for e, (across, down) in gaps.items()
                if (down < HALF_ROW_PT and across < reach)
                or (not across and e.bbox.y > at.y and down < 1.5 * HALF_ROW_PT)
            }
            found = [e for e in far if far[e] <= 1.3 * min(far.values()) + 8]
        # A button's words may wrap. A dialog's question is further from its buttons.
        return found + [e for e in rows if any(continues(e, below) for below in found)]

    def dialog_above(self, at: ScreenPoint) -> list[Element]:
        """The lines that may be the question to a button there, or the buttons beside it."""
        place = Rect(*at, *at)
        return [
            e
            for e in (*self.texts, *self.unreadable)
            if e.bbox.top < at.y and self.gaps(e.bbox, place)[1] < DIALOG_PT
            if e.blocked != "covered" or e.name == UNREADABLE
        ]

    def in_dialog(self, at: ScreenPoint) -> bool:
        """Whether a button that declines is near."""
        return any(
            self.words.is_one_of(e.label, "leaving")
            and e.bbox.y >= self.layout.title_bar
            and self.gaps(e.bbox, Rect(*at, *at))[1] < 2 * BESIDE_PT
            for e in self.texts
        )

    def clauses(self, label: str) -> list[str]:
        """The label, then its parts. OCR may join a total and the button beside it."""
        parts = re.split(r"[•·:,]|\s[-|&]\s", AMOUNT.sub("·", tidy(label)))
        parts = [each for part in parts for each in self.words.parted(part) if each.strip()]
        return [label, *parts] if word_count(label) <= SENTENCE_WORDS else [label]

    def is_only(self, label: str, *lists: str) -> bool:
        """Whether it is in these lists, and does not go on to a deed, as "No, delete it" does."""
        parts = self.clauses(label)[1:]
        goes_on = len(parts) > 1 and any(
            self.words.starts_with(each, *VERBS) and not self.words.is_one_of(each, "harmless")
            for each in parts
        )
        renews = amounts_in(label) and self.words.mentions(label, "recurring")
        return self.words.is_one_of(label, *lists) and not (goes_on or renews)

    def is_heading(self, text: Element) -> bool:
        return text.bbox.is_centred or text.bbox.y < HEADING_TO
