"""Run numbered cases, keeping each result so that an interrupted sweep carries on."""

import argparse
import hashlib
import json
import multiprocessing
import sys
from functools import partial

from harness.resources import ROOT

RESULTS = ROOT / "benchmarks" / "results"
_SOURCES = ("physiclaw", "harness", "benchmarks", "calibration", "firmware", "models")


def source_hash(root=ROOT):
    """Results stand only for the code that made them."""
    digest = hashlib.sha256()
    for path in sorted(path for folder in _SOURCES for path in (root / folder).rglob("*")):
        name = path.relative_to(root)
        if path.is_file() and not {"results", "__pycache__"} & set(name.parts):
            digest.update(name.as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]


def saved_rows(path, source):
    """What follows the last line end was cut short."""
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [row for row in map(json.loads, lines) if row.get("source") == source]


def _numbered(case, number):
    return {"case": number, **case(number)}


def sweep(name, case, count, description):
    """The results of `case(0)`, `case(1)` and so on, as many as the command line asks for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--jobs", type=int, default=1, help="processes at once")
    parser.add_argument("--fresh", action="store_true", help="discard the saved results")
    options, source = parser.parse_args(), source_hash()
    path, numbers = RESULTS / f"{name}.jsonl", range(options.first, options.first + options.count)
    RESULTS.mkdir(exist_ok=True)
    done = {} if options.fresh else {row["case"]: row for row in saved_rows(path, source)}
    path.write_text("".join(json.dumps(row) + "\n" for row in done.values()))
    todo = [number for number in numbers if number not in done]
    print(f"{len(numbers) - len(todo)} saved, {len(todo)} to run; see {path}", file=sys.stderr)
    with multiprocessing.get_context("spawn").Pool(options.jobs) as pool, path.open("a") as file:
        for row in pool.imap_unordered(partial(_numbered, case), todo):
            done[row["case"]] = row
            print(json.dumps(row | {"source": source}), file=file, flush=True)
    return [done[number] for number in numbers]
