"""What the gate needs from the thing that it drives, and the motions that it can order."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from physiclaw.errors import PhysiclawError
from physiclaw.events import Events
from physiclaw.listing import Box, Listing, Rect, ScreenPoint

Button = Literal["left", "right", "middle"]
Speed = Literal["slow", "medium", "fast"]
SYSTEM_HOLD_S = 0.7
"""iOS's own long presses need 0.5 s. An app's may need more."""
NO_GLIDE = 0, 0.15
"""A swipe's `rest_s`. A finger that rests before it lifts leaves the page where it is."""


@dataclass(frozen=True)
class Press:
    """A phone takes the first three kinds, and a desktop the last two."""

    at: ScreenPoint
    kind: Literal["tap", "double_tap", "long_press", "click", "double_click"] = "tap"
    button: Button = "left"
    hold_s: float = 1.2
    """Of a long press."""
    expects: tuple[Box, ...] = ()
    """If these no longer look as they did at the latest look, nothing is pressed."""


@dataclass(frozen=True)
class Swipe:
    at: ScreenPoint
    end: ScreenPoint
    speed: Speed = "medium"
    rest_s: tuple[float, float] = (0, 0)
    """How long to stay down before and after the slide."""
    expects: tuple[Box, ...] = ()
    """As in `Press`."""


@dataclass(frozen=True)
class Wheel:
    at: ScreenPoint
    across: int
    down: int


@dataclass(frozen=True)
class Write:
    text: str


@dataclass(frozen=True)
class Chord:
    keys: tuple[str, ...]
    """The last is pressed while the others are held."""


@dataclass(frozen=True)
class OpenUrl:
    url: str


@dataclass(frozen=True)
class RunShell:
    command: str
    stdin: str
    seconds: float


@dataclass(frozen=True)
class SetClipboard:
    text: str


@dataclass(frozen=True)
class Screenshot:
    pass


Motion = Press | Swipe | Wheel | Write | Chord | OpenUrl | RunShell


class TargetMovedError(PhysiclawError):
    def __init__(self) -> None:
        reason = "the target moved or changed just before the press, so nothing was pressed"
        super().__init__("target", reason, "Peek, and choose again.")


class Devices(Protocol):
    """What a server keeps running beneath a body."""

    events: Events

    def start(self, *, attended: bool = False) -> None: ...

    def status(self) -> dict[str, Any]: ...

    def stop(self) -> None:
        """The emergency stop."""

    def clear_stop(self) -> None: ...


class Display(Protocol):
    """The side of a body that touches nothing."""

    def peek(self) -> Listing:
        """The screen as it is now. This also makes sure that the next gesture will land true."""

    def peek_again(self) -> Listing:
        """As `peek`, but if nothing has changed since the last look, a moment's age is allowed."""

    def peek_anew(self) -> Listing:
        """As `peek`, but what has not changed is read again too."""

    def settle(self) -> Listing:
        """The screen once it has come to rest after a gesture."""

    def take_glimpses(self) -> list[Listing]:
        """What showed while it was coming to rest."""

    def jpeg(self) -> bytes:
        """The picture behind the latest listing."""

    def is_dark(self) -> bool:
        """Whether the latest peek found the screen off, or dimmed as in sleep."""

    def find_caret(self) -> Box | None: ...

    def take_corrections(self) -> list[str]:
        """What has had to be corrected since this was last asked."""

    def retreat(self) -> None:
        """Get out of the way."""


class Companion(Protocol):
    """A phone's own help, through its Shortcuts."""

    @property
    def button(self) -> Rect:
        """Where AssistiveTouch was at the latest look. No other gesture may touch that."""

    @property
    def opaque_s(self) -> float:
        """For how much longer AssistiveTouch, having been pressed, hides the words under it."""

    def take_screenshot(self) -> Listing:
        """The screen's own picture of itself. It follows a peek."""

    def set_clipboard(self, text: str) -> None: ...


class Body(Display, Protocol):
    @property
    def companion(self) -> Companion | None: ...

    @property
    def has_home_button(self) -> bool: ...

    def park(self) -> None:
        """Nothing has been asked for a while."""

    def act(self, motion: Motion) -> tuple[str, str] | None:
        """For a shell command, returns how it ended and what it printed."""

    def interruptible(self, check: Callable[[], None]) -> AbstractContextManager[None]:
        """Call `check` before each press and during long waits. It raises to call them off."""

    def in_secret(self) -> AbstractContextManager[None]:
        """Keep no record of the motions made meanwhile."""
