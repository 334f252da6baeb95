"""Words that cannot be read, or whose language has no lists, could say anything."""

from __future__ import annotations

import re

from physiclaw.listing import Element, ScreenPoint
from physiclaw.listing.amounts import amounts_in
from physiclaw.listing.names import UNREADABLE
from physiclaw.policy.danger import Danger
from physiclaw.policy.page import Page

# These icons mean the same in every language, and only lead elsewhere.
_PLAIN_ICONS = ("back", "close", "search", "menu", "more", "home", "settings", "filter", "share")
_CANNOT_READ = "the writing there cannot be read, so it may pay or delete"
_UNKNOWN_LANGUAGE = "the policy does not know the language there, so it may pay or delete"


def unknown_in(page: Page, rows: list[Element]) -> Danger | None:
    """The danger of those rows whose meaning the policy cannot know."""
    if any(e.name == UNREADABLE for e in rows):
        return Danger((), why=_CANNOT_READ)
    labels = tuple(e.label for e in rows if page.words.languages.lacks(e.label))
    return Danger(labels, why=_UNKNOWN_LANGUAGE) if labels else None


def unknown_at(page: Page, at: ScreenPoint, controls: list[Element]) -> Danger | None:
    """Of what is pressed, and of the dialog or checkout to which it may say yes."""
    if any(e.bbox.holds(*at) for e in page.elements if e.name in _PLAIN_ICONS):
        return None
    rows = [e for e in page.controls(at, page.unreadable) if e.name == UNREADABLE]
    # The line above a price names a product, in words that need not be known.
    priced = [e for e in controls if amounts_in(e.label)]
    if unknown := unknown_in(page, rows + (priced or controls)):
        return unknown
    if controls and all(page.is_only(e.label, "harmless") for e in controls):
        return None
    # A number's currency may be what could not be read.
    is_number = any(re.fullmatch(r"\D{0,2}\d[\d., ]*\D{0,2}", e.label) for e in controls)
    is_unsure = page.unreadable or (page.words.languages.may_lose_signs and not priced)
    if page.is_illegible or (is_number and is_unsure):
        return Danger((), why=_CANNOT_READ)
    if not controls and page.words.languages.is_foreign:
        return Danger((), why=_UNKNOWN_LANGUAGE)
    assents = any(page.words.is_one_of(e.label, "assent") for e in controls)
    if assents and (page.prices or page.words.languages.is_foreign):
        return unknown_in(page, [*page.texts, *page.unreadable])
    return unknown_in(page, page.dialog_above(at)) if assents or page.in_dialog(at) else None
