"""`import`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.cli.connecting import kind_meant
from physiclaw.cli.options import Device, device_options, printable


@device_options("sim")
def import_folder(
    device: Device,
    folder: Annotated[Path | None, typer.Argument(help="By default, ~/.physiclaw.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would come.")] = False,
) -> None:
    """Move in from the public PhysiClaw. Its folder is only read, and nothing is overwritten."""
    from physiclaw.importing.folder import import_from

    source = Path(folder or os.environ.get("PHYSICLAW_HOME") or "~/.physiclaw").expanduser()
    done = import_from(source.resolve(), kind_meant(device), dry_run=dry_run)
    came = "Would come over" if dry_run else "Came over"
    for title, lines in ((came, done.came), ("Here already", done.present), ("Left", done.left)):
        if lines:
            print(f"{title}:", *(f"  {printable(line)}" for line in lines), sep="\n")
    if not (done.came or done.present or done.left):
        print(f"{done.source} is empty.")
    raise typer.Exit(bool(done.unreadable))
