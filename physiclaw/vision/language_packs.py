"""Fetch, verify and find Tesseract's models for other languages."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from physiclaw.errors import PhysiclawError
from physiclaw.files import shipped, write_atomically
from physiclaw.vision.weights import verified

_SOURCE = "https://github.com/tesseract-ocr/tessdata_fast/raw/4.1.0/"
_DOWNLOAD_S = 120


@cache
def packs() -> dict[str, dict[str, Any]]:
    """By their languages' codes."""
    found: dict[str, Any] = json.loads(shipped("models/manifest.json").read_bytes())["languages"]
    return found


def pack(code: str) -> dict[str, Any]:
    if code not in (known := packs()):
        choices = ", ".join(f"{each} ({entry['name']})" for each, entry in known.items())
        recovery = f"Choose from {choices}. Chinese, Japanese and most Latin letters need none."
        raise PhysiclawError("models", f"there is no model for the language {code!r}", recovery)
    return known[code]


def installed(folder: Path, wanted: Sequence[str] | None) -> dict[str, Path]:
    """The files of the `wanted` languages, or of all that are there."""
    paths = {code: folder / pack(code)["file"] for code in (packs() if wanted is None else wanted)}
    for code in wanted or ():
        if not paths[code].is_file():
            reason = f"`vision.languages` has {code}, which is not installed"
            recovery = f"Run `physiclaw models install --language {code}`."
            raise PhysiclawError("models", reason, recovery)
    return {code: path for code, path in paths.items() if path.is_file()}


def _download(name: str, folder: Path) -> Path:
    """Debian and Ubuntu have the same files, on mirrors that are in reach where GitHub is not."""
    import httpx2

    try:
        if shutil.which("apt-get"):
            fetch = ["apt-get", "download", f"tesseract-ocr-{Path(name).stem}"]
            subprocess.run(fetch, cwd=folder, check=True, capture_output=True, timeout=_DOWNLOAD_S)
            subprocess.run(["dpkg-deb", "-x", *folder.glob("*.deb"), folder], check=True)
            return next(folder.rglob(name))
        reply = httpx2.get(_SOURCE + name, follow_redirects=True, timeout=_DOWNLOAD_S)
        (folder / name).write_bytes(reply.raise_for_status().content)
    except (OSError, subprocess.SubprocessError, httpx2.HTTPError) as error:
        recovery = f"Check the connection, or fetch {_SOURCE}{name} and add `--from FILE`."
        raise PhysiclawError("models", f"cannot download {name}", recovery) from error
    return folder / name


def install(folder: Path, code: str, copy: Path | None = None) -> None:
    entry = pack(code)
    with tempfile.TemporaryDirectory() as scratch:
        source = copy or _download(entry["file"], Path(scratch))
        content = verified(source, entry, f"Use {_SOURCE}{entry['file']}, with `--from FILE`.")
    write_atomically(folder / entry["file"], content)
