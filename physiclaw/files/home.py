"""PHYSICLAW_DIR: where it is, and keeping it the owner's alone.

Windows has no modes. There the default folder is in the user's profile, which is private.
"""

from __future__ import annotations

import os
import re
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

FOLDER_MODE, FILE_MODE = 0o700, 0o600
_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{8}")
# No write takes this long, so whoever began the draft has died.
_STALE_DRAFT_S = 60
# What stands at the top of the folder, with any backup or draft of it.
_OURS = re.compile(
    r"apps|desktop|flows|learned|log|pictures|runs|sim|skills|lock|stopped|(access|owner)-token"
    r"|\.?((arm|board|first-guess|imported|jobs|keychain|pairing|profile|setup|unlock|watch)\.json"
    r"|(journal|serial)(\.previous)?\.jsonl|(jobs|watch)\.lock|(?i:memory|user)\.md"
    r"|doctor|probe|residuals\.png|settings\.toml)([.~].*)?"
)


def user_dir() -> Path:
    default = platformdirs.user_data_dir("physiclaw", appauthor=False)
    return Path(os.environ.get("PHYSICLAW_DIR") or default).expanduser()


def is_in_user_dir(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(user_dir()))


def make_folder(folder: Path) -> None:
    """With its parents. Those of them that are in PHYSICLAW_DIR are private."""
    if folder.is_dir() or folder == folder.parent:
        return
    make_folder(folder.parent)
    is_private = is_in_user_dir(folder)
    folder.mkdir(FOLDER_MODE if is_private else 0o777, exist_ok=True)
    if is_private:
        set_mode(folder, FOLDER_MODE)


def set_mode(path: Path, mode: int) -> None:
    """Whatever the umask. A disk that has no modes, such as a memory stick, is still of use."""
    with suppress(OSError):
        path.chmod(mode)


def put_in_order() -> None:
    """Close what an older release or an editor left open to others, and clear stale drafts.

    In a folder that also holds other things, such as a home or a project, only ours are touched.
    """
    with suppress(OSError):
        folder = user_dir().resolve()
        names = [path.name for path in folder.iterdir()]
        is_shared = folder.stat().st_mode & stat.S_ISVTX or str(folder) == os.path.expanduser("~")
        if not is_shared and all(_OURS.fullmatch(n) or n == ".DS_Store" for n in names):
            _tidy(folder)
        else:
            for name in filter(_OURS.fullmatch, names):
                _tidy(folder / name)


def _tidy(path: Path) -> None:
    """A link is not followed, and another account's files are left alone."""
    with suppress(OSError):
        status = path.lstat()
        if path.is_symlink() or (sys.platform != "win32" and status.st_uid != os.geteuid()):
            return
        if sys.platform != "win32" and status.st_mode & ~FOLDER_MODE & 0o777:
            set_mode(path, status.st_mode & FOLDER_MODE)
        if stat.S_ISDIR(status.st_mode):
            for inner in path.iterdir():
                _tidy(inner)
        elif _DRAFT.fullmatch(path.name):
            _delete_if_stale(path)


def clear_drafts_of(path: Path) -> None:
    with suppress(OSError):
        for name in os.listdir(path.parent):
            if (draft := _DRAFT.fullmatch(name)) and draft[1] == path.name:
                _delete_if_stale(path.with_name(name))


def _delete_if_stale(draft: Path) -> None:
    if time.time() - draft.lstat().st_mtime > _STALE_DRAFT_S:
        draft.unlink()
