"""In real time on the twin: a tap against the sum of its travel, press, animation and one parse."""

import argparse
import time
from statistics import median

from benchmarks.rigs import eyes, served, twin_rig
from physiclaw import connect
from physiclaw.arm.arm import STRIKE_S
from physiclaw.arm.board import LIFT_S
from physiclaw.sim.board.interpreter import TICK_S
from physiclaw.sim.ios.phone import FADE_S

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=12, help="taps")
    count = parser.parse_args().count
    with twin_rig(0) as wired, served(wired) as url:
        twin, phone, steps, ratios, shots = wired.twin, connect(url), [], [], []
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
            tap_s, start = time.perf_counter() - start, time.perf_counter()
            eyes().see(wired.body.picture)
            parse_s, travel_s = time.perf_counter() - start, TICK_S * sum(map(bool, steps))
            ratios.append(tap_s / (travel_s + STRIKE_S + LIFT_S + FADE_S + parse_s))
            print(f"{label:8} {tap_s:.2f} s; travel {travel_s:.2f}, parse {parse_s:.2f}")
        for _ in range(3):
            start = time.perf_counter()
            phone.screenshot()
            shots.append(time.perf_counter() - start)
        print(f"Twin: a tap takes {median(ratios):.2f}× its parts (worst {max(ratios):.2f}×)")
        print(f"Twin: a one-tap screenshot takes {median(shots):.1f} s")
