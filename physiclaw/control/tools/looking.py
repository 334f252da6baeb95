"""Tools that change nothing on the phone."""

from __future__ import annotations

from pydantic import Field

from physiclaw.control.policy import Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Arguments, Label
from physiclaw.control.tools.registry import tool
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


@tool(Risk.NONE, Look)
def peek(session: Session, _: Look) -> str:
    """List what is on the screen, through the camera. It touches nothing."""
    session.look()
    return ""


@tool(Risk.NONE, Look)
def screenshot(session: Session, _: Look) -> str:
    """List the phone's own screenshot: exact, but slower than a peek, and apps can notice it."""
    if session.shared.paused:
        raise PhysiclawError("busy", "the rig is paused for a person", "Peek, or call resume.")
    session.take_screenshot()
    return ""


@tool(Risk.NONE, WaitFor)
def wait_for(session: Session, wait: WaitFor) -> str:
    """Wait until a label is on the screen, or has gone from it."""
    name = quote(wait.label)
    if session.wait_until(lambda now: bool(now.find_all(wait.label)) != wait.gone, wait.timeout_s):
        return f"{name} is {'gone' if wait.gone else 'there'}"
    reason = f"{name} is {'still' if wait.gone else 'not'} on the screen after {wait.timeout_s:g} s"
    raise PhysiclawError("target", reason, "Peek to see what is there.")


@tool(Risk.NONE)
def pause(session: Session, _: Arguments) -> str:
    """Park the arm and refuse gestures until resume, so that a person can solve a captcha."""
    session.shared.paused = True
    session.body.retreat()
    return "paused"


@tool(Risk.NONE)
def resume(session: Session, _: Arguments) -> str:
    """Check that the phone is where it was, and allow gestures again."""
    session.look()
    session.shared.paused = False
    return "resumed"
