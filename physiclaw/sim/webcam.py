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


def _moire_phases(period_px: complex) -> Image:
    """Where each pixel lies in a band of the moiré, from 0 to 255. Perspective bends the bands."""
    ys, xs = np.ogrid[-HEIGHT // 2 : HEIGHT // 2, -WIDTH // 2 : WIDTH // 2]
    along = (xs * period_px.real + ys * period_px.imag).astype(np.float32) / abs(period_px) ** 2
    cycles = along * (1 + xs / np.float32(WIDTH * 2)) + (ys / np.float32(200)) ** 2
    return cv2.cvtColor((cycles % 1 * 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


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
        self._moire = _moire_phases(spec.moire_px)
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
            lamp = self.spec.glare * moment.pose.room_light
            shine = lamp * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 500)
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

        x, y, w, h = cv2.boundingRect(screen)
        area = np.s_[y : y + h, x : x + w]
        if w:
            cv2.copyTo(self._banded(frame, area, moment, exposure_s), screen[area], frame[area])

        y, x = self._random.integers(0, 64, 2)
        grain = self._grain[y : y + HEIGHT, x : x + WIDTH]
        gain = exposure_s / _GOOD_EXPOSURE_S * self._random.normal(1, 0.005)
        return self._through_cable(cv2.addWeighted(frame, gain, grain, 1, -32))

    def _banded(
        self, frame: Image, area: tuple[slice, slice], moment: Moment, exposure_s: float
    ) -> Image:
        """The screen's `area`, with the bands of its dimming pulses and of moiré."""
        # Each row catches a different share of the pulses.
        depth = 0.25 * abs(float(np.sinc(_OLED_HZ * exposure_s)))
        phase = 2 * np.pi * _OLED_HZ * _ROW_S * np.arange(HEIGHT) + self._random.uniform(0, 7)
        rows = (128 * (1 + depth * np.sin(phase[area[0]]))).round().astype(np.uint8)
        size = frame[area].shape[1::-1]
        pulses = cv2.resize(np.dstack([rows[:, None]] * 3), size, interpolation=cv2.INTER_NEAREST)
        # A twentieth of a millimetre is a whole band, so each move of the arm shakes them anew.
        shaken = max(0.0, moment.arm_moved_at) * 1000
        # Red, green and blue dots lie side by side, so their bands do too.
        angles = np.linspace(0, 2 * np.pi, 256)[:, None, None] + np.array([0, 0.8, 1.6]) + shaken
        gains = (128 * (1 + self.spec.moire * np.sin(angles))).round().astype(np.uint8)
        bands = cv2.multiply(pulses, cv2.LUT(self._moire[area], gains), scale=1 / 128)
        return cv2.multiply(frame[area], bands, scale=1 / 128)

    def _through_cable(self, frame: Image) -> Image:
        """A webcam sends MJPG, with the colour at half the width."""
        options = [
            *(cv2.IMWRITE_JPEG_QUALITY, self.spec.jpeg_quality),
            *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422),
        ]
        return np.asarray(cv2.imdecode(cv2.imencode(".jpg", frame, options)[1], cv2.IMREAD_COLOR))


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
