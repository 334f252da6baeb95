"""Whether the text that was typed is what the screen now shows."""

from __future__ import annotations

import re
import unicodedata

from rapidfuzz import fuzz

from physiclaw.control.tools.registry import Done
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box, Listing, quote
from physiclaw.listing.amounts import money
from physiclaw.listing.labels import tidy

_NUMBER = re.compile(r"(?:(?<![\w)])-[$€£¥]?)?(?:(?<!\w)\.)?\d(?:[\d.,]*\d)?")


def _letters(text: str) -> str:
    return "".join(c for c in tidy(text).casefold() if c.isalnum())


def _value(number: str) -> object:
    """A field may add a currency, separators of thousands and zeros after the point."""
    worth = money(re.sub(r"^\.", "0.", number.lstrip("-$€£¥")))
    return number.startswith("-"), worth.amount if worth else number


def _altered(number: str, was: str, now: str) -> bool:
    """Whether `now` has the digits of `number`, but as another number."""
    shown, digits = _NUMBER.findall(now), _letters(number).strip("0")
    appended = [old + number for old in _NUMBER.findall(was)]
    if {*map(_value, (number, *appended))} & {*map(_value, shown)}:
        return False
    grouped = re.sub(r"(?<=\d)[ ()/:-]+(?=\d)", "", now)  # as a phone's or a card's number is
    if number.isdecimal() and number in _NUMBER.findall(grouped):
        return False
    return any(digits in (other := _letters(each)) or other.strip("0") == digits for each in shown)


def read_back(
    text: str, before: Listing, after: Listing, field: Box | None = None, signs: str = ""
) -> Done:
    """Punctuation is passed over, but for `signs`."""
    diff, typed = before.diff(after), f"typed {len(text)} characters"
    was, now = (tidy(" ".join(e.label for e in rows)) for rows in (diff.vanished, diff.appeared))
    numbers, wanted = _NUMBER.findall(tidy(text)), _letters(text)
    old, new = (_letters("".join(e.label for e in side.elements)) for side in (before, after))
    regrouped = len(numbers) > 1 and re.fullmatch(r"[\d ()+/:-]+", text) and wanted in _letters(now)
    rest_shows = re.sub(r"\d", "", wanted) in re.sub(r"\d", "", _letters(now))
    in_field = " ".join(e.label for e in diff.appeared if field and e.bbox.shares_line_with(field))
    shown = _NUMBER.findall(tidy(in_field)) if numbers == [text] else []
    replaced = shown and wanted not in _letters(in_field) and _value(text) not in map(_value, shown)
    if replaced or (
        rest_shows and not regrouped and any(_altered(number, was, now) for number in numbers)
    ):
        reason = f"the screen shows {quote(now[:200])}"
        error = PhysiclawError("typing", reason, "Clear the field, and type it as the field wants.")
        return Done(f"{typed}: mismatch ({reason})", error=error)
    if wanted and new.count(wanted) > old.count(wanted):
        if any(unicodedata.category(c) in ("So", "Sk", "Cf") for c in text):
            return Done(f"{typed}: partial (the words are there, but emoji cannot be read)")
        if not set(signs) <= set(now):
            return Done(f"{typed}: partial (the screen shows {quote(now[:200])})")
        return Done(f"{typed}: verified")
    if numbers == [text] and _value(text) in map(_value, _NUMBER.findall(now)):
        return Done(f"{typed}: verified")
    if (
        min(len(wanted), len(_letters(now))) >= 3
        and fuzz.partial_ratio(wanted, _letters(now)) >= 70
    ):
        return Done(f"{typed}: partial (the screen shows {quote(now[:200])})")
    return Done(f"{typed}: unverifiable")
