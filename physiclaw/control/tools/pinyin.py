"""Type Chinese as a person does: spell it, and choose it among the input method's candidates."""

from __future__ import annotations

from dataclasses import replace

import regex

from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.typist import Typist
from physiclaw.errors import TypingError
from physiclaw.gestures import NO_GLIDE, Gesture, Swipe
from physiclaw.listing import ScreenPoint

# Most words have two characters.
_AT_ONCE = 2
# A rare character may be some screens along the strip, which is stroked between these columns.
_MOST_STROKES, _STROKE = 8, (0.85, 0.25)
# Of the screen's height, each way from the middle of a candidate.
_PRINT = 0.02
# Of its width. A candidate that ends beyond this may be the start of a longer one.
_CUT_OFF_FROM = 0.95


def _syllables(text: str) -> list[str]:
    from pypinyin import lazy_pinyin  # its tables are slow to load

    return lazy_pinyin(text, errors="ignore")


def spelling(character: str) -> str:
    """Empty unless it is Chinese."""
    return "".join(_syllables(character)) if regex.match(r"\p{Han}", character) else ""


def _next_word(text: str) -> int:
    """How many characters to spell. A rare one may be offered only within its word."""
    from wordfreq import get_frequency_dict  # it is slow to load

    words = get_frequency_dict("zh", "small")
    this, following = (text[start : start + _AT_ONCE] for start in (0, 1))
    return (
        1
        if len(following) == _AT_ONCE and words.get(following, 0) > words.get(this, 0)
        else len(this)
    )


def _candidate(call: ToolCall, typist: Typist, word: str) -> ScreenPoint | None:
    """The listing may run candidates together, so the strip is read key by key too."""
    if not (rows := typist.candidates()):
        return None
    line = max(rows, key=lambda e: len(e.label)).bbox
    strip = replace(line, left=0, right=1, top=line.y - _PRINT, bottom=line.y + _PRINT)
    whole = (e for e in (*call.screen.read_keys(strip), *rows) if e.bbox.right < _CUT_OFF_FROM)
    return next((e.bbox.centre for e in whole if e.label == word), None)


def _further_along(call: ToolCall, typist: Typist, word: str) -> ScreenPoint | None:
    for _ in range(_MOST_STROKES):
        if not (rows := typist.candidates()):
            break
        start, end = (ScreenPoint(x, rows[-1].bbox.y) for x in _STROKE)
        if not call.perform(
            Gesture(Swipe(start, end, "medium", NO_GLIDE), "key", typing_keys=(start,))
        ).changed:
            break
        if at := _candidate(call, typist, word):
            return at
    return None


def type_chinese(call: ToolCall, typist: Typist, text: str) -> None:
    """Only a candidate for all that was spelt is chosen: what follows a partial one varies."""
    typist.use_pinyin(True)
    syllables = _syllables(text)
    while text:
        count = _next_word(text)
        typist.spell("".join(syllables[:count]))
        while not (at := _candidate(call, typist, text[:count])) and count > 1:
            count -= 1
            typist.erase(len(syllables[count]))
        if not (at := at or _further_along(call, typist, text[0])):
            typist.erase(len(syllables[0]))
            reason = f"no candidate shows the next character; {typist.typed} characters were typed"
            raise TypingError(reason, "Look at the field, and put it another way.")
        typist.choose(at, count, look=count == len(text))
        text, syllables = text[count:], syllables[count:]
