"""The plain files that the brain and its owner both write."""

from __future__ import annotations

import re
from pathlib import Path

from physiclaw.errors import PhysiclawError

FILE_CHARACTERS = 30_000


def read_text(path: Path, most: int = FILE_CHARACTERS) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            if len(text := file.read(most + 1)) <= most:
                return text
        problem = f"it has over {most} characters"
    except (OSError, ValueError) as error:
        problem = str(error)
    raise PhysiclawError("knowledge", f"cannot use {path}: {problem}", "Keep it short, in UTF-8.")


def named(folder: Path, name: str) -> Path:
    """The file called `name`, in any letter case."""
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return next((path for path in files if path.name.lower() == name.lower()), folder / name)


def bare_note(line: str) -> str:
    return re.sub(r"^(?:[-*+•]|\d+\.) ", "", " ".join(line.split()))
