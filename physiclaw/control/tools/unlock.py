"""Unlocking, without ever locking the owner out."""

from __future__ import annotations

import re
from typing import Literal

from pydantic import BaseModel

from physiclaw.control.policy import Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Arguments
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.system import swipe_home
from physiclaw.control.tools.text import keypad, press_keys
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.listing import Listing, ScreenPoint

_MOST_FAILURES = 2
_FACE_ID_S = 6
_PROMPT = re.compile(r"enter ?passcode|输入密码|輸入密碼", re.IGNORECASE)
_HINT = re.compile(
    r"swipe ?up ?to|iphone ?(is ?)?(unavailable|disabled)|向上轻扫|不可用", re.IGNORECASE
)


class _Failures(BaseModel):
    version: Literal[1] = 1
    count: int = 0


def _asks_for_passcode(listing: Listing) -> bool:
    return any(_PROMPT.search(e.label) for e in listing.elements) and len(keypad(listing)) >= 8


def _locked(listing: Listing) -> bool:
    return _asks_for_passcode(listing) or any(
        _HINT.search(e.label) or (re.fullmatch(r"\d\d?:\d\d", e.label) and e.bbox.height > 0.06)
        for e in listing.elements
    )


@tool(Risk.MEDIUM)
def unlock_phone(session: Session, _: Arguments) -> str:
    """Wake the phone and enter its passcode, if it is locked."""
    path = session.shared.folder / "unlock.json"
    failures = read_record(path, _Failures, "unlock", "Delete the file.") or _Failures()

    def count(number: int) -> None:
        write_atomically(path, _Failures(count=number).model_dump_json().encode())

    session.look()
    if session.phone.is_dark():
        session.press_key(ScreenPoint(0.5, 0.3), look=True)  # clear of every key
    if _locked(session.seen) and not _asks_for_passcode(session.seen):
        swipe_home(session)
        session.wait_until(_asks_for_passcode, _FACE_ID_S)
    if _asks_for_passcode(session.seen):
        if failures.count >= _MOST_FAILURES:
            raise PhysiclawError(
                "unlock",
                "the passcode has failed twice, and will not be tried again",
                "Correct PHYSICLAW_SECRET_PASSCODE, unlock the phone by hand, and call this again.",
            )
        with session.entering("passcode") as passcode:
            count(failures.count + 1)  # first, so that a crash half-way counts too
            press_keys(session, passcode, reshuffles=False)
    if _locked(session.seen) or session.phone.is_dark():
        raise PhysiclawError(
            "unlock",
            "the phone is still locked",
            "Look at it, and check PHYSICLAW_SECRET_PASSCODE.",
        )
    count(0)
    return "unlocked" if session.touched else "the phone was not locked"
