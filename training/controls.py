"""Checkboxes, radio buttons and switches, as iOS, Android and the web draw them."""

from random import Random

import cv2
import numpy as np

from training.canvas import (
    BLACK,
    MID_GREY,
    WHITE,
    Area,
    Canvas,
    brightness,
    chance,
    grey,
    mix,
    tint,
)
from training.material import Array

TICKS = ("square tick", "square", "round tick", "ring", "ring with dot")
# Levels of colour: a tick differs from its paper by the first. White is lost on the second.
_SHOWS, _PALE = 70, 190


def _check_mark(pick: Random) -> Array:
    mask = np.zeros((48, 48), np.uint8)
    rise = pick.randint(6, 14)
    corners = [(6, pick.randint(23, 28)), (pick.randint(17, 20), 48 - rise), (42, rise)]
    return cv2.polylines(mask, [np.array(corners)], False, 255, pick.randint(3, 8), cv2.LINE_AA)


def tick(canvas: Canvas, pick: Random, kind: str, area: Area, paper: Array) -> None:
    ink = BLACK if brightness(paper) > MID_GREY else WHITE
    colour = tint(pick) if chance(pick, 0.8) else mix(paper, ink, pick.uniform(0.4, 1))
    if abs(colour - paper).max() < _SHOWS:
        colour = ink
    radius = area.width * (pick.uniform(0, 0.27) if "square" in kind else 1)
    line = pick.uniform(0.8, 2.3)
    if kind in ("square", "ring"):
        if chance(pick, 0.25):
            canvas.box(area, mix(paper, WHITE, 1 if ink is BLACK else 0.15), radius)
        rim = colour if chance(pick, 0.25) else mix(paper, ink, pick.triangular(0.1, 0.8, 0.2))
        canvas.box(area, rim, radius, line=line)
        return
    filled = pick.random() < (0.3 if kind == "ring with dot" else 0.8)
    canvas.box(area, colour, radius, line=0 if filled else line)
    if filled:
        colour = BLACK if brightness(colour) > _PALE else pick.choice((WHITE, WHITE, paper))
    if kind == "ring with dot":
        dot = area.width * (pick.uniform(0.3, 0.5) if filled else pick.uniform(0.42, 0.68))
        canvas.box(Area.around(area.x, area.y, dot), colour, dot)
    else:
        canvas.icon(_check_mark(pick), area.x, area.y, area.width * pick.uniform(0.5, 0.85), colour)


def switch(canvas: Canvas, pick: Random, x: float, y: float, paper: Array, *, on: bool) -> Area:
    light, colour = brightness(paper) > MID_GREY, tint(pick)
    track = colour if on else mix(paper, BLACK if light else WHITE, pick.uniform(0.07, 0.3))
    style = pick.choice(("iOS", "iOS", "iOS 26", "Material 2", "Material 3"))
    width, height, knob_width, knob_height = {
        "iOS": (51, 31, 27, 27),
        "iOS 26": (63, 28, 37, 24),
        "Material 2": (37, 14, 20, 20),
        "Material 3": (52, 32, 24, 24) if on else (52, 32, 16, 16),
    }[style]
    zoom = pick.uniform(0.65, 1.08) if style == "iOS" else pick.uniform(0.9, 1.1)
    area = Area.around(x, y, width * zoom * pick.uniform(0.93, 1.1), height * zoom)
    knob_colour = WHITE
    if style == "Material 2":
        track = mix(paper, colour if on else grey(pick, 90, 160), 0.5)
        knob_colour = colour if on else grey(pick, 235, 255) if light else grey(pick, 160, 200)
    elif style == "Material 3" and not on:
        knob_colour = grey(pick, 100, 160)
    elif style == "Material 3" and not light:
        track, knob_colour = mix(colour, WHITE, 0.6), mix(colour, BLACK, 0.6)
    canvas.box(area, track, 99)
    if style == "Material 3" and not on:
        canvas.box(area, knob_colour, 99, line=2)
    reach = (area.width - zoom * (knob_width + height - knob_height)) / 2
    knob = Area.around(x + (reach if on else -reach), y, knob_width * zoom, knob_height * zoom)
    canvas.shadow(knob, 99, pick.uniform(0.1 if style == "Material 2" else 0, 0.25))
    canvas.box(knob, knob_colour, 99)
    return Area.around(x, y, area.width, max(area.height, knob.height))
