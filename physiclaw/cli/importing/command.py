"""`import`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.cli.options import Device, device_options, printable
from physiclaw.errors import PhysiclawError
from physiclaw.settings import user_dir


@device_options("sim")
def import_folder(
    device: Device,
    folder: Annotated[Path | None, typer.Argument(help="By default, ~/.physiclaw.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would come.")] = False,
) -> None:
    """Move in from the public PhysiClaw. Its folder is only read, and nothing is overwritten."""
    from physiclaw.cli.importing import calibration, config, jobs, macros, notes
    from physiclaw.cli.importing.move import Move
    from physiclaw.cli.watching import kind_meant

    source = Path(folder or os.environ.get("PHYSICLAW_HOME") or "~/.physiclaw").expanduser()
    source, home = source.resolve(), user_dir().resolve()
    if not source.is_dir():
        raise PhysiclawError("import", f"there is no folder {source}", "Name the old one's folder.")
    if home.is_relative_to(source):
        reason = f"PHYSICLAW_DIR lies in {source}, which must not be written to"
        raise PhysiclawError("import", reason, "Set PHYSICLAW_DIR to another folder.")
    move = Move(source, home, dry_run)
    for part in (config, notes, macros, calibration):
        part.bring(move)
    jobs.bring(move, kind_meant(device))
    move.leave_the_rest()
    came = "Would come over" if dry_run else "Came over"
    for title, lines in ((came, move.came), ("Here already", move.present), ("Left", move.left)):
        if lines:
            print(f"{title}:", *(f"  {printable(line)}" for line in lines), sep="\n")
    if not (move.came or move.present or move.left):
        print(f"{source} is empty.")
    raise typer.Exit(bool(move.unreadable))
