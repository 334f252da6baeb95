"""Draw rows of words, in any script, as a phone would show them."""

import random
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFont

from physiclaw.listing import PHONE

_SCALE = 3
_FONTS = Path("/usr/share/fonts")
# Debian's fonts-noto-core and fonts-noto-cjk. The plain face has Latin, Greek and Cyrillic.
_FACES = {
    "Arabic": r"\p{scx=Arabic}",
    "Hebrew": r"\p{Hebrew}",
    "Thai": r"[\p{Thai}฿]",
    "CJK": r"[\p{scx=Han}\p{scx=Hangul}\p{scx=Hiragana}\p{scx=Katakana}★\uff00-\uffef]",
    **{
        script: rf"\p{{{script}}}"
        for script in ("Devanagari", "Bengali", "Tamil", "Georgian", "Armenian", "Khmer")
    },
}
_BLUE, _WHITE = (0, 122, 255), (255, 255, 255)


def has_fonts():
    return all(any(_FONTS.rglob(f"NotoSans{face}-Regular.tt?")) for face in ("", *_FACES))


@cache
def _font(face, size_pt):
    return ImageFont.truetype(next(_FONTS.rglob(f"NotoSans{face}-Regular.tt?")), size_pt * _SCALE)


def _face_of(word):
    return next((face for face, letters in _FACES.items() if regex.search(letters, word)), "")


def _runs(label, size_pt):
    """Each stretch of one script with its font, from left to right."""
    pieces = regex.findall(r"\p{Arabic}[\p{Arabic}\p{M} ]*(?<! )|\X", label)
    runs = [("".join(run), face) for face, run in groupby(pieces, _face_of)]
    if any(face in ("Arabic", "Hebrew") for _, face in runs):
        runs = [
            (regex.sub(r"^( *)(.*?)( *)$", r"\3\2\1", text), face) for text, face in reversed(runs)
        ]
    return [(text, _font(face, size_pt)) for text, face in runs]


def drawn(rows, seed=0):
    """`rows` are label, left, top, right, bottom. The seed picks the size and the colours."""
    chance = random.Random(seed)
    size_pt, dark, filled = (
        chance.choice((15, 16, 17)),
        chance.random() < 0.25,
        chance.random() < 0.5,
    )
    width, height = (side * _SCALE for side in PHONE.size_pt)
    picture = Image.new("RGB", (width, height), (28, 28, 30) if dark else _WHITE)
    pen = ImageDraw.Draw(picture)
    for label, left, top, right, bottom in [["9:41", 0.12, 0.02, 0.2, 0.042], *rows]:
        runs, y = _runs(label, size_pt), (top + bottom) / 2 * height
        length = sum(font.getlength(text) for text, font in runs)
        is_centred = abs(left + right - 1) < 0.02
        in_column = sum(row[1] == left for row in rows) > 1
        if (left < 0.1 or in_column) and not is_centred:
            x = left * width
        elif right > 0.9 and not is_centred:
            x = right * width - length
        else:
            x = ((left + right) * width - length) / 2
        ink = _WHITE if dark else (0, 0, 0)
        if is_centred and 0.8 < top < 0.95 and filled:
            half = 22 * _SCALE
            pen.rounded_rectangle((0.05 * width, y - half, 0.95 * width, y + half), 36, _BLUE)
            ink = _WHITE
        elif 0.06 < top < 0.1 and left < 0.1:
            ink = _BLUE
        if not label:
            pen.ellipse((x - 30, y - 30, x + 30, y + 30), ink)
        for text, font in runs:
            pen.text((x, y + 0.35 * size_pt * _SCALE), text, ink, font, anchor="ls")
            x += font.getlength(text)
    return np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])
