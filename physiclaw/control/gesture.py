"""A gesture as data: what a tool asks the gate for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from physiclaw import body as motions
from physiclaw.control.targets import Aim
from physiclaw.listing import Listing, ScreenPoint
from physiclaw.platforms.ios.keyboard import Keyboard, find_keyboard, is_typing_key


@dataclass(frozen=True)
class Gesture:
    motion: motions.Motion | motions.SetClipboard | motions.Screenshot
    why: Literal["press", "scroll", "key", "system"] = "press"
    target: Aim | None = None
    look_after: bool = True
    """False only between the keys of a pad that cannot move."""
    keyboard: Keyboard | None = None
    """The layer that a key is on, if that has turned since the latest look."""
    in_field: bool = False
    """It lands where a caret was seen, so the words there are only what was typed."""

    @classmethod
    def press(cls, target: Aim, *how: Any) -> Gesture:
        return cls(motions.Press(target.box.centre, *how), target=target)

    @property
    def at(self) -> ScreenPoint | None:
        return getattr(self.motion, "at", None)

    @property
    def kind(self) -> str:
        return getattr(self.motion, "kind", type(self.motion).__name__.lower())

    def only_types(self, listing: Listing) -> bool:
        if not (at := self.at):
            return False
        is_foreseen = self.keyboard and find_keyboard(listing) and self.keyboard.only_types(at)
        return bool(is_foreseen) or is_typing_key(listing, at)

    def __str__(self) -> str:
        button = getattr(self.motion, "button", "left")
        kind = self.kind if button == "left" else f"{self.kind} with the {button} button"
        return f"{kind} {self.target.name}" if self.target else kind
