"""Draw one screen in points, noting what can be touched."""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PIL import ImageFont

from physiclaw.listing import Rect
from physiclaw.sim.ios.chinese import WORDS
from physiclaw.sim.ios.painting import Colour, Font, Image, Painting
from physiclaw.sim.spec import Handset

Action = Callable[[], object]
WHITE, GREY, BLUE, GREEN, RED = (
    (255, 255, 255), (138, 138, 142), (0, 122, 255), (52, 199, 89), (255, 59, 48),
)  # fmt: skip
MID_GREY = 128

_WALLPAPER = np.linspace((190, 120, 70), (150, 90, 150), 64).astype(np.uint8)[:, None]


@dataclass(frozen=True)
class Theme:
    page: Colour
    cell: Colour
    ink: Colour
    fill: Colour


LIGHT = Theme((242, 242, 247), WHITE, (0, 0, 0), (233, 233, 234))
DARK = Theme((0, 0, 0), (28, 28, 30), WHITE, (57, 57, 61))


# Debian's, Noto, macOS's and Windows'. Pillow looks for them in the system's font folders.
_CHINESE_FONTS = ("wqy-microhei.ttc", "NotoSansCJK-Regular.ttc", "Hiragino Sans GB.ttc", "msyh.ttc")


@cache
def font(pixels: int, chinese: bool) -> Font:
    for name in _CHINESE_FONTS if chinese else ():
        with suppress(OSError):
            return ImageFont.truetype(name, pixels)
    return ImageFont.load_default(pixels)


@lru_cache(5000)
def _length(words: str, pixels: int) -> float:
    return font(pixels, not words.isascii()).getlength(words)


