"""Getting about iOS."""

from __future__ import annotations

from typing import Any

from physiclaw.body import Swipe
from physiclaw.control.call import Call, Gesture
from physiclaw.control.risk import Risk
from physiclaw.control.targets import Aim, Arguments, Label
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.text import paste
from physiclaw.errors import PhysiclawError
from physiclaw.listing import ScreenPoint, quote
from physiclaw.platforms import ios


class OpenApp(Arguments):
    name: Label


def _swipe(start: tuple[float, float], end: tuple[float, float], *how: Any) -> Gesture:
    return Gesture(Swipe(ScreenPoint(*start), ScreenPoint(*end), *how), "system")


SWIPE_HOME = _swipe(ios.HOME_BAR, (0.5, 0.22), "fast")


@tool(Risk.LOW, effect="harmless")
def home_screen(call: Call, _: Arguments) -> str:
    """Go to the home screen."""
    call.perform(SWIPE_HOME)
    return "swiped home"


@tool(Risk.LOW)
def go_back(call: Call, _: Arguments) -> str:
    """Swipe in from the left edge. Dialogs and an app's first page ignore it."""
    # iOS needs the finger to rest on the edge first, and misses a fast stroke.
    call.perform(_swipe((0.02, 0.55), (0.92, 0.55), "slow", (0.15, 0)))
    return "swiped back"


@tool(Risk.MEDIUM)
def force_quit(call: Call, _: Arguments) -> str:
    """Close the current app in the app switcher, and go to the home screen."""
    if not call.perform(_swipe(ios.HOME_BAR, (0.5, 0.87), "slow", (0, 0.6))).changed:
        raise PhysiclawError("phone", "the app switcher did not open", "Peek, and try again.")
    call.perform(_swipe((0.85, 0.55), (0.35, 0.55)))  # centres its card
    call.perform(_swipe((0.5, 0.75), (0.5, 0.02), "fast"))
    call.perform(SWIPE_HOME)
    return "swiped the app away"


@tool(Risk.MEDIUM, OpenApp)
def open_app(call: Call, app: OpenApp) -> str:
    """Open an app by its name on the home screen, or else through Spotlight."""
    call.perform(SWIPE_HOME)
    # A widget has its app's name too, and lies above the icons.
    hits = call.screen.seen.find_all(app.name)[-1:]
    if not hits and call.has_companion:
        call.perform(_swipe((0.5, 0.45), (0.5, 0.75)))
        field = paste(call, app.name, None, clear=True)
        hits = [
            e for e in call.screen.seen.find_all(app.name) if not e.bbox.shares_line_with(field)
        ]
    if not hits:
        reason = f"neither the home screen nor Spotlight shows {quote(app.name)}"
        raise PhysiclawError("target", reason, "Check the name. Spotlight is still open.")
    if not call.perform(Gesture.press(Aim.at(hits[0]))).changed:
        raise PhysiclawError("phone", f"tapping {quote(app.name)} changed nothing", "Peek.")
    return f"opened {quote(app.name)}"
