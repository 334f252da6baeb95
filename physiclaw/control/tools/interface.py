"""All that a tool is given, and what it gives back. Nothing here leads to the body."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from physiclaw.clock import Clock
from physiclaw.control.arguments import Arguments
from physiclaw.control.targets import Target
from physiclaw.errors import PhysiclawError
from physiclaw.gestures import Aim, Gesture
from physiclaw.listing import Box, Diff, Element, Listing
from physiclaw.platforms.keyboard import Keyboard
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.policy.danger import Danger

if TYPE_CHECKING:  # OpenCV is slow to load
    from physiclaw.vision.pictures import Picture

from physiclaw.policy.secrets import CallSecrets


class Done(NamedTuple):
    """What a tool did, to which `target`. With an `error` it failed, but has a screen to show."""

    outcome: str
    target: Box | None = None
    error: PhysiclawError | None = None
    notes: tuple[str, ...] = ()
    data: dict[str, Any] | None = None
    listing: Literal["always", "if new", "never"] = "if new"
    """When the reply's text goes on to list the screen."""
    is_doubtful: bool = False
    """What it typed was not seen to be right, so a sequence or a flow may not go on to send it."""


class Screen(Protocol):
    """`seen` is the latest look, with its secrets hidden. See `control/observer.py`."""

    @property
    def seen(self) -> Listing: ...
    @property
    def first(self) -> Listing | None: ...
    @property
    def unredacted(self) -> Listing: ...
    @property
    def last_listed(self) -> Listing | None: ...
    @property
    def keyboard(self) -> Keyboard | None: ...
    @property
    def takes_keys(self) -> bool: ...
    @property
    def aspect(self) -> float: ...
    def look(self, *, anew: bool = False) -> Listing: ...
    def look_first(self) -> Listing: ...
    def settle(self) -> Listing: ...
    def wait_until(self, wanted: Callable[[Listing], object], seconds: float) -> bool: ...
    def note(self, words: str) -> None: ...
    def is_dark(self) -> bool: ...
    def find_caret(self) -> Box | None: ...
    def read_keys(self, row: Box) -> list[Element]: ...
    def jpeg(self) -> bytes: ...
    def pixels(self) -> Picture: ...


class ToolCall(Protocol):
    @property
    def screen(self) -> Screen: ...
    @property
    def secrets(self) -> CallSecrets: ...
    @property
    def clock(self) -> Clock: ...
    @property
    def phone(self) -> PhonePlatform: ...
    @property
    def has_shortcuts(self) -> bool: ...
    @property
    def folder(self) -> Path: ...

    @property
    def gestures(self) -> Sequence[Gesture]:
        """Those that the call has made so far."""

    def aim(self, target: Target, *, once_still: bool = True) -> Aim:
        """Look, and find the target in what is there now. A scroll need not wait for it to rest."""

    def place_of(self, target: Target) -> Box:
        """Of a second target, on the screen where the first was found. It need not be in reach."""

    def in_reach(self, aim: Aim) -> Aim | None:
        """`aim`, or the part of it that the floating button leaves clear."""

    def perform(self, gesture: Gesture) -> Diff:
        """Have a gesture judged, recorded and made. Returns its effect on the screen."""

    @property
    def shell_output(self) -> tuple[str, str]:
        """How the command that it ran ended, and what it printed."""

    def require_approval(self, danger: Danger) -> None:
        """For a step whose danger lies in none of its gestures alone."""

    def in_secret(self) -> AbstractContextManager[None]:
        """The keys pressed meanwhile spell a secret, so nothing of the call is kept."""

    def resumable(self) -> AbstractContextManager[None]:
        """Around the end of a step whose beginning must not be done twice."""

    def held_back_at(self) -> Listing | None:
        """The screen as this same step left it, if its end then had to wait for approval."""

    def allow_more_time(self, seconds: float) -> None: ...

    def require_time(self, needed_s: float = 0) -> None:
        """Before work that must not be left half done."""

    def begin_step(self) -> None:
        """Start the clock again for the next part of a long call, unless that is too late."""

    def set_paused(self, paused: bool) -> None: ...

    def run_part(self, tool: str, arguments: Arguments) -> tuple[Done, Diff | None]:
        """Run another tool as a step of this call. Also returns its last gesture's effect."""
