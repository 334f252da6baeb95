"""Does an uploaded screenshot show what the camera has just seen?"""

from __future__ import annotations

import re

import cv2
import numpy as np
from rapidfuzz import fuzz

from physiclaw.errors import ShortcutError
from physiclaw.listing import PHONE, Element, Listing, Rect
from physiclaw.vision.detection import grown
from physiclaw.vision.pictures import Picture, crop, resize

# Words decide if OCR is this sure of so many. The screenshot must then have the last share of them.
_SURE, _FEWEST_WORDS, _SHARED_WORDS = 0.9, 3, 0.6
# In levels of grey: a blanked screenshot's detail, and a flat page's in it and through the camera.
_BLANK, _FLAT, _FLAT_IN_CAMERA = 2, 4, 8
_LEAST_CORRELATION = 0.4
# Of 100.
_ALIKE = 75


def _detail(picture: Picture, button: Rect) -> Picture:
    grey = cv2.cvtColor(resize(picture, 48, 96), cv2.COLOR_BGR2GRAY).astype(np.float32)
    rows = slice(round(96 * PHONE.title_bar), round(96 * PHONE.bottom_bar))
    detail: Picture = grey - cv2.GaussianBlur(grey, (0, 0), 3)
    crop(detail, grown(Rect(*np.multiply(list(button), (48, 96, 48, 96)).tolist()), 3))[:] = 0
    return detail[rows, 2:-2].ravel()


def _correlation(a: Picture, b: Picture) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1))


def _is_in(shot: Listing, line: Element) -> bool:
    """The camera may split a line elsewhere, or misread a letter. Another number is another row."""
    there = "".join(e.label for e in shot.elements if e.bbox.overlap(line.bbox)).replace(" ", "")
    words = line.label.replace(" ", "")
    has_numbers = all(number in there for number in re.findall(r"\d+", line.label))
    is_alike = 2 * len(there) > len(words) and fuzz.partial_ratio(words, there) >= _ALIKE
    return bool(shot.find_all(line.label)) or (has_numbers and is_alike)


def check_screenshot(
    shot: Picture, listed: Listing, camera: Picture, seen: Listing, button: Rect
) -> None:
    """No screenshot has the floating `button` in it. A Shortcut's banner may hide the title bar."""
    clear = (e for e in seen.elements if e.bbox.y > PHONE.title_bar and not e.bbox.overlap(button))
    words = [e for e in clear if e.conf > _SURE and e.label]
    ours, theirs = _detail(camera, button), _detail(shot, button)
    if words and np.abs(theirs).max() < _BLANK:
        raise ShortcutError(
            "screenshot", "the screen is protected: the app blanked its screenshot", "Use peek."
        )
    if len(words) >= _FEWEST_WORDS:
        agrees = sum(_is_in(listed, word) for word in words) > _SHARED_WORDS * len(words)
    else:
        flat = theirs.std() < _FLAT and ours.std() < _FLAT_IN_CAMERA  # it sees only moiré
        agrees = flat or _correlation(ours, theirs) > _LEAST_CORRELATION
    if not agrees:
        raise ShortcutError(
            "screenshot",
            "the uploaded picture is not what the camera has just seen",
            "Try again once the screen is still. Check that the Shortcut uploads a new screenshot.",
        )
