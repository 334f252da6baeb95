"""Getting text into the phone."""

from __future__ import annotations

from dataclasses import replace
from string import digits
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.targets import Target
from physiclaw.control.tools import fields
from physiclaw.control.tools.fields import Focus
from physiclaw.control.tools.interface import Done, ToolCall
from physiclaw.control.tools.keys import (
    can_be_keyed,
    close_keyboard,
    press_backspace,
    press_keys,
    press_return,
    require_keys_for,
)
from physiclaw.control.tools.read_back import (
    NOTHING_ARRIVED,
    ReadBack,
    has_changed,
    read_back,
    without_field,
)
from physiclaw.control.tools.registry import tool
from physiclaw.control.tools.secret_entry import permit_secret, require_typable
from physiclaw.errors import TypingError
from physiclaw.gestures import Aim, Gesture, SetClipboard
from physiclaw.listing import Box, Listing
from physiclaw.policy.danger import Risk

_MENU_S, _LATE_PASTE_S = 1, 4
# So many characters of a field may go unread: spaces, and small signs.
_UNREAD = 3
# A masked field's dots are not counted, so they are erased some at a time.
_DOTS_AT_ONCE, _MOST_DOTS = 8, 64
_LONGEST_CODE = 8
Text = Annotated[str, Field(min_length=1, max_length=10000)]


class NoPasteError(TypingError):
    pass


# A line's box ends less than this beyond its last letter.
_SOME_OF_A_LETTER = 0.8


class Clip(Arguments):
    text: Text


class TypeText(Arguments):
    text: Text | None = None
    secret: Label | None = None
    into: Target | None = None
    """The field or its caption. By default, where the caret is."""
    clear: bool = False
    """Replace what the field holds."""
    method: Literal["auto", "paste", "keys"] = "auto"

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
    """This, submit and clear also work with no text."""

    @property
    def has_other_work(self) -> bool:
        return self.clear or self.submit or self.close_keyboard


@tool(Risk.MEDIUM, Clip, needs_shortcuts=True)
def send_to_clipboard(call: ToolCall, clip: Clip) -> str:
    """Put text on the phone's clipboard."""
    call.perform(Gesture(SetClipboard(clip.text), "system"))
    return f"copied {len(clip.text)} characters to the phone's clipboard"


@tool(Risk.MEDIUM, TypeOnPhone)
def type_text(call: ToolCall, typing: TypeOnPhone) -> Done:
    """Type text, or a secret by its name, and read it back: verified, partial, mismatch or
    unverifiable. Check the listing before typing again."""
    text = text_of(call, typing)
    if call.secrets.is_entering:
        require_typable(text, typing.method)
    elif typing.method == "keys" or not call.has_shortcuts:
        require_keys_for(text)
    if (left := call.held_back_at()) and _still_stands(text, left, call.screen.look_first()):
        with call.resumable():
            return Done(f"the text was typed already; {press_return(call)}")
    focus = fields.focus(call, typing.into)
    if focus.tapped:  # to run out of time later would leave a menu open, or half of the text
        call.begin_step()
    call.screen.look_first()
    if text:
        found = (
            _enter_secret(call, text, typing, focus)
            if call.secrets.is_entering
            else _enter(call, text, typing, focus)
        )
        done = reported(call, text, found)
        if typing.submit and not found.has_arrived:
            return unsent(done)
        if done.error:
            return done
    else:
        done = Done(_clear(call, focus) if typing.clear else "")
        fields.require_sure(focus)
    steps = [done.outcome]
    if typing.submit:
        with call.resumable():
            steps.append(press_return(call))
    if typing.close_keyboard:
        steps.append(close_keyboard(call))
    return done._replace(outcome="; ".join(filter(None, steps)))


def _still_stands(text: str, left: Listing, now: Listing) -> bool:
    gone = left.diff(now).vanished
    return not any(e.label for e in gone) or bool(text and now.containing(text))


def text_of(call: ToolCall, typing: TypeText) -> str:
    return call.secrets.named(typing.secret) if typing.secret else typing.text or ""


