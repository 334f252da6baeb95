"""`doctor`."""

from __future__ import annotations

import json
import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from physiclaw.cli.configuring import HIDDEN, described
from physiclaw.cli.options import AsJson, Device, Port, device_options, printable, tell
from physiclaw.control.history import calls
from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.settings import user_dir

_PACKAGES = ("physiclaw", "numpy", "onnxruntime", "rapidocr", "pyserial", "fastapi", "mcp")
# A report leaves the machine, so it takes a setting's words only if they cannot be personal.
_IMPERSONAL = ("provider", "providers", "model", "approve", "port")


def _report(rows: list[dict[str, str]]) -> bytes:
    settings: dict[str, Any] = {}
    with suppress(PhysiclawError):  # the first row says why
        settings = described()
    for name, row in settings.items():
        wordy = row["value"] and isinstance(row["value"], str | list)
        if wordy and row["source"] != "default" and name.partition(".")[2] not in _IMPERSONAL:
            row["value"] = HIDDEN
    # An error's reason can quote the screen, so only its phase is given.
    failures = [
        {"time": entry["time"], "tool": entry["tool"], "phase": entry["error"]["phase"]}
        for entry in calls(user_dir())
        if "error" in entry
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


@device_options("desktop")
def doctor(
    device: Device,
    file: Annotated[
        Path | None, typer.Argument(help="Where to write the report: physiclaw-report.json.")
    ] = None,
    report: Annotated[
        bool, typer.Option("--report", help="Write a file for a bug report, with nothing private.")
    ] = False,
    port: Port = 8048,
    as_json: AsJson = False,
) -> None:
    """Check what a rig needs, without moving anything. Each failure names its fix."""
    from physiclaw.cli.checks import CautionError, Checks

    rows = []
    for name, check in Checks(port, device.desktop).all():
        try:
            row = {"status": "ok", "found": check(), "fix": ""}
        except PhysiclawError as error:
            status = "warning" if isinstance(error, CautionError) else "failed"
            row = {"status": status, "found": error.reason, "fix": error.recovery}
        rows.append({"check": name, **row})
        if not as_json:
            print(printable(f"{row['status']:8} {name:10} {row['found']}"), flush=True)
            if row["fix"]:
                print(printable(f"{'':19} Fix: {row['fix']}"))
    failed = any(row["status"] == "failed" for row in rows)
    if as_json:
        print(json.dumps({"ok": not failed, "checks": rows}))
    if report or file:
        write_atomically(file := file or Path("physiclaw-report.json"), _report(rows))
        tell(f"Wrote {file}. It holds no secret and nothing from the screen.")
    raise typer.Exit(failed)
