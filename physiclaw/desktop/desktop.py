"""A desktop as the gate's body."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import cv2
import numpy as np

from physiclaw.body import TargetMovedError
from physiclaw.clock import Clock
from physiclaw.desktop import programs
from physiclaw.desktop.worker_manager import WorkerManager
from physiclaw.gestures import Chord, Motion, OpenUrl, Press, RunShell, Wheel, Write
from physiclaw.listing import Box, Element, Listing
from physiclaw.vision.likeness import is_unchanged
from physiclaw.vision.parsed import ParsedScreen
from physiclaw.vision.parser import ScreenParser
from physiclaw.vision.pictures import Picture, encode, scaled

_STILL_S, _MOST_SETTLE_S = 0.3, 2
# Between these the stop and a cancelled call are noticed.
_KEYS_AT_ONCE = 10
_JPEG_WIDTH = 2560


class Desktop:
    shortcuts = None

    def __init__(
        self, worker: WorkerManager, parser: Callable[[], ScreenParser], clock: Clock
    ) -> None:
        self._worker, self._parser, self._clock = worker, parser, clock
        self._check_interrupt: Callable[[], None] = lambda: None
        self._picture: Picture = np.zeros((1, 1, 3), np.uint8)
        self._px_per_pt, self._checksum = 1.0, None
        self._parsed: ParsedScreen | None = None
        self._read = False

    @property
    def aspect(self) -> float:
        height, width = self._picture.shape[:2]
        return float(height / width)

    def peek(self) -> Listing:
        self._capture()
        return self._see()

    def settle(self) -> Listing:
        began = changed = self._clock.now()
        while self._clock.now() < min(changed + _STILL_S, began + _MOST_SETTLE_S):
            self._clock.sleep(0.05)
            if self._capture():
                changed = self._clock.now()
        return self._see()

    def take_corrections(self) -> list[str]:
        return []

    def jpeg(self) -> bytes:
        return encode(scaled(self._picture, min(1, _JPEG_WIDTH / self._picture.shape[1])), ".jpg")

    def peek_again(self) -> Listing:
        return self.peek()

    def peek_anew(self) -> Listing:
        self._parsed = None
        return self.peek()

    def take_glimpses(self) -> list[Listing]:
        """A screen is read only once it is still."""
        return []

    def is_dark(self) -> bool:
        return False

    def find_caret(self) -> None:
        """Keys go to whatever has the focus."""

    def read_keys(self, row: Box) -> list[Element]:
        """Its keyboard is not on the screen."""
        return []

    def retreat(self) -> None:
        """A pointer is in nobody's way."""

    park = retreat

    @contextmanager
    def interruptible(self, check_interrupt: Callable[[], None]) -> Iterator[None]:
        self._check_interrupt = check_interrupt
        try:
            yield
        finally:
            self._check_interrupt = lambda: None

    def in_secret(self) -> AbstractContextManager[None]:
        return nullcontext()  # the worker keeps no record

    def act(self, motion: Motion) -> tuple[str, str] | None:
        self._check()
        match motion:
            case Press(at, kind, button):
                self._require_unchanged(motion.expects)
                count = 2 if kind == "double_click" else 1
                self._order("click", x=at.x, y=at.y, button=button, count=count)
            case Wheel(at, across, down):
                self._order("scroll", x=at.x, y=at.y, across=across, down=down)
            case Write(text):
                for start in range(0, len(text), _KEYS_AT_ONCE):
                    self._order("write", text=text[start : start + _KEYS_AT_ONCE])
            case Chord(keys):
                self._order("chord", keys=list(keys))
            case OpenUrl(url):
                programs.open_url(url)
            case RunShell(command, stdin, seconds):
                return programs.run_shell(command, stdin, seconds, self._check)
            case _:
                raise AssertionError("no tool of the desktop's orders that")
        return None

    def _check(self) -> None:
        self._worker.latch.check()
        self._check_interrupt()

    def _require_unchanged(self, boxes: Sequence[Box]) -> None:
        """Reading the screen has taken a while."""
        seen = self._picture
        if boxes and self._capture():
            now = self._picture
            if now.shape != seen.shape or not is_unchanged(seen, now, boxes, self._px_per_pt):
                raise TargetMovedError

    def _order(self, action: str, **given: object) -> None:
        self._check_interrupt()
        self._worker.ask(action, **given)

    def _capture(self) -> bool:
        """Whether the screen has changed."""
        shot = self._worker.ask("capture", known=self._checksum)
        if shot["pixels"]:
            pixels = np.frombuffer(shot["pixels"], np.uint8).reshape(*shot["shape"], 4)
            self._picture, self._read = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), False
            self._px_per_pt, self._checksum = shot["px_per_pt"], shot["checksum"]
        return bool(shot["pixels"])

    def _see(self) -> Listing:
        if not (self._parsed and self._read):
            self._parsed = self._parser().see(
                self._picture, self._parsed, px_per_pt=self._px_per_pt
            )
            self._read = True
        return self._parsed.listing
