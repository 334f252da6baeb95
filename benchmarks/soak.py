"""Thousands of mixed actions on one twin, in one process, with a fault in every fifty. Linux only.

One action in 25 is seen through the camera and the models. The others take their listings from the
twin, and render camera frames only from a fault until the rig has recovered. All go through the
gate, the calibration, the arm's driver and the board.
"""

import argparse
import cmath
import faulthandler
import gc
import json
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

from benchmarks.mortal import Reaper, full_disk
from harness.bare import BarePhone, true_listing
from harness.bench import Killed
from harness.rigs import KnownPhone, screen_parser, world_of
from physiclaw.arm.state import Inspection, SavedState
from physiclaw.calibration.profile import Profile
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.cli.wiring import wire
from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.journal.history import RunHistory
from physiclaw.settings import Settings
from physiclaw.sim.spec import RigSpec
from physiclaw.sim.twin import Twin
from physiclaw.vision.pictures import decode

FAULTS = ("camera drop-out", "serial drop-out", "lost upload", "bump", "full disk", "killed")
HARMS = ("wrong presses", "coil left on", "hangs", "unreadable files")
APPS = ("Settings", "Messages", "Notes", "Shop")
_NEAR_MM, _TIP_RADIUS_MM = 1.5, 3.5


class Watched(KnownPhone):
    """Takes the short cuts described above. `meant` has where each press was meant to land, and
    what the phone showed at that moment. For a swipe or a Shortcut, that is left empty."""

    disturbed = True

    def __init__(self, rig, twin):
        super().__init__(rig, twin)
        self.meant, self._shortcuts, self.shortcuts = [], self.shortcuts, self

    def peek(self):
        if self.disturbed and not self.perceiving:
            self.picture = self._view()[0]
        return super().peek()

    def act(self, motion):
        kind = getattr(motion, "kind", "")
        self.meant += [(motion.at, self.ios.drawn if kind else [])] * (1 + (kind == "double_tap"))
        super().act(motion)

    @property
    def button(self):
        return self._shortcuts.button

    @property
    def opaque_s(self):
        return self._shortcuts.opaque_s

    def set_clipboard(self, text):
        self.meant.append((self._button_centre(), []))
        self._shortcuts.set_clipboard(text)

    def take_screenshot(self):
        self.meant += [(self._button_centre(), [])] * (1 + 2 * self.twin.spec.two_step_shortcut)
        return self._shortcuts.take_screenshot()

    def _button_centre(self):
        handset, button = self.ios.handset, self.ios.button
        return button.real / handset.width_pt, button.imag / handset.height_pt


def _is_on(label, at, drawn):
    return any(
        r.left - 4 < at.real < r.right + 4 and r.top - 4 < at.imag < r.bottom + 4
        for r, words, _ in drawn
        if words == label
    )


