"""From folders, tags and a table of inputs to the runs of a suite."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.flows.reading import SUFFIXES, load, tags_in
from physiclaw.flows.steps import Flow
from physiclaw.flows.tables import read_table
from physiclaw.yaml_files import MistakeError

Case = tuple[Flow, dict[str, str]]


def has_steps(path: Path) -> bool:
    return bool(re.search(rb"(?im)^\W{0,3}(?<![ \t])steps:", path.read_bytes()))


def files_in(folder: Path) -> list[Path]:
    """Each `*.flow.yaml`, and other YAML with steps unless a flow there runs it."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.stem.lower().endswith(".flow") or has_steps(path)
    ]
    parts: set[Path] = set()
    for path in paths:
        with suppress(PhysiclawError):  # whoever runs or checks it will be told
            parts |= {step.flow.path.resolve() for step in load(path).walk() if step.flow}
    found = [p for p in paths if p.stem.lower().endswith(".flow") or p.resolve() not in parts]
    if not found:
        raise FlowError(f"{folder} holds no flow", "Name them NAME.flow.yaml.")
    return found


def flow_files(paths: Sequence[Path]) -> list[Path]:
    return [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]


def tagged(flows: Sequence[Flow], wanted: Collection[str], unwanted: Collection[str]) -> list[Flow]:
    only, never = set(tags_in(wanted)), set(tags_in(unwanted))
    chosen = [f for f in flows if (not only or only & {*f.tags}) and not never & {*f.tags}]
    if not chosen:
        known = ", ".join(sorted({tag for flow in flows for tag in flow.tags})) or "none"
        raise FlowError("those tags leave no flow to run", f"The tags are: {known}.")
    return chosen


def cases(flows: Sequence[Flow], given: Mapping[str, str], table: Path | None = None) -> list[Case]:
    """A flow runs once for each row, if it takes any of the table's inputs."""
    known = {name for flow in flows for name in flow.inputs}
    rows = read_table(table, known) if table else []
    columns = {name for _, row in rows for name in row}
    found = []
    for flow in flows:
        for line, row in rows if columns & {*flow.inputs} or columns - known else [(0, {})]:
            # One that no flow takes is left for the first to refuse.
            own = {k: v for k, v in {**row, **given}.items() if k in flow.inputs or k not in known}
            try:
                values = flow.bound(own)
            except PhysiclawError as error:
                raise MistakeError(table, line, error) if table and line else error from None
            name = f"{flow.name} [line {line}]" if line else flow.name
            found.append((replace(flow, name=name), values))
    return found
