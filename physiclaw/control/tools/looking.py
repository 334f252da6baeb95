"""Tools that change nothing on the screen."""

from __future__ import annotations

from functools import reduce
from typing import Literal, Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.control.tools.registry import BOTH, tool
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.gestures import Gesture, Screenshot
from physiclaw.listing import Box, Listing, quote
from physiclaw.listing.diff import boxes
from physiclaw.policy.danger import Risk

_STILL_S = 1.0


class Look(Arguments):
    image: bool = False
    """Also return the picture."""


class Peek(Look):
    anew: bool = False
    """Read again what has not changed, in case it was misread."""


class WaitFor(Arguments):
    label: Label | None = None
    """A whole label."""
    contains: Label | None = None
    """Or a part of one."""
    gone: bool = False
    screen: Literal["still", "changed"] | None = None
    """Or wait for the screen to come to rest, or to differ from the latest listing."""
    timeout_s: float = Field(default=10, ge=0, le=30)

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if sum(map(bool, (self.label, self.contains, self.screen))) != 1 or (
            self.screen and self.gone
        ):
            raise ValueError("give either label or contains, with or without gone; or give screen")
        return self

    @property
    def words(self) -> str:
        return self.label or self.contains or ""

    def is_over(self, listing: Listing) -> bool:
        if self.contains:  # what is covered has neither come nor gone
            return bool(listing.containing(self.contains, covered_too=self.gone)) != self.gone
        if self.gone:
            return not listing.showing(self.words, whole=True)
        return bool(listing.labelled(self.words))

    def failure(self, listing: Listing, when: str = "") -> PhysiclawError:
        reason = f"{quote(self.words)} is {'still' if self.gone else 'not'} on the screen{when}"
        if not self.gone and (why := listing.why_not_labelled(self.words)):
            reason += f" ({why})"
        return TargetError(reason, "See what is there.")


@tool(Risk.NONE, Peek, BOTH, effect="none")
def peek(call: ToolCall, given: Peek) -> Done:
    """List what is on the screen. It touches nothing."""
    call.screen.look(anew=given.anew)
    return Done("", listing="always")


@tool(Risk.NONE, Look, needs_shortcuts=True, effect="none")
def screenshot(call: ToolCall, _: Look) -> Done:
    """List the phone's own screenshot: exact, but slower than a peek, and apps can notice it."""
    call.perform(Gesture(Screenshot(), "system"))
    return Done("", listing="always")


def _wait_for_screen(call: ToolCall, wait: WaitFor) -> str:
    screen, clock = call.screen, call.clock
    ends, listed = clock.now() + wait.timeout_s, screen.last_listed
    last, since = screen.look(), clock.now()
    if wait.screen == "changed":
        if not screen.wait_until(lambda now: (listed or last).diff(now).changed, wait.timeout_s):
            raise TargetError(
                f"the screen did not change in {wait.timeout_s:g} s", "Try another way."
            )
        screen.settle()
        return "the screen has changed"
    while clock.now() - since < _STILL_S:
        clock.sleep(_STILL_S / 5)
        if changes := boxes(last.diff(screen.look())):
            last, since = screen.seen, clock.now()
            if since > ends:
                where = f"at {reduce(Box.union, changes)} after {wait.timeout_s:g} s"
                raise TargetError(f"the screen was still changing {where}", "Wait for a label.")
    return "the screen is still"


@tool(Risk.NONE, WaitFor, BOTH, effect="none")
def wait_for(call: ToolCall, wait: WaitFor) -> str:
    """Wait for a label to come or go, or for the screen."""
    if wait.screen:
        return _wait_for_screen(call, wait)
    screen, clock = call.screen, call.clock
    deadline = clock.now() + wait.timeout_s
    while True:
        if not screen.wait_until(wait.is_over, deadline - clock.now()):
            raise wait.failure(screen.seen, f" after {wait.timeout_s:g} s")
        if wait.gone and screen.wait_until(lambda now: not wait.is_over(now), _STILL_S):
            continue  # a label that pulses has not gone
        # It may have been caught as it faded in. A label that only passed by has still shown.
        if screen.seen == screen.first or wait.is_over(screen.settle()):
            return f"{quote(wait.words)} is {'gone' if wait.gone else 'there'}"
        if not wait.gone:
            return f"{quote(wait.words)} showed for a moment, and has gone again"


@tool(Risk.NONE, Arguments, BOTH, effect="harmless")
def pause(call: ToolCall, _: Arguments) -> str:
    """Keep out of the way and refuse gestures until resume, while a person solves a captcha."""
    call.set_paused(True)
    return "paused"


@tool(Risk.NONE, Arguments, BOTH, effect="harmless")
def resume(call: ToolCall, _: Arguments) -> str:
    """Take a fresh look, and allow gestures again."""
    call.screen.look()
    call.set_paused(False)
    return "resumed"
