"""Unlocking, without giving the passcode to an app or locking the owner out."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from physiclaw.control.arguments import Arguments
from physiclaw.control.call import ToolCall
from physiclaw.control.tools.keys import missing_key, press_key
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.secret_entry import secret_named
from physiclaw.control.tools.system import make, require_swipes
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.listing import Listing
from physiclaw.platforms.ios import gestures, lock
from physiclaw.policy.risk import Risk

_MOST_FAILURES = 2
_WAKING_S = 2


class _Failures(BaseModel):
    version: Literal[1] = 1
    count: int = 0


def _is_open(listing: Listing) -> bool:
    """A screen on its way from the lock to the pad is neither, and proves nothing."""
    return listing.screen == "home" or lock.has_status_clock(listing)


def _swipe_for_pad(call: ToolCall) -> bool:
    make(call, gestures.HOME)
    call.screen.wait_until(lambda now: now.screen == "passcode" or _is_open(now), lock.FACE_ID_S)
    return call.screen.seen.screen == "passcode"


def _bring_up_pad(call: ToolCall) -> bool:
    """A pad is trusted only if our swipe brings it up from a screen that proves to be the lock."""
    screen = call.screen
    screen.wait_until(lambda now: now.screen != "passcode", lock.PAD_GONE_S)
    if screen.is_dark():
        make(call, gestures.WAKE)
        screen.wait_until(lambda _: not screen.is_dark(), _WAKING_S)
    if screen.seen.screen == "passcode":
        reason = "a passcode pad was already showing, and may be an app's, so nothing was typed"
        raise PhysiclawError(
            "phone", reason, "If the phone is locked, let it sleep and call again."
        )
    # An Always-On display can be bright enough to pass for awake. The first swipe then wakes it.
    if not any(screen.seen.screen == "lock" and _swipe_for_pad(call) for _ in range(2)):
        return False
    # That may have unlocked the phone, and uncovered an app's pad. Another swipe leaves an app,
    # and only cancels the system's pad.
    make(call, gestures.HOME)
    now = call.screen.seen.screen
    return now == "passcode" or (now == "lock" and _swipe_for_pad(call))


def _enter(call: ToolCall, passcode: str) -> None:
    """The pad does not last long enough to look again after each key."""
    keys = lock.passcode_keys(call.screen.unredacted)
    if not set(passcode) <= set(keys):
        raise missing_key(0)
    for number, digit in enumerate(passcode, 1):
        press_key(call, keys[digit], look=number == len(passcode))


@tool(Risk.MEDIUM)
def unlock_phone(call: ToolCall, _: Arguments) -> str:
    """Wake the phone and enter its passcode, if it is locked."""
    require_swipes(call)
    path, screen = call.state.folder / "unlock.json", call.screen
    failures = (read_record(path, _Failures, "unlock", "Delete the file.") or _Failures()).count

    def count(number: int) -> None:
        write_atomically(path, _Failures(count=number).model_dump_json().encode())

    if _bring_up_pad(call):
        if failures >= _MOST_FAILURES:
            raise PhysiclawError(
                "unlock",
                "the passcode has failed twice, and will not be tried again",
                "Correct the secret `passcode`, unlock the phone by hand, and call this again.",
            )
        passcode, before = secret_named(call, "passcode"), len(call.gestures)
        count(failures + 1)  # first, so that a crash half-way counts too
        try:
            with call.in_secret():
                _enter(call, passcode)
        except PhysiclawError as error:
            if len(call.gestures) == before and error.phase != "arm":  # that may have pressed
                count(failures)
            raise
    if screen.seen.screen in ("lock", "passcode") or screen.is_dark():
        recovery = "Look at it, and check the secret `passcode`."
        raise PhysiclawError("unlock", "the phone is still locked", recovery)
    if call.gestures and not screen.wait_until(_is_open, _WAKING_S):
        return "the lock screen has gone, but no status bar shows that the phone is unlocked"
    count(0)
    if [gesture.motion for gesture in call.gestures] == [gestures.HOME]:
        return "unlocked with no passcode, or left an app that looked like the lock screen"
    return "unlocked" if call.gestures else "the phone was not locked"
