"""Tools that change nothing on the screen."""

from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.registry import BOTH, tool
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.gestures import Gesture, Screenshot
from physiclaw.listing import Listing, quote
from physiclaw.policy.danger import Risk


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
    """Wait for the label to go instead."""
    timeout_s: float = Field(default=10, ge=0, le=30)

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if bool(self.label) == bool(self.contains):
            raise ValueError("give either label or contains")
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
        return TargetError(reason, "Peek to see what is there.")


@tool(Risk.NONE, Peek, BOTH, effect="none")
def peek(call: ToolCall, given: Peek) -> str:
    """List what is on the screen. It touches nothing."""
    call.screen.look(anew=given.anew)
    return ""


@tool(Risk.NONE, Look, needs_shortcuts=True, effect="none")
def screenshot(call: ToolCall, _: Look) -> str:
    """List the phone's own screenshot: exact, but slower than a peek, and apps can notice it."""
    call.perform(Gesture(Screenshot(), "system"))
    return ""


@tool(Risk.NONE, WaitFor, BOTH, effect="none")
def wait_for(call: ToolCall, wait: WaitFor) -> str:
    """Wait until a label is on the screen, or has gone from it."""
    screen, clock = call.screen, call.clock
    deadline = clock.now() + wait.timeout_s
    while True:
        if not screen.wait_until(wait.is_over, deadline - clock.now()):
            raise wait.failure(screen.seen, f" after {wait.timeout_s:g} s")
        # It may have been caught as it faded in. A label that only passed by has still shown, but
        # one that blinked off has not gone.
        if screen.seen == screen.first or wait.is_over(screen.settle()):
            break
        if not wait.gone:
            return f"{quote(wait.words)} showed for a moment, and has gone again"
    return f"{quote(wait.words)} is {'gone' if wait.gone else 'there'}"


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
