"""Unlocking, without giving the passcode to an app or locking the owner out."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from physiclaw.body import Press
from physiclaw.control.call import Call, Gesture
from physiclaw.control.risk import Risk
from physiclaw.control.targets import Arguments
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.system import SWIPE_HOME
from physiclaw.control.tools.text import press_keys, secret_named
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.platforms import ios

_MOST_FAILURES = 2
# The system's pad goes after about 8 s without a touch. An app's stays.
_FACE_ID_S, _PAD_GONE_S = 6, 12


class _Failures(BaseModel):
    version: Literal[1] = 1
    count: int = 0


def _bring_up_pad(call: Call) -> bool:
    """A pad is trusted only if our swipe home brings it up, and another does not leave it."""
    screen = call.screen
    screen.wait_until(lambda now: not ios.asks_for_passcode(now), _PAD_GONE_S)
    if screen.is_dark():
        call.perform(Gesture(Press(ios.CLEAR_OF_KEYS), "system"))
    if ios.asks_for_passcode(screen.seen):
        reason = "a passcode pad was already showing, and may be an app's, so nothing was typed"
        raise PhysiclawError(
            "phone", reason, "If the phone is locked, let it sleep and call again."
        )
    if not ios.looks_locked(screen.seen):
        return False
    call.perform(SWIPE_HOME)
    if not screen.wait_until(ios.asks_for_passcode, _FACE_ID_S):
        return False
    call.perform(SWIPE_HOME)  # the first may have unlocked the phone, and uncovered an app's pad
    return screen.wait_until(ios.asks_for_passcode, _FACE_ID_S)


@tool(Risk.MEDIUM)
def unlock_phone(call: Call, _: Arguments) -> str:
    """Wake the phone and enter its passcode, if it is locked."""
    path, screen = call.state.folder / "unlock.json", call.screen
    failures = (read_record(path, _Failures, "unlock", "Delete the file.") or _Failures()).count

    def count(number: int) -> None:
        write_atomically(path, _Failures(count=number).model_dump_json().encode())

    if _bring_up_pad(call):
        if failures >= _MOST_FAILURES:
            raise PhysiclawError(
                "unlock",
                "the passcode has failed twice, and will not be tried again",
                "Correct PHYSICLAW_SECRET_PASSCODE, unlock the phone by hand, and call this again.",
            )
        passcode, before = secret_named(call, "passcode"), len(call.gestures)
        count(failures + 1)  # first, so that a crash half-way counts too
        try:
            with call.in_secret():
                press_keys(call, passcode, reshuffles=False)
        except PhysiclawError as error:
            if len(call.gestures) == before and error.phase != "arm":  # that may have pressed
                count(failures)
            raise
    if ios.looks_locked(screen.seen) or screen.is_dark():
        recovery = "Look at it, and check PHYSICLAW_SECRET_PASSCODE."
        raise PhysiclawError("unlock", "the phone is still locked", recovery)
    count(0)
    if call.gestures == [SWIPE_HOME]:
        return "unlocked with no passcode, or left an app that looked like the lock screen"
    return "unlocked" if call.gestures else "the phone was not locked"
