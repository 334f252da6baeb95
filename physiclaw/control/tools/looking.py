"""Tools that change nothing on the screen."""

from __future__ import annotations

from pydantic import Field

from physiclaw.control.policy import Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Arguments, Label
from physiclaw.control.tools.registry import BOTH, tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import quote


class Look(Arguments):
    image: bool = False
    """Also return the picture."""


class WaitFor(Arguments):
    label: Label
    gone: bool = False
    """Wait for the label to go instead."""
    timeout_s: float = Field(default=10, ge=0, le=30)


@tool(Risk.NONE, Look, BOTH)
def peek(session: Session, _: Look) -> str:
    """List what is on the screen. It touches nothing."""
    session.look()
    return ""


@tool(Risk.NONE, Look)
def screenshot(session: Session, _: Look) -> str:
    """List the phone's own screenshot: exact, but slower than a peek, and apps can notice it."""
    if session.shared.paused:
        raise PhysiclawError("busy", "the rig is paused for a person", "Peek, or call resume.")
    session.take_screenshot()
    return ""


@tool(Risk.NONE, WaitFor, BOTH)
def wait_for(session: Session, wait: WaitFor) -> str:
    """Wait until a label is on the screen, or has gone from it."""
    name = quote(wait.label)
    if session.wait_until(
        lambda now: bool(now.showing(wait.label, whole=True)) != wait.gone, wait.timeout_s
    ):
        return f"{name} is {'gone' if wait.gone else 'there'}"
    reason = f"{name} is {'still' if wait.gone else 'not'} on the screen after {wait.timeout_s:g} s"
    raise PhysiclawError("target", reason, "Peek to see what is there.")


@tool(Risk.NONE, Arguments, BOTH)
def pause(session: Session, _: Arguments) -> str:
    """Keep out of the way and refuse gestures until resume, while a person solves a captcha."""
    session.shared.paused = True
    session.body.retreat()
    return "paused"


@tool(Risk.NONE, Arguments, BOTH)
def resume(session: Session, _: Arguments) -> str:
    """Take a fresh look, and allow gestures again."""
    session.look()
    session.shared.paused = False
    return "resumed"
