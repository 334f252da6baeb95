"""The arm's driver on the twin's board and gantry, with no camera and no phone."""

from dataclasses import replace
from pathlib import Path

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint, Travel
from physiclaw.sim.board.controller import Controller
from physiclaw.sim.clock import TwinClock
from physiclaw.sim.gantry import Gantry
from physiclaw.sim.protocol_twin import Cable
from physiclaw.sim.spec import RigSpec


class Killed(BaseException):
    pass


class Bench:
    """A board and a gantry with no phone, whose axes are the world's and whose belts are taut."""

    def __init__(self, dialect, folder, settings=None, fires_on_open=False):
        spec = replace(RigSpec.from_seed(0), x_axis=1, y_axis=1j, backlash_mm=0)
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


PARK = ArmPoint(-39, -77)
TRAVEL = Travel([PARK, *(ArmPoint(x, y) for x in (-32, 32) for y in (-70, 70))])
