"""From folders, tags and a table of inputs to the runs of a suite."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from physiclaw.errors import PhysiclawError
from physiclaw.flows.reading import SUFFIXES, load
from physiclaw.flows.steps import Flow

_MOST_BYTES, _MOST_ROWS = 1_000_000, 1000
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
        raise PhysiclawError("flow", f"{folder} holds no flow", "Name them NAME.flow.yaml.")
    return found


def tagged(flows: Sequence[Flow], wanted: Collection[str], unwanted: Collection[str]) -> list[Flow]:
    wanted, unwanted = (
        set(re.findall(r"[^\s,，]+", " ".join(t).casefold())) for t in (wanted, unwanted)
    )
    chosen = [
        flow
        for flow in flows
        if (not wanted or wanted & {*flow.tags}) and not unwanted & {*flow.tags}
    ]
    if not chosen:
        known = ", ".join(sorted({tag for flow in flows for tag in flow.tags})) or "none"
        raise PhysiclawError("flow", "those tags leave no flow to run", f"The tags are: {known}.")
    return chosen


def read_table(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line, less its empty cells. The first row names the inputs."""

    def refusal(reason: str, recovery: str = "Correct the file.") -> PhysiclawError:
        return PhysiclawError("flow", f"{path}{reason}", recovery)

    try:
        if path.stat().st_size > _MOST_BYTES:
            raise refusal(" is over 1 MB", "Split it.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise refusal(f" cannot be read: {error.strerror}", "Check the path.") from None
    except ValueError:
        raise refusal(" is not UTF-8", 'Save it as "CSV UTF-8".') from None
    text = re.sub(r"(?i)\Asep=.$", "", text, count=1, flags=re.MULTILINE)
    # An input's name has none of these in it, so the first row shows which one is meant.
    heading = text.lstrip().partition("\n")[0]
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=heading.count), strict=True)
    try:
        rows = [
            (reader.line_num, [c.strip() for c in row]) for row in reader if "".join(row).strip()
        ]
    except csv.Error as error:
        raise refusal(f":{reader.line_num}: {error}") from None
    if not 1 < len(rows) <= _MOST_ROWS + 1:
        raise refusal(f" needs a row of names, and 1 to {_MOST_ROWS} rows of values")
    names = [name.lower() for name in rows[0][1]]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise refusal(f":{rows[0][0]}: `{twice[0]}` heads two columns")
    for line, cells in rows[1:]:
        if any(cell and not "".join(names[n : n + 1]) for n, cell in enumerate(cells)):
            raise refusal(f":{line}: a value has no name above it", "Put quotes round a comma.")
        yield line, {name: cell for name, cell in zip(names, cells, strict=False) if cell}


def cases(flows: Sequence[Flow], given: Mapping[str, str], table: Path | None = None) -> list[Case]:
    """A flow runs once for each row, if it takes any of the table's inputs."""
    rows = list(read_table(table)) if table else []
    known = {name for flow in flows for name in flow.inputs}
    columns = {name for _, row in rows for name in row}
    found = []
    for flow in flows:
        for line, row in rows if columns & {*flow.inputs} or columns - known else [(0, {})]:
            # One that no flow takes is left for the first to refuse.
            own = {k: v for k, v in {**row, **given}.items() if k in flow.inputs or k not in known}
            try:
                values = flow.bound(own)
            except PhysiclawError as error:
                error.reason = f"{table}:{line}: {error.reason}" if line else error.reason
                raise
            found.append(
                (replace(flow, name=f"{flow.name} [line {line}]") if line else flow, values)
            )
    return found
