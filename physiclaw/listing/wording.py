"""A listing as a model reads it: rows of five fields, then notes for all that they cannot hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from physiclaw.listing.box import Box
from physiclaw.listing.element import Element, quote
from physiclaw.listing.keys import index_letters, keyboard_rows
from physiclaw.listing.names import TOGGLES, UNREADABLE
from physiclaw.listing.toggles import words_of

HEADER = 'id [kind] "label" [left,top,right,bottom] conf'
SPINNING = "A spinner is still turning, so the page is not ready. Wait before pressing again."
_SCREENS: dict[str | None, str] = {
    "home": "this is the home screen",
    "lock": "this is the lock screen",
    "passcode": "this is a passcode pad",
    "switcher": "this is the App Switcher",
    "alert": "an alert is in front",
}
_FEWEST_ROWS = 3


def still_changing(part: Box) -> str:
    return f"The screen was still changing at {part}, so what is listed there may not last."


def ids(elements: Iterable[Element]) -> str:
    """Such as "2 5-9 12"."""
    numbered = enumerate(sorted(e.id for e in elements))
    runs = ([n for _, n in run] for _, run in groupby(numbered, lambda pair: pair[1] - pair[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _notes(rows: Sequence[Element]) -> Iterator[str]:
    names = dict.fromkeys(e.name for e in rows if e.name and e.name not in (*TOGGLES, UNREADABLE))
    if named := [f"{name} {ids(e for e in rows if e.name == name)}" for name in names]:
        yield ", ".join(named)
    if unreadable := [e for e in rows if e.name == UNREADABLE]:
        yield (
            f"writing that cannot be read, as it is tiny or foreign: {ids(unreadable)}. "
            "`physiclaw models install --language CODE` adds ar, el, hi, ko, ru, th or vi"
        )
    for toggle in (e for e in rows if e.state and not e.label):
        beside = next((f", beside {quote(e.label)}" for e in words_of(toggle, rows)), "")
        yield f"{toggle.name or 'switch'} {toggle.id} is {toggle.state}{beside}"
    if tabs := [e for e in rows if e.label and e.state == "on"]:
        yield f"chosen: {ids(tabs)}"
    for why in ("disabled", "covered"):
        if blocked := [e for e in rows if e.blocked == why]:
            yield f"{why}: {ids(blocked)}"


def _chevrons(elements: Sequence[Element]) -> list[Element]:
    """Those that end the rows of a list. A tap on a row's words does what one on them would."""
    texts = [e.bbox for e in elements if e.label]
    ends = [e for e in elements if e.is_chevron]
    in_rows = [e for e in ends if any(map(e.bbox.shares_line_with, texts))]
    return in_rows if len(in_rows) >= _FEWEST_ROWS else []


def _other_keys(keyboard: Sequence[Sequence[Element]], rest: Sequence[Element]) -> list[Element]:
    return [e for e in rest if keyboard and e.bbox.y > keyboard[0][0].bbox.top and not e.blocked]


def listing_text(
    elements: Sequence[Element], notes: Sequence[str], screen: str | None = None
) -> str:
    keyboard, index = keyboard_rows(elements), index_letters(elements)
    chevrons = _chevrons(elements)
    folded = {*index, *chevrons, *(key for row in keyboard for key in row)}
    others = _other_keys(keyboard, [e for e in elements if e not in folded])
    rows = [e for e in elements if e not in folded and e not in others]
    own = list(_notes(rows))
    if screen in _SCREENS:
        own.insert(0, _SCREENS[screen])
    if chevrons:
        own.append(f"forward, at the ends of rows: {ids(chevrons)}")
    if keyboard:
        spelt = " ".join("".join(key.label for key in row) for row in keyboard)
        own.append(f"keyboard from y {keyboard[0][0].bbox.top:.2f}, tap keys by label: {spelt}")
    if others:
        keys = (f"{e.id} {quote(e.label) if e.label else e.name or 'icon'}" for e in others)
        own.append(f"its other keys, by id: {', '.join(keys)}")
    if index:
        own.append(f"index at the right, tap by label: {''.join(e.label for e in index)}")
    return "\n".join([HEADER, *map(str, rows), *(f"note: {note}" for note in (*own, *notes))])
