"""Paint shapes, icons and words, in points."""

import colorsys
import string
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from training.material import CHINESE, EM, LINE, Array, material

WHITE, BLACK = np.full(3, 255.0), np.zeros(3)
MID_GREY = 128
_USUAL_TINTS = ((255, 122, 0), (255, 136, 0), (96, 193, 7), (89, 199, 52), (48, 59, 255))


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float | None = None) -> "Area":
        height = width if height is None else height
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, by: float) -> "Area":
        return Area(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)


def chance(pick: Random, share: float) -> bool:
    return pick.random() < share


def mix(colour: Array, other: Array, share: float) -> Array:
    return colour + (other - colour) * share


def brightness(colour: Array) -> float:
    return float(colour @ (0.11, 0.59, 0.3))


def grey(pick: Random, low: float, high: float) -> Array:
    return np.clip(pick.uniform(low, high) + np.array([pick.uniform(-2, 5), 0, 0]), 0, 255)


def tint(pick: Random) -> Array:
    """A colour that an app might take for its own."""
    if chance(pick, 0.4):
        return np.array(pick.choice(_USUAL_TINTS), float)
    hsv = pick.random(), pick.uniform(0.6, 1), pick.uniform(0.55, 1)
    return np.array(colorsys.hsv_to_rgb(*hsv)) * 255


def words(pick: Random, letters: int, *, chinese: bool = False) -> str:
    if chinese:
        return "".join(pick.choices(CHINESE, k=max(1, letters // 2)))
    rest = pick.choices("eeettaaooiinnsshhrrdlcumwfgypbvk      ", k=letters - 1)
    return (pick.choice(string.ascii_uppercase) + "".join(rest)).strip()


def photograph(pick: Random, width: int, height: int, *, smooth: bool = False) -> Array:
    """A piece of a photograph, or a wash of colours with things on it."""
    if not smooth and chance(pick, 0.55):
        whole = pick.choice(material().photographs)
        zoom = pick.uniform(0.2, 1) * min(whole.shape[1] / width, whole.shape[0] / height)
        across, down = max(2, int(width * zoom)), max(2, int(height * zoom))
        x, y = pick.randint(0, whole.shape[1] - across), pick.randint(0, whole.shape[0] - down)
        piece = cv2.resize(whole[y : y + down, x : x + across], (width, height))
        return piece[..., pick.sample(range(3), 3)]
    cells = pick.choice((2, 2, 3, 5))
    corners = [mix(tint(pick), grey(pick, 0, 255), pick.random() * 0.8) for _ in range(cells**2)]
    wash = np.array(corners, np.uint8).reshape(cells, cells, 3)
    if not smooth and chance(pick, 0.2):  # a product on white
        canvas = Canvas.of(width, height, 1, grey(pick, 235, 262))
        canvas.emoji(pick, Area(0, 0, width, height).inset(min(width, height) * 0.08))
        return canvas.pixels
    canvas = Canvas(cv2.resize(wash, (width, height), interpolation=cv2.INTER_CUBIC), 1)
    for _ in range(0 if smooth else pick.choice((0, 1, 1, 3, 8))):
        x, y = pick.uniform(0.2, 0.8) * width, pick.uniform(0.2, 0.8) * height
        canvas.emoji(pick, Area.around(x, y, min(width, height) * pick.uniform(0.3, 1)))
    return canvas.pixels


class Canvas:
    def __init__(self, pixels: Array, scale: float) -> None:
        self.pixels, self.scale = np.ascontiguousarray(pixels), scale

    @classmethod
    def of(cls, width: float, height: float, scale: float, colour: Array) -> "Canvas":
        pixels = np.empty((round(height * scale), round(width * scale), 3), np.uint8)
        cv2.rectangle(pixels, (0, 0), pixels.shape[1::-1], colour.tolist(), cv2.FILLED)
        return cls(pixels, scale)

    def size(self, area: Area) -> tuple[int, int]:
        return max(1, round(area.width * self.scale)), max(1, round(area.height * self.scale))

    def stamp(self, mask: Array, area: Area, paint: Array, opacity: float = 1) -> None:
        """Put `paint`, a colour or a picture, through `mask`, stretched over `area`."""
        width, height = self.size(area)
        x, y = round(area.left * self.scale), round(area.top * self.scale)
        under = self.pixels[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)]
        if not under.size:
            return
        part = np.s_[max(0, -y) :, max(0, -x) :]
        shown = np.s_[: under.shape[0], : under.shape[1]]
        mask = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)[part][shown]
        if paint.ndim == 1:
            paint = Canvas.of(under.shape[1], under.shape[0], 1, paint).pixels
        else:
            paint = cv2.resize(paint, (width, height), interpolation=cv2.INTER_AREA)[part][shown]
        share = mask * np.float32(opacity / 255)
        under[:] = cv2.blendLinear(paint, under, share, 1 - share)

    def box(
        self, area: Area, paint: Array, radius: float = 0, opacity: float = 1, line: float = 0
    ) -> None:
        """A rounded box: filled, or only a `line` of that width."""
        width, height = self.size(area)
        radius = min(radius * self.scale, width / 2, height / 2)
        across, down = (
            np.abs(np.arange(n, dtype=np.float32) - (n - 1) / 2) - np.float32(n / 2 - radius)
            for n in (width, height)
        )
        across, down = across[None], down[:, None]
        outside = np.sqrt(np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2) - radius
        outside += np.minimum(np.maximum(across, down), 0)
        cover = np.clip(0.5 - outside, 0, 1)
        if line:
            cover -= np.clip(0.5 - outside - line * self.scale, 0, 1)
        self.stamp((cover * 255).astype(np.uint8), area, paint, opacity)

    def shadow(self, area: Area, radius: float, depth: float) -> None:
        for spread in (1, 2.5, 5):
            below = area._replace(top=area.top + spread / 2)
            self.box(below.inset(-spread), BLACK, radius + spread, depth / 3)

    def icon(self, mask: Array, x: float, y: float, size: float, paint: Array) -> Area:
        height, width = (side * size / max(mask.shape) for side in mask.shape)
        self.stamp(mask, area := Area.around(x, y, width, height), paint)
        return area

    def emoji(self, pick: Random, area: Area) -> None:
        drawn = pick.choice(material().emoji)
        self.stamp(drawn[..., 3].copy(), area, drawn[..., :3].copy())

    def text(
        self,
        font: dict[str, Array],
        said: str,
        at: tuple[float, float],
        size: float,
        colour: Array,
        align: float = 0,
    ) -> Area:
        """`align` is 0 to start `at`, 0.5 to centre there, and 1 to end there."""
        mask = np.hstack([font[letter] for letter in said])
        width, height = mask.shape[1] * size / EM, LINE * size / EM
        area = Area(at[0] - align * width, at[1] - 0.53 * height, width, height)
        self.stamp(mask, area, colour)
        return area
