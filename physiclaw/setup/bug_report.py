"""What an owner attaches to a bug."""

from __future__ import annotations

import io
import json
import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from physiclaw.errors import PhysiclawError
from physiclaw.journal.history import RunHistory
from physiclaw.settings import user_dir
from physiclaw.setup.shown_settings import HIDDEN, described
from physiclaw.vision.pictures import Picture, encode

_FILES = ("profile.json", "arm.json", "board.json", "serial.jsonl", "serial.previous.jsonl")
_MOST_PICTURES = 6
_PACKAGES = (
    "physiclaw",
    "numpy",
    "opencv-python-headless",
    "onnxruntime",
    "rapidocr",
    "pyserial",
    "fastapi",
    "mcp",
)
# A report leaves the machine, so it takes a setting's words only if they cannot be personal.
_IMPERSONAL = ("provider", "providers", "model", "approve", "port")


def summary(rows: list[dict[str, str]]) -> bytes:
    settings: dict[str, Any] = {}
    with suppress(PhysiclawError):  # the first row says why
        settings = described()
    for name, row in settings.items():
        wordy = row["value"] and isinstance(row["value"], str | list)
        if wordy and row["source"] != "default" and name.partition(".")[2] not in _IMPERSONAL:
            row["value"] = HIDDEN
    # An error's reason can quote the screen, so only its phase is given.
    failures = [
        {"time": entry.time.isoformat(), "tool": entry.tool, "phase": entry.error.phase}
        for entry in RunHistory(user_dir()).outlines()
        if entry.error
    ]
    report = {
        "version": 1,
        "platform": platform.platform(),
        "python": platform.python_version(),
        "packages": {name: version(name) for name in _PACKAGES},
        "checks": rows,
        "settings": settings,
        "failures": failures[-30:],
    }
    home = json.dumps(str(Path.home()))[1:-1]
    return json.dumps(report, indent=1).replace(home, "~" if len(home) > 1 else home).encode()


def archive(rows: list[dict[str, str]], frame: Picture | None, *, with_frames: bool) -> bytes:
    folder = user_dir()
    pictures = sorted(folder.glob("pictures/*.jpg"))[-_MOST_PICTURES:] if with_frames else []
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as files:
        files.writestr("report.json", summary(rows))
        for path in (*(folder / name for name in _FILES), *pictures):
            with suppress(OSError):
                files.writestr(path.relative_to(folder).as_posix(), path.read_bytes())
        if with_frames and frame is not None:
            files.writestr("frame.jpg", encode(frame, ".jpg"))
    return content.getvalue()
