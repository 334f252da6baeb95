"""Where the files are that tests and benchmarks need, and what to do when one is missing."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

BUILD = ROOT / "build"
CHECKPOINT = BUILD / "weights" / "model.pt"


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
