"""Examples for the network that names one small mark: an icon, a tick, a character or nothing."""

import string
from random import Random

import cv2
import numpy as np

from training import controls
from training.camera import filmed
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
from training.material import CHINESE, Array, material
from training.names import MEANINGS

SIDE = 40
CLASSES = [*MEANINGS, *controls.TICKS, "switch on", "switch off", *"0123456789$"]
CLASSES += ["text", "other", "nothing"]
_WEIGHTS = {"other": 12, "text": 11, "nothing": 5, "close": 2, "back": 2, "forward": 2, "ring": 1.5}
_WEIGHTS |= dict.fromkeys("0123456789", 0.7) | {"check": 2, "switch on": 2, "switch off": 2, "$": 2}
_WEIGHTS |= dict.fromkeys(("cart", "filter", "heart", "more", "bell", "person", "message"), 2)
_UNDER_BUTTON = {
    "switch on": 0.35,
    "switch off": 0.3,
    "check": 0.35,
    "nothing": 0.5,
    "forward": 0.2,
}
_ON_PHOTOGRAPHS = ("heart", "bookmark", "play", "close", "back", "more", "share", "cart", "other")
_BADGED = (
    "menu",
    "settings",
    "heart",
    "home",
    "person",
    "message",
    "mail",
    "cart",
    "bell",
    "filter",
)
_RED = np.array((48.0, 59, 255))
_AS_TYPED = {"add": "+", "remove": "−", "close": "×"}
# Levels of brightness by which ink differs from its paper.
_SHOWS = 50
# Sizes of marks: too tiny to show under the button, small enough to be boxed loosely, and a caret.
_TINY_PT, _SMALL_PT, _CARET_PT = 9, 40, (17, 30)


def _one_of(pick: Random, **shares: float) -> str:
    return pick.choices(list(shares), list(shares.values()))[0]


def _paper(pick: Random) -> Array:
    match _one_of(pick, light=0.5, dark=0.25, tinted=0.25):
        case "light":
            return grey(pick, 225, 262)
        case "dark":
            return grey(pick, -5, 60)
    return mix(tint(pick), grey(pick, 0, 255), pick.random())


def _ink(pick: Random, paper: Array) -> Array:
    """A colour that shows on `paper`."""
    if chance(pick, 0.35) and abs(brightness(colour := tint(pick)) - brightness(paper)) > _SHOWS:
        return colour
    far = BLACK if brightness(paper) > pick.uniform(110, 190) else WHITE
    return mix(paper, far, min(1, pick.uniform(0.22, 1.4)))


