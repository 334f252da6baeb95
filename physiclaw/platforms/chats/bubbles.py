"""Read the messages of a thread from a screenshot.

In all three apps, what we sent is blue or green, and what came is grey or white and begins at the
app's left edge. Both have to hold for a message to count as received.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import cv2
import numpy as np

from physiclaw.listing import PHONE, Element, Listing, Rect
from physiclaw.platforms.chats.apps import ChatApp, floor
from physiclaw.platforms.pixels import Pixels

Kind = Literal["text", "forwarded", "picture", "voice"]

# In levels of colour. WhatsApp's palest green has 40 between its channels, and a grey under 10.
_TINT, _SAME_GREY, _EDGE = 22, 5, 10
# In fractions of the screen: words begin this near a bubble's edge, unless a play button does.
_PADDING, _TOUCHING, _LEAST_PICTURE = 0.062, 0.011, 0.07
_NEAR_BAR = 0.015
_TIME = r"(?:[上下]午)? ?\d\d?[:.]\d\d ?(?:[AP]M)?"
_STAMP = re.compile(rf"\s*(?:Edited )?{_TIME}[ /✓√]*$", re.IGNORECASE)
# WeChat gives a voice note's length as 7", after a symbol that OCR may take for a letter.
_DURATION, _SECONDS = re.compile(r"\d:\d\d"), re.compile(r"""\D{0,3}\d\d? ?["”″'’]+""")
_FORWARDED = re.compile(
    r"\W*(?:forwarded(?: many times)?|chat ?history|已转发|多次转发|聊天记录)", re.I
)
_NO_QUOTE = re.compile(
    rf".*{_TIME}|today|yesterday|\w+day|imessage|delivered|read|.*unread.*|[今昨]天|已读|已送达",
    re.I,
)

# A quote begins left of the first, our own bubbles end right of the second, and the button that
# goes to a thread's end stands right of the third. A quote's lines have gaps between the last two.
_QUOTE_BY, _OURS_PAST, _TO_END_PAST, _LINE_GAPS = 0.2, 0.8, 0.85, (-0.005, 0.03)


@dataclass(frozen=True)
class Message:
    incoming: bool
    text: str
    kind: Kind = "text"
    quote: str = ""
    """The older message that it answers, as far as that shows."""


@dataclass
class _Bubble:
    box: Rect
    colour: Pixels
    lines: list[Element] = field(default_factory=list)

    @property
    def is_ours(self) -> bool:
        return bool(np.ptp(self.colour) > _TINT)

    @property
    def is_indented(self) -> bool:
        return min(e.bbox.left for e in self.lines) - self.box.left > _PADDING


def _area(box: Rect, picture: Pixels, shrink: float = 0) -> tuple[slice, slice]:
    height, width = picture.shape[:2]
    top, bottom = box.top + shrink * box.height, box.bottom - shrink * box.height
    rows = slice(int(top * height), int(bottom * height) + 1)
    return rows, slice(int(box.left * width), int(box.right * width) + 1)


def _commonest(patch: Pixels) -> Pixels:
    colours = patch.reshape(-1, 3)
    bins = (colours // 8) @ (1024, 32, 1)
    return np.asarray(np.median(colours[bins == np.bincount(bins).argmax()], axis=0))


def _bubbles(lines: list[Element], picture: Pixels) -> tuple[list[_Bubble], list[Element]]:
    """Each patch of one colour that lies behind some lines; and the lines on the page itself."""
    height, width = picture.shape[:2]
    behind = {e: _commonest(picture[_area(e.bbox, picture)]) for e in lines}
    kernel = np.ones((round(5 * width / PHONE.size_pt[0]) | 1,) * 2, np.uint8)
    bubbles: list[_Bubble] = []
    loose: list[Element] = []
    while behind:
        colour = next(iter(behind.values()))
        slack = _SAME_GREY + np.ptp(colour) / 12  # the blue of Messages fades down the screen
        alike = [e for e, each in behind.items() if np.abs(each - colour).max() <= slack]
        mask = cv2.inRange(picture, colour - slack, colour + slack)
        for line in alike:
            mask[_area(line.bbox, picture, 0.1)] = 255
            del behind[line]
        opened = cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel)
        _, patches, stats, _ = cv2.connectedComponentsWithStats(opened, connectivity=4)
        found: dict[int, _Bubble] = {}
        for line in alike:
            patch = int(patches[int(line.bbox.y * height), int(line.bbox.x * width)])
            x, y, w, h = stats[patch, :4].tolist()
            if not patch or w > 0.93 * width:
                loose.append(line)
                continue
            box = Rect(x / width, y / height, (x + w) / width, (y + h) / height)
            found.setdefault(patch, _Bubble(box, colour)).lines.append(line)
        bubbles += found.values()
    # An emoji or a link can hide the colour behind a line, which still belongs to its bubble.
    bubbles.sort(key=lambda bubble: bubble.box.area)
    strays = [b for b in bubbles if b.box.height < 1.15 * b.lines[0].bbox.height]
    bubbles = [b for b in bubbles if not any(b is stray for stray in strays)]
    on_page: list[Element] = []
    for line in (*loose, *(line for stray in strays for line in stray.lines)):
        holder = next((b for b in bubbles if b.box.holds(*line.bbox.centre)), None)
        (holder.lines if holder else on_page).append(line)
    for bubble in bubbles:
        bubble.lines.sort(key=lambda line: line.id)
    return bubbles, on_page


