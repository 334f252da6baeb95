"""Which presses ask for approval, on screens given as text. No camera or OCR is involved.

The cases are those of ../shared/cases/policy.jsonl, or of the files named, in the same form.
"""

import json
import sys
from pathlib import Path

from harness.resources import SHARED
from physiclaw import Box, Element, Listing
from physiclaw.policy.risk import Judge


def screen_of(rows):
    return Listing.of(
        Element(0, "text" if label else "icon", label, Box(*edges), 1) for label, *edges in rows
    )


def pressed_at(case):
    """Of two rows with the label that is pressed, the last is the button."""
    *_, (_, *edges) = (row for row in case["screen"] if row[0] == case["tap"])
    return Box(*edges).centre


def asks(case):
    return Judge(screen_of(case["screen"])).press(pressed_at(case)) is not None


def read_cases(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines() if line]


if __name__ == "__main__":
    for path in sys.argv[1:] or [SHARED / "cases/policy.jsonl"]:
        cases = read_cases(path)
        for case in cases:
            if asks(case) != case["ask"]:
                print(f"  {'MISSED' if case['ask'] else 'nagged'} {case['tap']!r}: {case['why']}")
        for risky, name in ((True, "risky"), (False, "harmless")):
            asked = [asks(case) for case in cases if case["ask"] == risky]
            print(f"{Path(path).name}: {sum(asked)} of {len(asked)} {name} presses ask")
