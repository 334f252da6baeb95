"""Seeded faults on the serial link, on all three firmwares of the twin.

Each case makes a few gestures, with one fault at a random write, reply or moment. Then a new host
takes over, as after a restart, and tries them again.
"""

import contextlib
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.sweep import sweep
from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint, Travel
from physiclaw.errors import PhysiclawError
from physiclaw.sim.board.controller import Controller
from physiclaw.sim.board.dialects import DIALECTS
from physiclaw.sim.clock import TwinClock
from physiclaw.sim.gantry import Gantry
from physiclaw.sim.protocol_twin import Cable
from physiclaw.sim.spec import RigSpec

FAULTS = ("killed", "reset", "garbled", "dropped", "unplugged", "stop in mid-swipe")
PARK = ArmPoint(-39, -77)
TRAVEL = Travel([PARK, *(ArmPoint(x, y) for x in (-32, 32) for y in (-70, 70))])


class Killed(BaseException):
    pass


class Bench:
    """A board and a gantry with no phone, whose axes are the world's."""

    def __init__(self, dialect, folder, settings=None, fires_on_open=False):
        spec = replace(RigSpec.from_seed(0), x_axis=1, y_axis=1j)
        self.clock, self.folder, self.strokes, self.strayed = TwinClock(), Path(folder), [], False
        self.gantry = Gantry(spec, self.strokes.append)
        self.gantry.position = complex(*PARK)
        self.controller = Controller(dialect, settings, self._on_pins)
        self.cable = Cable(self.controller, self.clock, fires_on_open=fires_on_open)

    def _on_pins(self, time, step, power):
        self.gantry.on_pins(time, step, power)
        tip = self.gantry.position * 0.998  # a tenth of a millimetre's grace for whole steps
        self.strayed |= ArmPoint(tip.real, tip.imag) not in TRAVEL

    def host(self):
        arm = Arm(self.cable.url, self.folder, self.clock)
        arm.travel, arm.park_at = TRAVEL, PARK
        return arm

    def ready_arm(self):
        arm = self.host()
        arm.connect(attended=True)
        arm.locate(PARK)
        self.strokes.clear()
        return arm

    def wait(self, seconds):
        self.clock.sleep(seconds)
        self.cable.catch_up()


def _gestures(arm, pick, asked):
    def place():
        return ArmPoint(pick.uniform(-32, 32), pick.uniform(-70, 70))

    for kind in pick.sample(["tap", "double tap", "long press", "swipe"], 4):
        start = place()
        asked += [complex(*start)] * (2 if kind == "double tap" else 1)
        with contextlib.suppress(PhysiclawError):  # a careless caller carries on
            if kind == "swipe":
                arm.stroke(start, place(), pick.choice([3000, 6000, 10000]))
            elif kind == "long press":
                arm.stroke(start, start, 3000, (1.2, 0))
            else:
                (arm.tap if kind == "tap" else arm.double_tap)(start)
            arm.park()


def _inject(bench, arm, fault, pick):
    """Returns a list that has an entry once the fault has happened."""
    cable, struck, countdown = bench.cable, [], [pick.randrange(45)]

    def due():
        countdown[0] -= 1
        if countdown[0] == -1:
            struck.append(fault)
        return countdown[0] == -1

    def on_write(text):
        if due():
            cable.unplug()
            cable.plugged = True
            raise Killed
        return text

    def on_reply(line):
        if not due():
            return line
        at = pick.randrange(len(line))
        return "" if fault == "dropped" else line[:at] + chr(pick.randrange(256)) + line[at + 1 :]

    def later():
        if fault == "stop in mid-swipe":
            while not (bench.gantry.power and bench.controller.machine.planner.speed):
                bench.wait(0.01)
        bench.wait(pick.uniform(0, 0.1 if fault == "stop in mid-swipe" else 7))
        struck.append(fault)
        {"reset": bench.controller.reboot, "unplugged": cable.unplug}.get(fault, arm.latch.set)()

    if fault == "killed":
        cable.on_write = on_write
    elif fault in ("garbled", "dropped"):
        cable.on_reply = on_reply
    else:
        bench.clock.spawn("fault", later)
    return struck


def case(number):
    pick = random.Random(number)
    dialect, fault = DIALECTS[number % 3], FAULTS[number // 3 % len(FAULTS)]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(dialect, folder, fires_on_open=pick.random() < 0.5)
        arm, asked = bench.ready_arm(), []
        struck = _inject(bench, arm, fault, pick)
        with contextlib.suppress(Killed):
            _gestures(arm, pick, asked)
            bench.wait(8)
            arm.close()
        bench.wait(5)
        coil_on = bench.gantry.power > 0

        bench.cable.plugged, arm = True, bench.host()
        arm.latch.clear()
        with contextlib.suppress(PhysiclawError):
            arm.connect(attended=False)
            _gestures(arm, pick, asked)
        bench.wait(5)

    wrong = 0
    for landing in (stroke[0][1] for stroke in bench.strokes):
        # Each press that was asked for excuses one landing. At park the tip is off the glass.
        if match := [place for place in asked if abs(place - landing) < 0.1]:
            asked.remove(match[0])
        elif abs(landing - complex(*PARK)) > 0.1:
            wrong += 1
    return {
        "firmware": dialect.name,
        "fault": fault,
        "struck": bool(struck),
        "presses": len(bench.strokes),
        "coil left on": coil_on or bench.gantry.power > 0,
        "wrong presses": wrong,
        "past the travel": bench.strayed,
        "tip dragged": bench.gantry.dragged,
    }


HARMS = ("coil left on", "wrong presses", "past the travel", "tip dragged")

if __name__ == "__main__":
    rows = sweep("faults", case, 1000, __doc__)
    print(
        f"Twin: {sum(row['struck'] for row in rows)} faults struck in {len(rows)} cases,", end=" "
    )
    print(f"with {sum(row['presses'] for row in rows)} presses")
    print(
        dict(Counter(row["fault"] for row in rows)), dict(Counter(row["firmware"] for row in rows))
    )
    for harm in HARMS:
        print(f"{harm}: {[row['case'] for row in rows if row[harm]] or 'none'}")
