"""A keyboard on the screen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from physiclaw.gestures import Press, Swipe
from physiclaw.listing import Rect, ScreenPoint

Layer = Literal["small", "capitals", "digits", "signs", "unreadable"]


@dataclass(frozen=True)
class Keyboard:
    """One layer of it, as it shows now. In a script that cannot be read, it has no `keys`."""

    layer: Layer
    top: float
    """Where its keys begin."""
    keys: Mapping[str, Press | Swipe]
    """How each character is typed."""
    shift: ScreenPoint
    """On the other two layers, the key that turns from one to the other."""
    other_layer: ScreenPoint
    """The 123 key, or the ABC key."""
    backspace: ScreenPoint
    return_key: Rect
    has_usual_signs: bool = True

    @property
    def has_letters(self) -> bool:
        return self.layer in ("small", "capitals")

    @property
    def typing_keys(self) -> tuple[ScreenPoint, ...]:
        """Those that cannot send a form, as Return can."""
        others = (self.shift, self.other_layer, self.backspace) if self.keys else ()
        return *(key.at for key in self.keys.values()), *others
