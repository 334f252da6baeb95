"""What the operating system has to allow before the worker is of any use."""

from __future__ import annotations

import os
import plistlib
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from physiclaw.errors import PhysiclawError
from physiclaw.supervisor import NeedsPersonError

# Apple does not document this file, so it is read only to warn.
_APPROVALS = "Library/Group Containers/group.com.apple.replayd/ScreenCaptureApprovals.plist"
_APPROVAL_LASTS, _WARN_WITHIN = timedelta(days=30), timedelta(days=5)


def _plist(path: Path) -> dict[str, Any]:
    try:
        return dict(plistlib.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError, ExpatError):
        return {}


def _bundle(setting: str) -> dict[str, Any]:
    return _plist(Path(setting).expanduser() / "Contents" / "Info.plist") if setting else {}


def interpreter(setting: str) -> Path:
    """The program that runs the worker: ours, the one named, or that of the app bundle named."""
    path = Path(setting or sys.executable).expanduser().absolute()
    if path.suffix.lower() == ".app" and path.is_dir():
        path /= f"Contents/MacOS/{_bundle(setting).get('CFBundleExecutable', path.stem)}"
    for holds, fault in (
        (os.path.exists(path), "does not exist"),
        (os.path.isfile(path), "is not a file"),
        (os.access(path, os.X_OK), "is not executable"),
    ):
        if not holds:
            recovery = "Name a Python that has mss and pynput, or an app bundle of one."
            raise NeedsPersonError("worker", f"`desktop.python`: {path} {fault}", recovery)
    return path


def check_display() -> None:
    if sys.platform == "linux" and os.environ.get("WAYLAND_DISPLAY"):
        raise NeedsPersonError(
            "worker",
            "this is a Wayland session, where the screen cannot be captured, input reaches only "
            "Xwayland windows, and the corner stop cannot see the pointer",
            "Log in with Xorg. Or run the program under Xvfb or Xephyr, set DISPLAY to that, "
            "and unset WAYLAND_DISPLAY.",
        )


def not_granted(names: list[str], program: Path) -> NeedsPersonError:
    return NeedsPersonError(
        "permission",
        f"macOS has not granted {' and '.join(names)}",
        f"In System Settings > Privacy & Security > {' and '.join(names)}, switch on {program} "
        "and the app that started it, such as Terminal.",
    )


def reminder(setting: str) -> PhysiclawError | None:
    """A warning, if macOS 15 or later is about to ask again whether the screen may be recorded."""
    if not (approvals := _plist(Path.home() / _APPROVALS)):
        return None
    program = Path(setting or sys.executable).expanduser()
    ours = {str(program), str(program.resolve()), _bundle(setting).get("CFBundleIdentifier")}
    ours.add(os.environ.get("__CFBundleIdentifier"))  # noqa: SIM112 - the app that started us
    dates = []
    for name, record in approvals.items():
        if name in ours or name.startswith(f"{program}/"):
            known = record if isinstance(record, dict) else {}
            last = known.get("kScreenCaptureApprovalLastAlerted", record)
            if isinstance(hint := known.get("kScreenCapturePrivacyHintDate"), datetime):
                dates.append(hint)
            elif isinstance(last, datetime):
                dates.append(last + _APPROVAL_LASTS)
    left = min(dates, default=datetime.max) - datetime.now(UTC).replace(tzinfo=None)
    if left.days > _WARN_WITHIN.days:
        return None
    when = (
        f"in {left.days} days" if left.days > 1 else "within two days" if left.days >= 0 else "now"
    )
    return PhysiclawError(
        "permission",
        f"macOS will ask again about Screen Recording {when}",
        "Be there to choose Allow, as its dialog stalls unattended work.",
    )
