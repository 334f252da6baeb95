"""The next tap after a camera bump, a phone shift or a push of the carriage, on seeded twins."""

import cmath
import random

from benchmarks.sweep import sweep
from harness.rigs import last_touch_error_mm, twin_rig
from physiclaw.errors import PhysiclawError

KINDS = ("camera carried 10 mm", "camera turned 10 mm", "phone slid 3 mm", "carriage pushed 15 mm")


def disturb(twin, kind, angle):
    way = cmath.rect(1, angle)
    if kind == KINDS[0]:
        twin.camera_shift += 10 * way
    elif kind == KINDS[1]:
        twin.camera_nudge += 10 * way
    elif kind == KINDS[2]:
        twin.phone_at += 3 * way
    else:
        twin.gantry.push(15 * way)


def tap_error_mm(wired, x, y):
    wired.gate.call("tap", {"bbox": [x - 0.01, y - 0.01, x + 0.01, y + 0.01]})
    return last_touch_error_mm(wired.twin, x, y)


def case(number):
    pick, kind = random.Random(number), KINDS[number % len(KINDS)]
    with twin_rig(number // len(KINDS)) as wired:
        twin = wired.twin
        disturb(twin, kind, pick.uniform(0, 6.283))
        presses = len(twin.presses)
        try:
            error = tap_error_mm(wired, pick.uniform(0.05, 0.75), pick.uniform(0.05, 0.95))
        except PhysiclawError as refusal:
            assert len(twin.presses) == presses, refusal
            return {"kind": kind, "refused": refusal.reason}
        assert not twin.gantry.hit_frame
        return {"kind": kind, "error_mm": round(error, 3)}


if __name__ == "__main__":
    rows = sweep("bumps", case, 100, __doc__)
    for kind in KINDS:
        cases = [row for row in rows if row["kind"] == kind]
        errors = [row["error_mm"] for row in cases if "error_mm" in row]
        print(
            f"Twin, {kind}: {sum(error <= 1 for error in errors)} of {len(cases)} recovered, "
            f"{len(cases) - len(errors)} refused, {sum(error > 1 for error in errors)} off by over "
            f"1 mm; worst {max(errors, default=0):.2f} mm"
        )
    for row in rows:
        if "refused" in row:
            print(f"  case {row['case']}, {row['kind']}: {row['refused']}")
