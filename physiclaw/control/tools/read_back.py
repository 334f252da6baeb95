"""Whether the text that was typed is what the screen now shows."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Hamming

from physiclaw.listing import Box, Diff, Element, Listing, quote
from physiclaw.listing.amounts import money
from physiclaw.listing.diff import boxes
from physiclaw.listing.labels import Match, difference, tidy
from physiclaw.listing.names import UNREADABLE
from physiclaw.listing.sentences import with_wrapped
from physiclaw.platforms.keyboard import Keyboard

# Of 100: text this like what was typed is that text, however garbled.
_RELATED = 60
_SAME_BUT_MISREAD = 85
# Words that span this much of the screen have filled their field, and from the less they may have.
_FULL_FIELD, _MAYBE_FULL = 0.6, 0.45
# Without these, an address is another.
_INNER_SIGN = re.compile(r"(?<=[A-Za-z])[.@+_/](?=[A-Za-z\d])|(?<=\d)[.@+_/](?=[A-Za-z])")
# OCR takes one character in so many for another.
_MISREAD_ONE_IN = 20
# OCR reads Latin letters, which end here in Unicode, and the Chinese and Japanese from there on.
_LAST_LATIN, _FIRST_CJK, _LAST_CJK = "\u024f", "\u3040", "\u9fff"
_LOOK_ALIKE = str.maketrans("i1|!0", "llllo")
_SAME_SHAPE = str.maketrans("0I1|", "Olll")
_NUMBER = re.compile(r"(?:(?<!\w)(?<!\d\))-[$€£¥]?)?(?:(?<!\w)\.)?\d(?:[\d.,]*\d)?", re.ASCII)
# So few characters are in any words by chance.
_BY_CHANCE = 3


class ReadBack(NamedTuple):
    """With `has_arrived`, all that could be read is right, so Return may follow."""

    verdict: Literal["verified", "partial", "mismatch", "unverifiable"]
    why: str = ""
    has_arrived: bool = False
    quotes_screen: bool = False


NOTHING_ARRIVED = ReadBack("mismatch", "nothing has arrived in the field")


def _showing(verdict: Literal["partial", "mismatch"], words: str, more: str = "") -> ReadBack:
    return ReadBack(verdict, f"the screen shows {quote(words[:200])}{more}", quotes_screen=True)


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


def _strokes(text: str) -> str:
    """Its letters and digits, with those that OCR confuses made one."""
    bare = unicodedata.normalize("NFD", tidy(text).casefold().replace("rn", "m"))
    return "".join(c for c in bare.translate(_LOOK_ALIKE) if c.isalnum())


def _as_written(text: str) -> str:
    """With its signs and its case."""
    return "".join(tidy(text).split()).translate(_SAME_SHAPE)


def _has_split_word(text: str, rows: list[Element]) -> bool:
    """As autocorrect splits one. A space that is missing proves nothing, since OCR drops them."""
    words = (word for word in text.split() if word.isascii())
    return any(
        re.search(" ?".join(map(re.escape, word)), e.label) and word not in e.label
        for word in words
        for e in rows
    )


def _rows_of(field: Box, rows: list[Element]) -> list[Element]:
    """Those on its line, and the lines that they wrap onto."""
    found = {e for e in rows if e.bbox.top < field.y < e.bbox.bottom or field.holds(*e.bbox.centre)}
    found = with_wrapped(found, rows)
    return [e for e in rows if e in found]


def has_changed(field: Box, diff: Diff) -> bool:
    """Anywhere on its line."""
    return any(box.top < field.bottom and field.top < box.bottom for box in boxes(diff))


def _words(rows: list[Element]) -> str:
    return tidy(" ".join(e.label for e in rows))


def _has_other_number(text: str, was: str, now: str, in_field: str) -> bool:
    numbers, wanted = _NUMBER.findall(tidy(text)), _letters(text)
    regrouped = len(numbers) > 1 and re.fullmatch(r"[\d ()+/:-]+", text) and wanted in _letters(now)
    rest_shows = re.sub(r"\d", "", wanted) in re.sub(r"\d", "", _letters(now))
    shown = _NUMBER.findall(in_field) if numbers == [text] else []
    replaced = shown and wanted not in _letters(in_field) and _value(text) not in map(_value, shown)
    altered = any(_altered(number, was, now) for number in numbers)
    return bool(replaced or (rest_shows and not regrouped and altered))


def without_field(listing: Listing, field: Box) -> Listing:
    """The screen as it would be, had the field been empty."""
    held = _rows_of(field, [e for e in listing.elements if e.label])
    return Listing(tuple(e for e in listing.elements if e not in held))


def _was_there(strokes: str, was: str) -> bool:
    is_alike = (
        len(strokes) > _BY_CHANCE and fuzz.partial_ratio(strokes, _strokes(was)) > _SAME_BUT_MISREAD
    )
    return strokes in map(_strokes, was.split()) or (is_alike and len(was) >= len(strokes))


def _has_more_letters(text: str, was: str, now: str) -> bool:
    """Whether its last word goes on, as it did not before. A caret can be read as an l."""
    letter = "[A-Za-z]" if text[-1:].isascii() else f"[{_FIRST_CJK}-{_LAST_CJK}]"
    last = re.search(f"{letter}{{2,}}$", tidy(text))
    endings = re.findall(f"{last[0]}({letter}*)", now, re.IGNORECASE) if last else []
    return bool(endings) and all(
        _strokes(each) not in ("", "l") and not _was_there(_strokes(each), was) for each in endings
    )


def _has_new_start(text: str, was: str, rows: list[Element]) -> bool:
    """Whether something stands before it that is no caption, and did not show before."""
    start = _strokes(text)[:8]
    row = next((e.label for e in rows if start in _strokes(e.label)), "")
    before = _strokes(row).partition(start)[0]
    is_caption = ":" in row and _strokes(row.partition(":")[0]) == before
    # A magnifier can be read as a Q, and a caret as an l.
    return before not in ("", "q", "l") and not is_caption and not _was_there(before, was)


def _judge_words(text: str, was: str, rows: list[Element]) -> ReadBack | None:
    """None if `rows` are not this text at all."""
    now = _words(rows)
    wanted, shown = _strokes(text), _strokes(now)
    if not (wanted and shown):
        return None
    if wanted in shown or difference(text, now) not in (None, Match.CUT_SHORT):
        if _has_more_letters(text, was, now) or _has_new_start(text, was, rows):
            return _showing("mismatch", now)
        if any(now.count(sign) < n for sign, n in Counter(_INNER_SIGN.findall(text)).items()):
            return _showing("partial", now, ", which lacks a sign")
        return ReadBack("verified", has_arrived=True)
    if (
        max(
            fuzz.ratio(wanted, shown), fuzz.partial_ratio(wanted, shown) * (len(shown) > _BY_CHANCE)
        )
        < _RELATED
    ):
        return None
    # The character at either edge of a full field may be cut in half.
    span = max(e.bbox.right for e in rows) - min(e.bbox.left for e in rows)
    if span > _MAYBE_FULL and len(shown) < len(wanted) - 2:
        if wanted.endswith(shown[1:]):  # a field scrolls to its caret
            return _showing("partial", now)._replace(has_arrived=span > _FULL_FIELD)
        if wanted.startswith(shown[:-1]):
            return _showing("partial", now)
    last = shown[-len(wanted) :]
    if len(last) == len(wanted) and Hamming.distance(wanted, last) <= len(wanted) / _MISREAD_ONE_IN:
        return _showing("partial", now, ", which may be misread")
    return _showing("mismatch", now)


def _is_cut_off(text: str, rows: list[Element], outline: Box) -> bool:
    """Whether the field is full, with the start of the text. It may have wrapped out of sight."""
    last, shown = rows[-1], _strokes(_words(rows))
    room = (outline.right - last.bbox.right) / (last.bbox.width / len(last.label))
    return _strokes(text).startswith(shown) and room < _BY_CHANCE


def _before_unread(text: str, rows: list[Element], listing: Listing) -> list[Element]:
    """The row with the start of the text, if the next line is there but cut off or too faint."""
    unread = [e.bbox for e in listing.elements if e.name == UNREADABLE]
    return [
        row
        for row in rows
        if len(start := _strokes(row.label)) > _BY_CHANCE and _strokes(text).startswith(start)
        if any(
            0 < box.y - row.bbox.bottom < row.bbox.height and box.left < row.bbox.x
            for box in unread
        )
    ]


def read_back(
    text: str,
    before: Listing,
    after: Listing,
    field: Box | None = None,
    keyboard: Keyboard | None = None,
    *,
    by_keys: bool = False,
    cleared: bool = False,
) -> ReadBack:
    """Case and punctuation count only in text that was typed `by_keys`, which can miss.

    Words that showed before may stand beside the text, unless the field was `cleared`.
    """
    diff = before.diff(after)
    new = [e for e in diff.appeared if e.label and not (keyboard and e.bbox.y > keyboard.top)]
    in_field = _rows_of(field, new) if field else []
    # A button may have come beside the field, such as Send.
    outline = next((box for box in after.fields if field and box.holds(*field.centre)), None)
    if outline and (inside := [e for e in in_field if outline.left < e.bbox.x < outline.right]):
        in_field = inside
    # A line that has only grown at its end has not vanished.
    grown = {e for e in before.elements if any(each.bbox.holds(*e.bbox.centre) for each in new)}
    old = [] if cleared else [e for e in before.elements if e in grown or e in diff.vanished]
    was, now = _words(old), _words(new)
    if _has_other_number(text, was, now, _words(in_field)):
        return _showing("mismatch", now)
    if _NUMBER.fullmatch(text) and _value(text) in map(_value, _NUMBER.findall(now)):
        return ReadBack("verified", has_arrived=True)
    if any(c.isalpha() and c > _LAST_LATIN and not _FIRST_CJK <= c <= _LAST_CJK for c in text):
        return ReadBack("unverifiable", "OCR cannot read that writing")
    # The field's own words come first, since a suggestion elsewhere may have it right.
    found = _judge_words(text, was, in_field)
    if found and found.verdict == "mismatch" and outline and _is_cut_off(text, in_field, outline):
        return _showing("partial", _words(in_field), ", and has no room for the rest")
    if found and found.verdict == "mismatch" and (rows := _before_unread(text, in_field, after)):
        return _showing("partial", _words(rows), ", and then a line that cannot be read")
    if not found and (found := _judge_words(text, was, new)) and found.verdict == "mismatch":
        likest = max(new, key=lambda e: fuzz.ratio(_strokes(text), _strokes(e.label)))
        found = _judge_words(text, was, _rows_of(likest.bbox, new))
    if not found:
        if not field or has_changed(field, diff) or not text.strip():
            return ReadBack("unverifiable")
        return NOTHING_ARRIVED
    if found.verdict == "verified" and any(unicodedata.category(c) in ("So", "Cf") for c in text):
        return ReadBack("partial", "the words are there, but emoji cannot be read", True)
    if (
        found.verdict == "verified"
        and by_keys
        and (_as_written(text) not in _as_written(now) or _has_split_word(text, in_field or new))
    ):
        return _showing("partial", now)
    return found
