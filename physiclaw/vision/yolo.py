"""Write a YOLO11 module tree as an ONNX graph whose height and width are any multiples of 32."""

from __future__ import annotations

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from physiclaw.vision.checkpoint import Module


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, value: Any, dtype: Any = np.float32) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape, np.int64))

    def split(self, x: str, axis: int, *sizes: int) -> list[str]:
        names = [f"Split_{len(self.nodes)}_{i}" for i in range(len(sizes))]
        inputs = [x, self.constant(sizes, np.int64)]
        self.nodes.append(helper.make_node("Split", inputs, names, names[0], axis=axis))
        return names

    def join(self, parts: list[str], axis: int = 1) -> str:
        return self.op("Concat", *parts, axis=axis)

    def convolve(self, conv: Module, x: str, weight: Any, bias: Any) -> str:
        return self.op(
            "Conv", x, self.constant(weight), self.constant(bias),
            kernel_shape=conv["kernel_size"], strides=conv["stride"], pads=conv["padding"] * 2,
            dilations=conv["dilation"], group=conv["groups"],
        )  # fmt: skip

    def block(self, m: Module, x: str, channels: slice = slice(None)) -> str:
        """Convolution, batch norm folded in, and activation, for some of its output channels."""
        norm = m["bn"]
        gain = norm["weight"] / np.sqrt(norm["running_var"] + norm["eps"])
        weight = m["conv"]["weight"] * gain[:, None, None, None]
        bias = norm["bias"] - norm["running_mean"] * gain
        y = self.convolve(m["conv"], x, weight[channels], bias[channels])
        return self.op("Mul", y, self.op("Sigmoid", y)) if m["act"].kind == "SiLU" else y

    def halves(self, m: Module, x: str) -> list[str]:
        # Two convolutions in place of one and a Split, which would force a change of layout.
        return [self.block(m["cv1"], x, s) for s in (slice(m["c"]), slice(m["c"], None))]

    def emit(self, m: Module, x: str) -> str:
        match m.kind:
            case "Conv" | "DWConv":
                return self.block(m, x)
            case "Conv2d":
                return self.convolve(m, x, m["weight"], m["bias"])
            case "Sequential":
                for child in m.children:
                    x = self.emit(child, x)
                return x
            case "Bottleneck":
                y = self.block(m["cv2"], self.block(m["cv1"], x))
                return self.op("Add", x, y) if m["add"] else y
            case "C3k":
                deep = self.emit(m["m"], self.block(m["cv1"], x))
                return self.block(m["cv3"], self.join([deep, self.block(m["cv2"], x)]))
            case "C3k2":
                parts = self.halves(m, x)
                for child in m["m"].children:
                    parts.append(self.emit(child, parts[-1]))
                return self.block(m["cv2"], self.join(parts))
            case "SPPF":
                parts = [self.block(m["cv1"], x)]
                window = {"kernel_shape": [m["m"]["kernel_size"]] * 2}
                for _ in range(3):
                    parts.append(
                        self.op("MaxPool", parts[-1], pads=[m["m"]["padding"]] * 4, **window)
                    )
                return self.block(m["cv2"], self.join(parts))
            case "C2PSA":
                kept, attended = self.halves(m, x)
                return self.block(m["cv2"], self.join([kept, self.emit(m["m"], attended)]))
            case "PSABlock":
                x = self.op("Add", x, self.attention(m["attn"], x))
                return self.op("Add", x, self.emit(m["ffn"], x))
            case "Upsample":
                scales = self.constant([1, 1, m["scale_factor"], m["scale_factor"]])
                return self.op(
                    "Resize", x, "", scales, mode="nearest", nearest_mode="floor",
                    coordinate_transformation_mode="asymmetric",
                )  # fmt: skip
        raise ValueError(f"no ONNX form for {m.kind}")

    def attention(self, m: Module, x: str) -> str:
        key, head = m["key_dim"], m["head_dim"]
        packed = self.reshape(self.block(m["qkv"], x), 1, m["num_heads"], 2 * key + head, -1)
        q, k, v = self.split(packed, 2, key, key, head)
        logits = self.op("MatMul", self.op("Transpose", q, perm=[0, 1, 3, 2]), k)
        weights = self.op("Softmax", self.op("Mul", logits, self.constant(m["scale"])), axis=-1)
        mixed = self.op("MatMul", v, self.op("Transpose", weights, perm=[0, 1, 3, 2]))
        shape = self.op("Shape", x)
        place = self.block(m["pe"], self.op("Reshape", v, shape))
        return self.block(m["proj"], self.op("Add", self.op("Reshape", mixed, shape), place))

    def cell_centres(self, x: str) -> str:
        """(1, 2, cells): the x and y of each cell's centre in the one-channel map `x`."""
        one = numpy_helper.from_array(np.ones(1, np.float32))
        ones = self.op("ConstantOfShape", self.op("Shape", x), value=one)
        counts = [self.op("CumSum", ones, self.constant(axis, np.int64)) for axis in (3, 2)]
        return self.op("Sub", self.reshape(self.join(counts), 1, 2, -1), self.constant(0.5))

    def detect(self, m: Module, maps: list[str]) -> str:
        bins = self.constant(m["dfl"]["conv"]["weight"].reshape(1, -1))
        levels = []
        for x, box_head, score_head, stride in zip(
            maps, m["cv2"].children, m["cv3"].children, m["stride"], strict=True
        ):
            spread = self.reshape(self.emit(box_head, x), 1, 4, m["reg_max"], -1)
            reach = self.op("MatMul", bins, self.op("Softmax", spread, axis=2))
            before, after = self.split(self.reshape(reach, 1, 4, -1), 1, 2, 2)
            score = self.emit(score_head, x)
            lean = self.op("Mul", self.op("Sub", after, before), self.constant(0.5))
            centre = self.op("Add", self.cell_centres(score), lean)
            box = self.join([centre, self.op("Add", before, after)])
            box = self.op("Mul", box, self.constant(stride))
            levels.append(self.join([box, self.op("Sigmoid", self.reshape(score, 1, 1, -1))]))
        return self.join(levels, axis=2)


def to_onnx(layers: list[Module]) -> onnx.ModelProto:
    """RGB / 255 in NCHW goes in; (1, 5, cells) of centre x, y, width, height, score comes out."""
    graph = _Graph()
    outputs: list[str] = []
    for layer in layers:
        if layer.kind == "Concat":
            outputs.append(graph.join([outputs[i] for i in layer["f"]]))
        elif layer.kind == "Detect":
            outputs.append(graph.detect(layer, [outputs[i] for i in layer["f"]]))
        else:
            outputs.append(graph.emit(layer, outputs[layer["f"]] if outputs else "image"))
    image = helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, "height", "width"])
    boxes = helper.make_tensor_value_info(outputs[-1], TensorProto.FLOAT, [1, 5, "cells"])
    body = helper.make_graph(graph.nodes, "icon_detect", [image], [boxes], graph.constants)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
