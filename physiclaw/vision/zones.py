"""Map what only a whole screen shows: fields, sliders, pictures, veils, tabs and bubbles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from physiclaw.files import shipped
from physiclaw.listing import PHONE, Box, Element, Listing
from physiclaw.vision.detection import LIKELY, SURE
from physiclaw.vision.pictures import Picture, Plane
from physiclaw.vision.runtime import CPU, Model

_WIDTH, _HEIGHT = 224, 480
# A row that is blocked cannot be pressed, so that takes the most evidence.
_SURE_IF_BLOCKED = 0.9
# The least width and height, in fractions of the screen.
_SMALLEST = {"field": (0.12, 0.018), "slider": (0.2, 0.012), "picture": (0.15, 0.065)}
# A veil that certainly covers this share of the screen is there. A tab below this is not chosen.
_VEILED_SHARE, _NOT_CHOSEN = 0.3, 0.3
# An arrow that sends is below this share of the screen, and within this share of its field's end.
_COMPOSER_TOP, _FIELD_END = 0.4, 0.12
# What lies over a field and is this many times as tall shows that it is none.
_TALLER = 1.5


class Zones:
    """For each kind of zone, the chance that each cell of the screen lies in one."""

    def __init__(self, chances: dict[str, Plane], picture: Picture) -> None:
        self._chances, self.picture = chances, picture
        # A veil is one thing. Once it is certain, less evidence puts a row behind it.
        is_veiled = (chances["covered"] > _SURE_IF_BLOCKED).mean() > _VEILED_SHARE
        self.veil_above = LIKELY if is_veiled else _SURE_IF_BLOCKED

    def chance(self, zone: str, box: Box) -> float:
        """In the middle of `box`, since a finder's box may be larger than the thing."""
        rows, columns = self._chances[zone].shape
        left, right = (int((box.x + way * box.width / 4) * columns) for way in (-1, 1))
        top, bottom = (int((box.y + way * box.height / 4) * rows) for way in (-1, 1))
        return float(self._chances[zone][top : bottom + 1, left : right + 1].mean())

    def areas(self, zone: str) -> Iterator[tuple[Box, float]]:
        chances = self._chances[zone]
        rows, columns = chances.shape
        stats = cv2.connectedComponentsWithStats(
            (chances > (SURE if zone == "picture" else LIKELY)).view(np.uint8), connectivity=4
        )[2]
        for x, y, w, h, _ in stats.tolist()[1:]:
            box = Box(x / columns, y / rows, (x + w) / columns, (y + h) / rows)
            big = box.width >= _SMALLEST[zone][0] and box.height >= _SMALLEST[zone][1]
            if big and box.y > PHONE.status_bar and (conf := self.chance(zone, box)) > SURE:
                yield box, conf


class ZoneFinder:
    def __init__(self) -> None:
        self._model = Model(shipped("models/zones.onnx"), [CPU], threads=1)

    def find(self, picture: Picture) -> Zones:
        small = cv2.resize(picture, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)
        return Zones(dict(zip(self._model.names, self._model(small[None]), strict=True)), small)


def _with_areas(elements: list[Element], zones: Zones, knobs: list[Box]) -> list[Element]:
    def is_piece(element: Element, area: Box) -> bool:
        """Glyphs there are details of it. A small box of the detector's may be a button."""
        is_button = element.conf > LIKELY and element.bbox.area < area.area / 4
        return not (element.label or element.name or is_button) and area.holds(*element.bbox.centre)

    for box, conf in zones.areas("field"):
        inside = [e for e in elements if box.holds(*e.bbox.centre)]
        # An arrow up at the end of a field is how Messages sends.
        sends = [e for e in elements if e.name == "up" and _ends_composer(e.bbox, box)]
        elements = [replace(e, name="send") if e in sends else e for e in elements]
        taken = any(
            e.bbox.overlap(box) > box.area / 2 and e.bbox.height > _TALLER * box.height
            for e in elements
        )
        if not (taken or any(e.label or e.state for e in inside)):
            elements.append(Element(0, "icon", "", box, conf, name="field"))
    for name in ("slider", "picture"):
        for box, conf in zones.areas(name):
            elements = [e for e in elements if not is_piece(e, box)]
            elements.append(Element(0, "icon", "", box, conf, name=name))
            if name == "slider" and (knob := next(filter(box.overlap, knobs), None)):
                elements = [
                    e for e in elements if e.label or e.name == name or not e.bbox.overlap(knob)
                ]
                elements.append(Element(0, "icon", "", knob, conf, name="knob"))
    return elements


def _ends_composer(icon: Box, field: Box) -> bool:
    is_level = icon.top < field.bottom and field.top < icon.bottom
    return is_level and icon.y > _COMPOSER_TOP and abs(icon.x - field.right) < _FIELD_END


def _with_tabs(elements: list[Element], zones: Zones) -> list[Element]:
    for tab in [e for e in elements if e.label and zones.chance("chosen", e.bbox) > SURE]:
        others = [e for e in elements if e.label and e != tab and e.bbox.shares_line_with(tab.bbox)]
        in_a_list = any(e.state and e.bbox.shares_line_with(tab.bbox) for e in elements)
        if (
            others
            and not in_a_list
            and all(zones.chance("chosen", e.bbox) < _NOT_CHOSEN for e in others)
        ):
            elements = [e for e in elements if e != tab and e not in others]
            elements += [replace(tab, state="on"), *(replace(e, state="off") for e in others)]
    return elements


def _blocked(element: Element, zones: Zones) -> Element:
    box = element.bbox
    if box.y > PHONE.status_bar and zones.chance("covered", box) > zones.veil_above:
        return replace(element, blocked="covered")
    if element.label and not element.state and zones.chance("disabled", box) > _SURE_IF_BLOCKED:
        return replace(element, blocked="disabled")
    return element


def with_zones(listing: Listing, zones: Zones, knobs: list[Box]) -> Listing:
    elements = _with_tabs(_with_areas(list(listing.elements), zones, knobs), zones)
    fields = tuple(box for box, _ in zones.areas("field"))
    return replace(Listing.of(_blocked(e, zones) for e in elements), fields=fields)
