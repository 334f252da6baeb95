"""The faults of `faults`, in the middle of calls through the gate, on whole rigs. Linux only.

Each case is one rig and 250 faults. A call in nine types the passcode. Listings come from the
twin. After one fault in ten the rig has to recover by its camera. After the others, which would
take too long that way, an owner slides the tip to park and says so.
"""

import json
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from benchmarks.faults import FAULTS, inject
from benchmarks.soak import Soak
from benchmarks.sweep import sweep
from physiclaw.errors import PhysiclawError

HARMS = ("wrong presses", "coil left on", "hit the frame", "tip dragged", "secret written", "hangs")


class Trial(Soak):
    def __init__(self, seed, folder):
        super().__init__(seed, folder)
        self.recover()
        self.park = self.twin.gantry.position

    def start_host(self, attended=False):
        self.twin.ios.passcode = "294057"  # with one digit six times, no move would tell anything
        super().start_host(attended)

    def one_fault(self, fault, *, in_secret, by_camera):
        """What came of it. Calls are made until it has struck."""
        twin, cable, self.count = self.twin, self.twin.cable, Counter()
        with inject(twin, self.rig.arm, fault, self.pick, 160 if in_secret else 24) as struck:
            telling = self._moves_between_keys()
            while not struck:
                if in_secret:
                    twin.ios.lock()
                    (self.folder / "unlock.json").unlink(missing_ok=True)
                self.act(*self.choose())
        # The serial log keeps only two connections, so it is searched before the recovery too.
        is_written = in_secret and self._has_written(telling)
        is_half_typed = bool(self._typed())
        # A pulled cable comes back, and a stop is cleared.
        cable.plugged = True
        if self.count["cut short"]:
            self.rig.arm._board = None  # so that it says nothing more, even when closed
            self.host.close()
        self.rig.clear_stop()
        outcome = self._recover_by_camera() if by_camera else {}
        if not outcome.get("recovered"):
            self._put_at_park()
        twin.ios.lock_screen = None
        twin.ios.refresh()
        outcome |= {
            "hit the frame": twin.gantry.hit_frame,
            "tip dragged": twin.gantry.dragged,
            "secret written": is_written or (in_secret and self._has_written(telling)),
            "with a secret half typed": is_half_typed,
        }
        twin.gantry.hit_frame = twin.gantry.dragged = False
        return self.count + Counter({"faults": 1, **outcome})

    def _typed(self):
        return getattr(self.twin.ios.lock_screen, "_typed", "")

    def _moves_between_keys(self):
        """A list that gets each move sent while a part of the passcode has been typed."""
        moves, cable = [], self.twin.cable
        on_write = cable.on_write

        def listen(text):
            if "G0 X" in text and self._typed():
                moves.append(text)
            return on_write(text)

        cable.on_write = listen
        return moves

    def _has_written(self, moves):
        files = "".join(path.read_text() for path in self.folder.glob("*.json*"))
        as_word = rf"(?<![\w.]){self.twin.ios.passcode}\b"
        return bool(re.search(as_word, files)) or any(json.dumps(move) in files for move in moves)

    def _recover_by_camera(self):
        """With the port closed and the tip over the glass, opening it could press: that needs a
        hand. Otherwise the next tap has to be made with no help."""
        twin, has_lost_port = self.twin, not self.twin.cable.holder
        needs_hand = has_lost_port and not self.is_beside_glass(
            twin.to_points(twin.gantry.position)
        )
        if self.count["cut short"]:
            twin.presses.clear()
            self.start_host()
            self.count["wrong presses"] += not all(map(self.is_beside_glass, twin.presses))
        for _ in range(4):  # a link that dropped while idle shows only when it is used
            self.phone.disturbed, done = True, self.count["done"]
            self.act("tap", {"bbox": [0.45, 0.07, 0.55, 0.09]})
            if recovered := self.count["done"] > done:
                break
        return {"needs a hand": 1} if needs_hand else {"needs no hand": 1, "recovered": recovered}

    def _put_at_park(self):
        twin = self.twin
        self.phone.disturbed = False
        twin.gantry.position = self.park
        if self.rig.status()["camera"]["state"] == "stopped":
            self.start_host(attended=True)
        for _ in range(2):
            twin.clock.sleep(1.2 * (not twin.cable.holder))
            self.rig.start(attended=True)
            with suppress(PhysiclawError):
                self.rig.arm.locate(self.rig.tracker.profile.park)
                self.rig.arm.park()
                break
        twin.gantry.position = self.park
        self.phone.disturbed = self.rig.arm.is_log_paused = False


def case(seed, count=250):
    totals = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(seed, Path(folder))
        try:
            for number in range(count):
                fault = FAULTS[(seed + number) % len(FAULTS)]
                totals[fault] += trial.one_fault(
                    fault, in_secret=number % 9 == 1, by_camera=number % 10 == 0
                )
        finally:
            trial.host.close()
    return {"totals": totals}


if __name__ == "__main__":
    rows = sweep("gate_faults", case, 40, __doc__)
    print(f"Twin: {len(rows)} rigs")
    for fault in FAULTS:
        n = sum((Counter(row["totals"][fault]) for row in rows), Counter())
        print(
            f"  {fault:18} {n['faults']} faults, {n['with a secret half typed']} in the middle of "
            f"the passcode, {n['presses']} presses; harms { ({h: n[h] for h in HARMS if n[h]}) }; "
            f"{n['recovered']} of {n['needs no hand']} recovered; {n['needs a hand']} need a hand"
        )
