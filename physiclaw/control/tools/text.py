"""Getting text into the phone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from physiclaw.body import SYSTEM_HOLD_S, SetClipboard
from physiclaw.control.call import Call, Gesture
from physiclaw.control.risk import Risk
from physiclaw.control.targets import Aim, Arguments, Label, Target
from physiclaw.control.tools.keys import close_keyboard, press_backspace, press_keys, press_return
from physiclaw.control.tools.read_back import read_back
from physiclaw.control.tools.registry import Done, tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import STATUS_BAR, Box, Listing
from physiclaw.platforms.ios import places, words
from physiclaw.platforms.ios.keyboard import PUNCTUATION, keypad, shows_keys

_MENU_S = 1
_WIDEST_CARET = 0.02
Text = Annotated[str, Field(min_length=1, max_length=10000)]


class Clip(Arguments):
    text: Text


class TypeText(Arguments):
    text: Text | None = None
    secret: Label | None = None
    """The name of a secret to enter instead of text."""
    into: Target | None = None
    """The field to tap first. By default, the one that has the caret."""
    clear: bool = False
    """Replace what the field holds."""
    method: Literal["auto", "paste", "keys"] = "auto"
    """Auto presses keys for digits when a keypad shows, and otherwise pastes."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = (self.text is not None) + (self.secret is not None)
        if sources > 1 or not (sources or self.has_other_work):
            raise ValueError("give exactly one of text and secret")
        return self

    @property
    def has_other_work(self) -> bool:
        return False


class TypeOnPhone(TypeText):
    submit: bool = False
    """Then press Return."""
    close_keyboard: bool = False
    """Then put the keyboard away. This, submit and clear also work with no text."""

    @property
    def has_other_work(self) -> bool:
        return self.clear or self.submit or self.close_keyboard


@tool(Risk.MEDIUM, Clip, needs_companion=True)
def send_to_clipboard(call: Call, clip: Clip) -> str:
    """Put text on the phone's clipboard."""
    call.perform(Gesture(SetClipboard(clip.text), "system"))
    return f"copied {len(clip.text)} characters to the phone's clipboard"


@tool(Risk.MEDIUM, TypeOnPhone)
def type_text(call: Call, typing: TypeOnPhone) -> Done:
    """Type any text, or a secret by its name, and read it back. The report says verified, partial,
    mismatch or unverifiable. Whatever it says, look before typing again."""
    if typing.text or typing.secret:
        done = type_and_read(call, typing, "tap", _enter)
    else:
        done = Done(_without_text(call, typing))
    if done.error:
        return done
    steps = [done.outcome]
    if typing.submit:
        steps.append(press_return(call))
    if typing.close_keyboard:
        steps.append(close_keyboard(call))
    return Done("; ".join(filter(None, steps)))


def _without_text(call: Call, typing: TypeText) -> str:
    tapped = call.aim(typing.into) if typing.into else None
    if tapped:
        call.perform(Gesture.press(tapped))
    call.look_first()
    if not typing.clear:
        return ""
    if not _open_menu(call, _field(call, tapped.box if tapped else None), select_all=True):
        return "the field offers no Select All, so it is empty or could not be cleared"
    press_backspace(call)
    return "selected all, and pressed Backspace"


def secret_named(call: Call, name: str) -> str:
    if value := call.secrets.get(name.lower()):
        return value
    recovery = (
        "Run `physiclaw secret set NAME`, or set PHYSICLAW_SECRET_<NAME>. Restart the server."
    )
    raise PhysiclawError("secret", "there is no secret of that name", recovery)


def type_and_read(
    call: Call, typing: TypeText, press: str, enter: Callable[[Call, str, TypeText], Box | None]
) -> Done:
    """Give the field the focus with `press`, have `enter` type, and read back where it did."""
    text = typing.text or secret_named(call, typing.secret or "")
    if typing.into:
        call.perform(Gesture.press(call.aim(typing.into), press))
    before = call.look_first()
    field = enter(call, text, typing)
    if call.secret:
        return Done("typed the secret: unverifiable")
    # Where a sign's key is can only be inferred, so the sign itself has to show.
    by_keys = any(gesture.why == "key" for gesture in call.gestures) and not before.desk_pt
    signs = "".join(c for c in text if c in PUNCTUATION) if by_keys else ""
    before = Listing(()) if typing.clear else before
    return read_back(text, before, call.screen.seen, field, signs)