class _Stage:
    """Draws in points around (0, 0), on a canvas that holds just the crop."""

    def __init__(self, pick: Random, kind: str, held_out: bool) -> None:
        self.pick, self.kind = pick, kind
        self.sets = (material().held_out if held_out else material().icons).get(kind)
        self.font = pick.choice(pick.choice(material().fonts))
        self.size = self._size()
        self.holder, self.is_on_photograph = 0.0, False
        bare = kind in (*controls.TICKS, "check", "switch on", "switch off")
        if not bare and pick.random() < (0.5 if kind.isdecimal() else 0.27):
            self.holder = self.size * pick.uniform(1.45, 2.8)
        box = self.holder if self.holder and chance(pick, 0.7) else self.size
        # The glyph finder's boxes are tight. Those of the detector and of OCR can be far from it.
        loose = box < _SMALL_PT and chance(pick, 0.25)
        box = box * pick.uniform(1.2, 2.4) if loose else box + pick.uniform(-1, 5)
        self.side = max(1.3 * box + 4, 20)
        slip = self.side * (0.06 if loose else 0.025)
        self.x, self.y = (self.side / 2 + pick.gauss(0, slip) for _ in "xy")
        self.paper = _paper(pick)
        self.canvas = Canvas.of(self.side, self.side, 2 * SIDE / self.side, self.paper)

    def _size(self) -> float:
        pick, kind = self.pick, self.kind
        if kind.startswith("switch") or (kind == "nothing" and chance(pick, 0.4)):
            return 52
        if kind == "round tick" and chance(pick, 0.2):
            return pick.uniform(28, 60)
        if kind in controls.TICKS:
            return pick.triangular(12, 30, 21)
        if kind in ("back", "forward", "up", "down", "close", "remove", "add", "check"):
            return pick.triangular(7.5, 30, 12)
        if kind in ("text", *"0123456789$"):
            return pick.triangular(7, 36, 10)
        return pick.triangular(11, 34, 20) if chance(pick, 0.93) else pick.uniform(30, 60)

    def surroundings(self) -> None:
        pick, canvas, side = self.pick, self.canvas, self.side
        whole = Area(0, 0, side, side)
        if chance(pick, 0.2):
            wash = photograph(pick, 2 * SIDE, 2 * SIDE, smooth=chance(pick, 0.6))
            canvas.box(whole, wash, opacity=pick.uniform(0.08, 0.35))
        elif self.kind in _ON_PHOTOGRAPHS and chance(pick, 0.2):
            canvas.box(whole, photograph(pick, 2 * SIDE, 2 * SIDE))
            self.paper, self.is_on_photograph = canvas.pixels.mean((0, 1)), True
            return
        reach = max(self.size, self.holder) / 2
        if chance(pick, 0.3):  # the edge of a card, a bar or a field
            gaps = [pick.choice((reach + pick.uniform(3, 14), 90)) for _ in range(4)]
            card = Area(self.x - gaps[0], self.y - gaps[1], gaps[0] + gaps[2], gaps[1] + gaps[3])
            canvas.box(whole, _paper(pick), opacity=pick.uniform(0.05, 0.6))
            canvas.box(card, self.paper, pick.uniform(0, 22))
        ink = _ink(pick, self.paper)
        for way in (-1, 1):
            if chance(pick, 0.25):
                at = self.x + way * (reach + pick.uniform(2.5, 12)), self.y + pick.gauss(0, 2)
                said = words(pick, 4, chinese=chance(pick, 0.2))
                canvas.text(self.font, said, at, pick.uniform(12, 18), ink, float(way < 0))
            if pick.random() < (0.2 if way > 0 else 0.08):
                at = self.x, self.y + way * (reach + pick.uniform(6, 14))
                canvas.text(self.font, words(pick, 7), at, pick.uniform(10, 13), ink, 0.5)

    def disc_or_tile(self) -> None:
        pick, wide = self.pick, self.pick.choice((1, 1, 1, 1, 1, 1.4, 0.8))
        area = Area.around(self.x, self.y, self.holder * wide, self.holder)
        radius = self.holder * pick.choice((1, 1, pick.uniform(0.1, 0.3)))
        if chance(pick, 0.15):
            self.canvas.box(area, _ink(pick, self.paper), radius, line=pick.uniform(0.5, 1.6))
            return
        if chance(pick, 0.3):
            self.canvas.shadow(area, radius, pick.uniform(0.05, 0.3))
        faint = mix(self.paper, pick.choice((BLACK, WHITE)), pick.uniform(0.04, 0.3))
        self.paper = pick.choice((faint, faint, tint(pick), tint(pick), _paper(pick)))
        self.canvas.box(area, self.paper, radius)

    def icon(self) -> None:
        pick = self.pick
        if self.kind in _AS_TYPED and chance(pick, 0.2):
            mask = self.font[_AS_TYPED[self.kind]]
            x, y, width, height = cv2.boundingRect(mask)
            mask = mask[y : y + height, x : x + width]
        else:
            mask = pick.choice(pick.choice([masks for masks in self.sets if masks]))
        mask = cv2.copyMakeBorder(mask, 2, 2, 2, 2, cv2.BORDER_CONSTANT)
        if (weight := _one_of(pick, thin=0.35, bold=0.1, regular=0.55)) == "thin":
            thinner = cv2.erode(mask, np.ones((pick.randint(2, 3),) * 2, np.uint8))
            mask = thinner if thinner.sum() > 0.4 * mask.sum() else mask
        elif weight == "bold":
            mask = cv2.dilate(mask, np.ones((2, 2), np.uint8))
        stretch = pick.uniform(0.65, 1.1) if self.kind in ("back", "forward") else 1
        mask = cv2.resize(mask, None, fx=stretch * pick.uniform(0.88, 1.12), fy=1)
        if self.kind in ("search", "message", "phone", "photo", "copy") and chance(pick, 0.2):
            mask = cv2.flip(mask, 1)
        ink = _ink(pick, self.paper)
        if self.is_on_photograph and not self.holder and chance(pick, 0.6):
            # A white outline, which a shade inside it lifts from the picture.
            solid, ink = np.zeros_like(mask), WHITE
            outline = cv2.findContours(mask // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
            cv2.drawContours(solid, outline, -1, pick.randint(50, 170), cv2.FILLED)
            self.canvas.icon(cv2.dilate(solid, None), self.x, self.y, self.size * 1.1, BLACK)
        area = self.canvas.icon(mask, self.x, self.y, self.size * 1.06, ink)
        if self.kind in _BADGED and chance(pick, 0.2):
            self.badge(area)

    def badge(self, icon: Area) -> None:
        pick = self.pick
        size = pick.choice((pick.uniform(5, 9), icon.width * pick.uniform(0.5, 0.8)))
        at = icon.right - pick.uniform(-2, 4), icon.top + pick.uniform(0, 4)
        colour = pick.choice((_RED, _RED, tint(pick), _ink(pick, self.paper)))
        self.canvas.box(Area.around(*at, size), colour, 99)
        if size > _TINY_PT:
            self.canvas.text(self.font, str(pick.randint(0, 12)), at, size * 0.7, self.paper, 0.5)

    def other(self) -> None:
        pick, area = self.pick, Area.around(self.x, self.y, self.size)
        sort = _one_of(pick, emoji=0.12, avatar=0.08, detail=0.05, dot=0.05, icon=0.7)
        if sort == "emoji":
            self.canvas.emoji(pick, area)
        elif sort == "avatar":
            self.canvas.box(area, photograph(pick, 60, 60), pick.choice((0, 5, 99)))
        elif sort == "detail":  # of a photograph
            self.canvas.box(Area(0, 0, self.side, self.side), photograph(pick, 80, 80))
        elif sort == "dot":  # or a swatch, a slider's knob or a pill
            knob = chance(pick, 0.4)
            if knob:
                self.canvas.box(Area.around(self.x, self.y, 200, 4), _ink(pick, self.paper))
                self.canvas.shadow(area, 99, 0.25)
            area = Area.around(self.x, self.y, self.size, self.size / pick.choice((1, 1, 1, 1.8)))
            self.canvas.box(area, WHITE if knob else _ink(pick, self.paper), pick.choice((3, 99)))
        else:
            self.icon()

    def characters(self) -> None:
        """One character alone or in the midst of others, or a short word."""
        pick, said = self.pick, self.kind
        if said == "text":
            said = pick.choice(
                (
                    pick.choice(string.ascii_letters + "€£¥#@%&"),
                    pick.choice(string.ascii_uppercase + "SSSsQQXOVvxk"),
                    pick.choice(CHINESE),
                    "".join(pick.choices(CHINESE, k=2)),
                    words(pick, pick.randint(2, 4)) + "a",
                    "".join(pick.choices(string.ascii_uppercase, k=2)),
                    str(pick.choice((11, *range(10, 32), pick.randint(32, 999)))),
                )
            )
        mask = np.hstack([self.font[letter] for letter in said])
        x, y, width, height = cv2.boundingRect(mask)
        unit, ink = self.size / max(width, height), _ink(pick, self.paper)
        area = Area(self.x - (x + width / 2) * unit, self.y - (y + height / 2) * unit, 0, 0)
        if len(said) == 1 and not self.holder and pick.random() < (0.8 if said in "$S5" else 0.2):
            before = pick.choice(("  ", "  ", "l ", " -", "12"))
            after = pick.choice((str(pick.randint(10, 99)), f"{pick.randint(0, 9)}.", "et"))
            area = area._replace(left=area.left - unit * sum(self.font[c].shape[1] for c in before))
            mask = np.hstack([self.font[letter] for letter in before + said + after])
        area = area._replace(width=mask.shape[1] * unit, height=mask.shape[0] * unit)
        self.canvas.stamp(mask, area, ink)

    def nothing(self) -> None:
        """A blank, a caret, the end of a bar, or a piece of the outline of something large."""
        pick = self.pick
        if _CARET_PT[0] < self.size < _CARET_PT[1] and chance(pick, 0.35):
            caret = Area.around(self.x, self.y, pick.uniform(1, 2.5), self.size)
            self.canvas.box(caret, _ink(pick, self.paper))
        elif chance(pick, 0.25):
            height = pick.uniform(28, 54)
            bar = Area(
                self.x - pick.uniform(265, 310),
                self.y - height / 2 + pick.gauss(0, 10),
                300,
                height,
            )
            self.canvas.box(bar, tint(pick), pick.choice((6, 14, 99)))
        elif chance(pick, 0.7):
            radius = pick.uniform(8, 40)
            x, y = (pick.choice((-0.25 * radius, 0.25 * radius - 99, -50)) for _ in "xy")
            area = Area(self.x + (x if (x, y) != (-50, -50) else 0), self.y + y, 99, 99)
            line = pick.choice((0, 0, 1))
            self.canvas.box(area, _ink(pick, self.paper), radius, pick.uniform(0.1, 1), line)

    def assistive_touch(self) -> None:
        """At rest it is translucent, and what lies under it can still be made out."""
        x, y = (each + self.pick.triangular(-40, 40) for each in (self.x, self.y))
        self.canvas.box(Area.around(x, y, 58), grey(self.pick, 20, 60), 99, 0.35)
        for size in (42, 33, 25):
            self.canvas.box(Area.around(x, y, size), WHITE, 99, self.pick.uniform(0.12, 0.25))

    def draw(self) -> None:
        pick, kind = self.pick, self.kind
        self.surroundings()
        if self.holder and kind != "nothing":
            self.disc_or_tile()
        if kind.startswith("switch"):
            controls.switch(self.canvas, pick, self.x, self.y, self.paper, on=kind == "switch on")
        elif kind in controls.TICKS and not (self.sets and chance(pick, 0.3)):
            area = Area.around(self.x, self.y, self.size)
            controls.tick(self.canvas, pick, kind, area, self.paper)
        elif kind == "other":
            self.other()
        elif kind == "nothing":
            self.nothing()
        elif self.sets:
            self.icon()
        else:
            self.characters()
        if self.size > _TINY_PT and pick.random() < _UNDER_BUTTON.get(kind, 0.03):
            self.assistive_touch()


def example(seed: str, *, held_out: bool = False) -> tuple[Array, Array]:
    """A crop, whose fourth channel is its side in points, and its class."""
    pick = Random(seed)
    kinds = list(material().held_out) if held_out else CLASSES
    (kind,) = pick.choices(kinds, [_WEIGHTS.get(kind, 1) for kind in kinds])
    stage = _Stage(pick, kind, held_out)
    stage.draw()
    turn = cv2.getRotationMatrix2D((SIDE, SIDE), pick.gauss(0, 1), 1)
    pixels = cv2.warpAffine(
        stage.canvas.pixels, turn, (2 * SIDE,) * 2, borderMode=cv2.BORDER_REFLECT
    )
    camera = chance(pick, 0.65)
    point = pick.uniform(0.95, 1.8) if camera else pick.uniform(1, 2.2)
    seen = min(2 * SIDE, round(stage.side * point))
    pixels = cv2.resize(pixels, (seen, seen), interpolation=cv2.INTER_AREA)
    if camera:
        blur_px = pick.uniform(0.35, 1.15) * seen / stage.side
        pixels = filmed(pick, pixels, unevenness=0.06, blur_px=blur_px)
    method = cv2.INTER_AREA if seen > SIDE / 0.75 else cv2.INTER_CUBIC
    pixels = cv2.resize(pixels, (SIDE, SIDE), interpolation=method)
    side = np.full((SIDE, SIDE), min(255, round(stage.side)), np.uint8)
    return np.dstack([pixels, side]), np.array(CLASSES.index(kind))
