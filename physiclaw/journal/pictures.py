"""The pictures that the journal refers to. Only the latest are kept."""

from __future__ import annotations

import fnmatch
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically


class PictureStore:
    def __init__(self, folder: Path, most: int = 0) -> None:
        self._folder, self._most, self._stamp = folder / "pictures", most, 0

    def keep(self, jpeg: bytes) -> str | None:
        """The picture's name. A full disk is no reason to fail a call, so then there is none."""
        self._stamp = max(time.time_ns(), self._stamp + 1)
        name = f"{self._stamp:x}.jpg" if jpeg and self._most else None
        try:
            if name:
                write_atomically(self._folder / name, jpeg, private=True)
            kept = fnmatch.filter(os.listdir(self._folder), "*.jpg")
            for old in sorted(kept, reverse=True)[self._most :]:
                (self._folder / old).unlink(missing_ok=True)
        except (PhysiclawError, OSError):
            return None
        return name

    def get(self, name: str | None) -> bytes | None:
        with suppress(OSError):
            if name and re.fullmatch(r"[0-9a-f]{1,20}\.jpg", name):
                return (self._folder / name).read_bytes()
        return None
