"""One import: where it reads and writes, and what it has to report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically

_MOST_BYTES = 1_000_000
_REASONS = {
    "playbooks": "playbooks call a model between pages; ask for the errand once, and it is learned",
    "screen-layout": "the field and the keys are found on each look",
    "assets": "a skill's assets are not used",
}


class NotImportedError(Exception):
    """It was understood, but cannot come over."""


def bad_line(number: int, reason: str) -> PhysiclawError:
    return PhysiclawError("import", f"line {number}: {reason}", "")


class Importer:
    def __init__(self, source: Path, home: Path, dry_run: bool) -> None:
        self.source, self.home, self.dry_run = source, home, dry_run
        self.came: list[str] = []
        self.present: list[str] = []
        self.left: list[str] = []
        self.unreadable = 0
        files = (path for path in sorted(source.rglob("*")) if path.is_file())
        self._files = {path: path.relative_to(source) for path in files}
        self._read: set[Path] = set()

    def find(self, *patterns: str) -> list[Path]:
        """In any letter case. A * stays within one name."""
        return [
            path
            for path, name in self._files.items()
            if not path.name.startswith(".")
            and any(
                len(parts := pattern.split("/")) == len(name.parts)
                and all(map(fnmatchcase, map(str.lower, name.parts), parts))
                for pattern in patterns
            )
        ]

    def under(self, folder: Path) -> list[Path]:
        return [p for p in self._files if p.is_relative_to(folder) and not p.name.startswith(".")]

    def name(self, path: Path) -> str:
        return self._files[path].as_posix()

    def read(self, path: Path) -> str:
        self._read.add(path)
        try:
            if path.stat().st_size > _MOST_BYTES:
                raise PhysiclawError("import", "it is over 1 MB", "")
            return path.read_text("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise bad_line(line, "save it as UTF-8") from None
        except OSError as error:
            raise PhysiclawError("import", str(error.strerror), "") from None

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """Whatever goes wrong with one thing leaves the others to come."""
        try:
            yield
        except NotImportedError as why:
            self.left.append(f"{what}: {why}")
        except PhysiclawError as error:
            self.left.append(f"{what}: {error.reason}")
            self.unreadable += 1

    def write(self, name: str, text: str, *, private: bool = False) -> None:
        if not self.dry_run:
            write_atomically(self.home / name, text.encode(), private=private)

    def create(self, what: str, name: str, text: str, note: str = "") -> None:
        if not (path := self.home / name).exists():
            self.write(name, text)
            self.came.append(f"{what} -> {name}{note}")
        elif path.is_file() and path.read_bytes() == text.encode():
            self.present.append(f"{what} -> {name}")
        else:
            raise NotImportedError(f"there is a {name} already, which is kept")

    def leave_the_rest(self) -> None:
        rest = Counter[tuple[str, str]]()
        for path, name in self._files.items():
            if path not in self._read and not path.name.startswith("."):
                known = (_REASONS[part] for part in map(str.lower, name.parts) if part in _REASONS)
                rest[name.parts[0], next(known, "nothing here has a use for it")] += 1
        for (top, reason), count in rest.items():
            self.left.append(f"{top} ({count} file{'s' if count > 1 else ''}): {reason}")
