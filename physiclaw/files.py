"""Files that ship with the package, and atomic writes of the user's own."""

from __future__ import annotations

import os
import secrets
from pathlib import Path

from physiclaw.errors import PhysiclawError

_PACKAGE = Path(__file__).parent


def shipped(name: str) -> Path:
    """A file of calibration/, firmware/ or models/: inside a wheel, or at a checkout's top."""
    packed = _PACKAGE / "data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / name


def write_atomically(path: Path, content: bytes) -> None:
    """Leave `path` with its old content or the new, whenever the process or the power dies."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PhysiclawError(
            "storage",
            f"cannot write {path}: {error.strerror}",
            "Free some disk space, or choose a folder that you can write to.",
        ) from error