def _enter(call: Call, text: str, typing: TypeText) -> Box | None:
    on_keypad = text.isdecimal() and len(keypad(call.screen.seen)) == 10
    tapped = call.aimed.box if call.aimed else None
    if call.has_companion and (
        typing.method == "paste" or (typing.method == "auto" and not on_keypad)
    ):
        return paste(call, text, tapped, clear=typing.clear)
    if typing.clear:
        _open_menu(call, _field(call, tapped), select_all=True)
    press_keys(call, text)
    return tapped


def _field(call: Call, tapped: Box | None) -> Box:
    """The caret, since a field moves when its keyboard comes up."""
    screen, effect = call.screen, call.effect
    caret = screen.find_caret()
    if caret and tapped and not caret.shares_line_with(tapped):
        caret = screen.find_caret()  # something that was still settling can pass for one
    if caret:
        return caret
    if tapped and not (effect and effect.changed):
        return tapped
    # A caret at the start of an empty field can be lost in the field's outline.
    if tapped and effect and shows_keys(screen.seen) and not (effect.scrolled or effect.moved):
        kept = [e for e in screen.seen.elements if e.label and e not in effect.appeared]
        if tapped.y < 0.55 and any(e.bbox.y > STATUS_BAR for e in kept):
            return tapped
    reason = "no field has a caret, so nothing was typed"
    raise PhysiclawError("typing", reason, "Name the field in `into`.")


def _choose(call: Call, names: tuple[str, ...], field: Box) -> bool:
    """Press an item of the field's menu, if it has that one."""
    items = (e for name in names for e in call.screen.seen.find_all(name))
    gaps = {e: gap for e in items if (gap := abs(e.bbox.y - field.y)) < places.MENU_REACH}
    if gaps:
        item = min(gaps, key=gaps.__getitem__)
        # An item reaches beyond its word, which may be under AssistiveTouch.
        box = item.bbox
        aim = Aim(replace(box, left=max(0, box.left - 0.04), right=min(1, box.right + 0.04)), item)
        call.perform(Gesture.press(call.in_reach(aim) or aim))
    return bool(gaps)


def _open_menu(call: Call, field: Box, *, select_all: bool) -> bool:
    """Whether the field's text was selected. An empty field offers no such thing."""
    call.look_first()
    hold = Gesture.press(Aim(field), "long_press", "left", SYSTEM_HOLD_S)
    call.perform(replace(hold, in_field=field.width < _WIDEST_CARET))
    return select_all and _choose(call, words.SELECT_ALL, field)


def paste(call: Call, text: str, tapped: Box | None, *, clear: bool) -> Box:
    """Paste once, and return where."""
    field = _field(call, tapped)
    call.perform(Gesture(SetClipboard(text), "system"))
    try:
        _open_menu(call, field, select_all=clear)
        call.screen.wait_until(lambda now: any(map(now.find_all, words.PASTE)), _MENU_S)
        if not _choose(call, words.PASTE, field):
            reason = "the field offers no Paste, so nothing was typed"
            raise PhysiclawError("typing", reason, "Try once more, or use `method` keys.")
        if advice := words.prompt_advice(call.screen.seen):
            raise PhysiclawError("typing", "the paste is waiting for the owner", advice)
    finally:
        if call.secret:
            _overwrite_clipboard(call)
    return field


def _overwrite_clipboard(call: Call) -> None:
    try:
        call.perform(Gesture(SetClipboard(" "), "system"))
    except PhysiclawError as error:
        reason = f"{error.reason}; the secret may still be on the phone's clipboard"
        raise PhysiclawError(error.phase, reason, "Overwrite it with send_to_clipboard.") from error
