"""Decide whether a call may make a gesture: at once, out of an allowance, or once approved."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from physiclaw.errors import PhysiclawError
from physiclaw.gestures import Chord, Gesture, Press, Screenshot, SetClipboard, Swipe
from physiclaw.listing import Diff, Listing
from physiclaw.listing.names import UNREADABLE
from physiclaw.platforms.platform import Platform
from physiclaw.policy import row_swipes, thread_presses
from physiclaw.policy.allowance import Allowance
from physiclaw.policy.approvals import Action, Approvals, Asker, Screen
from physiclaw.policy.danger import Danger, Risk
from physiclaw.policy.risk import Judge
from physiclaw.policy.secrets import CallSecrets
from physiclaw.settings import PolicySettings


def _without_unreadable(listing: Listing) -> Listing:
    return replace(listing, elements=tuple(e for e in listing.elements if e.name != UNREADABLE))


def danger_of(
    gesture: Gesture, readings: Sequence[Listing], platform: Platform, own_words: Sequence[str]
) -> Danger | None:
    at, keyboard = gesture.at, platform.keyboard(readings[0])
    if at and gesture.why == "key":
        on_pad = any(key.bbox.holds(*at) for key in platform.keypad(readings[0]).values())
        if on_pad or (keyboard and at in (*keyboard.typing_keys, *gesture.typing_keys)):
            return None
    if gesture.why == "system" and readings[0].screen == "switcher":  # a card's print is tiny
        readings = [_without_unreadable(listing) for listing in readings]
    judges = [Judge(listing, own_words) for listing in readings]
    dangers = [each.motion(gesture.motion, pressing=gesture.why == "press") for each in judges]
    if at and keyboard and keyboard.return_key.holds(*at):
        dangers += [each.motion(Chord(("enter",)), pressing=True) for each in judges]
    if gesture.why == "press" and isinstance(gesture.motion, Swipe):
        dangers.append(row_swipes.danger_of(gesture.motion, readings[0]))
    return Danger.joined(list(filter(None, dangers)))


@dataclass
class Permit:
    """Of one call. One that `is_chat` is code's own, in the owner's thread."""

    settings: PolicySettings
    platform: Platform
    approvals: Approvals
    asker: Asker
    allowance: Allowance | None
    secrets: CallSecrets
    screen: Screen
    is_chat: bool
    is_risky: bool = False
    """A gesture that could spend or destroy, or that had to be approved, was allowed."""
    _tool: str = ""
    _step: str = ""
    _risk: Risk = Risk.NONE
    _approved: Action | None = None
    _has_moved_on: bool = False
    """The latest gesture was seen to change the screen."""

    def begin_step(self, tool: str, arguments: Mapping[str, Any], risk: Risk) -> None:
        """A call is one step, and a sequence has more within it. One approval covers a step."""
        self._step = f"{tool} {json.dumps(arguments, ensure_ascii=False)}"
        self.asker.calls = [*self.asker.calls[:1], self._step]
        self._tool, self._risk, self._approved = tool, risk, None

    def saw_effect(self, effect: Diff) -> None:
        self._has_moved_on = effect.changed

    def require(self, gesture: Gesture) -> None:
        """Return only if it may be made."""
        has_moved_on, self._has_moved_on = self._has_moved_on, False
        self._keep_secrets_off_network(gesture)
        readings = self.screen.readings
        if self.is_chat:
            thread_presses.refuse_if_risky(gesture, readings[0], self.settings.words)
            return
        danger = danger_of(gesture, readings, self.platform, self.settings.words)
        at_least = Risk.MEDIUM if gesture.why == "press" and gesture.at else Risk.NONE
        risk = Risk.HIGH if danger else max(self._risk, at_least)
        if risk < Risk[self.settings.approve.upper()] or self._is_approved(danger, has_moved_on):
            self.is_risky |= bool(danger)
            return
        is_whole_step = gesture.kind == self._tool and isinstance(gesture.motion, Press)
        what = str(gesture) if is_whole_step and gesture.target else self._step
        at = gesture.at if danger or gesture.target else None
        self._approved = action = Action(what, danger, at)
        allowance = self.allowance
        if danger and allowance and "double" not in gesture.kind and allowance.spend(danger):
            self.screen.note(f"The owner's allowance covered that; {allowance.left} is left.")
        else:
            self.approvals.require(action, self.asker, self.screen)
        self.is_risky = True

    def require_approval(self, danger: Danger) -> None:
        """For a step whose danger lies in none of its gestures alone."""
        if self.settings.approve != "never":
            self.approvals.require(Action(self._step, danger), self.asker, self.screen)
        self.is_risky = True

    def _is_approved(self, danger: Danger | None, has_moved_on: bool) -> bool:
        if not (self._approved and danger):
            return bool(self._approved)
        # A button that has shown no effect is not pressed again on the same approval.
        seen = self.screen.seen
        may_go_on = has_moved_on or self.platform.keyboard(seen) or self.platform.keypad(seen)
        return bool(may_go_on and self._approved.danger and self._approved.danger.includes(danger))

    def _keep_secrets_off_network(self, gesture: Gesture) -> None:
        """The Shortcuts speak plain HTTP. Only the owner's thread cannot be read without them."""
        if isinstance(gesture.motion, SetClipboard) and self.secrets.is_entering:
            reason = "that text holds a secret, which would cross the network in clear"
            raise PhysiclawError("secret", reason, "Use type_text, which types it by keys.")
        is_screenshot = isinstance(gesture.motion, Screenshot)
        if is_screenshot and self.screen.may_show_secret and not self.is_chat:
            reason = "the screen may show a secret, and a screenshot crosses the network in clear"
            raise PhysiclawError("secret", reason, "Peek instead.")
