"""Replay the archive of `physiclaw doctor --report` against the real driver.

arm = arm_from("physiclaw-report.zip", folder)
arm.connect(attended=True)  # and then whatever the owner did
"""

import json
from collections import deque
from zipfile import ZipFile

from physiclaw.arm.arm import Arm
from physiclaw.sim.clock import TwinClock
from physiclaw.sim.protocol_twin import Cable


class RecordedBoard:
    """Says what the owner's board said, as long as the driver writes what it wrote then."""

    def __init__(self, log):
        self.left, self.output = deque(map(json.loads, log.splitlines())), deque()

    def _speak(self):
        while self.left and "rx" in self.left[0]:
            self.output.append(self.left.popleft()["rx"])

    def reboot(self, **_):
        self._speak()

    def advance(self, _):
        pass

    def receive(self, text):
        # How often the board was polled depends on timing.
        while text != "?" and self.left and self.left[0]["tx"] == "?":
            self.left.popleft()
            self._speak()
        if text != "?" or (self.left and self.left[0]["tx"] == "?"):
            assert self.left.popleft()["tx"] == text, "the driver has left the recording"
            self._speak()


def arm_from(archive, folder):
    """`folder` gets the owner's files, so `Profile.load(folder)` works too."""
    with ZipFile(archive) as files:
        files.extractall(folder)
    board, clock = RecordedBoard((folder / "serial.jsonl").read_text("utf-8")), TwinClock()
    return Arm(Cable(board, clock, fires_on_open=False).url, folder, clock)
