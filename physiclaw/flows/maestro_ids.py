"""The file in which the owner says what a camera sees of each of Maestro's ids."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from yaml import MappingNode

from physiclaw.files import write_atomically
from physiclaw.yaml_files import mistake, plain, read_documents

_HEADING = """\
# physiclaw ids, version 1
# For each id, write the words that show on the screen, or a target such as {icon: back}.
# Then import the flows again. The comments are guesses, and are not used.
"""
_KINDS = ("btn", "button", "id", "label", "view", "cell", "icon", "field", "input", "item", "text")


def _guess(name: str) -> str:
    last = re.split(r"[/:.]", name.rstrip("/:.*"))[-1]
    words = map(str.lower, re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])", last))
    return " ".join(word for word in words if word not in _KINDS).capitalize()


class Ids:
    def __init__(self, path: Path) -> None:
        self.path, self._known, self._new = path, dict[str, Any](), dict[str, None]()
        if roots := read_documents(path) if path.exists() else []:
            if not isinstance(roots[0], MappingNode):
                raise mistake(path, roots[0].start_mark, "`id: label` lines belong here", "")
            self._known = plain(roots[0])

    def target(self, name: str) -> Any:
        """A label, or a target's fields. Empty until the owner has given one."""
        if name not in self._known:
            self._new[name] = None
        return self._known.get(name, "")

    def add_new(self) -> int:
        """Write a blank line for each id that the file lacks. Returns how many."""
        if self._new:
            old = self.path.read_text("utf-8-sig") if self.path.exists() else _HEADING
            lines = [f'{json.dumps(n, ensure_ascii=False)}: ""  # {_guess(n)}' for n in self._new]
            write_atomically(self.path, "\n".join([old.rstrip("\n"), *lines, ""]).encode())
        return len(self._new)
