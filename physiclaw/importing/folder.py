"""Bring over each part of the folder in turn."""

from __future__ import annotations

from pathlib import Path

from physiclaw.client import DeviceKind
from physiclaw.errors import PhysiclawError
from physiclaw.importing import calibration, config, jobs, macros, notes
from physiclaw.importing.importer import Importer
from physiclaw.settings import user_dir


def import_from(source: Path, device: DeviceKind, *, dry_run: bool) -> Importer:
    if not source.is_dir():
        raise PhysiclawError("import", f"there is no folder {source}", "Name the old one's folder.")
    if (home := user_dir().resolve()).is_relative_to(source):
        reason = f"PHYSICLAW_DIR lies in {source}, which must not be written to"
        raise PhysiclawError("import", reason, "Set PHYSICLAW_DIR to another folder.")
    importer = Importer(source, home, dry_run)
    tokens = macros.placeholders(importer)
    config.bring(importer, tokens.get("CONTACT"))
    notes.bring(importer)
    macros.bring(importer, tokens)
    calibration.bring(importer)
    jobs.bring(importer, device)
    importer.leave_the_rest()
    return importer
