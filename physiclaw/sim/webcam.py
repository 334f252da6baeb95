"""The twin's camera: its sensor, its lens and its controls."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from physiclaw.clock import Clock
from physiclaw.sim.ios.display import Display
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.scene import HEIGHT, WIDTH, Pose, Scene
from physiclaw.sim.spec import RigSpec

_HUNT_S = 1.3
_GOOD_EXPOSURE_S, _GOOD_FOCUS = 0.011, 120.0
_OLED_HZ, _ROW_S = 240, 30e-6
# Each selector's control and its size in bytes, on entity 2 of interface 0.
_UVC = {
    2: (cv2.CAP_PROP_AUTO_EXPOSURE, 1),
    4: (cv2.CAP_PROP_EXPOSURE, 4),
    6: (cv2.CAP_PROP_FOCUS, 2),
    8: (cv2.CAP_PROP_AUTOFOCUS, 1),
}
_CAMERA_TERMINAL = 0x0200
# Modes of exposure. UVC has the third in place of V4L2's second.
MANUAL, AUTOMATIC, _APERTURE_PRIORITY = 1, 3, 8


@cache
def _unit_grain() -> Image:
    return np.random.default_rng(0).standard_normal((HEIGHT + 64, WIDTH + 64, 3), np.float32)


@lru_cache(maxsize=2)
def _grain(noise: float) -> Image:
    """Each frame takes its noise from another window on this, whose mean is 32."""
    return cv2.convertScaleAbs(_unit_grain(), None, noise, 32)


@lru_cache(maxsize=2)
def _glare(x: float, y: float, lamp: float) -> Image:
    ys, xs = np.mgrid[: HEIGHT // 8, : WIDTH // 8]
    shine = lamp * np.exp(-((xs - x / 8) ** 2 + (ys - y / 8) ** 2) / 500)
    glare = cv2.resize(shine.astype(np.float32), (WIDTH, HEIGHT))
    return np.dstack([cv2.convertScaleAbs(glare)] * 3)


@lru_cache(maxsize=2)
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
    """It outlives each opening of it. Tests set `plugged`, `hung` and `latency_s`."""

    def __init__(self, spec: RigSpec, clock: Clock, observe: Callable[[], Moment]) -> None:
        self.spec, self.clock, self.observe = spec, clock, observe
        self.scene = Scene(spec)
        self.plugged = True
        self.hung = False
        self.latency_s = spec.latency_s
        self.controls: dict[int, float] = {}
        self._random = np.random.default_rng(spec.seed)
        self._drawn: tuple[Display, Pose, Image, Image] | None = None

    def reset(self) -> None:
        """Opening it makes focus and exposure automatic. `controls` is in V4L2's units."""
        self.controls = {
            cv2.CAP_PROP_AUTOFOCUS: 1,
            cv2.CAP_PROP_FOCUS: _GOOD_FOCUS,
            cv2.CAP_PROP_AUTO_EXPOSURE: AUTOMATIC,
            cv2.CAP_PROP_EXPOSURE: _GOOD_EXPOSURE_S * 1e4,
        }
        self.hung = False

    def uvc_request(self, kind: int, request: int, value: int, index: int, data: bytes) -> bytes:
        """Answer on the control pipe, as the USB Video Class has it. A stall is an OSError."""
        control, size = _UVC.get(value >> 8, (None, 0))
        if not self.spec.lockable_optics or index != _CAMERA_TERMINAL or len(data) != size:
            raise OSError("the pipe stalled")
        assert control is not None
        number, is_mode = int.from_bytes(data, "little"), control == cv2.CAP_PROP_AUTO_EXPOSURE
        if (kind, request) == (0x21, 0x01):
            if is_mode and number not in (MANUAL, _APERTURE_PRIORITY):
                raise OSError("the pipe stalled")
            self.controls[control] = AUTOMATIC if is_mode and number != MANUAL else number
            return data
        now = round(self.controls[control])
        now = _APERTURE_PRIORITY if is_mode and now == AUTOMATIC else now
        answers = {0x81: now, 0x82: 1, 0x83: 255 ** (size // 2)}
        return int(answers[request]).to_bytes(size, "little")

    def _clean(self, moment: Moment) -> tuple[Image, Image]:
        drawn = self._drawn
        if drawn is None or drawn[0] is not moment.display or drawn[1] != moment.pose:
            frame, mask = self.scene.render(moment.display, moment.pose)
            x, y = self.scene.pixels_of([self.spec.glare_at], moment.pose)[0]
            frame = cv2.add(frame, _glare(x, y, self.spec.glare * moment.pose.room_light))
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
        if self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == AUTOMATIC:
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
        grain = _grain(self.spec.noise)[y : y + HEIGHT, x : x + WIDTH]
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
        moire = cv2.LUT(_moire_phases(self.spec.moire_px)[area], gains)
        bands = cv2.multiply(pulses, moire, scale=1 / 128)
        return cv2.multiply(frame[area], bands, scale=1 / 128)

    def _through_cable(self, frame: Image) -> Image:
        """A webcam sends MJPG, with the colour at half the width."""
        options = [
            *(cv2.IMWRITE_JPEG_QUALITY, self.spec.jpeg_quality),
            *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422),
        ]
        return np.asarray(cv2.imdecode(cv2.imencode(".jpg", frame, options)[1], cv2.IMREAD_COLOR))
