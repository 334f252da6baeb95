"""Draw a listing on its picture."""

from __future__ import annotations

import cv2

from physiclaw.listing import Listing
from physiclaw.vision.pictures import Picture, in_pixels, pixels_per_point

_COLOURS = {"text": (40, 150, 0), "icon": (230, 90, 0), "on": (200, 0, 200), "off": (0, 110, 240)}


def draw(picture: Picture, listing: Listing) -> Picture:
    """A copy of `picture` with each box and its id: text in green, icons in blue."""
    drawn = picture.copy()
    px_per_pt = pixels_per_point(picture)
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.3 * px_per_pt
    for element in listing.elements:
        colour = _COLOURS[element.state or element.kind]
        x, y, *corner = map(round, in_pixels(element.bbox, picture))
        cv2.rectangle(drawn, (x, y), corner, colour, max(1, round(px_per_pt)))
        tag = " ".join(
            filter(None, (str(element.id), element.name, element.state, element.blocked))
        )
        (w, h), _ = cv2.getTextSize(tag, *font, 1)
        y = max(y, h + 2)
        cv2.rectangle(drawn, (x, y - h - 2), (x + w + 2, y), colour, cv2.FILLED)
        cv2.putText(drawn, tag, (x + 1, y - 2), *font, (255, 255, 255), 1, cv2.LINE_AA)
    return drawn
