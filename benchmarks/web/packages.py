"""Fetch pinned packages from npm and PyPI into build/. They are unpacked, and never installed."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from harness.resources import ROOT

FOLDER = ROOT / "build" / "apps"
# What to ask the registry for, and the archive's SHA-256.
# Inter is under the OFL, axe-core the MPL, and the rest MIT.
PINNED = {
    "framework7": (
        "framework7@9.2.0",
        "f10f8842ba9d8fdd2c7971032699c4ae3c5ac825e2984fde5a4e93d144644cc5",
    ),
    "framework7-icons": (
        "framework7-icons@5.0.5",
        "601d32f5d75595025c1a9bdf433cb616c3c20f6026683dea3cdd425b9efefa05",
    ),
    "ionic": (
        "@ionic/core@9.1.0",
        "4ce717f4e110147000f6d4204d911f0c6111edc816d679a94530d555d08f68d9",
    ),
    "weui": ("weui@2.6.26", "f88a8f1d22ceb94e802bf423bd477a4a0cfad4cf9d70a77eedbc3cb17511b435"),
    "inter": (
        "@fontsource/inter@5.3.1",
        "8c63282ca89707fe1cea095ef2f058818d401d5272ca7d5bdbf2b779de85dc65",
    ),
    "axe": ("axe-core@4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745"),
    "miniwob": (
        "miniwob==1.1.0",
        "297006e84219d56ad037e843527ed773a4a82509dc43b6031ec4a3ad3e3e61d9",
    ),
}


def package(name, pinned=PINNED):
    """The folder that holds its files."""
    wanted, digest = pinned[name]
    folder, from_pypi = FOLDER / f"{name}-{digest[:8]}", "==" in wanted
    FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(FOLDER / f"{name}.lock"):
        if folder.is_dir():
            return folder
        if from_pypi:
            command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        elif npm := shutil.which("npm"):
            command = [npm, "pack"]
        else:
            raise SystemExit(f"Fetching {wanted} needs npm, which comes with Node.js.")
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            done = subprocess.run([*command, wanted], cwd=scratch, capture_output=True, text=True)
            if done.returncode:
                raise SystemExit(f"Cannot fetch {wanted}:\n{done.stderr[-2000:]}")
            (archive,) = Path(scratch).iterdir()
            if hashlib.sha256(archive.read_bytes()).hexdigest() != digest:
                raise SystemExit(f"{wanted} is not the archive that was pinned.")
            shutil.unpack_archive(archive, scratch, "zip" if from_pypi else "gztar")
            Path(scratch, name if from_pypi else "package").rename(folder)
    return folder
