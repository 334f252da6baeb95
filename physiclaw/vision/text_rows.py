"""Choose what counts as text, among all that OCR read."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.vision.detection import Detection, inside
from physiclaw.vision.keyboard import with_whole_keyboard
from physiclaw.vision.naming import is_known
from physiclaw.vision.ocr import MIN_CONF

# Alone on a screen these are more often a cross, a ring, a magnifier or a chevron than a letter.
_SYMBOL_LIKE = set("XxOo0QaVvIlLUKn8口一三二十个人八丨")
INITIALS = 2
# So many different digits or days show a keypad, a telephone's keypad, and a calendar.
KEYPAD_DIGITS, _TELEPHONE_DIGITS, _CALENDAR_DAYS = 8, 5, 9
# The rest were tuned on real screens. OCR's confidence, from fairly sure up.
_FAIRLY_SURE, _SURE, _CERTAIN = 0.8, 0.9, 0.99
# The marks' network's chance of text: below the first it is an icon, and below the second in doubt.
_UNLIKE_TEXT, _IN_DOUBT = 0.03, 0.6
# The chance that is enough for a letter, another character, and one that is like a symbol.
_AS_LETTER, _AS_OTHER, _AS_SYMBOL_LIKE = 0.15, 0.3, 0.8
# A character is among others if so many are between these multiples of its height.
_FEWEST_PEERS, _SHORTER, _TALLER = 4, 0.6, 1.6
# A person's disc: its least width in those of its initials, its most, and the gap to the name.
_DISC_WIDTH, _WIDEST_DISC_PT, _GAP_PT = 1.2, 72, (-8, 28)


def _is_character(found: Detection, characters: list[Detection]) -> bool:
    """A lone character that could be a symbol is text if it looks it, or stands among others."""
    mark, label = found.mark, found.label
    if not label.isalnum():
        return False
    if not mark or mark.kind == label:
        return found.conf >= MIN_CONF
    for_letter = _FAIRLY_SURE if mark.text < _IN_DOUBT else MIN_CONF
    if found.conf < (for_letter if label.isascii() else _SURE):
        return False
    if not (label.isascii() or label in _SYMBOL_LIKE or is_known(found)) and found.conf > _CERTAIN:
        return True
    enough = _AS_LETTER if label.isascii() else _AS_OTHER
    if mark.text > (_AS_SYMBOL_LIKE if label in _SYMBOL_LIKE else enough):
        return True
    peers = {
        other.label
        for other in characters
        if other.label.isalnum()
        and other.label not in _SYMBOL_LIKE
        and (other.label.isdigit(), other.label.isascii()) == (label.isdigit(), label.isascii())
        and _SHORTER < other.rect.height / found.rect.height < _TALLER
    }
    return len(peers) >= _FEWEST_PEERS and (mark.kind == "ring" or not is_known(found))


def _is_icon(phrase: Detection) -> bool:
    """Whether these few characters are what OCR made of an icon, as "000" of three dots."""
    if phrase.mark and phrase.mark.text < _UNLIKE_TEXT:
        return is_known(phrase) or phrase.conf < _SURE
    return phrase.conf < MIN_CONF


def are_initials(label: str) -> bool:
    return len(label) <= INITIALS and label.isupper()


def is_monogram(
    text: Detection, shapes: list[Detection], words: list[Detection], px_per_pt: float
) -> bool:
    """Initials on a disc, just before the name that they stand for, are that person's picture."""
    return are_initials(text.label) and any(
        word.label.startswith(text.label[0])
        and word.rect.shares_line_with(disc.rect)
        and _GAP_PT[0] * px_per_pt < word.rect.left - disc.rect.right < _GAP_PT[1] * px_per_pt
        for disc in shapes
        if inside(text, disc)
        and _DISC_WIDTH * text.rect.width < disc.rect.width < _WIDEST_DISC_PT * px_per_pt
        for word in words
    )


def words_among(phrases: list[Detection]) -> list[Detection]:
    longer = [p for p in phrases if len(p.label) > 1 and any(c.isalnum() for c in p.label)]
    words = [phrase for phrase in longer if not _is_icon(phrase)]
    if len({p.label for p in phrases} & set("123456789")) < _TELEPHONE_DIGITS:
        return words
    # A telephone's keypad has a plus under its zero.
    return [replace(w, label="0") if w.label in ("0+", "0 +", "O+") else w for w in words]


def characters_among(
    phrases: list[Detection], glyphs: list[Detection], words: list[Detection], *, desktop: bool
) -> list[Detection]:
    """Those that stand alone. A glyph has a label if it was read as one."""
    lone = [p for p in phrases if len(p.label) == 1 and p.conf >= MIN_CONF]
    lone = [p for p in lone if not any(inside(p, word) for word in words)]
    lone += [g for g in glyphs if g.label and not any(g.rect.overlap(p.rect) for p in lone)]
    lone = with_whole_keyboard(lone)
    # A phone's rings and avatars are as large as its letters. A desktop's lone 8 is a result.
    figures = [c for c in lone if desktop and c.label in set("0123456789%()")]
    if len({c.label for c in figures}) < KEYPAD_DIGITS:  # on a keypad, even a doubtful one is a key
        figures = [c for c in figures if c.conf > _SURE]
    if len({word.label for word in words} & set(map(str, range(10, 32)))) >= _CALENDAR_DAYS:
        # In a calendar, the two strokes of 11 blur into one letter.
        lone = [replace(c, label="11") if c.label == "n" else c for c in lone]
    return [c for c in lone if c in figures or _is_character(c, lone)]
