"""`skill`."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from physiclaw.brain.skills import Skill, has_skill, skill_in, skills_in
from physiclaw.cli.options import printable, tell
from physiclaw.errors import PhysiclawError
from physiclaw.files.home import make_folder
from physiclaw.flows.reading import slug
from physiclaw.listing import quote
from physiclaw.settings import user_dir

skill = typer.Typer(help="Skills that the brain loads on demand.", no_args_is_help=True)
_MOST_BYTES, _CLONING_S = 20_000_000, 300
_GIT_URL = re.compile(r"(https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
# As a browser shows a folder of a repository.
_FOLDER_URL = re.compile(r"(https?://.+?)(?:/-)?/tree/([^/]+)/?(.*)")


@contextmanager
def _fetched(source: str) -> Iterator[Path]:
    if not _GIT_URL.match(source):
        path = Path(source).expanduser().resolve()
        yield path.parent if path.name.lower() == "skill.md" else path
        return
    url, branch, inside = (
        found.groups() if (found := _FOLDER_URL.fullmatch(source)) else (source, "", "")
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy = Path(scratch, slug(url.rstrip("/").rpartition("/")[2].removesuffix(".git")))
        options = ["--quiet", "--depth=1", *([f"--branch={branch}"] if branch else [])]
        try:
            command = ["git", "clone", *options, "--", url, str(copy)]
            subprocess.run(command, check=True, timeout=_CLONING_S)
        except (OSError, subprocess.SubprocessError):
            recovery = "Check the address, and that git is installed."
            raise PhysiclawError("knowledge", "git could not fetch it", recovery) from None
        yield copy / inside


def _install(new: Skill) -> None:
    """Whole or not at all. No script of a skill is ever run."""
    folder, files = user_dir() / "skills" / slug(new.name), new.files()
    if folder.exists() or new.name.casefold() in skills_in(user_dir(), lambda _: None):
        reason = f"there is a skill {quote(new.name)} already, which is kept"
        raise PhysiclawError("knowledge", reason, "Remove it first.")
    if sum(path.stat().st_size for path in files.values()) > _MOST_BYTES:
        reason = f"{quote(new.name)} is over {_MOST_BYTES // 1_000_000} MB"
        raise PhysiclawError("knowledge", reason, "Add a copy without its large files.")
    make_folder(folder.parent)
    with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        for name, path in files.items():
            make_folder((copy := Path(scratch, "skill", name)).parent)
            shutil.copyfile(path, copy)
        Path(scratch, "skill").rename(folder)
    print(printable(f"Added {new.name}: {folder}"))


@skill.command()
def add(
    source: Annotated[str, typer.Argument(help="A folder or a git URL.")],
    name: Annotated[str, typer.Option(help="Of its skills, only this one.")] = "",
) -> None:
    """Copy each skill that is there. Read it first: the brain follows what a skill says."""
    added, problems = 0, []
    with _fetched(source) as root:
        folders = [root] if has_skill(root) else filter(has_skill, sorted(root.rglob("*/")))
        for folder in folders:
            try:
                if name.casefold() in ("", (found := skill_in(folder)).name.casefold()):
                    _install(found)
                    added += 1
            except PhysiclawError as error:
                problems.append(f"{error.reason}. {error.recovery}")
    if not (added or problems):
        reason = f"there is no {f'skill {quote(name)}' if name else 'SKILL.md'} in {source}"
        raise PhysiclawError("knowledge", reason, "Name a skill's folder, or one that has skills.")
    for problem in problems:
        tell(printable(problem))
    raise typer.Exit(bool(problems))


@skill.command("list")
def show() -> None:
    """List them, and name any that cannot be used."""
    skills = skills_in(user_dir(), lambda warning: tell(printable(warning))).values()
    for line in [f"{each.name}: {each.about}" for each in skills] or ["There are no skills."]:
        print(printable(line))


@skill.command()
def remove(name: str) -> None:
    """Delete one, by its name or its folder's."""
    folders = {each.name.casefold(): each for each in (user_dir() / "skills").glob("*/")}
    folders |= {key: each.folder for key, each in skills_in(user_dir(), lambda _: None).items()}
    if not (folder := folders.get(name.casefold())):
        raise PhysiclawError("knowledge", f"there is no skill {quote(name)}", "See `skill list`.")
    if folder.is_symlink():
        folder.unlink()
    else:
        shutil.rmtree(folder)
    print("Removed.")
