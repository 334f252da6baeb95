"""Fifteen flows on the kit apps, in the twin's browser and in real time.

Cases 0 to 9 run the suite, each on a rig of its own. Cases 10 to 12 put the bugs in, and 13 and 14
heal the flows after the changes, with a scripted model.
"""

import re
import tempfile
import time
from pathlib import Path

from benchmarks.sweep import sweep
from benchmarks.web.chores import KITS, source
from benchmarks.web.lab import BILL, BUGS, CHANGES, FLOWS
from benchmarks.web.site import site
from harness.rigs import twin_rig
from harness.scripted import Scripted, call
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow
from physiclaw.tasks.healing import Healer

RIGS = 10


class Lab:
    def __init__(self, wired, url, pages, folder):
        self._wired, self._url, self._pages, self._path = wired, url, pages, folder / "a.yaml"

    def flow(self, text):
        self._path.write_text(text, "utf-8")
        return load(self._path)

    def run(self, name, edit=None, flow=None, mend=None):
        page = source(name.split()[0]).replace(*BILL)
        assert not edit or page.count(edit[0]) == 1, edit
        self._pages[address := str(len(self._pages))] = page.replace(*edit) if edit else page
        self._wired.twin.open(f"{self._url}/{address}")
        time.sleep(1)
        flow = flow or self.flow(f"steps:{FLOWS[name]}")
        return run_flow(flow, self._wired.gate, {}, ask=lambda _: True, mend=mend)

    def passes(self, name):
        outcome = self.run(name)
        return {"name": name, "right": not outcome.error, "why": outcome.headline[-200:]}

    def finds_bug(self, name):
        step, *edit = BUGS[name]
        outcome = self.run(name, edit)
        is_right = outcome.status == "failed" and len(outcome.taken) == step
        return {"name": name, "right": is_right, "why": outcome.headline[-200:] or "IT PASSED"}

    def heals(self, change):
        """The mended file has to pass by itself, with every check as it was."""
        name, old, new, labels = change
        flow = self.flow(text := f"steps:{FLOWS[name]}")
        healer = Healer(Scripted(*[reader(labels)] * 40), flow)
        outcome = self.run(name, (old, new), flow, healer.mend)
        mended = next((after for _, after in healer.changes().values()), text)
        if not outcome.error:
            outcome = self.run(name, (old, new), self.flow(mended))
        checks = [re.findall(r"- (?:expect|read).*", each) for each in (text, mended)]
        is_right = not outcome.error and mended != text and checks[0] == checks[1]
        return {"name": f"{name}: {labels[-1]}", "right": is_right, "why": outcome.headline[-200:]}


def reader(labels):
    """It stands in for a model's sense of which words mean the same."""

    def step(listing):
        for tool, label in zip(("choose", "open"), labels[::-1], strict=False):
            if row := re.search(rf'^(\d+) \[text\] "\W*{label}"', listing, re.MULTILINE):
                return call(tool, id=int(row[1]))
        return call("scroll", direction="down")

    return step


def case(number):
    kind, work, items = "suite", Lab.passes, list(FLOWS)
    if RIGS <= number < RIGS + 3:
        kind, work, items = "bugs", Lab.finds_bug, list(BUGS)[number - RIGS :: 3]
    elif number >= RIGS:
        kind, work, items = "healing", Lab.heals, CHANGES[number % 2 :: 2]
    pages = {"": ""}
    with site(pages, KITS) as url, twin_rig(number) as wired, tempfile.TemporaryDirectory() as at:
        lab = Lab(wired, url, pages, Path(at))
        return {"kind": kind, "results": [work(lab, item) for item in items]}


if __name__ == "__main__":
    rows = sweep("suite", case, RIGS + 5, __doc__)
    for kind in dict.fromkeys(row["kind"] for row in rows):
        results = [
            r | {"case": row["case"]} for row in rows if row["kind"] == kind for r in row["results"]
        ]
        for each in (r for r in results if not r["right"]):
            print(f"WRONG case {each['case']}, {each['name']}: {each['why']}")
        print(
            f"Twin, {kind}: {sum(r['right'] for r in results)} of {len(results)} as they should be"
        )
