"""The calibration page, from the computer's side: send it a picture, hear of touches."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from pydantic import BaseModel, Field

from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError

# The page polls four times a second, and stops when it is not in front.
_GONE_S = 3.0


class PagePoint(NamedTuple):
    """CSS pixels from the page's top left corner, which is not the screen's."""

    x: float
    y: float


class PageSize(BaseModel, frozen=True):
    """In CSS pixels, of which each is `scale` of the screen's."""

    width: int = Field(ge=200, le=1400)
    height: int = Field(ge=200, le=1400)
    scale: float = Field(ge=1, le=4)


class Page:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._size: PageSize | None = None
        self._polled_at = 0.0
        self._shown = ""
        self._draw: Callable[[PageSize], bytes] | None = None
        self._name = ""
        self._tabs: deque[str] = deque(maxlen=20)
        """Those that have the page open. It is the last one's."""
        self.refusal = ""
        """Why a browser was last turned away."""
        self.touches: deque[PagePoint] = deque(maxlen=50)
        self.on_screen: deque[tuple[PagePoint, tuple[float, float]]] = deque(maxlen=8)
        """The latest touches, each with where the browser says that it was on the screen."""

    @property
    def size(self) -> PageSize | None:
        """None while the page is not open."""
        return self._size if self._clock.now() - self._polled_at < _GONE_S else None

    def follows(self, tab: str) -> bool:
        """The one that was opened last counts, until it closes."""
        if tab not in self._tabs or not self.size:
            self._tabs.append(tab)
        return tab == self._tabs[-1]

    def clear(self) -> None:
        self._draw = None

    def polled(self, size: PageSize, shown: str) -> str:
        """Note what the page shows, and return the name of what it should show."""
        self._size, self._shown, self._polled_at = size, shown, self._clock.now()
        return self._wanted()

    def picture(self) -> bytes | None:
        return self._draw(self._size) if self._draw and self._size else None

    def show(
        self,
        draw: Callable[[PageSize], bytes],
        patience_s: float = 10,
        check: Callable[[], object] = lambda: None,
    ) -> PageSize:
        """Put a PNG on the page and wait until it is there. `check` raises to end the wait."""

        def is_there() -> bool:
            check()
            return bool(self.size and self._shown == self._wanted())

        self._draw, self._name = draw, secrets.token_hex(4)
        if not (self._clock.wait_for(is_there, patience_s) and (size := self.size)):
            raise PhysiclawError(
                "calibration",
                "the phone's page is not open",
                "Scan the QR code and keep the browser in front. The phone must be on this "
                "computer's network, with its screen set to stay on.",
            )
        return size

    def _wanted(self) -> str:
        size = self._size
        return f"{self._name}-{size.width}x{size.height}" if size and self._draw else ""
