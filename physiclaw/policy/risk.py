"""Whether a gesture could spend or destroy something.

A control is judged by its own words, and a bin as the word Delete. One that only agrees, such as
OK, or has no words, is judged by the question or heading above it. Leaving is never a danger.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from physiclaw.gestures import Chord, Press, Swipe, Write
from physiclaw.listing import MIDDLE, Element, Listing, Rect, ScreenPoint
from physiclaw.listing.amounts import amounts_in
from physiclaw.listing.labels import tidy
from physiclaw.policy.danger import Danger
from physiclaw.policy.page import (
    BESIDE_PT,
    DIALOG_PT,
    HALF_ROW_PT,
    HEADING_TO,
    SENTENCE_WORDS,
    VERBS,
    Page,
    word_count,
)
from physiclaw.policy.unknown import unknown_at, unknown_in

_IF_PRICED = ("purchase_if_priced", "transfer_if_priced")
# In words: the most in a dialog's answer and in a short label, and the range of a main button's.
_ANSWER_WORDS, _SHORT_WORDS, _BUTTON_WORDS = 2, 5, (0.6, 6)
# Of the screen: a main button stands below the first, or in the corner beside a total.
_MAIN_BUTTON_FROM, _CHECKOUT_CORNER = 0.45, Rect(0.6, 0.85, 1, 1)
# Of its width: lines of one column begin within the first of each other, and a list's within the
# second of the edge. A sheet's cross is further than the third from the middle.
_IN_COLUMN, _LIST_INDENT, _AT_THE_SIDE = 0.012, 0.3, 0.38
_NEXT_LINE_PT = 30


class Judge:
    """Of one screen. `own_words` are the owner's, and count on a control or beside it."""

    def __init__(self, listing: Listing, own_words: Sequence[str] = ()) -> None:
        self._page, self._own_words = Page(listing), [tidy(w).casefold() for w in own_words]

    def motion(self, motion: object, *, pressing: bool) -> Danger | None:
        """A swipe that is `pressing` is meant for a control, and not for the page or the system."""
        match motion:
            case Press():
                return self.press(motion.at)
            case Swipe():
                return self._swipe(motion.at, pressing=pressing)
            case Chord((*_, "enter" | "space")):
                return self._enter()
            case Write(text) if "\n" in text or "\r" in text:
                return self._enter()
        return None

    def press(self, at: ScreenPoint) -> Danger | None:
        page = self._page
        controls, point = page.controls(at), Rect(*at, *at)
        on_words = any(e.bbox.holds(*at) for e in controls)
        near = (
            e
            for e in page.elements
            if e.name == "delete" and max(page.gaps(e.bbox, point)) < HALF_ROW_PT
        )
        bins = ["Delete" for e in near if not (on_words and e.blocked)]
        leaves = all(page.is_only(e.label, "leaving") or self._closes(at, e) for e in controls)
        unread = any(e.bbox.holds(*at) for e in page.unreadable)
        if controls and leaves and not (bins or unread):
            return None
        words = [e.label for e in controls if self._does_harm(e) or self._is_main_button(e)]
        if not words and not (
            controls and all(page.is_only(e.label, "harmless") for e in controls)
        ):
            words = self._agreed_to(at, controls)
        return self._danger(bins + words + self._owners_words(at), unknown_at(page, at, controls))

    def _swipe(self, start: ScreenPoint, *, pressing: bool) -> Danger | None:
        """A swipe works a "slide to pay". Sideways, it may drag any control on its line."""
        page = self._page
        near = [
            e
            for e in page.texts
            if abs(e.bbox.y - start.y) * page.layout.size_pt[1] < BESIDE_PT / 2
        ]
        sliders = [e for e in near if pressing or page.words.mentions(e.label, "sliders")]
        words = [e.label for e in sliders if self._does_harm(e)]
        if not pressing:
            return self._danger(words)
        line = [e for e in page.unreadable if page.gaps(e.bbox, Rect(*start, *start))[1] < 1]
        return self._danger(words + self._owners_words(start), unknown_in(page, [*near, *line]))

    def _enter(self) -> Danger | None:
        """The Enter key presses whichever button is the default."""
        page = self._page
        exits = [e for e in page.texts if page.words.is_one_of(e.label, "leaving")]
        words = [w for e in exits for w in self._agreed_to(e.bbox.centre, [], in_dialog=True)]
        buttons = [e for e in page.texts if any(page.beside(e.bbox, x.bbox) for x in exits)]
        buttons += page.texts if page.prices else []
        dialogs = [e for each in exits for e in page.dialog_above(each.bbox.centre)]
        # In such a language, no dialog or checkout could be told from any other page.
        is_foreign = page.is_illegible or page.words.languages.is_foreign
        unknown = unknown_in(page, [*page.texts, *page.unreadable] if is_foreign else dialogs)
        return self._danger(words + [e.label for e in buttons if self._does_harm(e)], unknown)

    def _danger(self, words: list[str], unknown: Danger | None = None) -> Danger | None:
        page = self._page
        if unknown:
            shown = tuple(sorted({*words, *unknown.words}))
            return replace(unknown, words=shown, amounts=tuple(page.amounts))
        if not words:
            return None
        buys = all(page.words.mentions(w, "purchase", "purchase_if_priced") for w in words)
        titles = [e.label for e in page.texts if page.is_heading(e)]
        graver = any(page.words.mentions(w, "transfer", "destruction") for w in (*words, *titles))
        repeats = any(page.words.mentions(e.label, "recurring") for e in page.prices)
        # What could not be read may be a larger amount.
        only_buys = buys and not (graver or repeats or page.unreadable)
        return Danger(tuple(sorted(set(words))), tuple(page.amounts), only_buys)

    def _closes(self, at: ScreenPoint, title: Element) -> bool:
        """Whether this is the cross at the end of a payment sheet's title, such as Apple Pay's."""
        page = self._page
        apart = (
            page.gaps(title.bbox, Rect(*at, *at))[0] > BESIDE_PT
            and abs(at.x - MIDDLE) > _AT_THE_SIDE
        )
        sheet = any(price.bbox.top > title.bbox.bottom for price in page.prices)
        return apart and sheet and page.words.is_one_of(title.label, "sheet_titles")

    def _does_harm(self, control: Element) -> bool:
        page = self._page
        label = control.label
        if page.is_only(label, "leaving", "harmless") or self._is_content(control):
            return False
        if amounts_in(label) and not word_count(re.sub(r"/ ?\w+", "", label)):
            return self._is_price_button(control)
        short, clauses = word_count(label) <= _SHORT_WORDS, page.clauses(label)
        if any(page.words.starts_with(each, "destruction") for each in clauses):
            return True
        if page.words.ends_with(label, "nouns"):
            return False
        verbs = (*VERBS, *_IF_PRICED) if page.prices or amounts_in(label) else VERBS
        return any(page.words.starts_with(each, *verbs) for each in clauses) or (
            short
            and (
                page.words.mentions(label, "destruction")
                or bool(page.prices and page.words.mentions(label, "money_words"))
                or bool(amounts_in(label) and page.words.starts_with(label, "assent"))
                or bool(amounts_in(label) and page.words.mentions(label, "recurring"))
            )
        )

    def _is_main_button(self, control: Element) -> bool:
        """No list has every verb, so the main button under a price counts unless it is known."""
        page = self._page
        label, box = control.label, control.bbox
        if (
            not _BUTTON_WORDS[0] < word_count(label) <= _BUTTON_WORDS[1]
            or box.y < _MAIN_BUTTON_FROM
            or self._is_content(control)
        ):
            return False
        if page.is_only(label, "leaving", "harmless") or page.words.ends_with(
            label, "nouns", "totals"
        ):
            return False
        if any(page.words.mentions(e.label, "finished") for e in page.texts if page.is_heading(e)):
            return False
        on_line = [e for e in page.texts if e.bbox.shares_line_with(box) and e is not control]
        if _CHECKOUT_CORNER.holds(*box.centre) and any(e in page.prices for e in on_line):
            return True
        captions = (
            e
            for e in page.prices
            if 0 < (e.bbox.y - box.y) * page.layout.size_pt[1] < _NEXT_LINE_PT
        )
        if not control.bbox.is_centred or on_line or any(captions):
            return False  # it is a tab, a key or the name of a product
        sums = (e for e in page.texts if e in page.prices or amounts_in(e.label))
        return page.words.mentions(label, "deeds") or any(e.bbox.y <= box.y for e in sums)

    def _is_content(self, text: Element) -> bool:
        """Whether it only names a deed: on a shopping list, in a chat, as a folder or a topic."""
        page = self._page
        label, words = text.label, text.label.split()
        if not label.isascii() and (
            word_count(label) > SENTENCE_WORDS or re.search("[，。](?!$)", label)
        ):
            return not amounts_in(label) and not page.words.starts_with(label, "assent")
        column = [e for e in page.texts if abs(e.bbox.left - text.bbox.left) < _IN_COLUMN]
        if page.words.is_one_of(label, "folders") or tidy(label).endswith("?"):
            return text.bbox.left < _LIST_INDENT and len(column) > 1 and not text.bbox.is_centred
        if page.prices or not words[1:] or not words[1].islower() or text.bbox.is_centred:
            return False
        if any(
            page.words.is_one_of(e.label, "jottings") and e.bbox.y < HEADING_TO for e in page.texts
        ):
            return not any(page.words.is_one_of(word, "jotted") for word in words[1:3])
        return words[0].lower() == "buy" and not any(
            page.words.is_one_of(w, "goods") for w in words[1:]
        )

    def _is_price_button(self, price: Element) -> bool:
        """Not if it is a debit, a total, or a line of a product's card."""
        page = self._page
        box = price.bbox
        return not re.match("[-+]", tidy(price.label)) and not any(
            (e.bbox.shares_line_with(box) and page.words.mentions(e.label, "totals"))
            or (
                abs(e.bbox.left - box.left) < _IN_COLUMN
                and page.gaps(e.bbox, box)[1] < _NEXT_LINE_PT
            )
            for e in page.texts
            if word_count(e.label)
        )

    def _agreed_to(
        self, at: ScreenPoint, controls: list[Element], *, in_dialog: bool = False
    ) -> list[str]:
        """The lines above a press that ask for something risky, if the press would say yes."""
        page = self._page
        place = Rect(*at, *at)
        above = [e for e in page.texts if e.bbox.bottom < at.y and e not in controls]
        near = [e for e in above if page.gaps(e.bbox, place)[1] < DIALOG_PT]
        in_dialog = in_dialog or page.in_dialog(at)
        assents = any(page.words.is_one_of(e.label, "assent") for e in controls)
        if at.y < page.layout.title_bar:
            return []
        warnings = [e.label for e in near if page.words.mentions(e.label, "warnings")]
        if controls and not (assents or in_dialog):  # no list has every verb of a main button
            return warnings if all(e.bbox.is_centred for e in controls) else []
        text = " ".join(e.label for e in near)
        asked = bool(re.search("[?？]", text)) or page.words.mentions(text, "questions")
        if not (asked or (warnings and in_dialog)) and any(
            page.words.mentions(e.label, "finished") for e in above if e.bbox.is_centred
        ):
            return []
        shown = near if assents or in_dialog else [e for e in near if e.bbox.is_centred]
        found = [
            e for e in (above if assents else shown) if page.words.mentions(e.label, "warnings")
        ]
        if asked:
            verbs = (*VERBS, *_IF_PRICED) if amounts_in(text) else VERBS
            found += [e for e in shown if page.words.mentions(e.label, *verbs)]
        if assents or not controls:
            headings = [e for e in above if page.is_heading(e) or (in_dialog and e in near)]
            found += [e for e in headings if self._does_harm(e) and (assents or page.prices)]
        if (
            assents
            and page.prices
            and not any(page.words.mentions(e.label, "finished") for e in near)
        ):
            found += [
                e
                for e in page.texts
                if page.words.mentions(e.label, "totals", "recurring", "purchase")
            ]
        dialog = [
            e
            for e in near
            if e.bbox.y > page.layout.title_bar and (asked or assents or e.bbox.is_centred)
        ]
        if controls and (in_dialog or (assents and asked)):  # its other button may be misread
            found += [
                e
                for e in dialog
                if page.words.mentions(e.label, "destruction", "losses", "tokens")
                or amounts_in(e.label)
            ]
        if not found and (assents or in_dialog) and page.words.mentions(text, "warnings"):
            found = near  # the warning is wrapped
        if not found and in_dialog and controls and (assents or asked):
            # No list has every deed, so what can be declined counts unless it is known.
            said = [
                e for e in dialog if "?" in tidy(e.label) or word_count(e.label) > _ANSWER_WORDS
            ]
            said = [e for e in said if not page.words.is_one_of(e.label, "leaving")]
            found = [] if any(page.words.mentions(e.label, "benign") for e in said) else said
        return [e.label for e in found]

    def _owners_words(self, at: ScreenPoint) -> list[str]:
        gaps = {e: self._page.gaps(e.bbox, Rect(*at, *at)) for e in self._page.texts}
        return [
            e.label
            for e, (across, down) in gaps.items()
            if (math.hypot(across, down) < BESIDE_PT or down < HALF_ROW_PT)
            and any(word in tidy(e.label).casefold() for word in self._own_words)
        ]
