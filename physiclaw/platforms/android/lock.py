"""Bring up the lock screen's PIN pad."""

from __future__ import annotations

from physiclaw.errors import PhoneError
from physiclaw.listing import Listing, ScreenPoint
from physiclaw.platforms import pin_pad
from physiclaw.platforms.android import gestures
from physiclaw.platforms.android.navigation import back
from physiclaw.platforms.android.screens import EMERGENCY, says
from physiclaw.platforms.platform import Navigator

_WAKING_S, _PAD_S = 2, 3


def passcode_keys(listing: Listing) -> dict[str, ScreenPoint]:
    keys = pin_pad.passcode_keys(listing)
    return keys and keys | {"Enter": ScreenPoint(keys["9"].x, keys["0"].y)}


def bring_up_pad(phone: Navigator) -> bool:
    """A pad is trusted only if our swipe brings it up from a screen that proves to be the lock."""
    if phone.look().screen == "passcode":
        back(phone)
    if phone.is_dark():
        phone.make(gestures.WAKE)
        phone.wait_until(lambda _: not phone.is_dark(), _WAKING_S)
    if phone.seen.screen != "lock":
        return False
    for _ in range(2):  # a screen that is always on only wakes at the first
        phone.make(gestures.UP)
        phone.wait_until(lambda now: now.screen != "lock" or says(now, EMERGENCY), _PAD_S)
        if phone.seen.screen != "lock" or says(phone.seen, EMERGENCY):
            break
    seen = phone.seen
    if seen.screen == "lock" and says(seen, EMERGENCY):
        raise PhoneError(
            "the phone asks for a pattern or a password, and only a PIN can be entered",
            "Unlock it by hand, or change its screen lock to a PIN.",
        )
    return seen.screen == "passcode"
