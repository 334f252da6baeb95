"""Files that ship with the package, and reading and writing the user's own."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from physiclaw.errors import Phase, PhysiclawError
from physiclaw.files.home import FILE_MODE, clear_drafts_of, is_in_user_dir, make_folder, set_mode

_PACKAGE = Path(__file__).parents[1]
_REPLACE_TRIES, _LEAST_FREE_BYTES = 60, 100_000
Record = TypeVar("Record", bound=BaseModel)


def shipped(name: str) -> Path:
    """A file of calibration/, firmware/ or models/: inside a wheel, or at a checkout's top."""
    packed = _PACKAGE / "data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / name


def read_record(path: Path, kind: type[Record], phase: Phase, recovery: str) -> Record | None:
    """The versioned JSON record in `path`, or None if there is no such file."""
    try:
        return kind.model_validate_json(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        reason = str(error)
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            reason = f"{'.'.join(map(str, problem['loc'])) or 'the file'}: {problem['msg']}"
            reason = reason.replace("Value error, ", "", 1)
            if problem["loc"] == ("version",) and problem["type"] != "missing":
                reason = f"its version, {problem['input']!r}, is not one that this release reads"
        raise PhysiclawError(phase, f"cannot use {path}: {reason}", recovery) from error


def append_line(path: Path, line: str, limit: int) -> None:
    """Add to a log, which becomes `<name>.previous<suffix>` once it has `limit` bytes.

    A log that cannot be written is no reason to drop an action half-way, so this never fails.
    """
    with suppress(OSError):
        make_folder(path.parent)
        if path.exists() and path.stat().st_size >= limit:
            with suppress(PermissionError):  # on Windows a reader prevents it; the next line tries
                path.replace(path.with_suffix(f".previous{path.suffix}"))
        if not path.exists():
            touch_private(path)
        with path.open("a+b") as file:
            # A line that a crash or a full disk cut short must not spoil this one too.
            file.seek(max(0, file.tell() - 1))
            torn = file.read(1) not in (b"", b"\n")
            file.write((f"\n{line}\n" if torn else f"{line}\n").encode())


def touch_private(path: Path) -> None:
    """Make a file, and its folder, that no other account can read."""
    make_folder(path.parent)
    path.touch(FILE_MODE)
    set_mode(path, FILE_MODE)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Leave `path` with its old content or the new, whenever the process or the power dies.

    A link is written through, and a pipe or a device into. All in PHYSICLAW_DIR is `private`.
    """
    try:
        if not _wrote_to_stream(path, content):
            _write_file(Path(os.path.realpath(path)), content, private or is_in_user_dir(path))
    except OSError as error:
        raise _unwritable(path, error) from error


def _wrote_to_stream(path: Path, content: bytes) -> bool:
    if not path.exists():
        return False
    # /dev/stdout may lead to a plain file, which holds what has been printed.
    for number, stream in ((1, sys.stdout), (2, sys.stderr)):
        if _is_open_as(path, number):
            stream.flush()
            with open(number, "wb", closefd=False) as file:
                file.write(content)
            return True
    if path.is_file():
        return False
    path.write_bytes(content)
    return True


def _is_open_as(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:  # it is closed
        return False


def _write_file(path: Path, content: bytes, private: bool) -> None:
    make_folder(path.parent)
    clear_drafts_of(path)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        if private:
            touch_private(draft)
        with draft.open("wb") as file:
            if not private and path.exists():
                set_mode(draft, stat.S_IMODE(path.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another process has either open, as a reader or a virus scan does."""
    for _ in range(_REPLACE_TRIES):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)


@contextmanager
def locked(folder: Path, name: str = "lock", *, wait: bool = False) -> Iterator[bool]:
    """Yields False if another process has the folder. The lock ends with its process."""
    lock = FileLock(folder / name, blocking=wait, mode=FILE_MODE)
    try:
        make_folder(folder)
        lock.acquire()
    except Timeout:
        pass
    except OSError as error:
        raise _unwritable(folder, error) from error
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _unwritable(path: Path, error: OSError) -> PhysiclawError:
    recovery = "Free some disk space, close what has it open, or choose a folder you can write to."
    return PhysiclawError("storage", f"cannot write {path}: {error.strerror}", recovery)


def require_room(folder: Path, *, by_writing: bool) -> None:
    """Raises if the disk is full. Only writing shows a quota, or a folder that is read-only."""
    if by_writing:
        write_atomically(probe := folder / ".probe", b"-")
        probe.unlink(missing_ok=True)
    elif folder.is_dir() and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise _unwritable(folder, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
