"""A chat's empty field, which goes by several placeholders."""

from __future__ import annotations

import re

from physiclaw.listing import Element, Listing, Rect

_PLACEHOLDER = re.compile(
    r"i?message ?(信息)?|text ?message( ?\W ?(sms|rcs))?|短信( ?\W ?(sms|rcs))?|信息|訊息",
    re.IGNORECASE,
)

# Of the screen: where the button before the field stands, and where the field's words begin.
_COMPOSER, _WORDS_FROM = Rect(0, 0.4, 0.14, 1), Rect(0, 0.4, 0.25, 1)


def _composer(screen: Listing) -> Element | None:
    """The button at the start of the field's line."""
    starts = (e for e in screen.elements if _COMPOSER.holds(*e.bbox.centre))
    return next((e for e in starts if e.name in ("add", "camera")), None)


def empty_field(screen: Listing, label: str) -> list[Element]:
    """If `label` is "Message" or the like: the field, whichever of its placeholders it has."""
    if screen.layout.has_pointer or not _PLACEHOLDER.fullmatch(label):
        return []
    composer, found = _composer(screen), []
    for e in screen.elements:
        # The faint plus before the field may be missed, or read as a part of its words.
        words = e.label.strip("+| ")
        is_apples = words.lower().startswith(("imessage", "text message"))
        in_line = composer and e.bbox.shares_line_with(composer.bbox)
        if _PLACEHOLDER.fullmatch(words) and (
            in_line or (is_apples and _WORDS_FROM.holds(e.bbox.left, e.bbox.y))
        ):
            found.append(e)
    return found
