"""The time to read a wholly new 4K desktop, against the first release. It needs Linux and Xvfb."""

import argparse
import tempfile
import time
from pathlib import Path

import mss

from benchmarks.release import FIRST, printed_by
from harness.desktops import display, xdotool
from harness.resources import ROOT

# For each screen: the toolkit's scale, and each editor's place and size at scale 1.
SCREENS = {
    "a calculator and an editor": (1, [(200, 200, 900, 700)]),
    "the same at scale 2": (2, [(100, 100, 900, 700)]),
    "four editors full of text": (1, [(x, y, 1500, 1000) for x in (0, 1600) for y in (0, 1080)]),
}
_TIMING = """
import json, statistics, sys, time, cv2
from physiclaw.cli import seeing
from physiclaw.settings import Settings
if hasattr(seeing, "load_eyes"):  # the names in the first release
    load, scale = seeing.load_eyes, {"point": 1}
else:
    load, scale = seeing.load_parser, {"px_per_pt": 1}
parser, picture, times = load(Settings()), cv2.imread(sys.argv[1]), []
parser.see(picture[:400, :400], **scale)
for _ in range(int(sys.argv[2])):
    start = time.perf_counter()
    listing = parser.see(picture, **scale).listing
    times.append(time.perf_counter() - start)
print(json.dumps([statistics.median(times), [e.label for e in listing.elements if e.label]]))
"""


def capture(folder, scale, editors):
    with display(folder, "3840x2160", GDK_SCALE=str(scale)) as start:
        for number, (x, y, width, height) in enumerate(editors):
            (text := folder / f"{number}.txt").write_bytes((ROOT / "CONTRIBUTING.md").read_bytes())
            start("mousepad", "--disable-server", text)
            window = xdotool("search", "--sync", "--onlyvisible", "--name", text.name).split()[-1]
            xdotool(
                "windowmove",
                window,
                x * scale,
                y * scale,
                "windowsize",
                window,
                width * scale,
                height * scale,
            )
        xdotool("windowmove", "--sync", start("galculator"), 3150, 700)
        time.sleep(2)
        with mss.MSS() as screen:
            return screen.shot(output=str(folder / "screen.png"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3, help="readings of each screen")
    count = parser.parse_args().count
    for name, how in SCREENS.items():
        with tempfile.TemporaryDirectory() as folder:
            picture = capture(Path(folder), *how)
            (then, old), (now, new) = (
                printed_by(_TIMING, picture, count, commit=c) for c in (FIRST, None)
            )
        words = [set(" ".join(labels).split()) for labels in (old, new)]
        print(f"{name}: {now / then:.2f} of {FIRST}'s time ({now:.2f} s, {then:.2f} s);", end=" ")
        print(f"{len(words[0] & words[1])} of its {len(words[0])} different words read alike")
