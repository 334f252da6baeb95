"""Listings that are written by hand, and drawings to read."""

import numpy as np
from PIL import ImageFont

from physiclaw import Box, Element, Listing
from physiclaw.sim.ios.canvas import LIGHT, Canvas
from physiclaw.sim.spec import HANDSETS
from physiclaw.vision.pictures import scaled


def text(label, y, x=0.1):
    return Element(0, "text", label, Box(x, y, x + 0.3, y + 0.02), 0.96)


def page(*labels):
    return Listing.of(text(label, 0.1 + 0.06 * row) for row, label in enumerate(labels))


TITLE = Element(0, "text", "Title", Box(0.04, 0.1, 0.6, 0.16), 0.99)


def lines(*labels, top=300, sizes=(17, 17, 17), pitch=21, centred=False, **more):
    """Boxed as OCR boxes them, on a screen of 393 by 852 points."""
    found = []
    for row, (label, size) in enumerate(zip(labels, sizes, strict=False)):
        latin = ImageFont.load_default(size).getlength(label)
        width = 5 + (latin if label.isascii() else size * len(label))
        left, y = 196 - width / 2 if centred else 16, top + row * pitch
        box = Box(left / 393, (y - 11) / 852, (left + width) / 393, (y + 11) / 852)
        found.append(Element(0, "text", label, box, 0.99, **more))
    return found


def show(gate, *elements):
    def peek():
        gate.clock.sleep(0.5)
        return Listing.of([TITLE, *elements])

    gate.phone.peek = gate.phone.settle = peek
    return gate


def row(label, y, x=None):
    """Centred, unless `x` gives its left edge."""
    width = 0.021 * len(label.encode("gbk", "replace")) or 0.06
    left = 0.5 - width / 2 if x is None else x
    return [label, left, y - 0.011, left + width, y + 0.011]


def screen(draw, seed=0):
    """A drawing, with a camera's size, exposure and noise."""
    canvas, random = Canvas(HANDSETS[0], LIGHT), np.random.default_rng(seed)
    draw(canvas)
    small = scaled(canvas.painting.pixels, 0.4) * random.uniform(0.75, 0.9)
    return (small + random.normal(0, 2.5, small.shape)).clip(0, 255).astype("B")


def labels(listing):
    return [e.label for e in listing.elements if e.label]
