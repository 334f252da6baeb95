"""The parts of a chat app's screen, apart from its messages."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from physiclaw.listing import MIDDLE, Box, Element, Listing, labels
from physiclaw.listing.sentences import continues
from physiclaw.platforms.keyboard import Keyboard

# The field, and the row of suggestions, lie within this of the keyboard.
_ABOVE_KEYS = 0.1185
_BESIDE_FIELD = ("add", "camera", "mic", "emoji", "send")
# Under a person's name in WhatsApp. A group has its members there, or "group info".
_PRESENCE = re.compile(
    r"online|typing|recording|last ?seen|.*contact ?info|在线|正在|最后|.*联系人", re.I
)

# Of the screen's width. A title is within the first of the middle, or the second of its place at
# the left. It is wider than the third, which a sign is not, and narrower than a passing bubble.
_OFF_MIDDLE, _OFF_LEFT, _SIGN_WIDTH, _BUBBLE_WIDTH = 0.05, 0.07, 0.035, 0.5
_INITIALS = 2
# The send button stands to the right of the first, and at least the second above the keyboard.
_SEND_FROM, _SEND_ABOVE_KEYS = 0.88, 0.0085
# A banner's words end above this, and its sender's name begins between the others.
_BANNER_TO, _SENDER_AT = 0.16, (0.12, 0.24)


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
        if abs(x - MIDDLE) < _OFF_MIDDLE and box.width * len(piece[0]) / len(label) > _SIGN_WIDTH:
            return piece[0].rstrip(" >›〉")
    return ""


def title(screen: Listing, owner: str, app: ChatApp) -> Element | None:
    """The owner's name, where a thread has its title. A near miss could be an impostor."""
    header = [e for e in screen.below_status_bar if e.label and e.bbox.y < app.header]
    if app.title_left:
        # The count of unread messages, beside the way back, moves it a little.
        rows = [
            e for e in header if abs(e.bbox.left - app.title_left) < _OFF_LEFT and len(e.label) > 1
        ]
        is_person = all(_PRESENCE.match(e.label) for e in rows[1:])
        return rows[0] if rows and is_person and labels.read_exactly(owner, rows[0].label) else None
    for e in header:
        if not (words := _centred_words(e)):
            continue
        if labels.read_exactly(owner, words):
            return e
        # Above the title there can be initials, and the blur of a wide bubble that has gone by.
        if len(words) > _INITIALS and e.bbox.width < _BUBBLE_WIDTH:
            return None
    return None


def threads_named(screen: Listing, owner: str) -> list[Element]:
    """In the list of threads. The line under a name is its last message, which may say anything."""
    rows = [e for e in screen.elements if e.label and e.bbox.y > screen.layout.title_bar]
    return [
        e
        for e in rows
        if labels.read_exactly(owner, e.label) and not any(continues(name, e) for name in rows)
    ]


def floor(screen: Listing, app: ChatApp) -> float:
    """Where the messages end, above the field."""
    keyboard = app.keyboard(screen)
    least = keyboard.top - _ABOVE_KEYS if keyboard else screen.layout.bottom_bar
    icons = (e.bbox for e in screen.elements if e.name in _BESIDE_FIELD)
    return min((box.top for box in icons if least < box.y < least + 0.12), default=least)


def send_button(screen: Listing, app: ChatApp) -> Element | None:
    """At the end of the field's line. It takes the place of a microphone once there is text."""
    keyboard = app.keyboard(screen)
    ends = [
        e
        for e in screen.elements
        if keyboard and len(e.label) <= 1 and e.bbox.x > _SEND_FROM
        if _SEND_ABOVE_KEYS < keyboard.top - e.bbox.y < _ABOVE_KEYS
        and e.name not in ("mic", "camera")
    ]
    return max(ends, key=lambda e: (e.name == "send", e.bbox.y), default=None)


def banner(screen: Listing, sender: str) -> str:
    """What a notification from `sender` says, if one shows (notification_banner)."""
    top = [e for e in screen.below_status_bar if e.label and e.bbox.y < _BANNER_TO]
    names = [
        e
        for e in top
        if _SENDER_AT[0] < e.bbox.left < _SENDER_AT[1] and labels.read_exactly(sender, e.label)
    ]
    return " ".join(e.label for e in top if any(continues(name, e) for name in names))
