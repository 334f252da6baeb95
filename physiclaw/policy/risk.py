"""Whether a gesture could spend or destroy something.

A control is judged by its own words, and a bin as the word Delete. One that only agrees, such as
OK, or has no words, is judged by the question or heading above it. Leaving is never a danger.
Words that cannot be read, or whose language has no lists, could say anything, and are a danger.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from physiclaw.gestures import Chord, Press, Swipe, Write
from physiclaw.listing import Element, Listing, Rect, ScreenPoint
from physiclaw.listing.amounts import AMOUNT, amounts_in, amounts_on
from physiclaw.listing.labels import tidy
from physiclaw.listing.names import UNREADABLE
from physiclaw.listing.sentences import continues
from physiclaw.policy.danger import Danger
from physiclaw.policy.vocabulary import Vocabulary

_VERBS = ("purchase", "transfer", "destruction")
_IF_PRICED = ("purchase_if_priced", "transfer_if_priced")
# In points: from a control's middle to its edge; to a neighbour; from a dialog's title to a button.
_HALF_ROW_PT, _BESIDE_PT, _DIALOG_PT = 16, 64, 280
# These icons mean the same in every language, and only lead elsewhere.
_PLAIN_ICONS = ("back", "close", "search", "menu", "more", "home", "settings", "filter", "share")
# With this share of its lines unreadable, what was read of a screen is not to be trusted either.
_ILLEGIBLE_SHARE = 1 / 3
# A sum that is being entered is this much taller than the page's other words.
_LARGE_PRINT = 1.5
_ENDS_IN_NUMBER = re.compile(r"\D*?(\d[\d., ]*)")
_CANNOT_READ = "the writing there cannot be read, so it may pay or delete"
_UNKNOWN_LANGUAGE = "the policy does not know the language there, so it may pay or delete"


def _word_count(label: str) -> float:
    """Without amounts. Two Chinese characters make a word, and so do four kana."""
    text = AMOUNT.sub(" ", tidy(label))
    han, kana = (len(re.findall(each, text)) for each in ("[\u3400-\u9fff]", "[\u3041-\u30ff]"))
    return len(re.findall(r"[A-Za-z][\w'-]*", text)) + han / 2 + kana / 4


class Judge:
    """Of one screen. `own_words` are the owner's, and count on a control or beside it."""

    def __init__(self, listing: Listing, own_words: Sequence[str] = ()) -> None:
        self._layout, self._own_words = listing.layout, [tidy(w).casefold() for w in own_words]
        rows = (
            replace(e, label="Send") if e.name == "send" else e for e in listing.below_status_bar
        )
        self._texts = [e for e in rows if e.label]
        self._bins = [e for e in listing.elements if e.name == "delete"]
        self._plain_icons = [e for e in listing.elements if e.name in _PLAIN_ICONS]
        self._unreadable = [e for e in listing.elements if e.name == UNREADABLE]
        worded = sum(_word_count(e.label) > 0 for e in self._texts) + len(self._unreadable)
        self._is_illegible = len(self._unreadable) > max(1, _ILLEGIBLE_SHARE * worded)
        self._words = Vocabulary(e.label for e in self._texts)
        self._amounts = sorted({*amounts_on(self._texts), *self._bare_sums()})
        # An amount in a sentence, such as a chat message, is no price.
        self._prices = [
            e
            for e in self._texts
            if (amounts_in(e.label) or self._words.mentions(e.label, "tokens"))
            and (
                (_word_count(e.label) <= 3 and not self._words.mentions(e.label, "pronouns"))
                or self._words.mentions(e.label, "totals", "recurring", "warnings")
            )
        ]

    def _bare_sums(self) -> list[str]:
        """A number with no currency is a sum if its caption says so, or in the largest print."""
        tallest = max(self._texts, key=lambda e: e.bbox.height, default=None)
        captions = [e for e in self._texts if self._words.mentions(e.label, "totals")]

        def is_captioned(number: Element) -> bool:
            return any(
                each is number
                or each.bbox.shares_line_with(number.bbox)
                or (
                    each.bbox.y < number.bbox.y
                    and self._gaps(each.bbox, number.bbox)[1] < 1.5 * _HALF_ROW_PT
                )
                for each in captions
            )

        usual = median(e.bbox.height for e in self._texts) if self._texts else 0
        return [
            found[1].replace(" ", "")
            for e in self._texts
            if not amounts_in(e.label) and (found := _ENDS_IN_NUMBER.fullmatch(tidy(e.label)))
            if (found[1] == tidy(e.label) or e in captions)
            if is_captioned(e) or (e is tallest and e.bbox.height > _LARGE_PRINT * usual)
        ]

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
        controls, point = self._controls(at), Rect(*at, *at)
        on_words = any(e.bbox.holds(*at) for e in controls)
        near = (e for e in self._bins if max(self._gaps(e.bbox, point)) < _HALF_ROW_PT)
        bins = ["Delete" for e in near if not (on_words and e.blocked)]
        leaves = all(self._is_only(e.label, "leaving") or self._closes(at, e) for e in controls)
        unread = any(e.bbox.holds(*at) for e in self._unreadable)
        if controls and leaves and not (bins or unread):
            return None
        words = [e.label for e in controls if self._does_harm(e) or self._is_main_button(e)]
        if not words and not (
            controls and all(self._is_only(e.label, "harmless") for e in controls)
        ):
            words = self._agreed_to(at, controls)
        return self._danger(bins + words + self._owners_words(at), self._unknown_at(at, controls))

    def _swipe(self, start: ScreenPoint, *, pressing: bool) -> Danger | None:
        """A swipe works a "slide to pay". Sideways, it may drag any control on its line."""
        near = [
            e
            for e in self._texts
            if abs(e.bbox.y - start.y) * self._layout.size_pt[1] < _BESIDE_PT / 2
        ]
        sliders = [e for e in near if pressing or self._words.mentions(e.label, "sliders")]
        words = [e.label for e in sliders if self._does_harm(e)]
        if not pressing:
            return self._danger(words)
        line = [e for e in self._unreadable if self._gaps(e.bbox, Rect(*start, *start))[1] < 1]
        return self._danger(words + self._owners_words(start), self._unknown([*near, *line]))

    def _enter(self) -> Danger | None:
        """The Enter key presses whichever button is the default."""
        exits = [e for e in self._texts if self._words.is_one_of(e.label, "leaving")]
        words = [w for e in exits for w in self._agreed_to(e.bbox.centre, [], in_dialog=True)]
        buttons = [e for e in self._texts if any(self._beside(e.bbox, x.bbox) for x in exits)]
        buttons += self._texts if self._prices else []
        dialogs = [e for each in exits for e in self._dialog_above(each.bbox.centre)]
        # In such a language, no dialog or checkout could be told from any other page.
        is_foreign = self._is_illegible or self._words.languages.is_foreign
        unknown = self._unknown([*self._texts, *self._unreadable] if is_foreign else dialogs)
        return self._danger(words + [e.label for e in buttons if self._does_harm(e)], unknown)

    def _unknown(self, rows: list[Element]) -> Danger | None:
        """The danger of those rows whose meaning the policy cannot know."""
        if any(e.name == UNREADABLE for e in rows):
            return Danger((), why=_CANNOT_READ)
        labels = tuple(e.label for e in rows if self._words.languages.lacks(e.label))
        return Danger(labels, why=_UNKNOWN_LANGUAGE) if labels else None

    def _unknown_at(self, at: ScreenPoint, controls: list[Element]) -> Danger | None:
        """Of what is pressed, and of the dialog or checkout to which it may say yes."""
        if any(e.bbox.holds(*at) for e in self._plain_icons):
            return None
        rows = [e for e in self._controls(at, self._unreadable) if e.name == UNREADABLE]
        # The line above a price names a product, in words that need not be known.
        priced = [e for e in controls if amounts_in(e.label)]
        if unknown := self._unknown(rows + (priced or controls)):
            return unknown
        if controls and all(self._is_only(e.label, "harmless") for e in controls):
            return None
        # A number's currency may be what could not be read.
        is_number = any(re.fullmatch(r"\D{0,2}\d[\d., ]*\D{0,2}", e.label) for e in controls)
        if self._is_illegible or (is_number and self._unreadable):
            return Danger((), why=_CANNOT_READ)
        if not controls and self._words.languages.is_foreign:
            return Danger((), why=_UNKNOWN_LANGUAGE)
        assents = any(self._words.is_one_of(e.label, "assent") for e in controls)
        if assents and (self._prices or self._words.languages.is_foreign):
            return self._unknown([*self._texts, *self._unreadable])
        return self._unknown(self._dialog_above(at)) if assents or self._in_dialog(at) else None

    def _dialog_above(self, at: ScreenPoint) -> list[Element]:
        """The lines that may be the question to a button there, or the buttons beside it."""
        place = Rect(*at, *at)
        return [
            e
            for e in (*self._texts, *self._unreadable)
            if e.bbox.top < at.y and self._gaps(e.bbox, place)[1] < _DIALOG_PT
            if e.blocked != "covered" or e.name == UNREADABLE
        ]

    def _in_dialog(self, at: ScreenPoint) -> bool:
        """Whether a button that declines is near."""
        return any(
            self._words.is_one_of(e.label, "leaving")
            and e.bbox.y >= self._layout.title_bar
            and self._gaps(e.bbox, Rect(*at, *at))[1] < 2 * _BESIDE_PT
            for e in self._texts
        )

    def _clauses(self, label: str) -> list[str]:
        """The label, then its parts. OCR may join a total and the button beside it."""
        parts = re.split(r"[•·:,]|\s[-|&]\s", AMOUNT.sub("·", tidy(label)))
        parts = [each for part in parts for each in self._words.parted(part) if each.strip()]
        return [label, *parts] if _word_count(label) <= 7 else [label]

    def _is_only(self, label: str, *lists: str) -> bool:
        """Whether it is in these lists, and does not go on to a deed, as "No, delete it" does."""
        parts = self._clauses(label)[1:]
        goes_on = len(parts) > 1 and any(
            self._words.starts_with(each, *_VERBS) and not self._words.is_one_of(each, "harmless")
            for each in parts
        )
        renews = amounts_in(label) and self._words.mentions(label, "recurring")
        return self._words.is_one_of(label, *lists) and not (goes_on or renews)

    def _danger(self, words: list[str], unknown: Danger | None = None) -> Danger | None:
        if unknown:
            shown = tuple(sorted({*words, *unknown.words}))
            return replace(unknown, words=shown, amounts=tuple(self._amounts))
        if not words:
            return None
        buys = all(self._words.mentions(w, "purchase", "purchase_if_priced") for w in words)
        titles = [e.label for e in self._texts if self._is_heading(e)]
        graver = any(self._words.mentions(w, "transfer", "destruction") for w in (*words, *titles))
        repeats = any(self._words.mentions(e.label, "recurring") for e in self._prices)
        # What could not be read may be a larger amount.
        only_buys = buys and not (graver or repeats or self._unreadable)
        return Danger(tuple(sorted(set(words))), tuple(self._amounts), only_buys)

    def _gaps(self, a: Rect, b: Rect) -> tuple[float, float]:
        across = max(0, a.left - b.right, b.left - a.right) * self._layout.size_pt[0]
        return across, max(0, a.top - b.bottom, b.top - a.bottom) * self._layout.size_pt[1]

    def _beside(self, a: Rect, b: Rect) -> bool:
        across, down = self._gaps(a, b)
        return down < _BESIDE_PT and across < 3 * _BESIDE_PT

    def _controls(self, at: ScreenPoint, others: Sequence[Element] = ()) -> list[Element]:
        """The words that may be on what is pressed: those under it, or the nearest in its row."""
        rows = (*self._texts, *others)
        gaps = {e: self._gaps(e.bbox, Rect(*at, *at)) for e in rows}
        found = [e for e, gap in gaps.items() if gap == (0, 0)]
        if not found:
            # An icon in the title bar is not named by the title, and its caption is below it.
            in_bar, has_rows = at.y < self._layout.title_bar, not self._layout.has_pointer
            reach = _HALF_ROW_PT if in_bar else math.inf if has_rows else _BESIDE_PT
            far = {
                e: across + 4 * down
                for e, (across, down) in gaps.items()
                if (down < _HALF_ROW_PT and across < reach)
                or (not across and e.bbox.y > at.y and down < 1.5 * _HALF_ROW_PT)
            }
            found = [e for e in far if far[e] <= 1.3 * min(far.values()) + 8]
        # A button's words may wrap. A dialog's question is further from its buttons.
        return found + [e for e in rows if any(continues(e, below) for below in found)]

    def _closes(self, at: ScreenPoint, title: Element) -> bool:
        """Whether this is the cross at the end of a payment sheet's title, such as Apple Pay's."""
        apart = self._gaps(title.bbox, Rect(*at, *at))[0] > _BESIDE_PT and abs(at.x - 0.5) > 0.38
        sheet = any(price.bbox.top > title.bbox.bottom for price in self._prices)
        return apart and sheet and self._words.is_one_of(title.label, "sheet_titles")

    def _does_harm(self, control: Element) -> bool:
        label = control.label
        if self._is_only(label, "leaving", "harmless") or self._is_content(control):
            return False
        if amounts_in(label) and not _word_count(re.sub(r"/ ?\w+", "", label)):
            return self._is_price_button(control)
        short, clauses = _word_count(label) <= 5, self._clauses(label)
        if any(self._words.starts_with(each, "destruction") for each in clauses):
            return True
        if self._words.ends_with(label, "nouns"):
            return False
        verbs = (*_VERBS, *_IF_PRICED) if self._prices or amounts_in(label) else _VERBS
        return any(self._words.starts_with(each, *verbs) for each in clauses) or (
            short
            and (
                self._words.mentions(label, "destruction")
                or bool(self._prices and self._words.mentions(label, "money_words"))
                or bool(amounts_in(label) and self._words.starts_with(label, "assent"))
                or bool(amounts_in(label) and self._words.mentions(label, "recurring"))
            )
        )

    def _is_main_button(self, control: Element) -> bool:
        """No list has every verb, so the main button under a price counts unless it is known."""
        label, box = control.label, control.bbox
        if not 0.6 < _word_count(label) <= 6 or box.y < 0.45 or self._is_content(control):
            return False
        if self._is_only(label, "leaving", "harmless") or self._words.ends_with(
            label, "nouns", "totals"
        ):
            return False
        if any(
            self._words.mentions(e.label, "finished") for e in self._texts if self._is_heading(e)
        ):
            return False
        on_line = [e for e in self._texts if e.bbox.shares_line_with(box) and e is not control]
        if box.y > 0.85 and box.x > 0.6 and any(e in self._prices for e in on_line):
            return True
        captions = (
            e for e in self._prices if 0 < (e.bbox.y - box.y) * self._layout.size_pt[1] < 30
        )
        if not self._is_centred(control) or on_line or any(captions):
            return False  # it is a tab, a key or the name of a product
        sums = (e for e in self._texts if e in self._prices or amounts_in(e.label))
        return self._words.mentions(label, "deeds") or any(e.bbox.y <= box.y for e in sums)

    def _is_content(self, text: Element) -> bool:
        """Whether it only names a deed: on a shopping list, in a chat, as a folder or a topic."""
        label, words = text.label, text.label.split()
        if not label.isascii() and (_word_count(label) > 7 or re.search("[，。](?!$)", label)):
            return not amounts_in(label) and not self._words.starts_with(label, "assent")
        column = [e for e in self._texts if abs(e.bbox.left - text.bbox.left) < 0.012]
        if self._words.is_one_of(label, "folders") or tidy(label).endswith("?"):
            return text.bbox.left < 0.3 and len(column) > 1 and not self._is_centred(text)
        if self._prices or len(words) < 2 or not words[1].islower() or self._is_centred(text):
            return False
        if any(self._words.is_one_of(e.label, "jottings") and e.bbox.y < 0.2 for e in self._texts):
            return not any(self._words.is_one_of(word, "jotted") for word in words[1:3])
        return words[0].lower() == "buy" and not any(
            self._words.is_one_of(w, "goods") for w in words[1:]
        )

    def _is_price_button(self, price: Element) -> bool:
        """Not if it is a debit, a total, or a line of a product's card."""
        box = price.bbox
        return not re.match("[-+]", tidy(price.label)) and not any(
            (e.bbox.shares_line_with(box) and self._words.mentions(e.label, "totals"))
            or (abs(e.bbox.left - box.left) < 0.012 and self._gaps(e.bbox, box)[1] < 30)
            for e in self._texts
            if _word_count(e.label)
        )

    def _is_centred(self, text: Element) -> bool:
        return abs(text.bbox.x - 0.5) < 0.06

    def _is_heading(self, text: Element) -> bool:
        return self._is_centred(text) or text.bbox.y < 0.2

    def _agreed_to(
        self, at: ScreenPoint, controls: list[Element], *, in_dialog: bool = False
    ) -> list[str]:
        """The lines above a press that ask for something risky, if the press would say yes."""
        place = Rect(*at, *at)
        above = [e for e in self._texts if e.bbox.bottom < at.y and e not in controls]
        near = [e for e in above if self._gaps(e.bbox, place)[1] < _DIALOG_PT]
        in_dialog = in_dialog or self._in_dialog(at)
        assents = any(self._words.is_one_of(e.label, "assent") for e in controls)
        if at.y < self._layout.title_bar:
            return []
        warnings = [e.label for e in near if self._words.mentions(e.label, "warnings")]
        if controls and not (assents or in_dialog):  # no list has every verb of a main button
            return warnings if all(map(self._is_centred, controls)) else []
        text = " ".join(e.label for e in near)
        asked = bool(re.search("[?？]", text)) or self._words.mentions(text, "questions")
        if not (asked or (warnings and in_dialog)) and any(
            self._words.mentions(e.label, "finished") for e in above if self._is_centred(e)
        ):
            return []
        shown = near if assents or in_dialog else [e for e in near if self._is_centred(e)]
        found = [
            e for e in (above if assents else shown) if self._words.mentions(e.label, "warnings")
        ]
        if asked:
            verbs = (*_VERBS, *_IF_PRICED) if amounts_in(text) else _VERBS
            found += [e for e in shown if self._words.mentions(e.label, *verbs)]
        if assents or not controls:
            headings = [e for e in above if self._is_heading(e) or (in_dialog and e in near)]
            found += [e for e in headings if self._does_harm(e) and (assents or self._prices)]
        if (
            assents
            and self._prices
            and not any(self._words.mentions(e.label, "finished") for e in near)
        ):
            found += [
                e
                for e in self._texts
                if self._words.mentions(e.label, "totals", "recurring", "purchase")
            ]
        dialog = [
            e
            for e in near
            if e.bbox.y > self._layout.title_bar and (asked or assents or self._is_centred(e))
        ]
        if controls and (in_dialog or (assents and asked)):  # its other button may be misread
            found += [
                e
                for e in dialog
                if self._words.mentions(e.label, "losses", "tokens") or amounts_in(e.label)
            ]
        if not found and (assents or in_dialog) and self._words.mentions(text, "warnings"):
            found = near  # the warning is wrapped
        if not found and in_dialog and controls and (assents or asked):
            # No list has every deed, so what can be declined counts unless it is known.
            said = [e for e in dialog if "?" in tidy(e.label) or _word_count(e.label) > 2]
            said = [e for e in said if not self._words.is_one_of(e.label, "leaving")]
            found = [] if any(self._words.mentions(e.label, "benign") for e in said) else said
        return [e.label for e in found]

    def _owners_words(self, at: ScreenPoint) -> list[str]:
        gaps = {e: self._gaps(e.bbox, Rect(*at, *at)) for e in self._texts}
        return [
            e.label
            for e, (across, down) in gaps.items()
            if (math.hypot(across, down) < _BESIDE_PT or down < _HALF_ROW_PT)
            and any(word in tidy(e.label).casefold() for word in self._own_words)
        ]
