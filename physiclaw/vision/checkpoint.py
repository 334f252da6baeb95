"""Read a PyTorch checkpoint as inert data, without PyTorch and without running its code."""

from __future__ import annotations

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MODULES = {
    "torch.nn.modules.activation": {"SiLU"},
    "torch.nn.modules.batchnorm": {"BatchNorm2d"},
    "torch.nn.modules.container": {"ModuleList", "Sequential"},
    "torch.nn.modules.conv": {"Conv2d"},
    "torch.nn.modules.linear": {"Identity"},
    "torch.nn.modules.pooling": {"MaxPool2d"},
    "torch.nn.modules.upsampling": {"Upsample"},
    "ultralytics.nn.modules.block": {
        "Attention", "Bottleneck", "C2PSA", "C3k", "C3k2", "DFL", "PSABlock", "SPPF",
    },
    "ultralytics.nn.modules.conv": {"Concat", "Conv", "DWConv"},
    "ultralytics.nn.modules.head": {"Detect"},
    "ultralytics.nn.tasks": {"DetectionModel"},
}  # fmt: skip


class Module:
    """Stands in for one node of the module tree. The subclass's name is the module's kind."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fields = state | state["_parameters"] | state["_buffers"] | state["_modules"]
        self.children: list[Module] = list(state["_modules"].values())

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    @property
    def kind(self) -> str:
        return type(self).__name__


def _tensor(
    storage: NDArray[Any], offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: Any
) -> NDArray[np.float32]:
    size = storage.itemsize
    view = np.ndarray(shape, storage.dtype, storage, offset * size, [s * size for s in strides])
    return view.astype(np.float32, order="C")


_PLAIN: dict[tuple[str, str], Any] = {
    ("__builtin__", "set"): set,
    ("collections", "OrderedDict"): OrderedDict,
    ("torch", "FloatStorage"): "<f4",
    ("torch", "HalfStorage"): "<f2",
    ("torch", "LongStorage"): "<i8",
    ("torch", "Size"): tuple,
    ("torch._utils", "_rebuild_parameter"): lambda tensor, *_: tensor,
    ("torch._utils", "_rebuild_tensor_v2"): _tensor,
}


class _Reader(pickle.Unpickler):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._folder = archive.namelist()[0].split("/")[0]
        super().__init__(archive.open(f"{self._folder}/data.pkl"))

    def find_class(self, module: str, name: str) -> Any:
        if name in _MODULES.get(module, ()):
            return type(name, (Module,), {})
        if (module, name) in _PLAIN:
            return _PLAIN[module, name]
        raise pickle.UnpicklingError(f"the checkpoint asks for {module}.{name}")

    def persistent_load(self, pid: Any) -> NDArray[Any]:
        _, dtype, key, *_ = pid
        return np.frombuffer(self._archive.read(f"{self._folder}/data/{key}"), dtype)


def read_layers(path: Path) -> list[Module]:
    """The network's top-level layers, in order."""
    with zipfile.ZipFile(path) as archive:
        model: Module = _Reader(archive).load()["model"]["model"]
    return model.children