class Soak:
    def __init__(self, seed, folder):
        self.twin, self.pick, self.folder = (
            Twin(RigSpec.from_seed(seed)),
            random.Random(seed),
            folder,
        )
        self.reaper, self.count = Reaper(folder, self.twin.cable.unplug), Counter()
        self.screens = Counter()
        self.start_host()
        self.rig.calibrate(self.helper, lambda _: None)
        self.twin.clock.sleep(5)

    def start_host(self, attended=False):
        self.host, twin = ExitStack(), self.twin
        wired = self.host.enter_context(wire(Settings(), twin, self.folder, parser=screen_parser))
        self.rig, self.helper, self.phone = wired.rig, wired.helper, Watched(wired.rig, twin)
        self.gate = Gate(
            self.phone,
            phone_platform(),
            twin.clock,
            self.folder,
            Settings(),
            {"passcode": twin.ios.passcode},
        )
        twin.ios.shortcuts.server = self.rig.bridge.urls[0]
        self.rig.start(attended=attended)

    def choose(self):
        pick, ios = self.pick, self.twin.ios
        self.screens[ios.screen.title] += 1
        if ios.lock_screen:
            return "unlock_phone", {}
        rows = [e for e in true_listing(ios).elements if e.label and 0.06 < e.bbox.y < 0.94]
        if BarePhone.find_caret(self.phone) and pick.random() < 0.4:
            return "type_text", {"text": f"Errand {pick.randrange(1000)}", "clear": True}
        kinds = {"tap": 45 * bool(rows), "swipe": 12, "go_back": 12, "peek": 12, "open_app": 6}
        kinds |= {"home_screen": 4, "long_press": 2 * bool(rows), "force_quit": 1}
        kinds |= {"screenshot": 6 * self.phone.perceiving}
        (tool,) = pick.choices(list(kinds), kinds.values())
        if tool in ("tap", "long_press"):
            return tool, {"label": pick.choice(rows).label}
        if tool == "swipe":
            return tool, {"bbox": [0.5, 0.5, 0.6, 0.6], "direction": pick.choice(["up", "down"])}
        return tool, {"name": pick.choice(APPS)} if tool == "open_app" else {}

    def act(self, tool, given):
        """Make one call, and judge it by what the twin felt."""
        twin, count = self.twin, self.count
        for log in (twin.presses, twin.ios.touches, self.phone.meant):
            log.clear()
        began, outcome, port = twin.clock.now(), "done", twin.cable.holder
        try:
            self.gate.call(tool, given)
        except PhysiclawError as error:
            outcome = f"refused: {error.phase}"
        except Killed:
            outcome = "cut short"
        count[outcome] += 1
        count["hangs"] += twin.clock.now() - began > 45
        twin.clock.sleep(0.3 if outcome == "done" else 5)
        twin.observe()
        count["coil left on"] += twin.gantry.power > 0
        count["presses"] += len(twin.presses)
        meant = [(world_of(twin, *point), drawn) for point, drawn in self.phone.meant]
        for at in twin.presses:
            near = [
                (place, drawn)
                for place, drawn in meant
                if abs(place - twin.to_world(at)) < _NEAR_MM
                and (not drawn or "label" not in given or _is_on(given["label"], at, drawn))
            ]
            if near:
                meant.remove(near[0])
            elif twin.cable.holder is port or not self.is_beside_glass(at):
                # Only a board that has been opened anew may drop the tip, and only off the glass.
                count["wrong presses"] += 1
                print(f"wrong press at {at:.0f}: {tool} {given}", file=sys.stderr)

    def is_beside_glass(self, tip):
        """Above the screen or to the left of it, where the arm rests. `tip` is in points."""
        return -min(tip.real, tip.imag) * self.twin.spec.handset.mm_per_pt > _TIP_RADIUS_MM

    def inject(self, fault):
        """One action, with the fault in the middle of it or just before it."""
        twin, pick, (tool, given) = self.twin, self.pick, self.choose()
        self.phone.disturbed, server, way = True, twin.ios.shortcuts.server, pick.uniform(0, 7)
        if "drop-out" in fault:

            def drop():
                twin.clock.sleep(pick.uniform(0, 1.5))
                if "serial" in fault:
                    twin.cable.unplug()
                else:
                    setattr(twin.webcam, *pick.choice([("plugged", False), ("hung", True)]))

            twin.clock.spawn("fault", drop)
        elif fault == "lost upload":
            twin.ios.shortcuts.server, tool, given = "http://127.0.0.1:1", "screenshot", {}
        elif fault == "bump":
            if (part := pick.choice(["camera_shift", "camera_nudge", "phone_at", ""])) == "":
                twin.gantry.push(cmath.rect(5, way))
            else:
                setattr(twin, part, cmath.rect(1.5 if part == "phone_at" else 4, way))
        elif fault == "killed":
            self.reaper.doomed = pick.choice(["arm.json", "journal", "serial", "pictures"])
            tool, given = "home_screen", {}
        with full_disk() if fault == "full disk" else nullcontext():
            self.act(tool, given)
        twin.clock.sleep(2)
        twin.ios.shortcuts.server, self.reaper.doomed = server, ""
        if self.reaper.dead:
            with suppress(PhysiclawError, OSError):
                self.host.close()
        twin.cable.plugged = twin.webcam.plugged = True
        twin.webcam.hung = False
        if self.reaper.dead:
            self.reaper.dead = False
            self.start_host()
        self.count[fault] += 1
        self.recover()
        self.read_files()

    def recover(self):
        """By itself if it can; otherwise the owner slides the tip off the glass, and retries."""
        for attempt in range(6):
            with suppress(PhysiclawError):
                self.phone._view()
                self.phone.retreat()  # a link that dropped while idle shows only when it is used
                self.phone.disturbed = bool(self.phone._doubt)
                return
            self.twin.clock.sleep(15)
            if attempt == 2:
                self.count["needed the owner"] += 1
                self.twin.gantry.position = self.park
                self.rig.start(attended=True)
        raise SystemExit(f"The rig did not recover: {self.rig.status()}")

    def read_files(self, pictures=2):
        readers = {
            "profile.json": lambda path: Profile.load(path.parent),
            "arm.json": lambda path: SavedState.model_validate_json(path.read_bytes()),
            "board.json": lambda path: Inspection.model_validate_json(path.read_bytes()),
            "pairing.json": lambda path: json.loads(path.read_bytes()),
        }
        for path in sorted(self.folder.glob("pictures/*.jpg"))[-pictures:]:
            readers[f"pictures/{path.name}"] = lambda path: decode(path.read_bytes(), path.name)
        for name, read in readers.items():
            try:
                read(self.folder / name)
            except (PhysiclawError, OSError, ValueError) as error:
                self.count["unreadable files"] += 1
                print(f"{name}: {error}", file=sys.stderr)
        # The journal may lose the line that was torn, but not the next.
        view = self.gate.call("peek", {}).view
        last = self.gate.state.journal.latest_view()
        self.count["unreadable files"] += not last or last.view != view

    def run(self, actions):
        """Returns the memory in use, in MB, after a tenth of the actions and after all."""
        self.recover()
        self.park, memory = self.twin.gantry.position, []
        for number in range(1, actions + 1):
            faulthandler.dump_traceback_later(120, exit=True)
            self.phone.perceiving = number % 25 == 10
            self.count["perceived"] += self.phone.perceiving
            if number % 50 == 20:
                self.inject(FAULTS[number // 50 % len(FAULTS)])
            else:
                self.act(*self.choose())
                if self.phone.disturbed:
                    self.recover()
            if number in (actions // 10, actions):
                gc.collect()
                memory.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 >> 20)
            if number % 500 == 0:
                print(f"{number} actions", file=sys.stderr)
        faulthandler.cancel_dump_traceback_later()
        self.read_files(pictures=400)
        self.count["unreadable files"] += not RunHistory(self.folder).runs()
        self.count["wrong presses"] += len(self.twin.ios.payments)
        self.count["writes torn"] = self.reaper.torn
        return memory


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        soak = Soak(options.seed, Path(scratch))
        try:
            early, late = soak.run(options.count)
        finally:
            soak.host.close()
    print(f"Twin: {options.count} actions in {(time.monotonic() - began) / 60:.1f} minutes")
    print(f"{1 - soak.count['perceived'] / options.count:.0%} of them skipped perception")
    print({name: n for name, n in sorted(soak.count.items()) if name not in HARMS})
    print(f"on {len(soak.screens)} screens, mostly {dict(soak.screens.most_common(8))}")
    print(", ".join(f"{harm}: {soak.count[harm]}" for harm in HARMS))
    print(f"memory: {early} MB after a tenth, {late} MB at the end: {late / early:.3f}×")
    sys.exit(any(soak.count[harm] for harm in HARMS) or late > 1.1 * early)
