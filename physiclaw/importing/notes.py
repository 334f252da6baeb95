"""Its memory, daily logs and skills."""

from __future__ import annotations

import json
import re
from pathlib import Path

from physiclaw.brain import daily_log, knowledge
from physiclaw.brain.skills import FRONT_MATTER, SKILL_CHARACTERS
from physiclaw.brain.text_files import FILE_CHARACTERS, bare_note, named, read_text
from physiclaw.importing.importer import Importer, NotImportedError

_TITLE = re.compile(r"#+ memory", re.IGNORECASE)


def bring(importer: Importer) -> None:
    for path in importer.find("memory/user.md"):
        with importer.trying(what := importer.name(path)):
            importer.create(what, named(importer.home, "USER.md").name, _short(importer.read(path)))
    # The newest notes come last here, and are the last to be left out of a prompt.
    for path in importer.find("learned/pitfalls/pitfalls.md"):
        with importer.trying(importer.name(path)):
            lines = importer.read(path).splitlines()
            _bring_memory(importer, path, [x for x in lines[::-1] if x.lstrip().startswith("- ")])
    for path in importer.find("memory/memory.md"):
        with importer.trying(importer.name(path)):
            _bring_memory(importer, path, importer.read(path).splitlines())
    for path in importer.find("memory/????-??-??.md"):
        with importer.trying(what := importer.name(path)):
            # Under a name of its own, as today's log may be growing here.
            importer.create(
                what, f"log/{path.stem}-imported.md", f"{daily_log.STAMP}\n{importer.read(path)}"
            )
    names: set[str] = set()
    for path in importer.find("skills/*/skill.md") + importer.find("official/skills/*/skill.md"):
        with importer.trying(importer.name(path)):
            if (name := path.parent.name).lower() in names:
                importer.read(path)
                raise NotImportedError("your own skill of that name has come instead")
            names.add(name.lower())
            _bring_skill(importer, path)


def _short(text: str, most: int = FILE_CHARACTERS) -> str:
    if len(text) > most:
        raise NotImportedError(f"it has over {most} characters")
    return text


def _bring_memory(importer: Importer, path: Path, lines: list[str]) -> None:
    ours = named(importer.home, "memory.md")
    old = read_text(ours).rstrip() if ours.is_file() else knowledge.STAMP
    known = {bare_note(line) for line in old.splitlines()}
    facts = map(bare_note, lines)
    new = [
        f"- {fact}"
        for fact in dict.fromkeys(facts)
        if fact and not _TITLE.fullmatch(fact) and fact not in known
    ]
    if not new:
        importer.present.append(f"{importer.name(path)} -> {ours.name}")
        return
    importer.write(ours.name, _short("\n".join([old, *new, ""])))
    importer.came.append(f"{importer.name(path)} -> {ours.name} ({len(new)} notes)")


def _bring_skill(importer: Importer, path: Path) -> None:
    """Its front matter is plain lines, which YAML would misread at a colon or a #."""
    text, folder = importer.read(path), f"skills/{path.parent.name}"
    found = FRONT_MATTER.match(text)
    pairs = re.findall(
        r"^\s*(name|description)\s*[:：](.*)", found[1] if found else "", re.M | re.I
    )
    lines = [
        f"{key.lower()}: {json.dumps(_unquoted(value.strip()), ensure_ascii=False)}\n"
        for key, value in pairs
    ]
    text = f"---\n{''.join(lines)}---\n{text[found.end() :]}" if found else text
    importer.create(importer.name(path), f"{folder}/SKILL.md", _short(text, SKILL_CHARACTERS))
    for each in importer.under(path.parent):
        top, *rest = each.relative_to(path.parent).parts
        if top.lower() == "references" and rest:
            with importer.trying(what := importer.name(each)):
                importer.create(what, "/".join([folder, "references", *rest]), importer.read(each))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
