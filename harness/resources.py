"""Where the files are that tests and benchmarks need, and what to do when one is missing."""

import os
from pathlib import Path

import pytest

from physiclaw.vision import language_packs

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

BUILD = ROOT / "build"
CHECKPOINT = BUILD / "weights" / "model.pt"


def language_pack(code):
    """As Debian's package installs it."""
    name = language_packs.pack(code)["file"]
    found = next(Path("/usr/share/tesseract-ocr").rglob(name), None)
    return found or missing(f"the package tesseract-ocr-{Path(name).stem}")


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
