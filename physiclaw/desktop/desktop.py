"""A desktop as the gate's body."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import cv2
import numpy as np

from physiclaw.body import Button
from physiclaw.clock import Clock
from physiclaw.desktop import programs
from physiclaw.desktop.keeper import Keeper
from physiclaw.listing import Listing, ScreenPoint
from physiclaw.vision.eyes import Eyes, Sight
from physiclaw.vision.pictures import Picture, encode, scaled

_STILL_S, _MOST_SETTLE_S = 0.3, 2
# Between these the stop and a cancelled call are noticed.
_KEYS_AT_ONCE = 10
_JPEG_WIDTH = 2560


class Desktop:
    def __init__(self, keeper: Keeper, eyes: Callable[[], Eyes], clock: Clock) -> None:
        self._keeper, self._eyes, self._clock = keeper, eyes, clock
        self._veto: Callable[[], None] = lambda: None
        self._picture: Picture = np.zeros((1, 1, 3), np.uint8)
        self._point, self._checksum = 1.0, None
        self._sight: Sight | None = None
        self._read = False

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

    def news(self) -> list[str]:
        return []

    def jpeg(self) -> bytes:
        return encode(scaled(self._picture, min(1, _JPEG_WIDTH / self._picture.shape[1])), ".jpg")

    def retreat(self) -> None:
        """A pointer is in nobody's way."""

    @contextmanager
    def under(self, veto: Callable[[], None]) -> Iterator[None]:
        self._veto = veto
        try:
            yield
        finally:
            self._veto = lambda: None

    def in_secret(self) -> AbstractContextManager[None]:
        return nullcontext()  # the worker keeps no record

    def click(self, at: ScreenPoint, button: Button, count: int) -> None:
        self._act("click", x=at.x, y=at.y, button=button, count=count)

    def scroll(self, at: ScreenPoint, across: int, down: int) -> None:
        self._act("scroll", x=at.x, y=at.y, across=across, down=down)

    def write(self, text: str) -> None:
        for start in range(0, len(text), _KEYS_AT_ONCE):
            self._act("write", text=text[start : start + _KEYS_AT_ONCE])

    def chord(self, keys: Sequence[str]) -> None:
        self._act("chord", keys=list(keys))

    def open_url(self, url: str) -> None:
        self._check()
        programs.open_url(url)

    def run_shell(self, command: str, stdin: str, seconds: float) -> tuple[str, str]:
        self._check()
        return programs.run_shell(command, stdin, seconds, self._check)

    def _check(self) -> None:
        self._keeper.latch.check()
        self._veto()

    def _act(self, action: str, **given: object) -> None:
        self._veto()
        self._keeper.ask(action, **given)

    def _capture(self) -> bool:
        """Whether the screen has changed."""
        shot = self._keeper.ask("capture", known=self._checksum)
        if shot["pixels"]:
            pixels = np.frombuffer(shot["pixels"], np.uint8).reshape(*shot["shape"], 4)
            self._picture, self._read = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), False
            self._point, self._checksum = shot["point"], shot["checksum"]
        return bool(shot["pixels"])

    def _see(self) -> Listing:
        if not (self._sight and self._read):
            self._sight = self._eyes().see(self._picture, self._sight, point=self._point)
            self._read = True
        return self._sight.listing
