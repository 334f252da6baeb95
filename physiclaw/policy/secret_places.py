"""Find what is left of a secret on the screen, once it is wrapped, cut or partly deleted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from rapidfuzz import fuzz

from physiclaw.listing import MIDDLE, Box, Element, Listing
from physiclaw.listing.labels import tidy
from physiclaw.listing.sentences import with_wrapped
from physiclaw.platforms.platform import Platform

_LOOK_ALIKE = str.maketrans("il|!o", "11110")
# Of 100. A piece of a secret is this like it, with one character in five misread.
_LIKE_A_PIECE = 80
# So long after its keys last showed, a page is forgotten. The secret's pieces stay hidden.
_REMEMBERED_S = 600
# Of the screen: a caret and the box of its words may be this far apart.
_SLACK = 0.015
# Of the screen's width: a page's title reaches this far from the middle.
_HALF_TITLE = 0.25


def plain(text: str) -> str:
    """Without what OCR is unsure of: case, spaces, signs and look-alike characters."""
    return "".join(c for c in tidy(text).casefold().translate(_LOOK_ALIKE) if c.isalnum())


def content(listing: Listing, platform: Platform) -> list[Element]:
    """The rows with words, less the keys of a keyboard or a keypad and the status bar."""
    keyboard, keys = platform.keyboard(listing), platform.keypad(listing).values()
    floor = keyboard.top if keyboard else 1
    return [e for e in listing.below_status_bar if e.label and e.bbox.y < floor and e not in keys]


def is_like_piece(label: str, secret: str) -> bool:
    return bool(plain(label)) and fuzz.partial_ratio(plain(label), plain(secret)) >= _LIKE_A_PIECE


def rows_with_run(rows: Sequence[Element], secret: str, length: int) -> set[Element]:
    """Those with `length` characters of the secret in a row, which may go on in the next."""
    wanted, texts = plain(secret), [plain(e.label) for e in rows]
    runs = {wanted[start : start + length] for start in range(len(wanted) - length + 1)}
    whole, owners = "".join(texts), [e for e, text in zip(rows, texts, strict=True) for _ in text]
    starts = (start for start in range(len(whole)) if whole[start : start + length] in runs)
    return {row for start in starts for row in owners[start : start + length]}


@dataclass
class TypedPage:
    """A page that `secret` was typed into. `field` is its caret or its box, if that is known."""

    platform: Platform
    secret: str
    field: Box | None
    landmarks: dict[str, float]
    """The words by which the page is known again, each with its height."""
    known: frozenset[str]
    """What showed before the secret was typed, and so is no part of it."""
    placeholder: frozenset[str]
    has_kept_keys: bool = True
    """Whether the keys have stayed up ever since."""
    edited_at: float | None = None

    @classmethod
    def of(
        cls, platform: Platform, secret: str, field: Box | None, before: Listing, now: Listing
    ) -> TypedPage:
        def is_in_field(e: Element) -> bool:
            return bool(field and _is_at(e, field.y))

        def is_in_bar(e: Element) -> bool:  # Back and Done are on every page
            return e.bbox.y < now.layout.title_bar and abs(e.bbox.x - MIDDLE) > _HALF_TITLE

        rows = (
            e
            for e in content(now, platform)
            if e.label[1:] and not (is_in_field(e) or is_in_bar(e))
        )
        return cls(
            platform,
            secret,
            field,
            {e.label: e.bbox.y for e in rows if not is_like_piece(e.label, secret)},
            frozenset(e.label for e in before.elements),
            # It begins at the caret. A caption beside the field stays, whatever the field holds.
            frozenset(e.label for e in content(before, platform) if field and _begins_at(e, field)),
        )

    def saw(self, listing: Listing, now: float) -> None:
        # With a keyboard of its own, only the page's words tell that the typing goes on.
        self.has_kept_keys &= self.platform.takes_keys(listing) and not listing.layout.has_pointer
        if self.has_kept_keys or self.edited_at is None or self._is_being_edited(listing):
            self.edited_at = now

    def is_forgotten(self, now: float) -> bool:
        return self.edited_at is not None and now - self.edited_at > _REMEMBERED_S

    def _is_being_edited(self, listing: Listing) -> bool:
        return self._shift(listing) is not None and self.platform.takes_keys(listing)

    def _shift(self, listing: Listing) -> float | None:
        """How far the page has moved down since. None if this is another page."""
        shifts = [
            found.bbox.y - y
            for label, y in self.landmarks.items()
            if (found := next((e for e in listing.elements if label in e.label), None))
        ]
        if not self.landmarks:  # a page with no words is known only while its keys show
            return 0 if self.has_kept_keys else None
        return median(shifts) if 2 * len(shifts) >= len(self.landmarks) else None

    def may_show_in(self, listing: Listing) -> bool:
        """Unless this is another page, or the field shows its placeholder again."""
        is_empty = self.placeholder and self.placeholder <= {e.label for e in listing.elements}
        return self._shift(listing) is not None and not is_empty

    def rows_in(self, listing: Listing) -> set[Element]:
        """What is new and like a piece of it, and while keys show, all that is new in the field."""
        shift = self._shift(listing)
        if shift is None and not (self.has_kept_keys and self.platform.takes_keys(listing)):
            return set()
        new = [e for e in content(listing, self.platform) if e.label not in self.known]
        pieces = {e for e in new if is_like_piece(e.label, self.secret)}
        if shift is None or not (at := self.field):
            return pieces
        # What begins further right, such as a Send button, is beside the field.
        in_field = [e for e in new if _is_at(e, at.y + shift) and e.bbox.left < at.right + _SLACK]
        if not self._is_being_edited(listing):  # the next page may have the same title
            in_field = [e for e in in_field if plain(e.label)[:2] == plain(self.secret)[:2]]
        return with_wrapped(set(in_field), new) | pieces


def _begins_at(row: Element, caret: Box) -> bool:
    return _is_at(row, caret.y) and row.bbox.left < caret.right + _SLACK < row.bbox.right


def _is_at(row: Element, y: float) -> bool:
    return row.bbox.top - _SLACK < y < row.bbox.bottom + _SLACK
