"""The baselines: the icon model in floating point at 1280×1280, then RapidOCR with its defaults.

The stock pipeline runs the icon model through OpenCV DNN. The fair rival runs it on ONNX Runtime.
"""

import cv2
import numpy as np

SIDE = 1280


class Stock:
    def __init__(self, model, *, on_onnx_runtime):
        from onnxruntime import InferenceSession
        from rapidocr import RapidOCR

        if on_onnx_runtime:
            session = InferenceSession(model, providers=["CPUExecutionProvider"])
            self._detect = lambda blob: session.run(None, {"image": blob})[0]
        else:
            net = cv2.dnn.readNetFromONNX(str(model))
            self._detect = lambda blob: (net.setInput(blob), net.forward())[1]
        self._ocr = RapidOCR(params={"Global.log_level": "error"})

    def icons(self, picture):
        height, width = picture.shape[:2]
        scale = SIDE / max(height, width)
        small = cv2.resize(picture, None, fx=scale, fy=scale)
        boxed = np.full((SIDE, SIDE, 3), 114, np.uint8)
        top, left = (SIDE - small.shape[0]) // 2, (SIDE - small.shape[1]) // 2
        boxed[top : top + small.shape[0], left : left + small.shape[1]] = small
        cells = self._detect(cv2.dnn.blobFromImage(boxed, 1 / 255, swapRB=True))[0].T
        cells = cells[cells[:, 4] >= 0.3]
        boxes = np.hstack([cells[:, :2] - cells[:, 2:4] / 2 - (left, top), cells[:, 2:4]])
        kept = boxes[list(cv2.dnn.NMSBoxes(boxes.tolist(), cells[:, 4].tolist(), 0.3, 0.5))]
        kept = kept / scale / (width, height, width, height)
        return [_row("icon", "", [x, y, x + w, y + h]) for x, y, w, h in kept.tolist()]

    def text(self, picture):
        found, size = self._ocr(picture), picture.shape[1::-1]
        if found.boxes is None:
            return []
        return [
            _row("text", label, [*(quad.min(axis=0) / size), *(quad.max(axis=0) / size)])
            for quad, label, score in zip(found.boxes, found.txts, found.scores, strict=True)
            if score >= 0.7
        ]


def _row(kind, label, box):
    return {"kind": kind, "label": label, "bbox": [float(edge) for edge in box]}
