"""Getting about iOS."""

from __future__ import annotations

from physiclaw.control.policy import Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Aim, Arguments, Label
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.text import paste
from physiclaw.errors import PhysiclawError
from physiclaw.listing import ScreenPoint, quote

_HOME_BAR = ScreenPoint(0.5, 0.97)


class OpenApp(Arguments):
    name: Label


def swipe_home(session: Session) -> None:
    session.swipe(_HOME_BAR, ScreenPoint(0.5, 0.22), "fast")


@tool(Risk.LOW)
def home_screen(session: Session, _: Arguments) -> str:
    """Go to the home screen."""
    session.look()
    swipe_home(session)
    return "swiped home"


@tool(Risk.LOW)
def go_back(session: Session, _: Arguments) -> str:
    """Swipe in from the left edge. Dialogs and an app's first page ignore it."""
    session.look()
    # iOS needs the finger to rest on the edge first, and misses a fast stroke.
    session.swipe(ScreenPoint(0.02, 0.55), ScreenPoint(0.92, 0.55), "slow", (0.15, 0))
    return "swiped back"


@tool(Risk.MEDIUM)
def force_quit(session: Session, _: Arguments) -> str:
    """Close the current app in the app switcher, and go to the home screen."""
    session.look()
    if not session.swipe(_HOME_BAR, ScreenPoint(0.5, 0.87), "slow", (0, 0.6)).changed:
        raise PhysiclawError("phone", "the app switcher did not open", "Peek, and try again.")
    session.swipe(ScreenPoint(0.85, 0.55), ScreenPoint(0.35, 0.55), "medium")  # centres its card
    session.swipe(ScreenPoint(0.5, 0.75), ScreenPoint(0.5, 0.02), "fast")
    swipe_home(session)
    return "swiped the app away"


@tool(Risk.MEDIUM, OpenApp)
def open_app(session: Session, app: OpenApp) -> str:
    """Open an app by its name on the home screen, or else through Spotlight."""
    session.look()
    swipe_home(session)
    # A widget has its app's name too, and lies above the icons.
    hits = session.seen.find_all(app.name)[-1:]
    if not hits:
        session.swipe(ScreenPoint(0.5, 0.45), ScreenPoint(0.5, 0.75), "medium")
        field = paste(session, app.name, None, clear=True)
        hits = [e for e in session.seen.find_all(app.name) if not e.bbox.shares_line_with(field)]
    if not hits:
        reason = f"neither the home screen nor Spotlight shows {quote(app.name)}"
        raise PhysiclawError("target", reason, "Check the name. Spotlight is still open.")
    if not session.press("tap", Aim(hits[0].bbox, hits[0])).changed:
        raise PhysiclawError("phone", f"tapping {quote(app.name)} changed nothing", "Peek.")
    return f"opened {quote(app.name)}"
