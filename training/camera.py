"""What a webcam does to a screen."""

from functools import cache
from random import Random

import cv2
import numpy as np

from training.material import Array


@cache
def _grain() -> Array:
    return np.random.default_rng(0).standard_normal((1100, 600, 3), np.float32)


def filmed(pick: Random, pixels: Array, *, unevenness: float, blur_px: float) -> Array:
    """`unevenness` is how much the light may vary across the picture."""
    height, width = pixels.shape[:2]
    frame = cv2.GaussianBlur(pixels, (0, 0), blur_px).astype(np.float32)
    light, glare = (
        cv2.resize(np.float32(cells).reshape(3, 3), (width, height), interpolation=cv2.INTER_CUBIC)
        for cells in (
            [1 - unevenness * pick.random() for _ in range(9)],
            [pick.random() ** 4 for _ in range(9)],
        )
    )
    down, across = (np.arange(n, dtype=np.float32) for n in (height, width))
    bands = np.sin(down * pick.uniform(0.03, 0.35) + pick.uniform(0, 7))[:, None]
    moire = np.sin(down[:, None] * pick.uniform(-0.9, 0.9) + across * pick.uniform(-0.9, 0.9))
    light *= 1 + 0.05 * pick.random() ** 2 * bands + 0.05 * pick.random() ** 2 * moire
    haze = pick.uniform(0, 30) + glare * (unevenness * pick.uniform(0, 220))
    cast = np.diag([pick.uniform(0.88, 1.04) for _ in range(3)]) * pick.uniform(0.68, 1.05)
    faded = pick.uniform(0, 0.25)
    frame = cv2.transform(frame, cast @ (np.eye(3) * (1 - faded) + faded / 3))
    frame = frame * cv2.merge([light] * 3) + cv2.merge([haze] * 3)
    y, x = pick.randint(0, 1100 - height), pick.randint(0, 600 - width)
    frame += _grain()[y : y + height, x : x + width] * np.float32(pick.uniform(0.5, 6))
    options = [cv2.IMWRITE_JPEG_QUALITY, pick.randint(55, 95)]
    jpeg = cv2.imencode(".jpg", np.clip(frame, 0, 255).astype(np.uint8), options)[1]
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
