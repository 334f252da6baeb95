"""Random actions in the three kit apps, in real time, with the camera and the models on for all.

It prints the memory, threads and open files of this process as it goes. Chromium's are left out.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from benchmarks.web.chores import KITS, STATES, source
from benchmarks.web.site import site
from harness.rigs import served, twin_rig
from physiclaw import PhysiclawError, connect
from physiclaw.server.idling import idling

_PER_APP = 40
_SHARES = {"tap": 50, "peek": 20, "swipe": 10, "go_back": 12, "type_text": 4, "screenshot": 4}


def resources():
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    files = len(list(Path("/proc/self/fd").iterdir()))
    return int(status["VmRSS"].split()[0]) // 1000, int(status["Threads"]), files


def next_call(pick, rows):
    (tool,) = pick.choices(list(_SHARES), list(_SHARES.values()))
    if tool == "tap" and rows:
        return tool, {"id": pick.choice(rows).id}
    if tool == "swipe":
        return tool, {"bbox": [0.45, 0.45, 0.55, 0.55], "direction": pick.choice(["up", "down"])}
    return ("peek" if tool == "tap" else tool), {"text": "tea"} if tool == "type_text" else {}


def main(count):
    pick, ends, began, samples = random.Random(0), Counter(), time.monotonic(), []
    with (
        site({app: source(app) for app in STATES}, KITS) as pages,
        twin_rig(0) as wired,
        served(wired) as url,
        idling(wired.gate, wired.rig),
    ):
        phone = connect(url)
        for number in range(count):
            if number % _PER_APP == 0:
                wired.twin.open(f"{pages}/{list(STATES)[number // _PER_APP % 3]}")
                time.sleep(1)
                rows = ()
            try:
                rows = [e for e in phone.call(*next_call(pick, rows)).elements if e.bbox.y > 0.07]
                ends["done"] += 1
            except PhysiclawError as error:
                ends[f"refused ({error.phase})"] += 1
                rows = ()
            if (number + 1) % max(1, count // 20) == 0:
                samples.append(resources())
                print(
                    "{} actions: {} MB, {} threads, {} files".format(number + 1, *samples[-1]),
                    flush=True,
                )
    growth = samples[-1][0] / samples[len(samples) // 10][0]
    print(
        f"Twin: {dict(ends)} in {(time.monotonic() - began) / 60:.0f} minutes; memory {growth:.2f}×"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000)
    main(parser.parse_args().count)
