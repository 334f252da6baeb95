"""Its memory, daily logs and skills."""

from __future__ import annotations

import json
import re
from pathlib import Path

from physiclaw.brain import daily_log, knowledge
from physiclaw.importing.move import Move, NotImportedError


def bring(move: Move) -> None:
    for path in move.find("memory/user.md"):
        with move.trying(what := move.name(path)):
            move.create(what, knowledge.named(move.home, "USER.md").name, _short(move.read(path)))
    for path in move.find("memory/memory.md"):
        with move.trying(move.name(path)):
            _bring_memory(move, path)
    for path in move.find("memory/????-??-??.md"):
        with move.trying(what := move.name(path)):
            # Under a name of its own, as today's log may be growing here.
            move.create(
                what, f"log/{path.stem}-imported.md", f"{daily_log.STAMP}\n{move.read(path)}"
            )
    names: set[str] = set()
    for path in move.find("skills/*/skill.md") + move.find("official/skills/*/skill.md"):
        with move.trying(move.name(path)):
            if (name := path.parent.name).lower() in names:
                move.read(path)
                raise NotImportedError("your own skill of that name has come instead")
            names.add(name.lower())
            _bring_skill(move, path)


def _short(text: str) -> str:
    if len(text) > knowledge.FILE_CHARACTERS:
        raise NotImportedError(f"it has over {knowledge.FILE_CHARACTERS} characters")
    return text


def _bring_memory(move: Move, path: Path) -> None:
    ours = knowledge.named(move.home, "memory.md")
    old = knowledge.read_text(ours).rstrip() if ours.is_file() else knowledge.STAMP
    known = {knowledge.bare_note(line) for line in old.splitlines()}
    facts = map(knowledge.bare_note, move.read(path).splitlines())
    new = [
        f"- {fact}"
        for fact in dict.fromkeys(facts)
        if fact and fact[0] != "#" and fact not in known
    ]
    if not new:
        move.present.append(f"{move.name(path)} -> {ours.name}")
        return
    move.write(ours.name, _short("\n".join([old, *new, ""])))
    move.came.append(f"{move.name(path)} -> {ours.name} ({len(new)} notes)")


def _bring_skill(move: Move, path: Path) -> None:
    """Its front matter is plain lines, which YAML would misread at a colon or a #."""
    text, folder = move.read(path), f"skills/{path.parent.name}"
    found = knowledge.FRONT_MATTER.match(text)
    pairs = re.findall(
        r"^\s*(name|description)\s*[:：](.*)", found[1] if found else "", re.M | re.I
    )
    lines = [
        f"{key.lower()}: {json.dumps(_unquoted(value.strip()), ensure_ascii=False)}\n"
        for key, value in pairs
    ]
    text = f"---\n{''.join(lines)}---\n{text[found.end() :]}" if found else text
    move.create(move.name(path), f"{folder}/SKILL.md", _short(text))
    for each in move.under(path.parent):
        top, *rest = each.relative_to(path.parent).parts
        if top.lower() == "references" and rest:
            with move.trying(what := move.name(each)):
                move.create(what, "/".join([folder, "references", *rest]), move.read(each))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
