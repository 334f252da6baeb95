"""`perform`: the only way from a tool to the body. It judges, records, acts and observes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from physiclaw.body import Body, TargetMovedError
from physiclaw.control.deadline import Deadline
from physiclaw.control.effect import effect_of
from physiclaw.control.observer import Observer
from physiclaw.control.state import GateState
from physiclaw.control.stillness import identifying_boxes
from physiclaw.gestures import Gesture, Motion, MoveButton, OnButton, Press, Screenshot, Swipe
from physiclaw.listing import Box, Diff, Listing
from physiclaw.policy.permit import Permit


@dataclass
class Performed:
    gesture: Gesture
    picture_before: bytes
    """Only of a call's first gesture, and of one that `is_main`."""
    effect: Diff = field(default_factory=Diff)
    app: str = ""
    """The one that it opened."""


def _app_pressed(gesture: Gesture, before: Listing) -> str:
    """On the home screen, by its name or by the icon above that."""
    if before.screen != "home" or gesture.kind != "tap" or not gesture.target:
        return ""
    box = gesture.target.box
    names = (e for e in before.elements if e.label and box.left < e.bbox.x < box.right)
    return next((e.label for e in names if box.top < e.bbox.y < box.bottom + box.height / 2), "")


@dataclass
class Performer:
    """Of one call."""

    _body: Body
    _state: GateState
    _screen: Observer
    _permit: Permit
    _deadline: Deadline
    _record_intent: Callable[[Gesture], None]
    done: list[Performed] = field(default_factory=list)
    shell_output: tuple[str, str] | None = None
    """How a command ended, and what it printed."""

    def perform(self, gesture: Gesture) -> Diff:
        """Make a gesture if it is allowed, and return its effect on the screen."""
        self._judge(gesture)
        self._record_intent(gesture)
        if isinstance(gesture.motion, OnButton):
            self._run_shortcut(gesture.motion)
            return Diff()
        picture = self._screen.picture() if gesture.is_main or not self.done else b""
        self._act(gesture, gesture.motion)
        if self.shell_output:
            return Diff()
        self.done.append(performed := Performed(gesture, picture))
        if gesture.look_after:
            before = self._screen.seen
            performed.effect = effect_of(gesture, self._screen, self._body, self._state)
            if performed.effect.changed and self._screen.seen.screen != "home":
                performed.app = gesture.opens or _app_pressed(gesture, before)
            self._permit.saw_effect(performed.effect)
        return performed.effect

    def _judge(self, gesture: Gesture) -> None:
        self._deadline.check()
        self._state.require_not_paused()
        if not self._screen.first:
            self._screen.look_again()
        self._screen.mention_late_effect()
        if gesture.target and gesture.why == "press":
            gesture.target.require_in_reach()
        self._permit.require(gesture)

    def _run_shortcut(self, motion: OnButton) -> None:
        shortcuts = self._body.shortcuts
        assert shortcuts, "the tools that need them are not offered without them"
        self._state.acted()
        if isinstance(motion, Screenshot):
            self._screen.screenshot = shortcuts.take_screenshot()
        elif isinstance(motion, MoveButton):
            shortcuts.move_button()
            self._screen.settle()
        else:
            with self._deadline.waiting_for_phone():
                shortcuts.set_clipboard(motion.text)
            self._screen.settle()

    def _act(self, gesture: Gesture, motion: Motion) -> None:
        # Other requests were about a screen that this gesture may take away.
        self._state.approvals.withdraw(lambda r: not (r.held or r.is_of(self._permit.asker)))
        checked = motion
        if gesture.why == "press" and isinstance(motion, Press | Swipe):
            checked = replace(motion, expects=self._aimed_at(gesture))
        try:
            self._order(checked)
        except TargetMovedError:
            if self._has_changed(gesture):
                raise
            self._order(motion)  # only the film behind its words had moved, or the focus

    def _order(self, motion: Motion) -> None:
        """What changes from here on is our doing, unless the press is called off for it."""
        is_ours = True
        try:
            self.shell_output = self._body.act(motion)
        except TargetMovedError:
            is_ours = False
            raise
        finally:
            if is_ours:
                self._state.acted()

    def _aimed_at(self, gesture: Gesture) -> tuple[Box, ...]:
        """A bare place stands for the words that the press was judged by."""
        seen, at = self._screen.unredacted, gesture.at
        if gesture.target and gesture.target.element:
            return identifying_boxes(gesture.target.element, seen)
        return tuple(e.bbox for e in seen.elements if at and e.label and e.bbox.holds(*at))

    def _has_changed(self, gesture: Gesture) -> bool:
        """Look again: at the rows, and for a target with no words at the pixels too."""
        element = gesture.target.element if gesture.target else None
        diff = self._screen.seen.diff(self._screen.look())
        return (replace(diff, repainted=()) if element and element.label else diff).changed
