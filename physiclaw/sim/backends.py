"""`cv2.VideoCapture` on the twin's camera, as each of OpenCV 5.1's three backends has it.

The behaviour is read from cap_v4l.cpp, cap_dshow.cpp and cap_avfoundation_mac.mm.
"""

from __future__ import annotations

import math
from collections import deque

import cv2

from physiclaw.sim.ios.painting import Image
from physiclaw.sim.scene import HEIGHT
from physiclaw.sim.webcam import AUTOMATIC, MANUAL, Moment, Webcam

_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
# USB carries 1080p at 30 frames a second only if it is compressed.
_FRAME_S, _UNCOMPRESSED_FRAME_S = 1 / 30, 1 / 5


class _Capture:
    """It starts at 640 × 480, uncompressed."""

    name = ""

    def __init__(self, webcam: Webcam) -> None:
        self._webcam, self._clock = webcam, webcam.clock
        self._full_size = self._compressed = False
        self._in_flight = deque([webcam.observe()])
        self._frame = self._in_flight[0]

    @property
    def _frame_s(self) -> float:
        return _FRAME_S if self._compressed or not self._full_size else _UNCOMPRESSED_FRAME_S

    def _take_frame(self) -> Moment | None:
        """Returns the one that comes out of the cable meanwhile, `latency_s` after it was taken."""
        self._in_flight.append(self._webcam.observe())
        is_full = len(self._in_flight) > max(1, round(self._webcam.latency_s / self._frame_s))
        return self._in_flight.popleft() if is_full else None

    def _next_frame(self) -> Moment:
        while True:
            self._clock.sleep(self._in_flight[-1].time + self._frame_s - self._clock.now())
            while self._webcam.hung:
                self._clock.sleep(0.5)
            if frame := self._take_frame():
                return frame

    def _picture(self, moment: Moment) -> tuple[bool, Image]:
        picture = self._webcam.expose(moment)
        return True, picture if self._full_size else cv2.resize(picture, (640, 480))

    def grab(self) -> bool:
        self._frame = self._next_frame()
        return self._webcam.plugged

    def retrieve(self) -> tuple[bool, Image]:
        return self._picture(self._frame)

    def getBackendName(self) -> str:  # noqa: N802
        return self.name

    def release(self) -> None:
        self._in_flight.clear()


class V4l2(_Capture):
    """`grab` takes the oldest frame that waits, and each has the time when it was taken."""

    name = "V4L2"

    def get(self, control: int) -> float:
        if control == cv2.CAP_PROP_POS_MSEC:
            return self._frame.time * 1000
        return self._webcam.controls.get(control, -1)

    def set(self, control: int, value: float) -> bool:
        if control == cv2.CAP_PROP_FOURCC:
            self._compressed = value == _MJPG
        elif control == cv2.CAP_PROP_FRAME_HEIGHT:  # the size must be one of the present format's
            self._full_size = self._compressed and value >= HEIGHT
        elif control in self._webcam.controls:
            self._webcam.controls[control] = value
        return True


class DirectShow(_Capture):
    """`grab` returns at once. One frame is kept until it is retrieved, and later ones are lost."""

    name = "DSHOW"

    _kept: Moment | None = None

    def grab(self) -> bool:
        if self._clock.now() >= self._in_flight[-1].time + self._frame_s:
            arrived = self._take_frame()
            self._kept = self._kept or arrived
        return self._webcam.plugged

    def retrieve(self) -> tuple[bool, Image]:
        frame, self._kept = self._kept or self._next_frame(), None
        return self._picture(frame)

    def get(self, control: int) -> float:
        return self._webcam.controls[control] if control == cv2.CAP_PROP_FOCUS else -1

    def set(self, control: int, value: float) -> bool:
        if control == cv2.CAP_PROP_FOURCC:
            self._compressed = value == _MJPG
        elif control == cv2.CAP_PROP_FRAME_HEIGHT:  # a new size forgets the format
            self._full_size, self._compressed = value >= HEIGHT, False
        elif control == cv2.CAP_PROP_AUTO_EXPOSURE:
            self._webcam.controls[control] = AUTOMATIC if value == 1 else MANUAL
        elif control == cv2.CAP_PROP_EXPOSURE:
            self._webcam.controls[control] = 1e4 * math.pow(2, int(value))
        elif control in self._webcam.controls:
            self._webcam.controls[control] = value
        return True


class AvFoundation(_Capture):
    """`grab` waits for the next frame. Only the size can be set."""

    name = "AVFOUNDATION"

    def get(self, control: int) -> float:
        return -1

    def set(self, control: int, value: float) -> bool:
        if control == cv2.CAP_PROP_FRAME_HEIGHT:
            self._full_size = self._compressed = value >= HEIGHT
        return control in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)


def open_capture(webcam: Webcam) -> V4l2 | DirectShow | AvFoundation | None:
    webcam.reset()
    if not webcam.plugged:
        return None
    name = webcam.spec.backend if webcam.spec.lockable_optics else AvFoundation.name
    if name == DirectShow.name:
        return DirectShow(webcam)
    return V4l2(webcam) if name == V4l2.name else AvFoundation(webcam)
