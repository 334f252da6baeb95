"""Getting about iOS. Each gesture is chosen by the screen, and checked by the next one."""

from __future__ import annotations

from physiclaw.errors import PhoneError, TargetError
from physiclaw.gestures import Aim, Swipe
from physiclaw.listing import MIDDLE, PHONE, Box, quote
from physiclaw.platforms.ios import gestures, lock, places
from physiclaw.platforms.ios.apps import app_in, clear_button, icon_of
from physiclaw.platforms.ios.keyboard import find_keyboard
from physiclaw.platforms.platform import Navigator

_RESULTS_S, _WAKING_S = 2, 2
# Of the screen's height, between a stroke and AssistiveTouch.
_CLEARANCE = 0.02


def _require_swipes(phone: Navigator) -> None:
    if phone.aspect < places.LEAST_ASPECT:
        raise PhoneError(
            "an iPhone with a Home button has none of the system's swipes, so nothing was pressed",
            "Press its Home button by hand. Taps, scrolling and typing work as on any other.",
        )


def _require_unlocked(phone: Navigator) -> None:
    seen = phone.seen
    if seen.screen == "lock" or (seen.screen == "passcode" and not lock.has_status_clock(seen)):
        raise PhoneError("the phone is locked", "Call unlock_phone first.")


def _may_be_switcher(phone: Navigator) -> bool:
    """Whether a tap beside the switcher's cards would, on this screen too, press nothing."""
    low = (e for e in phone.seen.elements if e.bbox.bottom > PHONE.bottom_bar)
    is_bare = all(not e.label and e.bbox.width > MIDDLE for e in low)  # wallpaper can get a box
    return is_bare and not (
        phone.seen.screen or lock.has_status_clock(phone.seen) or phone.is_dark()
    )


def go_home(phone: Navigator, *, has_swiped: bool = False) -> None:
    """Each way out is tried in turn, so a screen that is not recognised is left too."""
    _require_swipes(phone)
    phone.look()
    _require_unlocked(phone)
    # A game or a video takes the first swipe for itself.
    for _ in range(2):
        if phone.seen.screen not in ("home", "switcher"):
            phone.make(gestures.HOME)
            has_swiped = True
            _require_unlocked(phone)
    if phone.seen.screen == "switcher":
        # Only a home screen answers the swipe with the switcher, even one that we did not know.
        if phone.make(gestures.LEAVE_SWITCHER).changed and has_swiped:
            return
    elif _may_be_switcher(phone):
        phone.make(gestures.LEAVE_SWITCHER)
    if phone.seen.screen != "home":
        fix = "Call unlock_phone first." if phone.is_dark() else "Peek, and close what is in front."
        raise PhoneError("the home screen did not come", fix)


def go_back(phone: Navigator) -> None:
    def is_clear(stroke: Swipe) -> bool:
        top, bottom = stroke.at.y - _CLEARANCE, stroke.at.y + _CLEARANCE
        spots = (Aim(Box(x, y, x + 0.01, y + 0.001)) for x in (0.09, 0.9) for y in (top, bottom))
        return all(phone.in_reach(spot) == spot for spot in spots)

    phone.look()
    phone.make(max(gestures.BACK, key=is_clear))


def close_app(phone: Navigator) -> bool:
    _require_swipes(phone)
    if phone.look().screen == "home":
        return False
    _require_unlocked(phone)
    if phone.seen.screen != "switcher":
        phone.make(gestures.OPEN_SWITCHER)
    failure = "the app switcher was not seen to open"
    if phone.seen.screen == "switcher":
        phone.make(gestures.CENTRE_NEWEST_CARD)
        has_gone = phone.make(gestures.THROW_CARD_AWAY).changed
        failure = "" if has_gone else "the app's card did not go"
    go_home(phone, has_swiped=True)  # whatever happened, it is not left in the switcher
    if failure:
        raise PhoneError(f"{failure}, so no app was closed", "Peek, and try again.")
    return True


def find_app(phone: Navigator, name: str) -> Aim:
    def showing() -> Aim | None:
        found = app_in(phone.seen, name)
        return phone.in_reach(Aim(icon_of(found), found)) if found else None

    if found := showing():
        return found
    phone.make(gestures.OPEN_SPOTLIGHT)
    if phone.seen.screen != "keyboard":
        raise PhoneError("Spotlight did not open", "Peek, and try again.")
    if found := showing():
        return found
    # It keeps the last query. While that is selected, there is no caret to find the field by.
    keyboard = find_keyboard(phone.seen)
    if cross := keyboard and clear_button(phone.seen, keyboard.top):
        phone.press(cross)
    phone.search_for(name)
    phone.wait_until(lambda now: app_in(now, name), _RESULTS_S)
    if found := showing():
        return found
    reason = f"neither the home screen nor Spotlight shows an app called {quote(name)}"
    raise TargetError(reason, "Check the name. Spotlight is still open.")


def _swipe_for_pad(phone: Navigator) -> bool:
    phone.make(gestures.HOME)
    # A screen on its way from the lock to the pad is none of these.
    phone.wait_until(
        lambda now: now.screen in ("passcode", "home") or lock.has_status_clock(now), lock.FACE_ID_S
    )
    return phone.seen.screen == "passcode"


def bring_up_pad(phone: Navigator) -> bool:
    """A pad is trusted only if our swipe brings it up from a screen that proves to be the lock."""
    _require_swipes(phone)
    phone.wait_until(lambda now: now.screen != "passcode", lock.PAD_GONE_S)
    if phone.is_dark():
        phone.make(gestures.WAKE)
        phone.wait_until(lambda _: not phone.is_dark(), _WAKING_S)
    if phone.seen.screen == "passcode":
        reason = "a passcode pad was already showing, and may be an app's, so nothing was typed"
        raise PhoneError(reason, "If the phone is locked, let it sleep and call again.")
    # An Always-On display can be bright enough to pass for awake. The first swipe then wakes it.
    if not any(phone.seen.screen == "lock" and _swipe_for_pad(phone) for _ in range(2)):
        return False
    # That may have unlocked the phone, and uncovered an app's pad. Another swipe leaves an app,
    # and only cancels the system's pad.
    phone.make(gestures.HOME)
    now = phone.seen
    return now.screen == "passcode" or (now.screen == "lock" and _swipe_for_pad(phone))
