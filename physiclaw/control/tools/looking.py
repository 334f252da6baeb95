"""Tools that change nothing on the screen."""

from __future__ import annotations

from pydantic import Field

from physiclaw.body import Screenshot
from physiclaw.control.call import Call, Gesture
from physiclaw.control.risk import Risk
from physiclaw.control.targets import Arguments, Label
from physiclaw.control.tools.registry import BOTH, tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Listing, quote


class Look(Arguments):
    image: bool = False
    """Also return the picture."""


class Peek(Look):
    anew: bool = False
    """Read again what has not changed, in case it was misread."""


class WaitFor(Arguments):
    label: Label
    gone: bool = False
    """Wait for the label to go instead."""
    timeout_s: float = Field(default=10, ge=0, le=30)

    def is_over(self, listing: Listing) -> bool:
        return bool(listing.showing(self.label, whole=True)) != self.gone

    def failure(self, when: str = "") -> PhysiclawError:
        reason = f"{quote(self.label)} is {'still' if self.gone else 'not'} on the screen{when}"
        return PhysiclawError("target", reason, "Peek to see what is there.")


@tool(Risk.NONE, Peek, BOTH, effect="none")
def peek(call: Call, given: Peek) -> str:
    """List what is on the screen. It touches nothing."""
    call.screen.look(anew=given.anew)
    return ""


@tool(Risk.NONE, Look, needs_companion=True, effect="none")
def screenshot(call: Call, _: Look) -> str:
    """List the phone's own screenshot: exact, but slower than a peek, and apps can notice it."""
    call.perform(Gesture(Screenshot(), "system"))
    return ""


@tool(Risk.NONE, WaitFor, BOTH, effect="none")
def wait_for(call: Call, wait: WaitFor) -> str:
    """Wait until a label is on the screen, or has gone from it."""
    screen, clock = call.screen, call.state.clock
    deadline = clock.now() + wait.timeout_s
    while True:
        if not screen.wait_until(wait.is_over, deadline - clock.now()):
            raise wait.failure(f" after {wait.timeout_s:g} s")
        # It may have been caught as it faded in. A label that only passed by has still shown, but
        # one that blinked off has not gone.
        if screen.seen == screen.first or wait.is_over(screen.settle()):
            break
        if not wait.gone:
            return f"{quote(wait.label)} showed for a moment, and has gone again"
    return f"{quote(wait.label)} is {'gone' if wait.gone else 'there'}"


@tool(Risk.NONE, Arguments, BOTH, effect="harmless")
def pause(call: Call, _: Arguments) -> str:
    """Keep out of the way and refuse gestures until resume, while a person solves a captcha."""
    call.state.paused = True
    call.screen.retreat()
    return "paused"


@tool(Risk.NONE, Arguments, BOTH, effect="harmless")
def resume(call: Call, _: Arguments) -> str:
    """Take a fresh look, and allow gestures again."""
    call.screen.look()
    call.state.paused = False
    return "resumed"
