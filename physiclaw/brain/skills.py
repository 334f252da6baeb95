"""Skills: folders with a SKILL.md, which the brain loads on demand."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from physiclaw.brain.text_files import named, read_text
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.listing import quote
from physiclaw.yaml_files import documents, plain

SKILL_CHARACTERS = 200_000
FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)
# A description goes into every prompt. The format's own limit is this too.
_LONGEST_DESCRIPTION, _MOST_LISTED = 1024, 100


@dataclass(frozen=True)
class Skill:
    name: str
    about: str
    body: str
    folder: Path

    def files(self) -> dict[str, Path]:
        """By their paths in its folder. Hidden ones, and links that lead out, are not its own."""
        root = self.folder.resolve()
        names = {path: path.relative_to(root) for path in sorted(root.rglob("*"))}
        return {
            name.as_posix(): path
            for path, name in names.items()
            if path.is_file() and path.resolve().is_relative_to(root)
            if not any(part.startswith(".") for part in name.parts)
        }

    def read(self, file: str | None) -> str:
        files = {name: path for name, path in self.files().items() if name.lower() != "skill.md"}
        listed = ", ".join(list(files)[:_MOST_LISTED])
        if not file:
            others = f"\n\nIts other files, for `file`: {listed}" if files else ""
            return (self.body or "The skill is empty.") + others
        wanted = file.replace("\\", "/").removeprefix("./").casefold()
        for name, path in files.items():
            if name.casefold() in (wanted, f"references/{wanted}"):
                try:
                    return read_text(path, SKILL_CHARACTERS)
                except PhysiclawError as error:
                    raise ArgumentError(error.reason, "Do without it.") from None
        raise ArgumentError(f"the skill has no file {quote(file)}", f"It has: {listed or 'none'}.")


def _front_matter(text: str, path: Path) -> dict[str, str]:
    """Many are written as plain lines, which YAML would refuse at a colon, or cut at a #."""
    with suppress(PhysiclawError, AttributeError, IndexError):
        front = plain(documents(text, path)[0])
        return {key.lower(): value for key, value in front.items() if isinstance(value, str)}
    lines = re.findall(r"^(name|description)[ \t]*[:：](.*(?:\n[ \t]+.*)*)", text, re.M | re.I)
    return {key.lower(): re.sub(r"^([\"'])(.*)\1$|^[>|]-?\n", r"\2", v.strip()) for key, v in lines}


def skill_in(folder: Path) -> Skill:
    text = read_text(path := named(folder, "SKILL.md"), SKILL_CHARACTERS)
    found = FRONT_MATTER.match(text)
    front = (
        {k: " ".join(v.split()) for k, v in _front_matter(found[1], path).items()} if found else {}
    )
    name, about = front.get("name") or folder.name, front.get("description", "")
    body = text[found.end() if found else 0 :].strip()
    return Skill(name[:100], about[:_LONGEST_DESCRIPTION], body, folder)


def has_skill(folder: Path) -> bool:
    return named(folder, "SKILL.md").is_file()


def skills_in(home: Path, warn: Callable[[str], object]) -> dict[str, Skill]:
    """By their names, in lower case. One that cannot be used is left out, with a warning."""
    skills: dict[str, Skill] = {}
    for folder in filter(has_skill, sorted((home / "skills").glob("[!.]*"))):
        try:
            skill = skill_in(folder)
        except PhysiclawError as error:
            warn(f"A skill is left out: {error.reason}")
            continue
        if (first := skills.setdefault(skill.name.casefold(), skill)) is not skill:
            warn(f"A skill is left out: {folder} has the same name as {first.folder}")
    return skills
