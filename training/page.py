"""A made-up app's look, and a page of it with the truth about what lies where."""

from random import Random

import numpy as np

from training.canvas import (
    BLACK,
    WHITE,
    Area,
    Canvas,
    brightness,
    chance,
    grey,
    mix,
    photograph,
    tint,
    words,
)
from training.material import Array, material

ZONES = ("field", "slider", "picture", "disabled", "covered", "chosen", "left", "right")
"""`left` and `right` are chat bubbles."""
# Levels of brightness: text differs from its paper by the first, and is black above the second.
_LEGIBLE, _LIGHT = 150, 175


class Page:
    def __init__(self, pick: Random) -> None:
        self.pick = pick
        self.width = pick.uniform(360, 440)
        self.height = self.width * pick.choice((2.17, 2.17, 2.17, 2.17, 2, 1.78))
        self.dark = chance(pick, 0.35)
        self.accent = tint(pick)
        if self.dark:
            self.paper = pick.choice((BLACK, grey(pick, 8, 36)))
            self.card = mix(self.paper, WHITE, pick.choice((0, 0.05, 0.11, 0.11, 0.16)))
            self.ink = pick.choice((WHITE, grey(pick, 205, 255)))
            if chance(pick, 0.15):
                self.paper, self.card = self.card, self.paper
            self.accent = mix(self.accent, WHITE, pick.uniform(0.05, 0.3))
        else:
            self.paper = pick.choice((WHITE, grey(pick, 236, 248), grey(pick, 222, 255)))
            self.card = WHITE if chance(pick, 0.85) else grey(pick, 232, 248)
            self.ink = pick.choice((BLACK, grey(pick, 0, 70)))
        if chance(pick, 0.12):  # a coloured app
            self.paper = mix(self.paper, tint(pick), pick.uniform(0.05, 0.7 if self.dark else 0.3))
        self.canvas = Canvas.of(self.width, self.height, 1, self.paper)
        self.whole = Area(0, 0, self.width, self.height)
        self.zones = np.zeros((round(self.height), round(self.width)), np.uint8)
        self.plain, self.bold = pick.choice(material().fonts)
        self.chinese = chance(pick, 0.25)
        self.radius = pick.choice((0, 4, 8, 10, 12, 16, 26))
        self.margin = pick.choice((8, 12, 16, 16, 20, 28))
        self.size = pick.uniform(13.5, 18)

    def chance(self, share: float) -> bool:
        return chance(self.pick, share)

    def faint(self, paper: Array, low: float, high: float) -> Array:
        """Between `paper` and the colour of text on it."""
        return mix(paper, self.ink_on(paper), self.pick.uniform(low, high))

    def ink_on(self, paper: Array) -> Array:
        if abs(brightness(paper) - brightness(self.ink)) > _LEGIBLE:
            return self.ink
        return BLACK if brightness(paper) > _LIGHT else WHITE

    def _part(self, area: Area) -> Array:
        left, top, right, bottom = (
            max(0, round(edge)) for edge in (area.left, area.top, area.right, area.bottom)
        )
        return self.zones[top:bottom, left:right]

    def mark(self, zone: str, area: Area) -> None:
        self._part(area)[:] |= 1 << ZONES.index(zone)

    def panel(self, area: Area, colour: Array, radius: float = 0, opacity: float = 1) -> None:
        """Something that hides what was there."""
        self.canvas.box(area, colour, radius, opacity)
        self._part(area)[:] = 0

    def rule(self, left: float, y: float, width: float, paper: Array) -> None:
        self.canvas.box(Area(left, y, width, 1), self.faint(paper, 0.04, 0.22))

    def say(
        self,
        at: tuple[float, float],
        room: float,
        colour: Array,
        align: float = 0,
        size: float = 0,
        *,
        bold: bool = False,
    ) -> Area:
        """Made-up words, about `room` wide."""
        size = size or self.size
        said = words(self.pick, max(2, round(room / size / 0.55)), chinese=self.chinese)
        if self.chance(0.1):
            said = "".join(self.pick.choices("0123456789 $.:", k=len(said)))
        return self.canvas.text(self.bold if bold else self.plain, said, at, size, colour, align)

    def icon(self, x: float, y: float, size: float, colour: Array, meaning: str = "") -> None:
        sets = material().icons[meaning or self.pick.choice(list(material().icons))]
        self.canvas.icon(
            self.pick.choice(self.pick.choice([*filter(None, sets)])), x, y, size, colour
        )

    def tile(self, area: Area, radius: float) -> None:
        """An app's icon, or an avatar."""
        if self.chance(0.3):
            self.canvas.box(area, photograph(self.pick, *self.canvas.size(area)), radius)
            return
        self.canvas.box(area, colour := self.pick.choice((tint(self.pick), WHITE)), radius)
        self.icon(area.x, area.y, area.width * 0.6, tint(self.pick) if colour is WHITE else WHITE)

    def picture(self, area: Area, radius: float) -> None:
        self.canvas.box(area, photograph(self.pick, *self.canvas.size(area)), radius)
        self.mark("picture", area.inset(4))  # so that neighbours in a grid stay apart

    def wallpaper(self) -> None:
        wash = photograph(self.pick, *self.canvas.size(self.whole), smooth=self.chance(0.7))
        self.canvas.box(self.whole, wash, opacity=self.pick.uniform(0.5, 0.9) if self.dark else 0.3)
