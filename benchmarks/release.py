"""Run a piece of code on a past release, taken from the repository's history, or on this tree."""

import json
import os
import subprocess
import sys
import tarfile
from io import BytesIO

from harness.resources import ROOT

FIRST = "99a60f5"


def printed_by(code, *arguments, commit=None):
    """The JSON on the last line that `code` prints."""
    folder = ROOT / "build" / "releases" / commit if commit else ROOT
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    command = [sys.executable, "-c", code, *map(str, arguments)]
    printed = subprocess.check_output(
        command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}
    )
    return json.loads(printed.splitlines()[-1])
