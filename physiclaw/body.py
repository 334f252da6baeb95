"""What the gate needs from the thing that it drives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from physiclaw.events import Events
from physiclaw.listing import Box, Listing, ScreenPoint

Press = Literal["tap", "double_tap", "long_press"]
Button = Literal["left", "right", "middle"]
Speed = Literal["slow", "medium", "fast"]


class Devices(Protocol):
    """What a server keeps running beneath a body."""

    events: Events

    def start(self, *, attended: bool = False) -> None: ...

    def status(self) -> dict[str, Any]: ...

    def stop(self) -> None:
        """The emergency stop."""

    def clear_stop(self) -> None: ...


class Body(Protocol):
    def peek(self) -> Listing:
        """The screen as it is now. This also makes sure that the next gesture will land true."""

    def settle(self) -> Listing:
        """The screen once it has come to rest after a gesture."""

    def news(self) -> list[str]:
        """What has had to be corrected since this was last asked."""

    def jpeg(self) -> bytes:
        """The picture behind the latest listing."""

    def retreat(self) -> None:
        """Get out of the way."""

    def under(self, veto: Callable[[], None]) -> AbstractContextManager[None]:
        """Ask `veto` before each press and during long waits. It raises to call them off."""

    def in_secret(self) -> AbstractContextManager[None]:
        """Keep no record of the gestures made meanwhile."""


class Touchscreen(Body, Protocol):
    def screenshot(self) -> Listing:
        """The screen's own picture of itself. It follows a peek."""

    def is_dark(self) -> bool:
        """Whether the latest peek found the screen off."""

    def find_caret(self) -> Box | None: ...

    def press(self, kind: Press, point: ScreenPoint) -> None: ...

    def swipe(
        self, start: ScreenPoint, end: ScreenPoint, speed: Speed, rest_s: tuple[float, float]
    ) -> None:
        """`rest_s` is how long to stay down before and after the slide."""

    def set_clipboard(self, text: str) -> None: ...


class Computer(Body, Protocol):
    def click(self, at: ScreenPoint, button: Button, count: int) -> None: ...

    def scroll(self, at: ScreenPoint, across: int, down: int) -> None: ...

    def write(self, text: str) -> None: ...

    def chord(self, keys: Sequence[str]) -> None:
        """Press the last while the others are held."""

    def open_url(self, url: str) -> None: ...

    def run_shell(self, command: str, stdin: str, seconds: float) -> tuple[str, str]:
        """How it ended, and what it printed."""
