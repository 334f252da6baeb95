"""Gestures as data: the motions that a body can make, and what each is aimed at and meant for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from physiclaw.errors import TargetError
from physiclaw.listing import Box, Element, ScreenPoint, quote
from physiclaw.listing.names import ICONS

Button = Literal["left", "right", "middle"]
Speed = Literal["slow", "medium", "fast"]
MENU_HOLD_S = 1.2
"""For a system's menus and for AssistiveTouch. It is what owners of such rigs use."""
PICK_UP_S = 0.7
"""Before a drag. A longer hold may open a menu instead."""
NO_GLIDE = 0, 0.15
"""A swipe's `rest_s`. A finger that rests before it lifts leaves the page where it is."""


@dataclass(frozen=True)
class Press:
    """A phone takes the first three kinds, and a desktop the last two."""

    at: ScreenPoint
    kind: Literal["tap", "double_tap", "long_press", "click", "double_click"] = "tap"
    button: Button = "left"
    hold_s: float = MENU_HOLD_S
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


@dataclass(frozen=True)
class MoveButton:
    pass


OnButton = SetClipboard | Screenshot | MoveButton
"""What is done with a phone's floating button."""
Motion = Press | Swipe | Wheel | Write | Chord | OpenUrl | RunShell


@dataclass(frozen=True)
class Aim:
    box: Box
    element: Element | None = None

    @classmethod
    def at(cls, element: Element) -> Aim:
        return cls(element.bbox, element)

    @property
    def name(self) -> str:
        element = self.element
        if element and element.label:
            return quote(element.label)
        if element and element.name:
            return f"the {element.name}{' icon' if element.name in ICONS else ''}"
        return "the place"

    def require_in_reach(self) -> None:
        if not (why := self.element and self.element.blocked):
            return
        first = {
            "covered": "Answer or close what is in front of it first.",
            "disabled": "Fill in or tick what it waits for first.",
        }[why]
        recovery = f"{first} To press there all the same, give a small box around the point."
        raise TargetError(f"{self.name} is {why}, so it was not pressed", recovery)


@dataclass(frozen=True)
class Gesture:
    """What a tool asks the gate for."""

    motion: Motion | OnButton
    why: Literal["press", "scroll", "key", "system"] = "press"
    target: Aim | None = None
    look_after: bool = True
    """False only between the keys of a pad that cannot move."""
    typing_keys: tuple[ScreenPoint, ...] = ()
    """Of the keyboard's layer that it is meant for, which may have turned since the latest look."""
    in_field: bool = False
    """It lands where a caret was seen, so the words there are only what was typed."""
    may_be_late: bool = True
    """If it seems to have done nothing, the screen is watched a little longer."""
    may_toast: bool = False
    """Words that then look like a toast are watched until they go."""
    opens: str = ""
    """The name of the app that it is meant to open."""
    is_main: bool = False
    """The journal pictures this gesture, and not the first of its call."""

    @classmethod
    def press(cls, target: Aim, *how: Any, **more: Any) -> Gesture:
        return cls(Press(target.box.centre, *how), target=target, **more)

    @property
    def at(self) -> ScreenPoint | None:
        return getattr(self.motion, "at", None)

    @property
    def kind(self) -> str:
        return getattr(self.motion, "kind", type(self.motion).__name__.lower())

    def __str__(self) -> str:
        button = getattr(self.motion, "button", "left")
        kind = self.kind if button == "left" else f"{self.kind} with the {button} button"
        return f"{kind} {self.target.name}" if self.target else kind