def reported(call: ToolCall, text: str, found: ReadBack) -> Done:
    """Of a secret, neither its length nor what the screen shows."""
    why = "" if call.secrets.is_entering and found.quotes_screen else found.why
    typed = "typed the secret" if call.secrets.is_entering else f"typed {len(text)} characters"
    outcome = f"{typed}: {found.verdict} ({why})" if why else f"{typed}: {found.verdict}"
    if found.verdict != "mismatch":
        return Done(outcome, is_doubtful=not found.has_arrived)
    recovery = "Clear the field, and type it as the field wants. If it takes no paste, use keys."
    reason = why or "the field does not show the secret as it was typed"
    return Done(outcome, error=TypingError(reason, recovery))


def unsent(done: Done) -> Done:
    reason = "the text was not seen to arrive, so Return was not pressed"
    recovery = "Look at the field. If it is right, press Return in a call of its own."
    error = done.error or TypingError(reason, recovery)
    return Done(f"{done.outcome}; Return was not pressed", error=error)


def _clear(call: ToolCall, focus: Focus) -> str:
    if not (field := fields.place_of(call, focus)):
        raise TypingError(*fields.NO_CARET)
    if _open_menu(call, field, select_all=True):
        press_backspace(call)
        return "selected all, and pressed Backspace"
    if _erase(call, field):
        return "pressed Backspace until nothing stood before the caret"
    return "the field offers no Select All, so it is empty or could not be cleared"


def _caret_at_end(call: ToolCall, caret: Box) -> Box:
    """A tap on a field's words leaves the caret among them, and Backspace spares what follows."""
    rows = (e for e in call.screen.unredacted.elements if e.bbox.shares_line_with(caret))
    for row in (e for e in rows if e.label and e.bbox.left < caret.left):
        letter = row.bbox.width / len(row.label)
        if caret.x < row.bbox.right - letter * _SOME_OF_A_LETTER:
            end = replace(row.bbox, left=row.bbox.right, right=min(1, row.bbox.right + letter / 2))
            call.perform(Gesture.press(Aim(end), may_be_late=False))
            return call.screen.find_caret() or end
    return caret


