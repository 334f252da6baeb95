"""Choose what counts as text, among all that OCR read."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.vision.found import Found, inside
from physiclaw.vision.keyboard import with_whole_keyboard
from physiclaw.vision.naming import is_known
from physiclaw.vision.ocr import MIN_CONF

# Alone on a screen these are more often a cross, a ring, a magnifier or a chevron than a letter.
_SYMBOL_LIKE = set("XxOo0QaVvIlLUKn8口一三二十个人八丨")


def _is_character(found: Found, characters: list[Found]) -> bool:
    """A lone character that could be a symbol is text if it looks it, or stands among others."""
    mark, label = found.mark, found.label
    if not label.isalnum():
        return False
    if not mark or mark.kind == label:
        return found.conf >= MIN_CONF
    if found.conf < (0.9 if not label.isascii() else 0.8 if mark.text < 0.6 else MIN_CONF):
        return False
    if not (label.isascii() or label in _SYMBOL_LIKE or is_known(found)) and found.conf > 0.99:
        return True
    if mark.text > (0.8 if label in _SYMBOL_LIKE else 0.15 if label.isascii() else 0.3):
        return True
    peers = {
        other.label
        for other in characters
        if other.label.isalnum()
        and other.label not in _SYMBOL_LIKE
        and (other.label.isdigit(), other.label.isascii()) == (label.isdigit(), label.isascii())
        and 0.6 < other.rect.height / found.rect.height < 1.6
    }
    return len(peers) >= 4 and (mark.kind == "ring" or not is_known(found))


def _is_icon(phrase: Found) -> bool:
    """Whether these few characters are what OCR made of an icon, as "000" of three dots."""
    unlike = phrase.mark and phrase.mark.text < 0.03 and (is_known(phrase) or phrase.conf < 0.9)
    return bool(unlike) or phrase.conf < MIN_CONF


def is_monogram(text: Found, shapes: list[Found], words: list[Found], point: float) -> bool:
    """Initials on a disc, just before the name that they stand for, are that person's picture."""
    return (
        len(text.label) <= 2
        and text.label.isupper()
        and any(
            word.label.startswith(text.label[0])
            and word.rect.shares_line_with(disc.rect)
            and -8 * point < word.rect.left - disc.rect.right < 28 * point
            for disc in shapes
            if inside(text, disc) and 1.2 * text.rect.width < disc.rect.width < 72 * point
            for word in words
        )
    )


def words_among(phrases: list[Found]) -> list[Found]:
    longer = [p for p in phrases if len(p.label) > 1 and any(c.isalnum() for c in p.label)]
    words = [phrase for phrase in longer if not _is_icon(phrase)]
    if len({p.label for p in phrases} & set("123456789")) < 5:
        return words
    # A telephone's keypad has a plus under its zero.
    return [replace(w, label="0") if w.label in ("0+", "0 +", "O+") else w for w in words]


def characters_among(
    phrases: list[Found], glyphs: list[Found], words: list[Found], *, desktop: bool
) -> list[Found]:
    """Those that stand alone. A glyph has a label if it was read as one."""
    lone = [p for p in phrases if len(p.label) == 1 and p.conf >= MIN_CONF]
    lone = [p for p in lone if not any(inside(p, word) for word in words)]
    lone += [g for g in glyphs if g.label and not any(g.rect.overlap(p.rect) for p in lone)]
    lone = with_whole_keyboard(lone)
    # A phone's rings and avatars are as large as its letters. A desktop's lone 8 is a result.
    figures = [c for c in lone if desktop and c.label in set("0123456789%()")]
    if len({c.label for c in figures}) < 8:  # on a keypad, even a doubtful one is a key
        figures = [c for c in figures if c.conf > 0.9]
    if len({word.label for word in words} & set(map(str, range(10, 32)))) > 8:
        # In a calendar, the two strokes of 11 blur into one letter.
        lone = [replace(c, label="11") if c.label == "n" else c for c in lone]
    return [c for c in lone if c in figures or _is_character(c, lone)]
