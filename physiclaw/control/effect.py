"""What a gesture has just done, less what the page does by itself."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rapidfuzz import fuzz

from physiclaw.body import Display
from physiclaw.control.observer import Observer
from physiclaw.control.self_changes import bands
from physiclaw.control.state import GateState
from physiclaw.errors import OutOfTimeError
from physiclaw.gestures import Gesture
from physiclaw.listing import MIDDLE, Diff, Element, Listing, ScreenPoint
from physiclaw.listing.diff import apart_from, boxes

# A toast usually goes within this. It has up to two lines, and stands about the middle.
_TOAST_S, _TOAST_LINES, _TOAST_OFF_CENTRE = 2.5, 2, 0.12
# Of the screen's height: words that come within this of a touch are the control's own.
_AT_TOUCH = 0.05
# A busy page answers this late, and a press that went by the old picture would miss.
_LATE_S = {"scroll": 0.7, "press": 2.0, "system": 2.0}
# Words caught in motion count if OCR is this sure, and they are not this like (of 100) a part of a
# lasting label, nor share this much of their box with one.
_SURE, _LIKE_A_SCRAP, _SAME_BOX = 0.97, 70, 0.6


def effect_of(gesture: Gesture, screen: Observer, display: Display, state: GateState) -> Diff:
    before, at, self_changes = screen.seen, gesture.at, state.self_changes
    whole = before.diff(screen.settle())
    late_s = _LATE_S.get(gesture.why, 0) if gesture.may_be_late else 0
    if late_s and not _has_answered(whole, state):
        shown = screen.seen
        with suppress(OutOfTimeError):  # the gesture has been made, and is still reported
            screen.wait_until(lambda now: _has_answered(shown.diff(now), state), late_s)
        whole = before.diff(screen.settle()) if shown.diff(screen.seen).changed else whole
    glimpses = [state.redact.listing(each) for each in display.take_glimpses()]
    others = self_changes.zones_away_from(at)
    if gesture.may_toast and at and (toast := _toast(apart_from(whole, others), at)):
        glimpses.append(screen.seen)
        if screen.wait_until(lambda now: not now.find_all(toast.label), _TOAST_S):
            whole = before.diff(screen.settle())
    if not whole.scrolled:
        whole = replace(whole, flashed=_flashed(glimpses, before, screen.seen))
    diff = whole if self_changes.is_new_page(whole) else apart_from(whole, others)
    if diff != whole:
        places = ", ".join(map(str, self_changes.zones))
        screen.note(f"Changing by itself, so left out of the changes: {places}")
    return diff


def _has_answered(diff: Diff, state: GateState) -> bool:
    """A button that only lights up has not, and nor has a carousel that turns."""
    diff = apart_from(diff, state.self_changes.zones)
    return replace(diff, repainted=()).changed


def _toast(diff: Diff, at: ScreenPoint) -> Element | None:
    """A few centred words that have come away from the touch, and have moved nothing."""
    words, gone = [e for e in diff.appeared if len(e.label) > 1], diff.vanished
    if (
        not 0 < len(words) <= _TOAST_LINES
        or diff.moved
        or diff.scrolled
        or len(bands(boxes(diff))) > 1
    ):
        return None
    replaces = any(e.label and abs(e.bbox.x - MIDDLE) < _TOAST_OFF_CENTRE for e in gone)
    box = words[0].bbox
    away = abs(box.y - at.y) > _AT_TOUCH and abs(box.x - MIDDLE) < _TOAST_OFF_CENTRE
    return words[0] if away and not replaces else None


def _flashed(glimpses: Sequence[Listing], *ends: Listing) -> tuple[Element, ...]:
    """A page in mid-slide shows scraps of the words before and after it, which are no news."""
    lasting = [e for end in ends for e in end.elements if len(e.label) > 1]
    known = [e.label for e in lasting]
    found = []
    for e in (e for glimpse in reversed(glimpses) for e in glimpse.below_status_bar):
        legible = len(e.label) > (2 if e.label.isascii() else 1) and e.conf > _SURE
        is_scrap = any(
            len(e.label) < len(old) + 4 and fuzz.partial_ratio(e.label, old) > _LIKE_A_SCRAP
            for old in known
        )
        misread = any(e.bbox.iou(old.bbox) > _SAME_BOX for old in lasting)
        if legible and not (is_scrap or misread):
            found.append(e)
            known.append(e.label)
    return tuple(found)
