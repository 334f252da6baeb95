"""Unlocking, without giving the passcode to an app or locking the owner out."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from physiclaw.control.arguments import Arguments
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.keys import press_key
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.system import CallNavigator
from physiclaw.control.tools.typist import missing_key
from physiclaw.errors import ArmError, PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.listing import Listing
from physiclaw.policy.danger import Risk

_MOST_FAILURES = 2
_WAKING_S = 2


class _Failures(BaseModel):
    version: Literal[1] = 1
    count: int = 0


def _enter(call: ToolCall, passcode: str) -> None:
    """The pad does not last long enough to look again after each key."""
    keys = call.phone.passcode_keys(call.screen.unredacted)
    if not set(passcode) <= set(keys):
        raise missing_key(0)
    for number, digit in enumerate(passcode, 1):
        press_key(call, keys[digit], look=number == len(passcode))
    if "Enter" in keys and call.screen.seen.screen == "passcode":
        press_key(call, keys["Enter"])


@tool(Risk.MEDIUM)
def unlock_phone(call: ToolCall, _: Arguments) -> str:
    """Wake the phone and enter its passcode, if it is locked."""
    path, screen = call.folder / "unlock.json", call.screen
    failures = (read_record(path, _Failures, "unlock", "Delete the file.") or _Failures()).count

    def count(number: int) -> None:
        write_atomically(path, _Failures(count=number).model_dump_json().encode())

    def is_open(listing: Listing) -> bool:
        return listing.screen == "home" or call.phone.shows_status_bar(listing)

    if call.phone.bring_up_pad(CallNavigator(call)):
        if failures >= _MOST_FAILURES:
            raise PhysiclawError(
                "unlock",
                "the passcode has failed twice, and will not be tried again",
                "Correct the secret `passcode`, unlock the phone by hand, and call this again.",
            )
        passcode, before = call.secrets.named("passcode"), len(call.gestures)
        count(failures + 1)  # first, so that a crash half-way counts too
        try:
            with call.in_secret():
                _enter(call, passcode)
        except PhysiclawError as error:
            may_have_pressed = isinstance(error, ArmError)
            if len(call.gestures) == before and not may_have_pressed:
                count(failures)
            raise
    if screen.seen.screen in ("lock", "passcode") or screen.is_dark():
        recovery = "Look at it, and check the secret `passcode`."
        raise PhysiclawError("unlock", "the phone is still locked", recovery)
    if not (is_open(screen.seen) or screen.wait_until(is_open, _WAKING_S)):
        lock = "the lock screen has gone" if call.gestures else "no lock screen was recognised"
        return f"{lock}, but no status bar shows that the phone is unlocked"
    count(0)
    if [gesture.kind for gesture in call.gestures] == ["swipe"]:
        return "unlocked with no passcode, or left an app that looked like the lock screen"
    return "unlocked" if call.gestures else "the phone was not locked"
