"""In real time on the twin: a tap against its own mechanics, and an errand against a release."""

import argparse
import time
from statistics import median

from benchmarks.release import FIRST, printed_by
from harness.rigs import served, twin_rig
from physiclaw import connect
from physiclaw.arm.arm import STRIKE_S
from physiclaw.arm.board import LIFT_S
from physiclaw.server.idling import idling
from physiclaw.sim.board.interpreter import TICK_S
from physiclaw.sim.ios.phone import FADE_S

# Each tree serves its own twin, as a user would start it. This uses only what both have.
ERRAND = """
import json, os, subprocess, sys, tempfile, time
import physiclaw

port, seed = sys.argv[1:]
main = "from physiclaw.cli.app import main; main()"
with tempfile.TemporaryDirectory() as folder:
    server = subprocess.Popen(
        [sys.executable, "-c", main, "serve", "--sim", "--sim-seed", seed, "--port", port],
        env=os.environ | {"PHYSICLAW_DIR": folder}, stderr=subprocess.PIPE, text=True,
    )
    try:
        next(line for line in server.stderr if line.startswith("Ready"))
        phone, steps = physiclaw.connect(f"http://127.0.0.1:{port}"), []
        screen = phone.peek().listing

        def step(name, *arguments):
            global screen
            start = time.perf_counter()
            result = getattr(phone, name)(*arguments)
            steps.append([name, time.perf_counter() - start])
            assert result.changed, result.text
            screen = result.listing

        step("tap", "Settings")
        step("tap", "Sounds")
        step("tap", screen.switch_beside("Silent Mode").id)
        step("tap", "Back")
        step("home_screen")
        step("tap", "Notes")
        step("scroll_to", "Note 30")
        step("tap", "Note 30")
        step("tap", "Note 30")  # now the text of the note
        step("type_text", " and milk")
        step("tap", "Done")
    finally:
        server.terminate()
        server.wait()
print(json.dumps(steps))
"""


def taps(count):
    with twin_rig(0) as wired, served(wired) as url, idling(wired.gate, wired.rig):
        twin, phone, steps, ratios = wired.twin, connect(url), [], []
        twin.ios.launch("Settings")
        twin.ios.refresh()
        on_pins = twin.controller.pins
        twin.controller.pins = lambda *pins: (steps.append(pins[1]), on_pins(*pins))
        twin.clock.go_live()
        phone.wait_for("General")
        for number in range(count):
            label = "Back" if number % 2 else ("General", "Sounds", "Battery")[number // 2 % 3]
            steps.clear()
            start = time.perf_counter()
            assert phone.tap(label).changed
            tap_s, travel_s = time.perf_counter() - start, TICK_S * sum(map(bool, steps))
            ratios.append(tap_s / (travel_s + STRIKE_S + LIFT_S + FADE_S))
            print(f"{label:8} {tap_s:.2f} s; travel {travel_s:.2f}")
    print(f"Twin: a tap takes {median(ratios):.2f}× its parts (worst {max(ratios):.2f}×)")


def errands(count):
    ratios = []
    for seed in range(count):
        old, new = (printed_by(ERRAND, 8148, seed, commit=commit) for commit in (FIRST, None))
        for (name, before), (_, now) in zip(old, new, strict=True):
            print(f"{name:12} {before:5.2f} s, and now {now:5.2f} s")
        before, now = (sum(seconds for _, seconds in steps) for steps in (old, new))
        ratios.append(now / before)
        print(f"Seed {seed}: {before:.1f} s, and now {now:.1f} s")
    if ratios:
        print(f"Twin: the errand takes {median(ratios):.2f}× the time of release {FIRST}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=12, help="taps")
    parser.add_argument("--errands", type=int, default=3, help="each on another rig")
    options = parser.parse_args()
    taps(options.count)
    errands(options.errands)
