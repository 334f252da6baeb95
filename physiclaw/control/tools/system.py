"""Getting about the phone. Its platform knows the way."""

from __future__ import annotations

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.tools.fields import Focus
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.keys import press_keys
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.text import paste
from physiclaw.errors import PhoneError
from physiclaw.gestures import Aim, Gesture, Press, Swipe
from physiclaw.listing import Diff, Element, Listing, quote
from physiclaw.policy.danger import Risk

_OPENING_S = 3
# More than other calls have. With it, one still ends within the 60 s that MCP clients allow.
_CLOSING_S = 12
# To leaf through a launcher's pages. A search that is typed by keys has more.
_LEAFING_S = 60


class OpenApp(Arguments):
    name: Label


class CallNavigator:
    """A call, as the `Navigator` that a platform takes."""

    def __init__(self, call: ToolCall) -> None:
        self._call, screen = call, call.screen
        self.look, self.wait_until, self.is_dark = (
            screen.look_first,
            screen.wait_until,
            screen.is_dark,
        )
        self.aspect, self.picture, self.in_reach = screen.aspect, screen.pixels, call.in_reach

    @property
    def seen(self) -> Listing:
        return self._call.screen.seen

    def make(self, motion: Press | Swipe) -> Diff:
        return self._call.perform(Gesture(motion, "system"))

    def press(self, element: Element) -> Diff:
        return self._call.perform(Gesture.press(Aim.at(element)))

    def search_for(self, words: str) -> None:
        if self._call.has_shortcuts:
            paste(self._call, words, Focus(), clear=True)
        else:
            press_keys(self._call, words.lower())


@tool(Risk.LOW, effect="harmless")
def home_screen(call: ToolCall, _: Arguments) -> str:
    """Go to the home screen."""
    call.phone.go_home(CallNavigator(call))
    return "went to the home screen" if call.gestures else "it was at the home screen already"


@tool(Risk.LOW)
def go_back(call: ToolCall, _: Arguments) -> str:
    """Go back by the system's own gesture. On iOS, dialogs and an app's first page ignore it."""
    call.phone.go_back(CallNavigator(call))
    return "swiped back" if call.gestures[-1].kind == "swipe" else "pressed Back"


@tool(Risk.MEDIUM)
def force_quit(call: ToolCall, _: Arguments) -> str:
    """Close the current app in the app switcher, and go to the home screen."""
    call.allow_more_time(_CLOSING_S)
    was_closed = call.phone.close_app(CallNavigator(call))
    return "swiped the app away" if was_closed else "no app was in front, so none was closed"


@tool(Risk.MEDIUM, OpenApp)
def open_app(call: ToolCall, app: OpenApp) -> str:
    """Open an app by its name on the home screen, or else through the phone's search."""
    screen, phone, name = call.screen, call.phone, quote(app.name)
    if not call.has_shortcuts:
        call.allow_more_time(_LEAFING_S)
    phone.go_home(navigator := CallNavigator(call))
    found, before = phone.find_app(navigator, app.name), screen.seen.screen

    def has_left(now: Listing) -> bool:
        return now.screen not in ("home", "switcher") and (
            now.screen != before or not phone.app_in(now, app.name)
        )

    call.perform(Gesture.press(found, is_main=True, opens=app.name))
    if not (has_left(screen.seen) or screen.wait_until(has_left, _OPENING_S)):
        raise PhoneError(f"{name} was tapped, but did not open", "Peek.")
    if screen.seen.screen == "alert":
        return f"tapped {name}, and an alert is in front: it may not have opened"
    return f"opened {name}"
