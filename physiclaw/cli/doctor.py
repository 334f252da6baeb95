"""`doctor`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.cli.options import AsJson, Device, Port, device_options, printable, tell
from physiclaw.client import DEFAULT_PORT
from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically


@device_options("desktop")
def doctor(
    device: Device,
    report: Annotated[
        bool, typer.Option("--report", help="Write physiclaw-report.zip, to attach to a bug.")
    ] = False,
    frames: Annotated[
        bool, typer.Option("--frames", help="Put pictures of the screen in the report.")
    ] = False,
    port: Port = DEFAULT_PORT,
    as_json: AsJson = False,
) -> None:
    """Check what a rig needs, without moving anything. Each failure names its fix."""
    from physiclaw.setup import bug_report
    from physiclaw.setup.checks import CautionError, Checks

    rows, checks = [], Checks(port, device.desktop)
    for name, check in checks.all():
        try:
            row = {"status": "ok", "found": check(), "fix": ""}
        except (PhysiclawError, CautionError) as error:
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
    if report or frames:
        file = Path("physiclaw-report.zip")
        write_atomically(file, bug_report.archive(rows, checks.frame, with_frames=frames))
        shows = "pictures of the screen: look at them first" if frames else "no picture"
        tell(f"Wrote {file}. It holds no secret, the arm's latest moves, and {shows}.")
    raise typer.Exit(failed)