def _erase(call: ToolCall, field: Box) -> bool:
    """For a field with no menu. A caption may stand before the caret too, and that one stays."""
    screen = call.screen

    def words_before(caret: Box) -> str:
        line = (e for e in screen.unredacted.elements if e.bbox.shares_line_with(caret))
        return "".join(e.label for e in line if e.bbox.left < caret.left)

    field = _caret_at_end(call, field)
    first = left = words_before(field)
    while screen.keyboard and left:
        press_backspace(call, len(left) + _UNREAD)
        before, left = left, words_before(screen.find_caret() or field)
        if left == before:
            break
    for rounds in range(_MOST_DOTS // _DOTS_AT_ONCE):
        if not (screen.keyboard and fields.shows_dots(call)):
            return bool(rounds) or left != first
        press_backspace(call, _DOTS_AT_ONCE)
    raise TypingError("the field could not be emptied, so nothing was typed", "Look at it.")


def _enter(call: ToolCall, text: str, typing: TypeText, focus: Focus) -> ReadBack:
    """By itself it pastes, and turns to the keys where that cannot be done."""
    screen, before = call.screen, call.screen.seen
    on_keypad = text.isdecimal() and len(call.phone.keypad(before)) == len(digits)
    may_key = typing.method == "auto" and screen.takes_keys and can_be_keyed(text)

    def read(field: Box | None, *, by_keys: bool) -> ReadBack:
        return _read(call, text, before, field, by_keys=by_keys, clear=typing.clear)

    field = None
    if call.has_shortcuts and (
        typing.method == "paste" or (typing.method == "auto" and not on_keypad)
    ):
        try:
            found = read(field := paste(call, text, focus, clear=typing.clear), by_keys=False)
        except NoPasteError:
            if not may_key:
                raise
        else:
            if found != NOTHING_ARRIVED or not may_key:
                return found
        screen.note("The field took no paste, so the keys were pressed.")
    return read(_by_keys(call, text, typing, focus) or field, by_keys=True)


def _enter_secret(call: ToolCall, secret: str, typing: TypeText, focus: Focus) -> ReadBack:
    screen, secrets = call.screen, call.secrets
    fields.require_sure(focus)
    caret = focus.caret or (screen.find_caret() if screen.takes_keys else None)
    permit_secret(call, secret, caret)
    before = screen.unredacted
    field = caret or (focus.tapped.box if focus.tapped else None)
    secrets.typed(secret, field, before, before)
    _by_keys(call, secret, typing, focus._replace(caret=caret))
    if caret and screen.takes_keys:  # the page may have changed around the field
        secrets.typed(secret, caret, before, screen.unredacted)
    found = _read(call, secret, before, caret, by_keys=True, clear=typing.clear)
    if found.verdict != "unverifiable":
        secrets.was_readable(secret)
    return found


def _by_keys(call: ToolCall, text: str, typing: TypeText, focus: Focus) -> Box | None:
    """Returns where the field is, if that is known."""
    fields.require_sure(focus)
    if not typing.clear:
        press_keys(call, text)
        return focus.caret
    if not (field := fields.place_of(call, focus)):
        if not (text.isdecimal() and len(text) <= _LONGEST_CODE):
            raise TypingError(*fields.NO_CARET)
        # A code's cells show no caret, and hold no more than the code.
        press_keys(call, text, lambda: press_backspace(call, len(text)))
        return None
    press_keys(call, text, lambda: _open_menu(call, field, select_all=True) or _erase(call, field))
    return field


def _read(
    call: ToolCall, text: str, before: Listing, field: Box | None, *, by_keys: bool, clear: bool
) -> ReadBack:
    """What seems wrong may be late or misread, so it is read once more."""
    screen, cleared = call.screen, bool(clear and field)
    before = without_field(before, field) if clear and field else before

    def read() -> ReadBack:
        after = screen.unredacted if call.secrets.is_entering else screen.seen
        return read_back(
            text, before, after, field, screen.keyboard, by_keys=by_keys, cleared=cleared
        )

    found = read()
    if not (found.has_arrived or by_keys):
        screen.wait_until(lambda _: read() != NOTHING_ARRIVED, _LATE_PASTE_S)
        if read() != found:
            screen.settle()
    if (found := read()).has_arrived:
        return found
    if field and has_changed(field, before.diff(screen.unredacted)) and fields.shows_dots(call):
        return ReadBack("unverifiable", "the field masks it, and was seen to fill", True)
    screen.look(anew=found.verdict != "unverifiable")
    return read()


def _choose(call: ToolCall, names: tuple[str, ...], field: Box) -> bool:
    """Press an item of the field's menu, if it has that one."""
    items = (e for name in names for e in call.screen.seen.find_all(name))
    gaps = {e: gap for e in items if (gap := abs(e.bbox.y - field.y)) < call.phone.edit_menu.reach}
    if gaps:
        item = min(gaps, key=gaps.__getitem__)
        # An item reaches beyond its word, which may be under AssistiveTouch.
        box = item.bbox
        aim = Aim(replace(box, left=max(0, box.left - 0.04), right=min(1, box.right + 0.04)), item)
        call.perform(Gesture.press(call.in_reach(aim) or aim))
    return bool(gaps)


def _open_menu(call: ToolCall, field: Box, *, select_all: bool) -> bool:
    """Whether the field's text was selected. An empty field offers no such thing."""
    call.screen.look_first()
    in_field = call.screen.seen.layout.is_caret(field)
    call.perform(Gesture.press(Aim(field), "long_press", in_field=in_field))
    menu = call.phone.edit_menu
    call.screen.wait_until(
        lambda now: any(map(now.find_all, menu.paste + menu.select_all)), _MENU_S
    )
    return select_all and _choose(call, menu.select_all, field)


def paste(call: ToolCall, text: str, focus: Focus, *, clear: bool) -> Box:
    """Paste once, and return where."""
    if not (field := fields.place_of(call, focus)):
        raise NoPasteError(*fields.NO_CARET)
    call.perform(Gesture(SetClipboard(text), "system"))
    names = call.phone.edit_menu.paste
    if _open_menu(call, field, select_all=clear):  # the selection has a menu of its own
        call.screen.wait_until(lambda now: any(map(now.find_all, names)), _MENU_S)
    if not _choose(call, names, field):
        reason = "the field offers no Paste, so nothing was typed"
        raise NoPasteError(reason, "Try once more, or use `method` keys.")
    if advice := call.phone.prompt_advice(call.screen.seen):
        raise TypingError("the paste is waiting for the owner", advice)
    return field
