"""The capture loop."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import cv2
from numpy.typing import NDArray

from physiclaw.camera.capture import Capture
from physiclaw.camera.devices import Identity
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError

T = TypeVar("T")
Opener = Callable[[Identity | None], tuple[Capture | None, Identity]]

# Most cameras' frames are no older than this when they reach the driver, which can hold four.
_LATENCY_S, _BUFFERED = 0.15, 4
# A camera's first frames are badly exposed.
_WARM_UP_FRAMES = 15
_HUNG_S = 4.0


class _Loop:
    """Owns one capture, which is not thread-safe, and keeps its buffer drained."""

    def __init__(self, capture: Capture, clock: Clock, on_end: Callable[[_Loop], object]) -> None:
        self.running = True
        self.jobs: deque[tuple[float, Callable[[_Loop], Any], Future[Any]]] = deque()
        self.capture, self._clock, self._on_end = capture, clock, on_end
        self._backend = capture.getBackendName()
        self._arrivals: deque[float] = deque([-math.inf] * (_BUFFERED + 1), _BUFFERED + 1)
        self._retrieved: tuple[bool, Any] | None = None

    def retrieve(self) -> tuple[bool, Any]:
        """The frame that has just arrived."""
        return self._retrieved or self.capture.retrieve()

    def run(self) -> None:
        count = 0
        try:
            while self.running and self.capture.grab():
                if self._backend == "DSHOW" and not self._await_frame():
                    continue
                count += 1
                taken_after = self._taken_after()
                while count > _WARM_UP_FRAMES and self.jobs and self.jobs[0][0] <= taken_after:
                    _, job, result = self.jobs.popleft()
                    try:
                        result.set_result(job(self))
                    except cv2.error:
                        raise
                    except Exception as bug:  # not the camera's fault, so its caller hears of it
                        result.set_exception(bug)
        except cv2.error:
            pass  # it means the same as a failed grab
        finally:
            self.capture.release()
            self._on_end(self)

    def _await_frame(self) -> bool:
        """On DirectShow `grab` only sees that the camera is there, and `retrieve` waits.

        It keeps the first frame after the last retrieve, however old, and drops the rest. So no
        frame needs taking until one is wanted, and then the first counts as a buffered one.
        """
        if not (self.jobs and self.jobs[0][0] <= self._clock.now()):
            self._clock.sleep(0.01)
            return False
        self._retrieved = self.capture.retrieve()
        return self._retrieved[0]

    def _taken_after(self) -> float:
        """A time before which the frame that has just arrived cannot have been taken."""
        self._arrivals.append(now := self._clock.now())
        estimate = min(self._arrivals[0], now - _LATENCY_S)
        # Only V4L2 stamps its frames, by the same clock as ours. A driver may leave that at 0.
        stamp = self.capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if self._backend == "V4L2" else 0
        return min(estimate, stamp) if stamp > max(0, now - 60) else estimate


class Camera:
    def __init__(
        self, opener: Opener, clock: Clock, connected: Callable[[], Iterable[Identity]] = list
    ) -> None:
        self._opener, self._clock, self.connected = opener, clock, connected
        self._loop: _Loop | None = None
        self.identity: Identity | None = None
        self.late_s = 0.0
        """As in `Optics`."""
        self.on_lost: Callable[[PhysiclawError], None] = lambda _: None

    def open(self) -> None:
        """The first call must be on the main thread, or macOS never asks for permission."""
        self.close()
        capture, identity = self._opener(self.identity)
        if capture is None:
            raise PhysiclawError(
                "camera",
                f"cannot open the camera {identity.name!r}",
                "Plug it in and close other programs that use it. On macOS, run `physiclaw serve` "
                "from a terminal and allow the camera when asked: the first attempt always fails, "
                "and a program that a desktop app has started is never asked.",
            )
        self.identity, self._loop = identity, _Loop(capture, self._clock, self._lose)
        self._clock.spawn("camera", self._loop.run)

    def close(self) -> None:
        if loop := self._loop:
            self._loop, loop.running = None, False
            self._clock.sleep(0.1)  # a grab's worth, for the loop to let go of the device

    def frame(self, since: float | None = None) -> NDArray[Any]:
        """A frame taken after `since`, which is now by default."""
        return self.order(self._clock.now() if since is None else since)()

    def order(self, since: float) -> Callable[[], NDArray[Any]]:
        """As `frame`, but it is decoded meanwhile, and collected by calling what is returned."""
        first = self._start(_Loop.retrieve, since + self.late_s)

        def collect() -> NDArray[Any]:
            for tried in range(3):  # a frame can be damaged on the cable
                decoded, frame = (self._start(_Loop.retrieve, since) if tried else first)()
                if decoded:
                    picture: NDArray[Any] = frame
                    return picture
            raise self._lose(self._loop)

        return collect

    def preview(self, identity: Identity) -> NDArray[Any]:
        """A frame from any connected camera."""
        if self._loop and identity == self.identity:
            return self.frame()
        other = Camera(self._opener, self._clock)
        other.identity = identity
        try:
            other.open()
            return other.frame()
        finally:
            other.close()

    def use(self, job: Callable[[Capture], T]) -> T:
        return self._start(lambda loop: job(loop.capture), -math.inf)()

    def _start(self, job: Callable[[_Loop], T], since: float) -> Callable[[], T]:
        """Run `job` on the loop's thread, just after a frame taken after `since` is grabbed."""
        result: Future[T] = Future()
        if loop := self._loop:
            loop.jobs.append((since, job, result))

        def collect() -> T:
            patience_s = _HUNG_S + max(0, since - self._clock.now())
            if loop:
                self._clock.wait_for(lambda: result.done() or not loop.running, patience_s)
            if not result.done():
                raise self._lose(loop)
            return result.result()

        return collect

    def _lose(self, loop: _Loop | None) -> PhysiclawError:
        """Give a loop up. One that hangs in a read cannot be stopped, only left behind."""
        error = PhysiclawError(
            "camera", "the camera stopped sending frames", "Check its cable, and avoid USB hubs."
        )
        if loop is self._loop:  # with no loop, the loss may have come before anyone listened
            if loop:
                self._loop, loop.running = None, False
            self.on_lost(error)
        return error
