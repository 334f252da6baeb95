"""Judge the presses with which code works the owner's thread.

A chat's messages, our own questions among them, say nothing of what a press does. So only the
control itself is judged, or a dialog in front. Nobody can be asked from there.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from physiclaw.errors import PhoneError
from physiclaw.gestures import Gesture
from physiclaw.listing import Listing, Rect
from physiclaw.policy.approvals import Action
from physiclaw.policy.risk import Judge

# From a control's words to its edge, in fractions of the screen.
_ACROSS, _DOWN = 0.03, 0.014


def refuse_if_risky(gesture: Gesture, seen: Listing, own_words: Sequence[str]) -> None:
    if not (at := gesture.at) or gesture.why in ("key", "scroll") or gesture.in_field:
        return
    rows = [e for e in seen.elements if e.blocked != "covered"]
    is_veiled = any(e.label[1:] and e.blocked == "covered" for e in seen.elements)
    if not (has_dialog := is_veiled or seen.screen == "alert"):
        around = Rect(at.x - _ACROSS, at.y - _DOWN, at.x + _ACROSS, at.y + _DOWN)
        rows = [e for e in rows if e.bbox.overlap(around) and gesture.why == "press"]
        if gesture.target and (control := gesture.target.element) and control.label:
            rows = [e for e in rows if e.label == control.label] or rows  # a menu lies over words
    judge = Judge(replace(seen, elements=tuple(rows)), own_words)
    danger = judge.motion(gesture.motion, pressing=gesture.why == "press")
    # The owner's name is in no language that the policy knows.
    if danger and (has_dialog or not danger.why):
        reason = f"this needs approval, so it was not done: {Action(str(gesture), danger)}"
        raise PhoneError(reason, "Look at the phone, and close what is in front.")
