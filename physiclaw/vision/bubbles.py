"""Tell on which side of a chat each line of text stands, by the edges of its bubble."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from physiclaw.listing import Element, Listing
from physiclaw.listing.keys import keyboard_rows
from physiclaw.listing.sentences import continues
from physiclaw.listing.wording import ids
from physiclaw.vision.detection import LIKELY, SURE
from physiclaw.vision.pictures import Picture, in_pixels
from physiclaw.vision.text_rows import are_initials
from physiclaw.vision.zones import Zones

# In fractions of the screen's width: from a bubble's edge to its words, and to the screen's edge.
_PADDING, _MARGIN = 0.07, 0.2
# Levels of colour. A white bubble on WeChat's grey has 18, less through a camera.
_STEP = 7
# The rest were tuned on real chats. Of the width: a bubble's far margin is over the first, and over
# its near one by the second. Lines whose edges differ by less than the third share a bubble.
_FAR_MARGIN, _LOPSIDED, _SAME_EDGES = 0.17, 0.06, 0.04
# An avatar's least width, and how far above and below its bubble's line its middle may lie.
_AVATAR_WIDTH, _AVATAR_ABOVE, _AVATAR_BELOW = 0.08, 0.05, 0.04
# Of the height: where the thread and the place to write begin. Of the width: the narrowest field.
_THREAD_TOP, _COMPOSER_TOP, _FIELD_WIDTH = 0.11, 0.4, 0.4
_SIDES = ("left", "right")


def _edges(line: Element, listing: Listing, small: Picture) -> tuple[float, float, float] | None:
    """Its bubble's left and right edges, and where what is written on this line of it ends."""
    (height, width), box = small.shape[:2], line.bbox
    top, bottom = (int((box.y + way * box.height / 4) * height) for way in (-1, 1))
    colours = small[top : bottom + 1].mean(axis=0)
    steps = np.pad(colours[4:] - colours[:-4], ((2, 2), (0, 0)))
    is_edge, end = np.abs(steps).max(axis=1) > _STEP, box.right
    for other in listing.elements:  # a time may stand in the bubble too
        if other.bbox.left >= box.left and other.bbox.shares_line_with(box) and other.label:
            words = in_pixels(other.bbox, small)
            is_edge[max(0, int(words.left) - 1) : int(words.right) + 2] = 0
    places = np.flatnonzero(is_edge)
    before, after = places[places < box.left * width], places[places > box.right * width]
    if not (len(before) and len(after)):
        return None
    left, right = max(1, before[-1]), min(width - 2, after[0])
    # The bubble is left by the opposite step to the one that it is entered by.
    if steps[left - 1] @ steps[right + 1] >= 0 or box.left - left / width > _PADDING:
        return None
    on_line = (e.bbox for e in listing.elements if e.bbox.shares_line_with(box))
    end = max([end, *(other.right for other in on_line if other.x < right / width)])
    return left / width, right / width, end


def _side(left: float, right: float, line: Element, listing: Listing) -> str | None:
    """A bubble that spans the screen says nothing by its place, but an avatar before it does."""
    near, far = sorted((left, 1 - right))
    if near < _MARGIN and far > max(near + _LOPSIDED, _FAR_MARGIN):
        return "left" if left + right < 1 else "right"
    beside = (e.bbox for e in listing.elements if not e.label and e.name in (None, "person"))
    level = (box for box in beside if -_AVATAR_ABOVE < box.y - line.bbox.y < _AVATAR_BELOW)
    avatar = any(box.x < left and box.width > _AVATAR_WIDTH for box in level)
    return "left" if avatar and far < _MARGIN else None


def _by_edges(
    lines: list[Element], listing: Listing, small: Picture
) -> Iterator[tuple[Element, str]]:
    found = {e: edges for e in lines if (edges := _edges(e, listing, small))}
    for line, (left, right, _) in found.items():
        ends = (end for a, b, end in found.values() if abs(a - left) + abs(b - right) < _SAME_EDGES)
        wrapped = (e.bbox for e in lines if continues(e, line) or continues(line, e))
        # A bubble is as wide as its longest line. An emoji's edge would leave a line outside.
        fits = right - max(ends) < _PADDING and all(box.left > left - 0.02 for box in wrapped)
        if fits and (side := _side(left, right, line, listing)):
            yield line, side


def _is_composer(element: Element, zones: Zones) -> bool:
    if element.name in ("send", "mic", "emoji") or element.label in ("Send", "发送"):
        return True
    wide = element.label or element.bbox.width > _FIELD_WIDTH
    return bool(wide) and zones.chance("field", element.bbox) > LIKELY


def bubble_notes(listing: Listing, zones: Zones) -> tuple[str, ...]:
    """Edges count only above a place to write. Where the network disagrees, no side is given."""
    keys_top = min((row[0].bbox.top for row in keyboard_rows(listing.elements)), default=1)
    page = [e for e in listing.elements if _THREAD_TOP < e.bbox.y < keys_top and not e.state]
    low = [e for e in page if e.bbox.y > _COMPOSER_TOP]
    composer = min((e.bbox.top for e in low if _is_composer(e, zones)), default=0)
    # Initials on a disc are a person's picture.
    texts = [e for e in page if e.label == "OK" or (e.label and not are_initials(e.label))]
    sides = {e: {s for s in _SIDES if zones.chance(s, e.bbox) > SURE} for e in texts}
    thread = [e for e in texts if e.bbox.bottom < composer]
    for line, side in _by_edges(thread, listing, zones.picture):
        sides[line].add(side)
    groups = {side: [e for e in texts if sides[e] == {side}] for side in _SIDES}
    named = [f"{side} {ids(lines)}" for side, lines in groups.items() if lines]
    return (f"chat bubbles: {', '.join(named)}",) if named else ()