def _received_spans(picture: Pixels, app: ChatApp) -> Iterator[Rect]:
    """Wherever something tall has a straight left side at the app's edge."""
    height, width = picture.shape[:2]
    low, high = (round(each * width) for each in app.edge)
    strip = picture[:, max(0, low - 2) : high + 3].astype(np.int16)
    steps = (np.abs(strip[:, 3:] - strip[:, :-3]).max(axis=2) > _EDGE).astype(np.uint8)
    upright = np.ones((round(_LEAST_PICTURE * height) | 1, 1), np.uint8)
    steps = cv2.morphologyEx(steps, cv2.MORPH_CLOSE, np.ones((3, 1), np.uint8))
    rows = cv2.morphologyEx(steps, cv2.MORPH_OPEN, upright).max(axis=1, keepdims=True)
    for _, top, _, tall, _ in cv2.connectedComponentsWithStats(rows)[2][1:].tolist():
        yield Rect(app.edge[0], top / height, 0.85, (top + tall) / height)


def _joined(lines: list[str]) -> str:
    return re.sub(r"(?<=[\u3000-\uffef]) (?=[\u3000-\uffef])", "", " ".join(filter(None, lines)))


def _message(bubble: _Bubble, quote: list[Element], app: ChatApp) -> Message:
    lines = [e.label for e in bubble.lines]
    if app.time_in_bubble and bubble.box.right - bubble.lines[-1].bbox.right < _PADDING:
        lines[-1] = _STAMP.sub("", lines[-1])
    text = _joined(lines)
    if bubble.is_ours:
        return Message(False, text)
    if any(map(_FORWARDED.fullmatch, lines)):
        return Message(True, text, "forwarded")
    if _SECONDS.fullmatch(text) or (bubble.is_indented and _DURATION.search(text)):
        return Message(True, "", "voice")
    if bubble.is_indented and (bubble.box.height > _LEAST_PICTURE or not text):
        return Message(True, "", "picture")
    return Message(True, text, quote=_joined([e.label for e in quote]))


def _quote(
    bubble: _Bubble, others: list[_Bubble], loose: list[Element], way: int
) -> _Bubble | None:
    """A patch of another grey, above it (-1) or below it (1), or words with only an outline."""

    def gap(inner: Rect, outer: Rect) -> float:
        return outer.top - inner.bottom if way > 0 else inner.top - outer.bottom

    for other in others:
        in_order = way * (other.lines[0].bbox.y - bubble.lines[-1].bbox.y) > 0
        differs = np.abs(other.colour - bubble.colour).max() > _SAME_GREY
        is_beside = gap(bubble.box, other.box) < _TOUCHING and other.box.left < _QUOTE_BY
        if in_order and differs and is_beside and not (other.is_ours or other.is_indented):
            return other
    lines: list[Element] = []
    for line in sorted(loose, key=lambda e: way * e.bbox.y):
        is_next = (
            _LINE_GAPS[0] < gap(lines[-1].bbox if lines else bubble.box, line.bbox) < _LINE_GAPS[1]
        )
        if is_next and not _NO_QUOTE.fullmatch(line.label):
            lines.append(line)
    return _Bubble(bubble.box, bubble.colour, lines[::way]) if lines else None


def read_thread(screen: Listing, picture: Pixels, app: ChatApp) -> tuple[list[Message], bool]:
    """The messages whose start shows, oldest first, and whether the last may go on below."""
    bottom = floor(screen, app)
    lines = [e for e in screen.elements if e.label and app.header < e.bbox.y < bottom]
    bubbles, loose = _bubbles(lines, picture)
    theirs = [b for b in bubbles if not b.is_ours and app.edge[0] < b.box.left < app.edge[1]]
    quotes: dict[int, _Bubble | None] = {}
    way = 1 if app.quote == "below" else -1
    for bubble in sorted(theirs, key=lambda b: way * b.lines[-1].bbox.y):
        if not any(bubble is each for each in quotes.values()):
            quotes[id(bubble)] = _quote(bubble, bubbles, loose, way)
    theirs = [b for b in theirs if not any(b is each for each in quotes.values())]
    ours = [b for b in bubbles if b.is_ours and b.box.right > _OURS_PAST]
    # Words in a picture are no message, even if it is a screenshot of a chat.
    pictures = [
        span
        for span in _received_spans(picture, app)
        if sum(
            max(0, min(span.bottom, b.box.bottom) - max(span.top, b.box.top))
            for b in (*theirs, *ours, *filter(None, quotes.values()))
        )
        < 0.7 * span.height
    ]
    found = [(span, Message(True, "", "picture")) for span in pictures]
    for bubble in (*theirs, *ours):
        quote = quotes.get(id(bubble))
        box = bubble.box.union(quote.box) if quote else bubble.box
        if not any(span.top < bubble.box.y < span.bottom for span in pictures):
            found.append((box, _message(bubble, quote.lines if quote else [], app)))
    found = sorted((each for each in found if each[0].top < bottom), key=lambda each: each[0].y)
    whole = [message for box, message in found if box.top > app.header + _NEAR_BAR]
    at_floor = bool(found) and found[-1][0].bottom > bottom - _NEAR_BAR
    return whole, at_floor or any(e.bbox.x > _TO_END_PAST for e in screen.named("down"))
