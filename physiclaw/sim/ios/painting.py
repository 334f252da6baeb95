"""A screen as a list of strokes, which become pixels only if something looks."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

Image = NDArray[Any]
Colour = tuple[int, int, int]
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@lru_cache(maxsize=2)
def _fitted(pixels: bytes, size: tuple[int, int], to: tuple[int, int]) -> Pillow.Image:
    return Pillow.frombytes("RGB", size, pixels, "raw", "BGR").resize(to, Pillow.Resampling.LANCZOS)


@lru_cache(maxsize=1000)
def _lettering(
    words: str, font: Font, anchor: str, x: float, y: float
) -> tuple[Pillow.Image, int, int]:
    """The ink of `words`, anchored `x` and `y` into a pixel, and its corner from that pixel."""
    left, top, right, bottom = map(int, font.getbbox(words, anchor=anchor))
    left, top = min(0, left) - 1, min(0, top) - 1
    ink = Pillow.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(ink).text((x - left, y - top), words, 255, font, anchor)
    return ink, left, top


@dataclass
class Painting:
    size: tuple[int, int]
    page: Colour
    strokes: list[tuple[Any, ...]] = field(default_factory=list)
    """Each is "text", "picture", "jpeg", "dim" or a method of `ImageDraw`, then its arguments."""

    @cached_property
    def pixels(self) -> Image:
        colours = self.paint().tobytes("raw", "BGR")
        return np.frombuffer(colours, np.uint8).reshape(*self.size[::-1], 3)

    def paint(self) -> Pillow.Image:
        image = Pillow.new("RGB", self.size, self.page)
        pen = ImageDraw.Draw(image)
        for name, *given in self.strokes:
            if name == "text":
                (x, y), words, colour, font, anchor = given
                ink, left, top = _lettering(words, font, anchor, x % 1, y % 1)
                image.paste(colour, (math.floor(x) + left, math.floor(y) + top), ink)
            elif name == "picture":
                image.paste(_fitted(*given[1:]), given[0])
            elif name == "jpeg":
                image.paste(Pillow.open(io.BytesIO(given[1])), given[0])
            elif name == "dim":
                image.paste(image.point([round(level * given[0]) for level in range(256)] * 3))
            else:
                getattr(pen, name)(*given)
        return image
