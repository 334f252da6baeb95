"""Going home and back, and closing an app, by buttons or by gestures."""

from __future__ import annotations

from physiclaw.errors import PhoneError
from physiclaw.gestures import Press, Swipe
from physiclaw.listing import Listing
from physiclaw.platforms.android import gestures
from physiclaw.platforms.android.nav_bar import find_buttons
from physiclaw.platforms.android.screens import is_same_page
from physiclaw.platforms.pixels import Pixels
from physiclaw.platforms.platform import Navigator

# It takes four to try the middle card from this app and from another, and to come back.
_MOST_OPENINGS, _SLIDING_S = 4, 3
_LATE_S = 1
# Two looks at the same cards share more than this of their words.
_UNCHANGED = 0.7


def _require_unlocked(phone: Navigator) -> None:
    if phone.seen.screen in ("lock", "passcode") or phone.is_dark():
        raise PhoneError("the phone is locked", "Call unlock_phone first.")


def way_back(picture: Pixels) -> Press | Swipe:
    buttons = find_buttons(picture)
    return Press(buttons.back) if buttons else gestures.BACK


def back(phone: Navigator) -> None:
    """On the screen as last seen."""
    phone.make(way_back(phone.picture()))


def go_back(phone: Navigator) -> None:
    phone.look()
    back(phone)


def go_home(phone: Navigator) -> None:
    """An app can look like a launcher, and Home does no harm there, so it is always pressed."""
    phone.look()
    was_in_recents = False
    for stroke in (gestures.HOME, gestures.HOME, gestures.LONG_HOME, *[gestures.HOME] * 3):
        _require_unlocked(phone)
        is_stuck = was_in_recents and phone.seen.screen == "switcher"
        was_in_recents = phone.seen.screen == "switcher"
        if buttons := find_buttons(phone.picture()):
            phone.make(Press(buttons.home))
        elif is_stuck:
            phone.make(gestures.BESIDE_CARDS)  # not every system heeds the handle there
        else:
            phone.make(stroke)
        phone.wait_until(lambda now: now.screen in ("home", "switcher"), _LATE_S)
        if phone.seen.screen == "home":
            return
    raise PhoneError("the home screen did not come", "Peek, and close what is in front.")


def _has_gone(phone: Navigator) -> bool:
    """Throw the middle card away. In a grid of cards that stroke only scrolls."""
    cards = phone.seen
    if phone.make(gestures.THROW_CARD).scrolled and phone.seen.screen == "switcher":
        return False
    return phone.wait_until(lambda now: not is_same_page(now, cards, _UNCHANGED), _SLIDING_S)


def _throw_card(phone: Navigator, app: Listing, *, is_in_front: bool) -> bool | None:
    """Some makers put this app's card in the middle, and some that of the app before.

    So the middle card is opened first, and thrown away only once it is known to be this app's.
    None if no card was.
    """
    is_in_middle: dict[bool, bool] = {}  # by whether the app was in front
    for _ in range(_MOST_OPENINGS):
        buttons = find_buttons(phone.picture())
        phone.make(Press(buttons.recents) if buttons else gestures.RECENTS)
        if not phone.wait_until(lambda now: now.screen == "switcher", _SLIDING_S):
            return False
        if is_in_middle.get(is_in_front):
            return _has_gone(phone)
        phone.make(Press(gestures.THROW_CARD.at))
        shows_app = phone.wait_until(
            lambda now: now.screen != "switcher" and is_same_page(now, app), _SLIDING_S
        )
        if not (is_in_front or shows_app):
            return None
        is_in_middle[is_in_front], is_in_front = shows_app, shows_app
    return False


def close_app(phone: Navigator) -> bool:
    page = phone.look()
    _require_unlocked(phone)
    if page.screen == "switcher":
        raise PhoneError("recents is open, so no app is in front", "Open the app first.")
    if page.screen == "keyboard":  # it may not come back with the app
        back(phone)
        page = phone.seen
    if like_launcher := page.screen == "home":  # an app that looks like one goes when Home comes
        go_home(phone)
        if is_same_page(page, phone.seen):
            return False
    was_closed = _throw_card(phone, page, is_in_front=not like_launcher)
    go_home(phone)  # whatever happened, the phone is not left in recents
    if like_launcher and was_closed is None:  # it was another page of the launcher
        return False
    if not was_closed:
        recovery = "If recents shows a grid, choose a row of cards in the phone's settings."
        raise PhoneError("the app was not seen to close", recovery)
    return True
