"""Getting text into the phone."""

from __future__ import annotations

import unicodedata
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from rapidfuzz import fuzz

from physiclaw.control.policy import Risk
from physiclaw.control.session import Session
from physiclaw.control.targets import Aim, Arguments, Label, Target
from physiclaw.control.tools.registry import tool
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box, Element, Listing

Text = Annotated[str, Field(min_length=1, max_length=10000)]
_PASTE, _SELECT_ALL = ("Paste", "粘贴", "貼上"), ("Select All", "全选", "全選")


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
        if (self.text is None) == (self.secret is None):
            raise ValueError("give exactly one of text and secret")
        return self


@tool(Risk.MEDIUM, Clip)
def send_to_clipboard(session: Session, clip: Clip) -> str:
    """Put text on the phone's clipboard."""
    session.set_clipboard(clip.text)
    return f"copied {len(clip.text)} characters to the phone's clipboard"


@tool(Risk.MEDIUM, TypeText)
def type_text(session: Session, typing: TypeText) -> str:
    """Type any text, or a secret by its name, and read it back. The report says verified, partial
    or unverifiable. Whatever it says, look before typing again."""
    if typing.secret is None:
        text = typing.text or ""
        before = _type(session, text, typing)
        return f"typed {len(text)} characters: {read_back(text, before, session.seen)}"
    with session.entering(typing.secret) as text:
        _type(session, text, typing)
    return "typed the secret: unverifiable"


def _type(session: Session, text: str, typing: TypeText) -> Listing:
    """Returns the screen as it was before the text went in."""
    field = None
    if typing.into:
        aim = session.aim(typing.into)
        session.press("tap", aim)
        field = aim.box
    before = session.look()
    on_keypad = text.isdecimal() and len(keypad(before)) == 10
    if typing.method == "paste" or (typing.method == "auto" and not on_keypad):
        paste(session, text, field, clear=typing.clear)
    else:
        if typing.clear:
            _open_menu(session, _field(session, field), select_all=True)
        press_keys(session, text, reshuffles=True)
    return Listing(()) if typing.clear else before


def keypad(listing: Listing) -> dict[str, Element]:
    return {key: e for key, e in _keys(listing).items() if key.isdecimal()}


def _keys(listing: Listing) -> dict[str, Element]:
    """Of two rows with the same character the lower is the key, as what is typed shows above."""
    keys = {e.label: e for e in listing.elements if len(e.label) == 1}
    ring = keys.get("O") or keys.get("o")
    if ring and sum(map(str.isdecimal, keys)) == 9:  # among digits, a ring is a zero
        keys.setdefault("0", ring)
    if space := [e for e in listing.elements if e.label in ("space", "空格")]:
        keys[" "] = space[-1]
    return keys


def press_keys(session: Session, text: str, *, reshuffles: bool) -> None:
    """If the keys may move, look again after each. No message here may name a character."""
    for typed, character in enumerate(text):
        keys = _keys(session.seen)
        if not set(text[typed:]) <= set(keys):
            raise PhysiclawError(
                "typing",
                f"not every key is on the screen; {typed} characters were typed",
                "Open the right keypad, or paste instead.",
            )
        session.press_key(keys[character].bbox.centre, look=reshuffles or typed == len(text) - 1)


def _field(session: Session, tapped: Box | None) -> Box:
    """The caret, since a field moves when its keyboard comes up."""
    if caret := session.phone.find_caret():
        return caret
    if tapped and not (session.diff and session.diff.changed):
        return tapped
    raise PhysiclawError(
        "typing", "no field has a caret, so nothing was typed", "Name the field in `into`."
    )


def _menu_item(session: Session, names: tuple[str, ...], field: Box) -> Element | None:
    items = [
        e for name in names for e in session.seen.find_all(name) if abs(e.bbox.y - field.y) < 0.13
    ]
    return min(items, key=lambda e: abs(e.bbox.y - field.y), default=None)


def _open_menu(session: Session, field: Box, *, select_all: bool) -> None:
    session.look()
    session.press("long_press", Aim(field))
    if select_all and (item := _menu_item(session, _SELECT_ALL, field)):  # an empty field has none
        session.press_key(item.bbox.centre, look=True)


def paste(session: Session, text: str, tapped: Box | None, *, clear: bool) -> Box:
    """Paste once, and return where."""
    field = _field(session, tapped)
    session.look()
    session.phone.set_clipboard(text)
    try:
        _open_menu(session, field, select_all=clear)
        if not (item := _menu_item(session, _PASTE, field)):
            raise PhysiclawError(
                "typing", "the field offers no Paste, so nothing was typed", "Use `method` keys."
            )
        session.press_key(item.bbox.centre, look=True)
    finally:
        if session.secret:
            _overwrite_clipboard(session)
    return field


def _overwrite_clipboard(session: Session) -> None:
    try:
        session.set_clipboard(" ")
    except PhysiclawError as error:
        reason = f"{error.reason}; the secret may still be on the phone's clipboard"
        raise PhysiclawError(error.phase, reason, "Overwrite it with send_to_clipboard.") from error


def _letters(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", text).casefold() if c.isalnum())


def read_back(text: str, before: Listing, after: Listing) -> str:
    wanted = _letters(text)
    old, new = (_letters("".join(e.label for e in side.elements)) for side in (before, after))
    if wanted and new.count(wanted) > old.count(wanted):
        pictures = any(unicodedata.category(c) in ("So", "Sk", "Cf") for c in text)
        return "partial (the words are there, but emoji cannot be read)" if pictures else "verified"
    fresh = _letters("".join(e.label for e in before.diff(after).appeared))
    if min(len(wanted), len(fresh)) >= 3 and fuzz.partial_ratio(wanted, fresh) >= 70:
        return "partial (only some of it can be read)"
    return "unverifiable"
