"""The twin's camera, with the methods of `cv2.VideoCapture`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from physiclaw.clock import Clock
from physiclaw.sim.ios.display import Display
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.scene import HEIGHT, WIDTH, Pose, Scene
from physiclaw.sim.spec import RigSpec

_FRAME_S = 1 / 30
# Frames on their way from the sensor. Unread, they wait in the driver and grow stale.
_IN_FLIGHT = 3
_HUNT_S = 1.3
_GOOD_EXPOSURE_S, _GOOD_FOCUS = 0.011, 120.0
_OLED_HZ, _ROW_S = 240, 30e-6


@cache
def _unit_grain() -> Image:
    """Each frame takes its noise from another window on this."""
    return np.random.default_rng(0).standard_normal((HEIGHT + 64, WIDTH + 64, 3), np.float32)


@dataclass(frozen=True)
class Moment:
    time: float
    display: Display
    pose: Pose
    arm_moved_at: float


class Webcam:
    """The device, which outlives each opening of it. Tests set `plugged` and `hung`."""

    def __init__(self, spec: RigSpec, clock: Clock, observe: Callable[[], Moment]) -> None:
        self.spec, self.clock, self.observe = spec, clock, observe
        self.scene = Scene(spec)
        self.plugged = True
        self.hung = False
        self.controls: dict[int, float] = {}
        self._random = np.random.default_rng(spec.seed)
        self._grain = cv2.convertScaleAbs(_unit_grain(), None, spec.noise, 32)
        self._drawn: tuple[Display, Pose, Image, Image] | None = None

    def open(self) -> Capture | None:
        self.controls = {
            cv2.CAP_PROP_AUTOFOCUS: 1,
            cv2.CAP_PROP_FOCUS: _GOOD_FOCUS,
            cv2.CAP_PROP_AUTO_EXPOSURE: 3,
            cv2.CAP_PROP_EXPOSURE: _GOOD_EXPOSURE_S * 1e4,
        }
        self.hung = False
        return Capture(self) if self.plugged else None

    def _clean(self, moment: Moment) -> tuple[Image, Image]:
        drawn = self._drawn
        if drawn is None or drawn[0] is not moment.display or drawn[1] != moment.pose:
            frame, mask = self.scene.render(moment.display.picture(), moment.pose)
            x, y = self.scene.pixels_of([self.spec.glare_at], moment.pose)[0] / 8
            ys, xs = np.mgrid[: HEIGHT // 8, : WIDTH // 8]
            shine = self.spec.glare * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 500)
            glare = cv2.resize(shine.astype(np.float32), (WIDTH, HEIGHT))
            frame = cv2.add(frame, cv2.cvtColor(cv2.convertScaleAbs(glare), cv2.COLOR_GRAY2BGR))
            self._drawn = drawn = moment.display, moment.pose, frame, mask
        return drawn[2:]

    def expose(self, moment: Moment) -> Image:
        clean, screen = self._clean(moment)
        # The arm's passing sets the automatic controls swinging for a while.
        since = moment.time - moment.arm_moved_at
        hunt = (1 - since / _HUNT_S) * math.cos(since * 7) if since < _HUNT_S else 0.0
        if self.controls[cv2.CAP_PROP_AUTOFOCUS]:
            defocus = 3.5 * abs(hunt)
        else:
            defocus = abs(self.controls[cv2.CAP_PROP_FOCUS] - _GOOD_FOCUS) / 10
        if self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == 3:
            exposure_s = _GOOD_EXPOSURE_S * (1 + 0.3 * hunt + 0.03 * math.sin(moment.time / 3))
        else:
            exposure_s = self.controls[cv2.CAP_PROP_EXPOSURE] / 1e4
        breathing = 1 + 0.04 * self._random.uniform(-1, 1)
        frame = cv2.GaussianBlur(clean, (0, 0), math.hypot(self.spec.blur_px * breathing, defocus))

        # Each row catches a different share of the screen's dimming pulses.
        depth = 0.25 * abs(float(np.sinc(_OLED_HZ * exposure_s)))
        phase = 2 * np.pi * _OLED_HZ * _ROW_S * np.arange(HEIGHT) + self._random.uniform(0, 7)
        rows = (128 * (1 + depth * np.sin(phase))).round().astype(np.uint8)
        bands = cv2.resize(np.dstack([rows[:, None]] * 3), (WIDTH, HEIGHT), interpolation=0)
        cv2.copyTo(cv2.multiply(frame, bands, scale=1 / 128), screen, frame)

        y, x = self._random.integers(0, 64, 2)
        grain = self._grain[y : y + HEIGHT, x : x + WIDTH]
        gain = exposure_s / _GOOD_EXPOSURE_S * self._random.normal(1, 0.005)
        return cv2.addWeighted(frame, gain, grain, 1, -32)


class Capture:
    def __init__(self, webcam: Webcam) -> None:
        self._webcam = webcam
        self._in_flight: deque[Moment] = deque([webcam.observe()] * _IN_FLIGHT)
        self._grabbed = self._in_flight[0]

    def grab(self) -> bool:
        webcam, clock = self._webcam, self._webcam.clock
        clock.sleep(self._in_flight[-1].time + _FRAME_S - clock.now())
        while webcam.hung:
            clock.sleep(0.5)
        self._in_flight.append(webcam.observe())
        self._grabbed = self._in_flight.popleft()
        return webcam.plugged

    def retrieve(self) -> tuple[bool, Image]:
        return True, self._webcam.expose(self._grabbed)

    def get(self, control: int) -> float:
        return self._webcam.controls.get(control, 0) if self._webcam.spec.lockable_optics else 0

    def set(self, control: int, value: float) -> bool:
        if settable := self._webcam.spec.lockable_optics and control in self._webcam.controls:
            self._webcam.controls[control] = value
        return settable

    def getBackendName(self) -> str:  # noqa: N802
        return "V4L2" if self._webcam.spec.lockable_optics else "AVFOUNDATION"

    def release(self) -> None:
        self._in_flight.clear()