@lru_cache(500)
def _wrapped(words: str, room: float, pixels: int) -> tuple[str, ...]:
    """Chinese, and a word that is too long, may break anywhere."""
    lines, face = [""], font(pixels, not words.isascii())
    for piece in re.findall(r"[!-~]{1,18} ?|\S ?", " ".join(words.split())):
        if face.getlength(lines[-1] + piece.rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return tuple(line.rstrip() for line in lines if line)


class Canvas:
    def __init__(self, handset: Handset, theme: Theme, language: str = "en") -> None:
        self._words = WORDS if language == "zh" else {}
        self.width, self.height, self.top = handset.width_pt, handset.height_pt, handset.status_pt
        self.theme, self._scale = theme, handset.scale
        size = self.width * self._scale, self.height * self._scale
        self.painting = Painting(size, theme.page)
        self._touchable: list[tuple[Rect, dict[str, Action | None]]] = []
        self.slides: list[tuple[Rect, Callable[[float], None]]] = []
        """Each is told how far a finger slid sideways, in points, after it was held there."""
        self.caret: complex | None = None
        self.keyboard_top: float | None = None
        self.drawn: list[tuple[Rect, str, bool | str | None]] = []
        """The truth, for tests: each text, switch's state and icon's name that is not covered."""

    def _paint(self, *stroke: object) -> None:
        self.painting.strokes.append(stroke)

    def _in_pixels(self, lengths: Iterable[float]) -> tuple[float, ...]:
        return tuple(length * self._scale for length in lengths)

    def touchable(self, rect: Rect, tap: Action | None, long_press: Action | None = None) -> None:
        """With no action, the area only shields what was drawn under it."""
        self._touchable.append((rect, {"tap": tap, "long_press": long_press}))

    def action_at(self, x: float, y: float, gesture: str) -> Action | None:
        return next(
            (on[gesture] for rect, on in reversed(self._touchable) if rect.holds(x, y)), None
        )

    def is_covered(self, x: float, y: float) -> bool:
        return any(rect.holds(x, y) for rect, _ in self._touchable)

    def button(self, rect: Rect, words: str, tap: Action, colour: Colour = BLUE) -> None:
        self.box(rect, colour, 10)
        self.text(rect.x, rect.y, words, colour=WHITE, at="m")
        self.touchable(rect, tap)

    def width_of(self, words: str) -> float:
        return _length(words, 17 * self._scale) / self._scale

    def wrap(self, words: str, room: float) -> list[str]:
        return list(_wrapped(words, room * self._scale, 17 * self._scale))

    def box(self, rect: Rect, colour: Colour, radius: float = 0) -> None:
        self._paint("rounded_rectangle", self._in_pixels(rect), radius * self._scale, colour)
        self.drawn = [each for each in self.drawn if not rect.holds(each[0].x, each[0].y)]

    def dot(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._paint("circle", (x * self._scale, y * self._scale), radius * self._scale, colour)

    def line(self, points: list[tuple[float, float]], colour: Colour, width: float = 2) -> None:
        scaled = tuple(map(self._in_pixels, points))
        self._paint("line", scaled, colour, round(width * self._scale), "curve")

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: int = 17,
        colour: Colour | None = None,
        at: str = "l",
        *,
        typed: bool = False,
    ) -> None:
        """`y` is the line's middle; `x` is its left, middle or right, by `at`."""
        words = words if typed else self._words.get(words, words)
        face, line = font(size * self._scale, not words.isascii()), words.replace("\n", " ")[:80]
        place = x * self._scale, y * self._scale
        self._paint("text", place, line, colour or self.theme.ink, face, f"{at}m")
        if line.strip():
            width = _length(line, size * self._scale) / self._scale
            left = x - width * "lmr".index(at) / 2
            self.drawn.append(
                (Rect(left, y - size * 0.6, left + width, y + size * 0.6), line, None)
            )

    def picture(self, picture: Image, top: float, height: float, margin: float = 0) -> None:
        size = round((self.width - 2 * margin) * self._scale), round(height * self._scale)
        corner = round(margin * self._scale), round(top * self._scale)
        self._paint("picture", corner, picture.tobytes(), picture.shape[1::-1], size)

    def jpeg(self, whole_screen: bytes, top: float) -> None:
        self._paint("jpeg", (0, round(top * self._scale)), whole_screen)

    def dim(self, light: float = 0.75) -> None:
        self._paint("dim", light)

    def oval(self, rect: Rect, colour: Colour) -> None:
        self._paint("ellipse", self._in_pixels(rect), colour)

    def name(self, x: float, y: float, reach: float, meaning: str) -> None:
        """Note that an icon has been drawn there."""
        self.drawn.append((Rect(x - reach, y - reach, x + reach, y + reach), "", meaning))

    def magnifier(self, x: float, y: float, colour: Colour, size: float = 6) -> None:
        ring = [
            complex(x - 1, y - 1) + cmath.rect(size, turn * math.tau / 16) for turn in range(17)
        ]
        self.line([(place.real, place.imag) for place in ring], colour, 1.6)
        self.line([(x - 1 + size * 0.7, y - 1 + size * 0.7), (x + size, y + size)], colour)
        self.name(x, y, size + 2, "search")

    def wallpaper(self) -> None:
        self.picture(_WALLPAPER, 0, self.height)

    def chevron(self, x: float, y: float, reach: float, colour: Colour) -> None:
        """Pointing right, or left if `reach` is negative."""
        self.line([(x - reach, y - reach), (x, y), (x - reach, y + reach)], colour)

    def switch(self, right: float, y: float, on: bool, tap: Action) -> None:
        track = Rect(right - 51, y - 15.5, right, y + 15.5)
        self.box(track, GREEN if on else self.theme.fill, 15.5)
        self.dot(right - (15.5 if on else 35.5), y, 13.5, WHITE)
        self.touchable(track, tap)
        self.drawn.append((track, "", on))

    def status_bar(self, clock: str, colour: Colour | None = None) -> None:
        y = self.top / 2
        self.text(self.width * 0.17, y, clock, 15, colour, "m")
        self.box(Rect(self.width - 58, y - 5, self.width - 34, y + 5), colour or self.theme.ink, 3)
        for bar in range(4):
            x = self.width - 84 + 5 * bar
            self.box(Rect(x, y + 1 - 2 * bar, x + 3, y + 5), colour or self.theme.ink)

    def home_bar(self, colour: Colour) -> None:
        middle, bottom = self.width / 2, self.height - 8
        self.box(Rect(middle - 69, bottom - 5, middle + 69, bottom), colour, 2.5)
