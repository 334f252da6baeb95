"""Find and read lines of text with the PP-OCRv6 models that RapidOCR ships."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files

import cv2
import numpy as np
import onnx

from physiclaw.listing import Rect
from physiclaw.vision.found import Found
from physiclaw.vision.phrases import Character, split_line
from physiclaw.vision.pictures import Picture, crop, resize
from physiclaw.vision.runtime import CORES, Model, fit

MIN_CONF = 0.7
# Lines are found on a picture of this size, then read from the full-size one.
INPUT_PIXELS = 960 * 448
# The reader was trained on lines 48 px tall. Screen fonts are clean enough for 32, at half the
# cost, if the line is widened so that narrow letters still get a time step each.
_LINE_HEIGHT = 32
_WIDEN = 1.3


def _model_bytes(task: str) -> bytes:
    return (files("rapidocr") / "models" / f"PP-OCRv6_{task}_small.onnx").read_bytes()


def _short_line_reader() -> tuple[bytes, list[str]]:
    """The recognition model, changed to take `_LINE_HEIGHT`, and its alphabet."""
    model = onnx.load_from_string(_model_bytes("rec"))
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_value = _LINE_HEIGHT
    del model.graph.value_info[:]
    # Its one pooling layer flattens what is left of the height: a sixteenth.
    (pool,) = (node for node in model.graph.node if node.op_type == "AveragePool")
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = _LINE_HEIGHT // 16
    (characters,) = (entry.value for entry in model.metadata_props if entry.key == "character")
    return model.SerializeToString(), ["", *characters.splitlines(), " "]


def _batch(picture: Picture) -> Picture:
    return cv2.dnn.blobFromImage(picture, 1 / 127.5, mean=(127.5, 127.5, 127.5))


class TextReader:
    def __init__(self, providers: Sequence[str]) -> None:
        self._detector = Model(_model_bytes("det"), providers, threads=max(1, CORES // 2))
        reader, self._alphabet = _short_line_reader()
        self._reader = Model(reader, providers, threads=1)  # many lines are read at once

    def find_lines(self, picture: Picture, screen_pixels: int) -> list[Rect]:
        """Lines in `picture`, which is all or part of a screen of `screen_pixels`."""
        small = fit(picture, (INPUT_PIXELS / screen_pixels) ** 0.5)
        chance = self._detector(_batch(small))[0]
        _, blobs, stats, _ = cv2.connectedComponentsWithStats((chance > 0.3).astype(np.uint8))
        limit = np.tile(picture.shape[1::-1], 2)
        scale = limit / np.tile(small.shape[1::-1], 2)
        lines = []
        for blob, (x, y, w, h, _) in enumerate(stats.tolist()[1:], 1):
            area = np.s_[y : y + h, x : x + w]
            if min(w, h) < 2 or chance[area][blobs[area] == blob].mean() < 0.5:
                continue
            # The detector marks each line's core, shrunk in proportion to area over perimeter.
            pad = 1.6 * w * h / (2 * (w + h))
            edges = np.array([x - pad, y - pad, x + w + pad, y + h + pad]) * scale
            lines.append(Rect(*np.clip(edges, 0, limit).round().tolist()))
        return [line for line in lines if min(line.width, line.height) >= 3]

    def characters(self, line: Picture) -> list[Character]:
        height, width = line.shape[:2]
        steps = int(np.clip(round(width / height * _LINE_HEIGHT * _WIDEN / 8), 3, 400))
        characters = self._decode(line, steps)
        # A doubled letter needs an empty step in its middle, or "555" is read as "55".
        if len(characters) >= max(3, steps / 2):
            return self._decode(line, steps * 7 // 5)
        return characters

    def _decode(self, line: Picture, steps: int) -> list[Character]:
        width = line.shape[1]
        small = resize(line, steps * 8, _LINE_HEIGHT)
        chances = self._reader(_batch(cv2.normalize(small, small, 0, 255, cv2.NORM_MINMAX)))
        best = chances.argmax(axis=1)
        return [
            Character(self._alphabet[best[i]], (i + 0.5) * width / steps, float(chances[i, best[i]]))
            for i in np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0)).tolist()
        ]

    def read(self, picture: Picture, line: Rect) -> list[Found]:
        """The separate phrases of one line."""
        pixels = crop(picture, line)
        phrases = split_line(pixels, line, self.characters(pixels))
        return [phrase for phrase in phrases if phrase.conf >= MIN_CONF]
