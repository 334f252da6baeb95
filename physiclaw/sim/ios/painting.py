"""A screen as a list of strokes, which become pixels only if something looks."""

from __future__ import annotations

import io
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageDraw

Image = NDArray[Any]
Colour = tuple[int, int, int]


@lru_cache(maxsize=2)
def _fitted(pixels: bytes, size: tuple[int, int], to: tuple[int, int]) -> Pillow.Image:
    return Pillow.frombytes("RGB", size, pixels, "raw", "BGR").resize(to, Pillow.Resampling.LANCZOS)


@dataclass
class Painting:
    size: tuple[int, int]
    page: Colour
    strokes: list[tuple[Any, ...]] = field(default_factory=list)
    """Each is "picture", "jpeg", "dim" or a method of `ImageDraw`, and then its arguments."""

    @cached_property
    def pixels(self) -> Image:
        image = Pillow.new("RGB", self.size, self.page)
        pen = ImageDraw.Draw(image)
        for name, *given in self.strokes:
            if name == "picture":
                image.paste(_fitted(*given[1:]), given[0])
            elif name == "jpeg":
                image.paste(Pillow.open(io.BytesIO(given[1])), given[0])
            elif name == "dim":
                image.paste(image.point([round(level * given[0]) for level in range(256)] * 3))
            else:
                getattr(pen, name)(*given)
        return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)
