"""What the gate needs from the thing that it drives."""

from __future__ import annotations

from typing import Protocol

from physiclaw.listing import Listing, ScreenPoint


class Body(Protocol):
    def peek(self) -> Listing:
        """The screen as it is now. This also makes sure that the next gesture will land true."""

    def settle(self) -> Listing:
        """The screen once it has come to rest after a gesture."""

    def screenshot(self) -> Listing: ...

    def tap(self, point: ScreenPoint) -> None: ...
