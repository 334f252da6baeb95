"""Its memory, daily logs and skills."""

from __future__ import annotations

import json
import re
from pathlib import Path

from physiclaw.brain import daily_log, knowledge
from physiclaw.importing.importer import Importer, NotImportedError


def bring(importer: Importer) -> None:
    for path in importer.find("memory/user.md"):
        with importer.trying(what := importer.name(path)):
            importer.create(
                what, knowledge.named(importer.home, "USER.md").name, _short(importer.read(path))
            )
    for path in importer.find("memory/memory.md"):
        with importer.trying(importer.name(path)):
            _bring_memory(importer, path)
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


def _short(text: str) -> str:
    if len(text) > knowledge.FILE_CHARACTERS:
        raise NotImportedError(f"it has over {knowledge.FILE_CHARACTERS} characters")
    return text


def _bring_memory(importer: Importer, path: Path) -> None:
    ours = knowledge.named(importer.home, "memory.md")
    old = knowledge.read_text(ours).rstrip() if ours.is_file() else knowledge.STAMP
    known = {knowledge.bare_note(line) for line in old.splitlines()}
    facts = map(knowledge.bare_note, importer.read(path).splitlines())
    new = [
        f"- {fact}"
        for fact in dict.fromkeys(facts)
        if fact and fact[0] != "#" and fact not in known
    ]
    if not new:
        importer.present.append(f"{importer.name(path)} -> {ours.name}")
        return
    importer.write(ours.name, _short("\n".join([old, *new, ""])))
    importer.came.append(f"{importer.name(path)} -> {ours.name} ({len(new)} notes)")


def _bring_skill(importer: Importer, path: Path) -> None:
    """Its front matter is plain lines, which YAML would misread at a colon or a #."""
    text, folder = importer.read(path), f"skills/{path.parent.name}"
    found = knowledge.FRONT_MATTER.match(text)
    pairs = re.findall(
        r"^\s*(name|description)\s*[:：](.*)", found[1] if found else "", re.M | re.I
    )
    lines = [
        f"{key.lower()}: {json.dumps(_unquoted(value.strip()), ensure_ascii=False)}\n"
        for key, value in pairs
    ]
    text = f"---\n{''.join(lines)}---\n{text[found.end() :]}" if found else text
    importer.create(importer.name(path), f"{folder}/SKILL.md", _short(text))
    for each in importer.under(path.parent):
        top, *rest = each.relative_to(path.parent).parts
        if top.lower() == "references" and rest:
            with importer.trying(what := importer.name(each)):
                importer.create(what, "/".join([folder, "references", *rest]), importer.read(each))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
