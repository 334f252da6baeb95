"""A secret goes unasked only into a keypad, or a field that is seen to mask it."""

from __future__ import annotations

from physiclaw.control.tools.fields import shows_dots
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.keys import ON_KEYS, press_backspace, press_keys
from physiclaw.errors import PhysiclawError, TypingError
from physiclaw.listing import Box
from physiclaw.listing.diff import boxes
from physiclaw.policy.danger import Danger

# With these, a call still ends within the 180 s that our own client allows.
LONGEST_SECRET, _KEY_S = 64, 1.7
# They stand taller than any dot.
_TRIAL_LETTERS, _TRIAL_DIGITS = "hp", "47"
UNMASKED = Danger((), why="the field was not seen to mask the secret, so a caller may read it")


def require_typable(secret: str, method: str) -> None:
    """A paste would cross the network in clear."""
    if method == "paste":
        raise PhysiclawError("secret", "a secret is never pasted", "Leave out `method`.")
    if not set(secret) <= ON_KEYS or len(secret) > LONGEST_SECRET:
        reason = f"a secret is typed by keys, and may have up to {LONGEST_SECRET} ASCII characters"
        raise PhysiclawError("secret", reason, "Enter it by hand.")


def permit_secret(call: ToolCall, secret: str, caret: Box | None) -> None:
    """Into a keypad or a field that masks it; or else the owner is asked."""
    call.allow_more_time(_KEY_S * len(secret))
    if not call.screen.keyboard:
        if call.screen.takes_keys:  # a keypad
            return
        reason = "no keyboard or keypad shows, so nothing was typed"
        raise TypingError(reason, "Name the field in `into`.")
    if not (caret and _masks(call, _TRIAL_DIGITS if secret.isdecimal() else _TRIAL_LETTERS)):
        call.require_approval(UNMASKED)


def _masks(call: ToolCall, trial: str) -> bool:
    """Type two characters that are no secret, see how they show, and delete them."""
    screen = call.screen
    before = screen.unredacted
    press_keys(call, trial)
    diff = before.diff(screen.unredacted)
    floor = screen.keyboard.top if screen.keyboard else 1
    if not any(box.y < floor for box in boxes(diff)):
        return False  # the field took neither, so there is nothing to delete
    is_read = any(trial in e.label.casefold() for e in diff.appeared if e.bbox.y < floor)
    is_masked = not is_read and shows_dots(call)
    press_backspace(call, len(trial))
    return is_masked
