"""Make the 8-bit form of the icon model, which a CPU runs in half the time."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
import onnx
from onnxruntime import quantization

from physiclaw.vision.pictures import Picture

_CHEAP_IN_8_BITS = ("Sigmoid", "Mul", "Add", "Concat", "MaxPool", "Resize")
# The share of a made-up screen that is rows of a list. The rest is icons.
_ROWS = 0.5


def _made_up_screen(seed: int) -> Picture:
    """Rows and icon grids, to show the quantiser the range of each layer's values."""
    random = np.random.default_rng(seed)
    paper = int(random.choice([245, 200, 20, 120]))
    screen = np.full((640, 320, 3), paper, np.uint8)

    def colour() -> list[int]:
        return [int(level) for level in random.integers(0, 256, 3)]

    for y in range(40, 620, 48):
        if random.random() < _ROWS:
            cv2.rectangle(screen, (14, y), (40, y + 26), colour(), cv2.FILLED)
            cv2.putText(screen, "Row of text", (52, y + 18), 0, 0.5, [255 - paper] * 3)
            cv2.drawMarker(screen, (295, y + 13), colour(), int(random.integers(7)), 14, 2)
        else:
            for x in range(44, 320, 76):
                cv2.circle(screen, (x, y + 16), 20, colour(), cv2.FILLED, cv2.LINE_AA)
                cv2.drawMarker(screen, (x, y + 16), colour(), int(random.integers(7)), 18, 2)
    return screen


class _Screens:
    def __init__(self) -> None:
        self._screens = map(_made_up_screen, range(4))

    def get_next(self) -> dict[str, Picture] | None:
        screen = next(self._screens, None)
        return None if screen is None else {"image": cv2.dnn.blobFromImage(screen, 1 / 255)}


def quantise(source: Path, target: Path) -> None:
    """Attention, and the last layers that turn features into boxes, stay in floating point."""
    graph = onnx.load(source).graph
    constants = {tensor.name for tensor in graph.initializer} | {""}
    activated = {node.input[0] for node in graph.node if node.op_type == "Sigmoid"}
    chosen: set[str] = set()
    for node in graph.node:  # each node has the name of its output
        if (node.op_type == "Conv" and node.name in activated) or (
            node.op_type in _CHEAP_IN_8_BITS and set(node.input) - constants <= chosen
        ):
            chosen.add(node.name)
    quantization.quantize_static(
        source,
        target,
        _Screens(),
        quant_format=quantization.QuantFormat.QOperator,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        per_channel=True,
        reduce_range=True,  # full-range weights overflow the 16-bit sums of AVX2
        nodes_to_quantize=sorted(chosen),
    )
