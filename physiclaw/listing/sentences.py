"""Which lines of text are one label, as a sentence that wraps is."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

from physiclaw.listing.box import Box
from physiclaw.listing.element import Element
from physiclaw.listing.labels import ends_in_denial, tidy

Run = tuple[Element, ...]
"""Lines that stand closely one below another."""

# A label has at most 500 characters, and a phone's line about 40.
_MOST_LINES = 13
# Letters' widths in ems, near enough in any sans-serif face. OCR's box is wider by a part of its
# height. The size of type is taken from the width, as the height depends on the letters.
_EMS = dict.fromkeys(" iljI.,:;'!|", 0.27) | dict.fromkeys("ftr-()/1", 0.36)
_EMS |= dict.fromkeys("mwMW@%", 0.85)
_CAPITAL_EM, _SMALL_EM, _BOX_MARGIN = 0.67, 0.57, 0.25
# The lower line's size over the upper's. A subtitle is mostly 0.75 to 0.9 of its title.
_SAME_SIZE, _NOT_MUCH_SMALLER = (0.93, 1.1), 0.82
# From line to line, in ems. Rows of a list stand further apart than any text's lines.
_MOST_LEADING_EM = 1.75
# In ems. Edges this near are flush, a bullet or a symbol takes this much room before a line,
# and a line this long is prose and no title.
_FLUSH_EM, _BULLET_EM, _PROSE_EM = 0.5, 2.5, 12
# In widths of the screen. A line this long has run out of room.
_FULL_LINE = 0.75
# In heights of the screen. The clock stands above this, and no page does.
_STATUS_LINE = 0.035
# A word in lower case, and no address or name such as ann@x.com and iCloud.
_FIRST_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*(?=[.,:;!?)]*(?: |$))")


def continues(upper: Element, lower: Element) -> bool:
    """Whether `lower` stands as the next line of the same text would."""
    a, b = upper.bbox, lower.bbox
    stacked = b.y > a.bottom and b.top - a.bottom < min(a.height, b.height) * 0.6
    return stacked and (a.left < b.x < a.right or b.left < a.x < b.right)


def with_wrapped(found: set[Element], others: Sequence[Element]) -> set[Element]:
    """And those of `others` that carry their text on, above or below."""
    more = {e for e in others for old in found if continues(old, e) or continues(e, old)}
    return found if more <= found else with_wrapped(found | more, others)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _ems(text: str) -> float:
    return sum(
        1 if _is_wide(c) else _EMS.get(c, _CAPITAL_EM if c.isupper() else _SMALL_EM) for c in text
    )


def _size_pt(line: Element, screen_pt: tuple[float, float]) -> float:
    width, height = line.bbox.width * screen_pt[0], line.bbox.height * screen_pt[1]
    return max(width - _BOX_MARGIN * height, width / 2) / _ems(line.label)


def wraps(upper: Element, lower: Element, screen_pt: tuple[float, float]) -> bool:
    """Whether two stacked lines are one sentence, and not two rows, or a title and its subtitle."""
    first, second = tidy(upper.label), tidy(lower.label)
    if not (first and second) or first[-1] in ".!?" or upper.bbox.y < _STATUS_LINE:
        return False
    if ends_in_denial(first):
        return True
    em_pt = _size_pt(upper, screen_pt)
    a, b, size = upper.bbox, lower.bbox, _size_pt(lower, screen_pt) / em_pt
    flush_left, centred, flush_right = (
        abs(gap) * screen_pt[0] < _FLUSH_EM * em_pt
        for gap in (a.left - b.left, a.x - b.x, a.right - b.right)
    )
    next_word = second[0] if _is_wide(second[0]) else f" {second.split()[0]}"
    had_room = _ems(first + next_word) < _ems(second)
    hangs = abs(a.left - b.left) * screen_pt[0] < _BULLET_EM * em_pt
    runs_on = (word := _FIRST_WORD.match(second)) and word[0].islower()
    if runs_on or first[-1] in ",-":
        is_aligned = hangs or centred or flush_right
        return is_aligned and size > _NOT_MUCH_SMALLER and not (had_room and flush_left)
    is_close = a.width > _FULL_LINE or (b.y - a.y) * screen_pt[1] < _MOST_LEADING_EM * em_pt
    if had_room or not is_close or not (flush_left or centred or flush_right):
        return False
    # In a few words at the left, the size is too unsure, and a row's title is the likelier.
    is_text = _ems(first) > _PROSE_EM or (_is_wide(first[-1]) and _is_wide(second[0]))
    is_caption = centred and not flush_left and first[-1].isalpha() and second[0].isalpha()
    return (is_text or is_caption) and _SAME_SIZE[0] < size < _SAME_SIZE[1]


def _next_lines(texts: Sequence[Element]) -> dict[Element, Element]:
    below = ((line, next((e for e in texts if continues(line, e)), None)) for line in texts)
    return {line: lower for line, lower in below if lower}


def runs(texts: Sequence[Element]) -> Iterator[Run]:
    """Each line, and each run of lines."""
    below = _next_lines(texts)
    for first in texts:
        run: Run = (first,)
        yield run
        while run[-1] in below and len(run) < _MOST_LINES:
            yield (run := (*run, below[run[-1]]))


def whole_runs(texts: Sequence[Element], screen_pt: tuple[float, float]) -> Iterator[Run]:
    """Those that neither begin nor end in the middle of a sentence."""
    wrapped = {a: b for a, b in _next_lines(texts).items() if wraps(a, b, screen_pt)}
    carried_on = set(wrapped.values())
    return (run for run in runs(texts) if run[0] not in carried_on and run[-1] not in wrapped)


def joined(run: Run) -> Element:
    """As one element, under the id of its first line. It is covered if any line is."""
    label = run[0].label
    for line in run[1:]:
        label += line.label if _is_wide(label[-1]) and _is_wide(line.label[0]) else f" {line.label}"
    return replace(
        run[0],
        label=label,
        bbox=reduce(Box.union, (line.bbox for line in run)),
        conf=min(line.conf for line in run),
        blocked="covered" if any(line.blocked == "covered" for line in run) else run[0].blocked,
    )


def shortest(found: Sequence[Run]) -> list[Element]:
    """One for each place: not the runs that hold another of these."""
    ids = [tuple(line.id for line in run) for run in found]
    known = set(ids)

    def holds_another(run: tuple[int, ...]) -> bool:
        spans = combinations(range(len(run) + 1), 2)
        return any(run[start:end] in known for start, end in spans if end - start < len(run))

    return [joined(run) for run, key in zip(found, ids, strict=True) if not holds_another(key)]
