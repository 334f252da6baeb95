"""Fetch icon sets and fonts, and turn them and a few photographs into one file of pictures."""

import gzip
import json
import pickle
import random
import string
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from benchmarks.web.packages import ROOT, package
from training.names import meaning_of

Array: TypeAlias = NDArray[Any]
FILE = ROOT / "build" / "training" / "material.pickle.gz"
HELD_OUT = ("heroicons", "iconoir", "akar-icons", "prime")
EM, BASELINE, LINE = 40, 44, 56
"""A letter's picture is LINE pixels tall, at EM pixels to the font's size."""
CHINESE = (
    "的是不了在有我他这中大来上国个到说们为子和你地出道也时年得就那要下以生会自着去之过家"
    "学对可里后小么心多天好发消息设置确定取返回搜索首页购物车支付订单删除分享登录账户通讯"
    "更完成提交一二三十口日月人只"
)
PINNED = json.loads((Path(__file__).parent / "pinned.json").read_text("utf-8"))
FONTS = ("inter", "roboto", "montserrat", "open-sans", "lora")
_NOT_ICONS = (*FONTS, "noto-sans-sc", "fluent-emoji-flat", "simple-icons")
ICON_SETS = [name for name in PINNED if name not in _NOT_ICONS]
_PHOTOGRAPHS = ("astronaut", "brick", "camera", "chelsea", "coffee", "coins", "grass", "rocket")


@dataclass(frozen=True)
class Material:
    icons: dict[str, list[list[Array]]]
    """For each meaning, each set's masks."""
    held_out: dict[str, list[list[Array]]]
    emoji: list[Array]
    photographs: list[Array]
    fonts: list[tuple[dict[str, Array], dict[str, Array]]]
    """The letters of a plain and of a bold weight."""


def svg(icons: dict[str, Any], name: str) -> str:
    icon = {"left": 0, "top": 0, "width": 16, "height": 16} | icons | icons["icons"][name]
    view = " ".join(str(icon[key]) for key in ("left", "top", "width", "height"))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{icon["body"]}</svg>'


def _drawn(icons: dict[str, Any], name: str) -> Array:
    """The icon as BGRA, cut to its ink."""
    import resvg_py

    png = resvg_py.svg_to_bytes(svg_string=svg(icons, name), height=72, skip_system_fonts=True)
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    x, y, width, height = cv2.boundingRect(picture[..., 3].copy())
    return picture[y : y + height, x : x + width]


def icon_set(name: str) -> dict[str, Any]:
    return json.loads((package(name, PINNED) / "icons.json").read_text("utf-8"))


def _masks(name: str, pick: random.Random) -> dict[str, list[Array]]:
    icons, names = icon_set(name), defaultdict(list)
    for called in icons["icons"]:
        if meaning := "other" if name == "simple-icons" else meaning_of(name, called):
            names[meaning].append(called)
    names["other"] = pick.sample(names["other"], min(350, len(names["other"])))
    return {
        meaning: [drawn[..., 3].copy() for n in called if (drawn := _drawn(icons, n)).size]
        for meaning, called in names.items()
    }


def _letters(family: str, subset: str, weight: int, characters: str) -> dict[str, Array]:
    path = package(family, PINNED) / "files" / f"{family}-{subset}-{weight}-normal.woff"
    font, letters = ImageFont.truetype(path, EM), {}
    for character in characters:
        picture = Image.new("L", (max(1, round(font.getlength(character))), LINE))
        ImageDraw.Draw(picture).text((0, BASELINE), character, 255, font, "ls")
        letters[character] = np.array(picture)
    return letters


def _font(family: str, weight: int) -> dict[str, Array]:
    latin = _letters(family, "latin", weight, string.printable.strip() + " €£¥−×")
    return latin | _letters("noto-sans-sc", "chinese-simplified", weight, CHINESE)


def _collage(sources: list[Array], pick: random.Random) -> Array:
    """Scraps of photographs, large and small, heaped up as the things in a photograph are."""

    def scrap() -> Array:
        whole, side = pick.choice(sources), pick.randint(24, 300)
        x, y = (pick.randint(0, length - side) for length in whole.shape[1::-1])
        piece = cv2.resize(
            np.rot90(whole[y : y + side, x : x + side], pick.randrange(4)), (384, 384)
        )
        tone = np.array([pick.uniform(0.7, 1.3) for _ in range(3)]) * pick.uniform(0.4, 1.5)
        return (piece * tone).clip(0, 255).astype(np.float32)

    picture, layers = scrap(), [scrap() for _ in range(8)]
    for _ in range(pick.choice((2, 6, 20, 80))):
        mask, reach = np.zeros((384, 384), np.float32), 8 / pick.uniform(0.05, 1)
        middle = [pick.randrange(384) for _ in "xy"]
        corners = [
            [round(pick.gauss(at, reach)) for at in middle] for _ in range(pick.randint(3, 14))
        ]
        cv2.fillConvexPoly(mask, cv2.convexHull(np.array(corners)), 1)
        mask = cv2.GaussianBlur(mask, (0, 0), pick.choice((0.6, 1, 4)))
        picture = cv2.blendLinear(pick.choice(layers), picture, mask, 1 - mask)
    return picture.astype(np.uint8)


def photographs() -> list[Array]:
    """Eight are too few: a network learns them by heart. So collages of them are added."""
    from skimage import data

    real = [np.array(Image.fromarray(getattr(data, n)()).convert("RGB")) for n in _PHOTOGRAPHS]
    pick = random.Random(0)
    return real * 4 + [_collage(real, pick) for _ in range(100)]


def prepare() -> None:
    pick = random.Random(0)
    icons, held_out = defaultdict(list), defaultdict(list)
    for name in [*ICON_SETS, "simple-icons"]:
        for meaning, masks in _masks(name, pick).items():
            (held_out if name in HELD_OUT else icons)[meaning].append(masks)
    faces = icon_set("fluent-emoji-flat")
    akin = ("heart", "star", "arrow", "button", "keycap", "mark", "circle", "square", "plus")
    unlike = [name for name in faces["icons"] if not any(word in name for word in akin)]
    emoji = [_drawn(faces, name) for name in pick.sample(unlike, 500)]
    weights = [(family, 400, bold) for family in FONTS for bold in (600, 700)]
    weights += [(family, plain, 500) for family in FONTS[:2] for plain in (300, 400)]
    fonts = [(_font(family, plain), _font(family, bold)) for family, plain, bold in weights]
    FILE.parent.mkdir(parents=True, exist_ok=True)
    made = Material(dict(icons), dict(held_out), emoji, photographs(), fonts)
    FILE.write_bytes(gzip.compress(pickle.dumps(made), 3))


@cache
def material() -> Material:
    return pickle.loads(gzip.decompress(FILE.read_bytes()))
