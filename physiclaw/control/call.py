"""One call under way, and `perform`: the only way from a tool to the body."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from physiclaw import body as motions
from physiclaw.clock import Clock
from physiclaw.control.contract import ActiveContract
from physiclaw.control.gesture import Gesture
from physiclaw.control.observer import Observer
from physiclaw.control.self_changes import SelfChanges
from physiclaw.control.stillness import Stillness, identifying_boxes
from physiclaw.control.targets import Aim, Target, resolve
from physiclaw.control.uncovering import clear_part, require_no_hidden_copy, uncovered
from physiclaw.control.views import View, Views
from physiclaw.control.watching import still_target
from physiclaw.errors import PhysiclawError
from physiclaw.journal.log import EventLog
from physiclaw.listing import Box, Diff, Listing, ScreenPoint
from physiclaw.platforms.ios.keyboard import is_return_key, shows_keys
from physiclaw.policy import row_swipes, thread_presses
from physiclaw.policy.approvals import Action, Approvals, Asker
from physiclaw.policy.redactor import Redactor
from physiclaw.policy.risk import Danger, Judge, Risk
from physiclaw.policy.vocabulary import load_word_lists
from physiclaw.settings import PolicySettings

# With this a call still ends within the 60 s that MCP clients allow.
_MOST_EXTRA_S = 12.0


@dataclass
class GateState:
    """What outlasts a call."""

    clock: Clock
    folder: Path
    policy: PolicySettings
    secrets: Mapping[str, str]
    paused: bool = False
    self_changes: SelfChanges = field(default_factory=SelfChanges)
    stillness: Stillness = field(default_factory=Stillness)

    def __post_init__(self) -> None:
        self.redact, self.journal = Redactor(self.secrets.values()), EventLog.journal(self.folder)
        self.approvals, self.views = Approvals(self.clock, self.redact), Views(self.journal)

    def require_not_paused(self) -> None:
        if self.paused:
            raise PhysiclawError("busy", "the rig is paused for a person", "Peek, or call resume.")


class ToolCall:
    """All that a tool is given. `check` raises once the call is cancelled or out of time."""

    def __init__(
        self,
        body: motions.Body,
        state: GateState,
        check: Callable[[], None],
        lease: str = "",
        contract: ActiveContract | None = None,
    ) -> None:
        self._body, self.state, self._check, self.contract = body, state, check, contract
        self.screen = Observer(
            body, state.clock, state.redact, state.self_changes, state.stillness, check
        )
        self.has_companion, self.asker = body.companion is not None, Asker(lease, [])
        self.secrets = {**state.secrets, **(contract.answers if contract else {})}
        self.entry: dict[str, Any] = {"call": secrets.token_hex(6)}
        """What each of its lines in the journal holds."""
        self.gestures: list[Gesture] = []
        self.effect: Diff | None = None
        """Of the step's latest gesture."""
        self.aimed: Aim | None = None
        self.screenshot: Listing | None = None
        self.shell_output: tuple[str, str] | None = None
        self.picture_before = b""
        self.mark: ScreenPoint | None = None
        """The touch that matters in that picture, if it is not the first."""
        self.extra_s = 0.0
        """More time for this call, as it has had to wait for the phone."""
        self.secret = False
        """A secret was entered, so nothing of this call may be recorded or pictured."""
        self.parts: list[dict[str, Any]] = []
        """A sequence's steps, each as its own entry in the journal would be."""
        self.private = False
        """It is code's own, in the owner's thread, where a secret may be an answer."""
        self.risky = False
        """A gesture that could spend or destroy, or that had to be approved, was allowed."""
        self._tool, self._step, self._risk = "", "", Risk.NONE
        self._approved: Action | None = None
        self._was_scrolled_clear = False

    def begin_step(self, tool: str, arguments: dict[str, Any], risk: Risk) -> None:
        """A call is one step, and a sequence has more within it. One approval covers a step."""
        self._step = f"{tool} {json.dumps(arguments, ensure_ascii=False)}"
        self.asker.calls = [*self.asker.calls[:1], self._step]
        self._tool, self._risk, self._approved, self.effect = tool, risk, None, None

    def look_first(self) -> Listing:
        """The look before a gesture."""
        seen = self.screen.look_before_acting()
        self.mention_late_effect()
        return seen

    def mention_late_effect(self) -> None:
        if note := self.state.self_changes.late_effect(self.screen.seen):
            self.screen.notes.append(note)

    def aim(self, target: Target, *, once_still: bool = True) -> Aim:
        """Look, and find the target in what is there now. A scroll need not wait for it to rest."""
        view, companion = self._view_of(target), self._body.companion
        load_word_lists()  # the first time this is slow, and would age the look
        if companion and target.words and once_still:  # a copy of them may be under the button
            self.state.clock.sleep(companion.opaque_s)
        self.look_first()
        # After this call's own gestures, a bare box is a place and not a row of the old listing.
        view = None if self.gestures and target.bbox else view
        find: Callable[[], Aim] = partial(resolve, target, view, self.screen)
        find = partial(still_target, find, self.screen, self.state.clock) if once_still else find
        if companion:
            aim = uncovered(target, find, self.screen, companion.button, self._uncover)
            require_no_hidden_copy(target, aim, companion.button, self.screen.seen)
        else:
            aim = find()
        self.aimed = self.aimed or aim
        return aim

    def place_of(self, target: Target) -> Box:
        """Of a second target, on the screen where the first was found. It need not be in reach."""
        box = resolve(target, None if target.bbox else self._view_of(target), self.screen).box
        if target.bbox and self._was_scrolled_clear:
            reason = "the page had to be scrolled, so the second box no longer means what it did"
            raise PhysiclawError("target", reason, "Choose both again from the listing.")
        return box

    def _view_of(self, target: Target) -> View | None:
        own = self.contract and self.contract.view
        return own if own and target.view in (None, own.name) else self.state.views.get(target.view)

    def _uncover(self, scroll: motions.Swipe) -> bool:
        """Whether the page moved. What the call then reports starts from there."""
        is_first = not self.gestures
        moved = bool(self.perform(Gesture(scroll, "scroll")).scrolled)
        self._was_scrolled_clear |= moved
        if moved and is_first:
            self.screen.first, self.picture_before = self.screen.seen, self.picture()
        if moved:
            self.screen.notes.append(
                "The page was scrolled, as a bar or AssistiveTouch was in the way."
            )
        return moved

    def in_reach(self, aim: Aim) -> Aim | None:
        """`aim`, or the part of it that AssistiveTouch leaves clear."""
        companion = self._body.companion
        if companion and companion.button.holds(*aim.box.centre):
            return clear_part(aim, companion.button)
        return aim

    @property
    def has_home_button(self) -> bool:
        return self._body.has_home_button

    @contextmanager
    def in_secret(self) -> Iterator[None]:
        self.secret = True
        with self._body.in_secret():
            yield

    def picture(self) -> bytes:
        """The screen as last seen: empty if it might show a secret. No other is given out."""
        return b"" if self.may_show_secret else self.screen.jpeg()

    @property
    def may_show_secret(self) -> bool:
        in_screenshot = self.screenshot and self.state.redact.may_show(self.screenshot)
        return self.secret or self.screen.shows_secret or bool(in_screenshot)

    def perform(self, gesture: Gesture, *, watch: bool = False) -> Diff:
        """Judge a gesture, record the intent, make it, and return its effect on the screen."""
        motion, screen, companion = gesture.motion, self.screen, self._body.companion
        self._check()
        self.state.require_not_paused()
        if not screen.first:
            self.look_first()
        self.mention_late_effect()
        if gesture.target and gesture.why == "press":
            gesture.target.require_in_reach()
        self._keep_secrets_off_network(motion)
        if self.private:
            thread_presses.refuse_if_risky(gesture, screen.unredacted, self.state.policy.words)
        else:
            self._permit(gesture)
        self._record_intent(gesture)
        if isinstance(motion, motions.Screenshot | motions.SetClipboard):
            assert companion, "the tools that need one are not offered without it"
            screen.acted()
            if isinstance(motion, motions.Screenshot):
                self.screenshot = companion.take_screenshot()
            else:
                with self._waiting_for_phone():
                    companion.set_clipboard(motion.text)
                screen.settle()
            return Diff()
        self.picture_before = self.picture_before if self.gestures else self.picture()
        # Other requests were about a screen that this gesture may take away.
        self.state.approvals.withdraw(lambda r: not (r.held or r.is_of(self.asker)))
        checked = motion
        if gesture.why == "press" and isinstance(motion, motions.Press | motions.Swipe):
            checked = replace(motion, expects=self._aimed_at(gesture))
        try:
            with screen.acting():
                self.shell_output = self._body.act(checked)
        except motions.TargetMovedError:
            if screen.has_changed(gesture.target.element if gesture.target else None):
                raise
            with screen.acting():  # only the film behind its words had moved, or the focus
                self._body.act(motion)
        if self.shell_output:
            return Diff()
        self.gestures.append(gesture)
        self.effect = Diff()
        if gesture.look_after:
            scrolls = gesture.why == "scroll" and isinstance(motion, motions.Swipe)
            self.effect = screen.effect(gesture.at, watch=watch, scrolls=scrolls)
        return self.effect

    def _keep_secrets_off_network(self, motion: object) -> None:
        """The Shortcuts speak plain HTTP. Only the owner's thread cannot be read without them."""
        if isinstance(motion, motions.SetClipboard) and self.secret:
            reason = "that text holds a secret, which would cross the network in clear"
            raise PhysiclawError("secret", reason, "Use type_text, which types it by keys.")
        if isinstance(motion, motions.Screenshot) and self.may_show_secret and not self.private:
            reason = "the screen may show a secret, and a screenshot crosses the network in clear"
            raise PhysiclawError("secret", reason, "Peek instead.")

    def _aimed_at(self, gesture: Gesture) -> tuple[Box, ...]:
        """A bare place stands for the words that the press was judged by."""
        seen, at = self.screen.unredacted, gesture.at
        if gesture.target and gesture.target.element:
            return identifying_boxes(gesture.target.element, seen)
        return tuple(e.bbox for e in seen.elements if at and e.label and e.bbox.holds(*at))

    @contextmanager
    def _waiting_for_phone(self) -> Iterator[None]:
        began, before, self.extra_s = self.state.clock.now(), self.extra_s, _MOST_EXTRA_S
        yield
        self.extra_s = min(_MOST_EXTRA_S, before + self.state.clock.now() - began)

    def _permit(self, gesture: Gesture) -> None:
        danger = self._danger_of(gesture)
        at_least = Risk.MEDIUM if gesture.why == "press" and gesture.at else Risk.NONE
        risk = Risk.HIGH if danger else max(self._risk, at_least)
        if risk < Risk[self.state.policy.approve.upper()] or self._already_approved(danger):
            self.risky |= bool(danger)
            return
        is_whole_step = gesture.kind == self._tool and isinstance(gesture.motion, motions.Press)
        what = str(gesture) if is_whole_step and gesture.target else self._step
        self._approved = action = Action(what, danger, gesture.at if danger or self.aimed else None)
        allowance = self.contract.allowance if self.contract else None
        if danger and allowance and "double" not in gesture.kind and allowance.spend(danger):
            note = f"The owner's allowance covered that; {allowance.left} is left."
            self.screen.notes.append(note)
        else:
            self.state.approvals.require(action, self.asker, self.screen, self.picture)
        self.risky = True

    def require_approval(self, danger: Danger) -> None:
        """For a step whose danger lies in none of its gestures alone."""
        if self.state.policy.approve != "never":
            action = Action(self._step, danger)
            self.state.approvals.require(action, self.asker, self.screen, self.picture)
        self.risky = True

    def _already_approved(self, danger: Danger | None) -> bool:
        if not (self._approved and danger):
            return bool(self._approved)
        # A button that has shown no effect is not pressed again on the same approval.
        moved_on = (self.effect and self.effect.changed) or shows_keys(self.screen.seen)
        return bool(moved_on and self._approved.danger and self._approved.danger.includes(danger))

    def _danger_of(self, gesture: Gesture) -> Danger | None:
        """Judged on the real words: the camera's, and a screenshot's if it is of this page."""
        listings, view, at = [self.screen.unredacted], self.state.views.get(), gesture.at
        if at and gesture.why == "key" and gesture.only_types(listings[0]):
            return None
        if view and view.screenshot and not view.seen.diff(self.screen.seen).changed:
            listings.append(view.screenshot)
        judges = [Judge(listing, self.state.policy.words) for listing in listings]
        dangers = [each.motion(gesture.motion, pressing=gesture.why == "press") for each in judges]
        if at and is_return_key(listings[0], at):
            dangers += [each.motion(motions.Chord(("enter",)), pressing=True) for each in judges]
        if gesture.why == "press" and isinstance(gesture.motion, motions.Swipe):
            dangers.append(row_swipes.danger_of(gesture.motion, listings[0]))
        return Danger.joined(list(filter(None, dangers)))

    def _record_intent(self, gesture: Gesture) -> None:
        """Where a secret's keys are, and how many, would give it away."""
        if not (self.secret and self.gestures):
            path = [[round(each, 4) for each in gesture.at]] if gesture.at else []
            intent = {} if self.secret else {"gesture": str(gesture), "path": path}
            self.state.journal.add(self.entry | {"intent": self.state.redact(intent)})
