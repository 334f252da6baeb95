"""Run numbered cases, keeping each result so that an interrupted sweep carries on."""

import argparse
import json
import multiprocessing
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def _numbered(case, number):
    return {"case": number, **case(number)}


def sweep(name, case, count, description):
    """The results of `case(0)`, `case(1)` and so on, as many as the command line asks for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--jobs", type=int, default=1, help="processes at once")
    parser.add_argument("--fresh", action="store_true", help="discard the saved results")
    options = parser.parse_args()
    path = ROOT / "benchmarks" / "results" / f"{name}.jsonl"
    path.parent.mkdir(exist_ok=True)
    # What follows the last line end was cut short.
    lines = path.read_text().split("\n")[:-1] if path.exists() and not options.fresh else []
    path.write_text("".join(line + "\n" for line in lines))
    done = {row["case"]: row for row in map(json.loads, lines)}
    todo = [number for number in range(options.count) if number not in done]
    print(f"{options.count - len(todo)} saved, {len(todo)} to run; results are in {path}")
    with multiprocessing.get_context("spawn").Pool(options.jobs) as pool, path.open("a") as file:
        for row in pool.imap_unordered(partial(_numbered, case), todo):
            done[row["case"]] = row
            print(json.dumps(row), file=file, flush=True)
    return [done[number] for number in range(options.count)]
