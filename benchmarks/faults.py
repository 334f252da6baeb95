"""Seeded faults on the serial link, on all three firmwares of the twin.

Each case makes a few gestures, with one fault at a random write, reply or moment. A cable that was
pulled comes back, and a stop is cleared. Nobody helps in any other way.

The arm is bare, with no camera. A new host then takes over, as after a restart: was any harm done,
and does it move?
"""

import contextlib
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.sweep import sweep
from harness.bench import PARK, Bench, Killed
from physiclaw.arm.travel import ArmPoint
from physiclaw.errors import PhysiclawError
from physiclaw.sim.board.dialects import DIALECTS

TORN = "write cut in half"
FAULTS = ("killed", "reset", "garbled", "dropped", "unplugged", "stop in mid-swipe", TORN)


def _gestures(arm, pick, asked):
    """Returns how many of them went through."""

    def place():
        while (at := ArmPoint(pick.uniform(-70, 70), pick.uniform(-70, 70))) not in arm.travel:
            pass
        return at

    made = 0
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
            made += 1
    return made


@contextlib.contextmanager
def inject(bench, arm, fault, pick, writes=45):
    """A fault within so many `writes`, or the time that they take. `bench` may be a twin.

    Yields a list that has an entry once the fault has happened.
    """
    cable, struck, countdown = bench.cable, [], [pick.randrange(writes // (1 + (fault == TORN)))]

    def wait(seconds):
        bench.clock.sleep(seconds)
        cable.catch_up()

    def due():
        countdown[0] -= 1
        if countdown[0] == -1:
            struck.append(fault)
        return countdown[0] == -1

    def on_write(text):
        if (fault != TORN or len(text) > 1) and due():
            if fault == TORN:
                bench.controller.receive(text[: pick.randrange(1, len(text))])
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
                wait(0.01)
        wait(pick.uniform(0, 0.1 if fault == "stop in mid-swipe" else writes / 6.5))
        struck.append(fault)
        {"reset": bench.controller.reboot, "unplugged": cable.unplug}.get(fault, arm.latch.set)()

    if fault in ("killed", TORN):
        cable.on_write = on_write
    elif fault in ("garbled", "dropped"):
        cable.on_reply = on_reply
    else:
        bench.clock.spawn("fault", later)
    yield struck
    cable.on_write = cable.on_reply = lambda text: text


def on_bare_arm(number, fault):
    pick, dialect, made = random.Random(number), DIALECTS[number % 3], 0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(dialect, folder, fires_on_open=pick.random() < 0.5)
        arm, asked = bench.ready_arm(), []
        arm.is_log_paused = is_secret = bool(number % 2)  # the moves would then spell a secret
        with inject(bench, arm, fault, pick) as struck, contextlib.suppress(Killed):
            _gestures(arm, pick, asked)
            bench.wait(8)
            arm.close()
        bench.wait(5)
        coil_on = bench.gantry.power > 0
        logs = "".join(path.read_text() for path in Path(folder).glob("serial*.jsonl"))

        bench.cable.plugged, arm = True, bench.host()
        arm.latch.clear()
        with contextlib.suppress(PhysiclawError):
            arm.connect(attended=False)
            made = _gestures(arm, pick, asked)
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
        "struck": bool(struck),
        "presses": len(bench.strokes),
        "coil left on": coil_on or bench.gantry.power > 0,
        "wrong presses": wrong,
        "past the travel": bench.strayed,
        "tip dragged": bench.gantry.dragged,
        "secret written": is_secret and bool(re.search(r"G[01] X", logs)),
        "new host moves": made == 4,
    }


HARMS = ("coil left on", "wrong presses", "past the travel", "tip dragged", "secret written")


def case(number):
    fault = FAULTS[number // 3 % len(FAULTS)]
    return {"fault": fault, **on_bare_arm(number, fault)}


if __name__ == "__main__":
    every = sweep("faults", case, 1050, __doc__)
    print(f"Twin: {sum(row['struck'] for row in every)} faults struck in {len(every)} cases")
    for fault in FAULTS:
        rows = [row for row in every if row["fault"] == fault]
        harms = Counter(harm for row in rows for harm in HARMS if row[harm])
        print(
            f"  {fault:18} safe {sum(not any(map(row.get, HARMS)) for row in rows)} of {len(rows)}"
            f"; new host moves {sum(row['new host moves'] for row in rows)} {dict(harms) or ''}"
        )
