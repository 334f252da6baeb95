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
    importer = import_from(source.resolve(), kind_meant(device), dry_run=dry_run)
    came = "Would come over" if dry_run else "Came over"
    for title, lines in (
        (came, importer.came),
        ("Here already", importer.present),
        ("Left", importer.left),
    ):
        if lines:
            print(f"{title}:", *(f"  {printable(line)}" for line in lines), sep="\n")
    if not (importer.came or importer.present or importer.left):
        print(f"{importer.source} is empty.")
    raise typer.Exit(bool(importer.unreadable))
