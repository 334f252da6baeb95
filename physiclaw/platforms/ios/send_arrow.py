"""Find the arrow with which Messages sends. It is grey while there is nothing to send."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from physiclaw.listing import Element
from physiclaw.platforms.pixels import Pixels, box_at

# In points. It lies on a disc of 28, or from iOS 26 on a pill of 38 × 28, at the end of the field
# (messages_compose_grey_arrow).
_LEFT, _RIGHT, _TOP, _BOTTOM = 328, 382, 280, 835
_HALF = 10
_ALIKE = 0.68
# A disc is grey below this much colour. A black or white one has more contrast with its arrow.
_LEAST_COLOUR, _LEAST_CONTRAST = 40, 140
# Even a grey disc differs by so many levels from its arrow and from the field.
_FAINTEST = 15
# Of the screen: the field's line starts with a button left of the first, within the second of it.
_LINE_START, _ON_LINE = 0.14, 0.015


@cache
def _arrow(length: float) -> Pixels:
    fine, half = np.zeros((8 * (2 * _HALF + 1),) * 2, np.float32), length / 2
    for end in ((0, half), (-0.8 * half, -0.2 * half), (0.8 * half, -0.2 * half)):
        tip, tail = (
            (round(8 * (x + _HALF + 0.5)), round(8 * (y + _HALF + 0.5)))
            for x, y in ((0, -half), end)
        )
        cv2.line(fine, tip, tail, [1], 18)
    return cv2.GaussianBlur(
        cv2.resize(fine, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA), (0, 0), 0.6
    )


def _find(points: Pixels) -> tuple[int, int, bool] | None:
    """Its place, and whether it is grey."""
    # Red tells white from blue and from green.
    strip = np.ascontiguousarray(points[_TOP:_BOTTOM, _LEFT:_RIGHT, 2])
    fits = [cv2.matchTemplate(strip, _arrow(length), cv2.TM_CCOEFF_NORMED) for length in (11, 13)]
    _, likeness, _, (column, row) = cv2.minMaxLoc(np.abs(fits).max(axis=0))
    x, y = _LEFT + column + _HALF, _TOP + row + _HALF
    disc = np.median(points[y + 2 : y + 7][:, [x - 8, x - 7, x + 7, x + 8]], axis=(0, 1))
    field = np.median(points[y - 4 : y + 5, x - 23 : x - 21], axis=(0, 1))
    contrast = np.abs(points[y - 4 : y + 5, x - 1 : x + 2] - disc).max()
    if likeness < _ALIKE or min(contrast, np.abs(disc - field).max()) < _FAINTEST:
        return None
    return x, y, bool(np.ptp(disc) < _LEAST_COLOUR and contrast < _LEAST_CONTRAST)


def with_send_arrow(elements: Sequence[Element], points: Pixels) -> list[Element]:
    if not (found := _find(points)):
        return list(elements)
    x, y, is_grey = found
    box = box_at(x, y, 14, 14)
    pieces = [e for e in elements if len(e.label) <= 1 and box.holds(*e.bbox.centre)]
    # The button that adds a picture starts the line. Without it, this may scroll to the top.
    line = [e for e in elements if e.bbox.x < _LINE_START and abs(e.bbox.y - box.y) < _ON_LINE]
    if not any(e.name in ("add", "camera", "forward") for e in line) and not any(
        e.name == "send" for e in pieces
    ):
        return list(elements)
    covered = any(e.blocked == "covered" for e in (*line, *pieces))
    arrow = Element(0, "icon", "", box, 0.9, name="send")
    arrow = replace(arrow, blocked="covered" if covered else "disabled" if is_grey else None)
    return [*(e for e in elements if e not in pieces), arrow]
