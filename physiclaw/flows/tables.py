"""A table of inputs, as a spreadsheet saves it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from physiclaw.errors import FlowError
from physiclaw.listing.amounts import money

_MOST_BYTES, _MOST_ROWS = 1_000_000, 1000
_DELIMITERS = ",;\t"
_TOTAL = re.compile(
    r"(?i)(?:(?:grand|sub)[ -]?)?(?:total\w{0,2}|sum|summe|gesamt\w*|somme|suma|totaal|итого|всего"
    r"|[合总總小][计計]|합계)\W*"
)
# With fewer rows above it, a number is too often their sum by chance: 10, 20, 30.
_ROWS_FOR_A_SUM = 3
_FIX = "Correct the file."
Row = tuple[int, list[str]]
"""Its line, and its cells."""


def read_table(path: Path, inputs: Collection[str] = ()) -> list[tuple[int, dict[str, str]]]:
    """Each row with its line, less its empty cells. The first row names some of `inputs`."""
    rows = list(_rows(path, text := _text(path)))
    if rows and not any(cell.strip().lower() in inputs for cell in rows[0][1]):
        for line, row in enumerate(text.split("\n"), 1):
            if any(c.strip(' "').lower() in inputs for c in re.split(f"[{_DELIMITERS}]", row)):
                reason = f"{path}:{rows[0][0]}: this row names no input, and line {line} does"
                raise FlowError(reason, f"Delete the title: all above line {line}.")
    if not 1 < len(rows) <= _MOST_ROWS + 1:
        raise FlowError(f"{path} needs a row of names, and 1 to {_MOST_ROWS} rows of values", _FIX)
    names = [name.strip().lower() for name in rows[0][1]]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise FlowError(f"{path}:{rows[0][0]}: `{twice[0]}` heads two columns", _FIX)
    for number, (line, cells) in enumerate(rows[1:], 1):
        if any(cell and not name for name, cell in zip_longest(names, cells)):
            recovery = "Name its column, or put quotes round a value that has a comma."
            raise FlowError(f"{path}:{line}: a value has no name above it", recovery)
        if _is_totals(cells, rows[1:number], is_last=number == len(rows) - 1):
            recovery = "Delete it. If it is meant to be run, move it to the top of the values."
            raise FlowError(f"{path}:{line}: this looks like a row of totals", recovery)
    return [
        (line, {name: cell for name, cell in zip(names, cells, strict=False) if cell})
        for line, cells in rows[1:]
    ]


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise FlowError(f"{path} is over 1 MB", "Split it.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise FlowError(f"{path} cannot be read: {error.strerror}", "Check the path.") from None
    except ValueError:
        raise FlowError(f"{path} is not UTF-8", 'Save it as "CSV UTF-8".') from None
    return re.sub(r"(?i)\Asep=.$", "", text, count=1, flags=re.MULTILINE)


def _rows(path: Path, text: str) -> Iterator[Row]:
    # An input's name has none of these in it, so the first row shows which one is meant.
    delimiter = max(_DELIMITERS, key=text.lstrip().partition("\n")[0].count)
    # Spaces round a cell are dropped, and those in its quotes kept. `csv` cannot tell them apart.
    space = rf"[^\S\n{delimiter}]*+"
    cell = rf'{space}("(?:[^"]|"")*+"){space}|[^\n{delimiter}]+'
    text = re.sub(cell, lambda found: found[1] or found[0].strip(), text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        yield from ((reader.line_num, row) for row in reader if "".join(row).strip())
    except csv.Error as error:
        raise FlowError(f"{path}:{reader.line_num}: {error}", _FIX) from None


def _is_totals(cells: list[str], above: list[Row], *, is_last: bool) -> bool:
    is_named = any(_TOTAL.fullmatch(cell.strip()) for cell in cells)
    may_be_named = is_named or any(_TOTAL.fullmatch(c.strip().partition(" ")[0]) for c in cells)
    if not (above and (may_be_named or is_last)):
        return False
    if is_named and (is_last or not all(cells)):
        return True
    is_telling = may_be_named or len(above) >= _ROWS_FOR_A_SUM or (len(above) > 1 and not cells[0])
    columns = zip_longest(cells, *(row for _, row in above), fillvalue="")
    return is_telling and any(_is_sum(last, others) for last, *others in columns)


def _is_sum(cell: str, others: list[str]) -> bool:
    total, *parts = (money(each.strip()) for each in (cell, *filter(None, others)))
    amounts = [part.amount for part in parts if part and part.amount]
    return bool(total and len(amounts) > 1 and total.amount == sum(amounts, Decimal()))
