"""Getting about iOS. Each gesture is chosen by the screen, and checked by the next one."""

from __future__ import annotations

from physiclaw.body import Press, Swipe
from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.call import ToolCall
from physiclaw.control.gesture import Gesture
from physiclaw.control.observer import Observer
from physiclaw.control.targets import Aim
from physiclaw.control.tools.fields import Focus
from physiclaw.control.tools.keys import press_keys
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.text import paste
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Diff, Listing, quote
from physiclaw.platforms.ios import gestures, places
from physiclaw.platforms.ios.apps import clear_button, find_app, icon_of
from physiclaw.platforms.ios.keyboard import find_keyboard
from physiclaw.platforms.ios.lock import has_status_clock
from physiclaw.policy.risk import Risk

_OPENING_S, _RESULTS_S = 3, 2


class OpenApp(Arguments):
    name: Label


def make(call: ToolCall, motion: Press | Swipe) -> Diff:
    return call.perform(Gesture(motion, "system"))


def require_swipes(call: ToolCall) -> None:
    if call.has_home_button:
        raise PhysiclawError(
            "phone",
            "an iPhone with a Home button has none of the system's swipes, so nothing was pressed",
            "Press its Home button by hand. Taps, scrolling and typing work as on any other.",
        )


def _require_unlocked(call: ToolCall) -> None:
    seen = call.screen.seen
    if seen.screen == "lock" or (seen.screen == "passcode" and not has_status_clock(seen)):
        raise PhysiclawError("phone", "the phone is locked", "Call unlock_phone first.")


def _may_be_switcher(screen: Observer) -> bool:
    """Whether a tap beside the switcher's cards would, on this screen too, press nothing."""
    low = (e for e in screen.seen.elements if e.bbox.bottom > places.BOTTOM_BAR)
    is_bare = all(not e.label and e.bbox.width > 0.5 for e in low)  # wallpaper can get a box
    return is_bare and not (screen.seen.screen or has_status_clock(screen.seen) or screen.is_dark())


def _go_home(call: ToolCall) -> None:
    """Each way out is tried in turn, so a screen that is not recognised is left too."""
    require_swipes(call)
    screen = call.screen
    call.look_first()
    _require_unlocked(call)
    # A game or a video takes the first swipe for itself.
    for _ in range(2):
        if screen.seen.screen not in ("home", "switcher"):
            make(call, gestures.HOME)
            _require_unlocked(call)
    if screen.seen.screen == "switcher":
        swiped = bool(call.gestures)
        # Only a home screen answers the swipe with the switcher, even one that we did not know.
        if make(call, gestures.LEAVE_SWITCHER).changed and swiped:
            return
    elif _may_be_switcher(screen):
        make(call, gestures.LEAVE_SWITCHER)
    if screen.seen.screen != "home":
        fix = (
            "Call unlock_phone first." if screen.is_dark() else "Peek, and close what is in front."
        )
        raise PhysiclawError("phone", "the home screen did not come", fix)


@tool(Risk.LOW, effect="harmless")
def home_screen(call: ToolCall, _: Arguments) -> str:
    """Go to the home screen."""
    _go_home(call)
    return "went to the home screen" if call.gestures else "it was at the home screen already"


@tool(Risk.LOW)
def go_back(call: ToolCall, _: Arguments) -> str:
    """Swipe in from the left edge. Dialogs and an app's first page ignore it."""
    make(call, gestures.BACK)
    return "swiped back"


@tool(Risk.MEDIUM)
def force_quit(call: ToolCall, _: Arguments) -> str:
    """Close the current app in the app switcher, and go to the home screen."""
    require_swipes(call)
    screen = call.screen
    if screen.look().screen == "home":
        return "no app was in front, so none was closed"
    _require_unlocked(call)
    if screen.seen.screen != "switcher":
        make(call, gestures.OPEN_SWITCHER)
    failure = "the app switcher was not seen to open"
    if screen.seen.screen == "switcher":
        make(call, gestures.CENTRE_NEWEST_CARD)
        has_gone = make(call, gestures.THROW_CARD_AWAY).changed
        failure = "" if has_gone else "the app's card did not go"
    _go_home(call)  # whatever happened, the phone is not left in the switcher
    if failure:
        raise PhysiclawError("phone", f"{failure}, so no app was closed", "Peek, and try again.")
    return "swiped the app away"


def _app(call: ToolCall, name: str) -> Aim | None:
    found = find_app(call.screen.seen, name)
    return call.in_reach(Aim(icon_of(found), found)) if found else None


def _search(call: ToolCall, name: str) -> Aim | None:
    screen = call.screen
    make(call, gestures.OPEN_SPOTLIGHT)
    if screen.seen.screen != "keyboard":
        raise PhysiclawError("phone", "Spotlight did not open", "Peek, and try again.")
    if found := _app(call, name):
        return found
    # It keeps the last query. While that is selected, there is no caret to find the field by.
    keyboard = find_keyboard(screen.seen)
    if cross := keyboard and clear_button(screen.seen, keyboard.area.top):
        call.perform(Gesture.press(Aim.at(cross)))
    if call.has_companion:
        paste(call, name, Focus(), clear=True)
    else:
        press_keys(call, name.lower())
    screen.wait_until(lambda now: find_app(now, name), _RESULTS_S)
    return _app(call, name)


@tool(Risk.MEDIUM, OpenApp)
def open_app(call: ToolCall, app: OpenApp) -> str:
    """Open an app by its name on the home screen, or else through Spotlight."""
    _go_home(call)
    screen, name = call.screen, quote(app.name)
    if not (found := _app(call, app.name) or _search(call, app.name)):
        reason = f"neither the home screen nor Spotlight shows an app called {name}"
        raise PhysiclawError("target", reason, "Check the name. Spotlight is still open.")
    before = screen.seen.screen

    def has_left(now: Listing) -> bool:
        return now.screen not in ("home", "switcher") and (
            now.screen != before or not find_app(now, app.name)
        )

    call.picture_before, call.mark = call.picture(), found.box.centre
    call.perform(Gesture.press(found))
    if not (has_left(screen.seen) or screen.wait_until(has_left, _OPENING_S)):
        raise PhysiclawError("phone", f"{name} was tapped, but did not open", "Peek.")
    if screen.seen.screen == "alert":
        return f"tapped {name}, and an alert is in front: it may not have opened"
    return f"opened {name}"
