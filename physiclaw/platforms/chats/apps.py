"""The parts of a chat app's screen, apart from its messages."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from physiclaw.listing import PHONE, Box, Element, Listing, labels
from physiclaw.listing.sentences import continues
from physiclaw.platforms.keyboard import Keyboard

# The field, and the row of suggestions, lie within this of the keyboard.
_ABOVE_KEYS = 0.1185
_BESIDE_FIELD = ("add", "camera", "mic", "emoji", "send")
# Under a person's name in WhatsApp. A group has its members there, or "group info".
_PRESENCE = re.compile(
    r"online|typing|recording|last ?seen|.*contact ?info|在线|正在|最后|.*联系人", re.I
)


@dataclass(frozen=True)
class ChatApp:
    """Places are in fractions of the screen."""

    name: str
    header: float
    """Where it ends."""
    title_left: float | None
    """None for a title in the middle."""
    edge: tuple[float, float]
    """A received bubble begins between these."""
    quote: Literal["above", "below"]
    """Where a reply shows the message that it answers."""
    time_in_bubble: bool
    sends_by: Literal["arrow", "button", "return"]
    field: Box
    """With no keyboard, this is in the field."""
    keyboard: Callable[[Listing], Keyboard | None]


def _centred_words(row: Element) -> str:
    """From iOS 26 the bubbles pass behind the title, and OCR may join their words to it."""
    box, label = row.bbox, row.label
    for piece in (re.match(".*", label), *re.finditer(r"[^ >›〉]+( [^ >›〉]+)*", label)):
        assert piece
        x = box.left + box.width * sum(piece.span()) / 2 / len(label)
        if abs(x - 0.5) < 0.05 and box.width * len(piece[0]) / len(label) > 0.035:
            return piece[0].rstrip(" >›〉")
    return ""


def title(screen: Listing, owner: str, app: ChatApp) -> Element | None:
    """The owner's name, where a thread has its title. A near miss could be an impostor."""
    header = [e for e in screen.elements if e.label and PHONE.status_bar < e.bbox.y < app.header]
    if app.title_left:
        # The count of unread messages, beside the way back, moves it a little.
        rows = [e for e in header if abs(e.bbox.left - app.title_left) < 0.07 and len(e.label) > 1]
        is_person = all(_PRESENCE.match(e.label) for e in rows[1:])
        return rows[0] if rows and is_person and labels.read_exactly(owner, rows[0].label) else None
    for e in header:
        if not (words := _centred_words(e)):
            continue
        if labels.read_exactly(owner, words):
            return e
        # Above the title there can be initials, and the blur of a wide bubble that has gone by.
        if len(words) > 2 and e.bbox.width < 0.5:
            return None
    return None


def threads_named(screen: Listing, owner: str) -> list[Element]:
    """In the list of threads. The line under a name is its last message, which may say anything."""
    rows = [e for e in screen.elements if e.label and e.bbox.y > PHONE.title_bar]
    return [
        e
        for e in rows
        if labels.read_exactly(owner, e.label) and not any(continues(name, e) for name in rows)
    ]


def floor(screen: Listing, app: ChatApp) -> float:
    """Where the messages end, above the field."""
    keyboard = app.keyboard(screen)
    least = keyboard.top - _ABOVE_KEYS if keyboard else PHONE.bottom_bar
    icons = (e.bbox for e in screen.elements if e.name in _BESIDE_FIELD)
    return min((box.top for box in icons if least < box.y < least + 0.12), default=least)


def send_button(screen: Listing, app: ChatApp) -> Element | None:
    """At the end of the field's line. It takes the place of a microphone once there is text."""
    keyboard = app.keyboard(screen)
    ends = [
        e
        for e in screen.elements
        if keyboard and len(e.label) < 2 and e.bbox.x > 0.88
        if 0.0085 < keyboard.top - e.bbox.y < _ABOVE_KEYS and e.name not in ("mic", "camera")
    ]
    return max(ends, key=lambda e: (e.name == "send", e.bbox.y), default=None)


def banner(screen: Listing, sender: str) -> str:
    """What a notification from `sender` says, if one shows (notification_banner)."""
    top = [e for e in screen.elements if e.label and PHONE.status_bar < e.bbox.y < 0.16]
    names = [e for e in top if 0.12 < e.bbox.left < 0.24 and labels.read_exactly(sender, e.label)]
    return " ".join(e.label for e in top if any(continues(name, e) for name in names))
