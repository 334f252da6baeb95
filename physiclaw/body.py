"""What the gate needs from the thing that it drives."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

from physiclaw.errors import TargetError
from physiclaw.events import Events
from physiclaw.gestures import (
    Motion,
)
from physiclaw.listing import Box, Element, Listing, Rect


class TargetMovedError(TargetError):
    def __init__(self) -> None:
        reason = "the target moved or changed just before the press, so nothing was pressed"
        super().__init__(reason, "Choose again.")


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

    @property
    def aspect(self) -> float:
        """The screen's height over its width."""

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

    def read_keys(self, row: Box) -> list[Element]:
        """The signs or words along one row of a keyboard, in the latest look."""

    def take_corrections(self) -> list[str]:
        """What has had to be corrected since this was last asked."""

    def retreat(self) -> None:
        """Get out of the way."""


class Shortcuts(Protocol):
    """What a phone does for us when its floating button is pressed."""

    @property
    def button(self) -> Rect:
        """Where the button was at the latest look. No other gesture may touch that."""

    @property
    def opaque_s(self) -> float:
        """For how much longer the button, having been pressed, hides the words under it."""

    def take_screenshot(self) -> Listing:
        """The screen's own picture of itself. It follows a peek."""

    def set_clipboard(self, text: str) -> None: ...

    def move_button(self) -> None:
        """Drag it along its side of the screen, off whatever it hides."""


class Body(Display, Protocol):
    @property
    def shortcuts(self) -> Shortcuts | None: ...

    def park(self) -> None:
        """Nothing has been asked for a while."""

    def act(self, motion: Motion) -> tuple[str, str] | None:
        """For a shell command, returns how it ended and what it printed."""

    def interruptible(self, check: Callable[[], None]) -> AbstractContextManager[None]:
        """Call `check` before each press and during long waits. It raises to call them off."""

    def in_secret(self) -> AbstractContextManager[None]:
        """Keep no record of the motions made meanwhile."""
