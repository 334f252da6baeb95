"""Fetch, verify and convert the icon model."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from physiclaw.errors import PhysiclawError
from physiclaw.files import shipped, write_atomically

FLOAT_FILE = "icon_detect-v1.onnx"
INT8_FILE = "icon_detect-v1.int8.onnx"
MISSING = (
    "The icon model is not installed, so app icons and other pictures may be missed: "
    "run `physiclaw models install`."
)


def manifest() -> dict[str, Any]:
    entry: dict[str, Any] = json.loads(shipped("models/manifest.json").read_bytes())["icon_detect"]
    return entry


def installed(folder: Path, providers: Sequence[str] = ("CPUExecutionProvider",)) -> Path | None:
    """The model's file for these providers. Accelerators do not run the 8-bit operators."""
    path = folder / (INT8_FILE if providers[0] == "CPUExecutionProvider" else FLOAT_FILE)
    return path if path.is_file() else None


def _download(folder: Path) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import httpx2
    from huggingface_hub import hf_hub_download

    entry = manifest()
    try:
        return Path(
            hf_hub_download(
                entry["repository"], entry["file"], revision=entry["revision"], local_dir=folder
            )
        )
    except (OSError, httpx2.HTTPError) as error:
        raise PhysiclawError(
            "models",
            f"cannot download {entry['repository']} from the hub ({type(error).__name__})",
            f"Check the connection, set HF_ENDPOINT to a mirror, or fetch {entry['file']} yourself "
            "and run `physiclaw models install --from FILE`.",
        ) from error


def verified(path: Path, entry: dict[str, Any], recovery: str) -> bytes:
    """The file's content, if it is that of this entry of the manifest."""
    try:
        with path.open("rb") as file:
            content = file.read(entry["bytes"] + 1)
    except OSError as error:
        raise PhysiclawError("models", f"cannot read {path}: {error.strerror}", recovery) from error
    if hashlib.sha256(content).hexdigest() != entry["sha256"]:
        raise PhysiclawError("models", f"{path} has the wrong SHA-256", recovery)
    return content


def install(folder: Path, checkpoint: Path | None = None) -> None:
    """Put both forms of the model in `folder`, from `checkpoint` or else from the hub."""
    from physiclaw.vision.checkpoint import read_layers
    from physiclaw.vision.quantise import quantise
    from physiclaw.vision.yolo import to_onnx

    with tempfile.TemporaryDirectory() as scratch:
        checkpoint = checkpoint or _download(Path(scratch))
        entry = manifest()
        source = f"{entry['file']} of {entry['repository']}, revision {entry['revision']}"
        verified(checkpoint, entry, f"Use {source}.")
        write_atomically(folder / FLOAT_FILE, to_onnx(read_layers(checkpoint)).SerializeToString())
        draft = Path(scratch, INT8_FILE)
        logging.disable(logging.WARNING)  # the quantiser gives advice meant for model authors
        try:
            quantise(folder / FLOAT_FILE, draft)
        finally:
            logging.disable(logging.NOTSET)
        write_atomically(folder / INT8_FILE, draft.read_bytes())
