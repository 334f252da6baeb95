"""Everything seen on one screen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from rapidfuzz import fuzz

from physiclaw.errors import PhysiclawError
from physiclaw.listing import labels
from physiclaw.listing.diff import PHONE_PT, STATUS_BAR, Diff, Pixels, compare
from physiclaw.listing.element import Element, quote
from physiclaw.listing.names import ICONS, name_for
from physiclaw.listing.toggles import words_of
from physiclaw.listing.wording import listing_text

Screen = Literal["home", "lock", "passcode", "switcher", "alert", "keyboard"]
_MOST_WRAPPED_LINES = 6


@dataclass(frozen=True)
class Listing:
    """The elements of a screen in reading order. `str()` gives the text that a model reads."""

    elements: tuple[Element, ...]
    notes: tuple[str, ...] = ()
    _pixels: Pixels | None = field(default=None, compare=False, repr=False, kw_only=True)
    desk_pt: tuple[float, float] | None = field(default=None, repr=False, kw_only=True)
    """A desktop's width and height in points. None on a phone."""
    screen: Screen | None = field(default=None, repr=False, kw_only=True)
    """Which of the phone's own screens this is, or what the system shows over an app."""

    @property
    def size_pt(self) -> tuple[float, float]:
        return self.desk_pt or PHONE_PT

    @classmethod
    def of(cls, elements: Iterable[Element]) -> Listing:
        """Sort top to bottom, then left to right within a visual line, and number from 0."""
        lines: list[list[Element]] = []
        for element in sorted(elements, key=lambda e: (e.bbox.y, e.bbox.x)):
            if lines and all(element.bbox.shares_line_with(e.bbox) for e in lines[-1]):
                lines[-1].append(element)
            else:
                lines.append([element])
        ordered = (e for line in lines for e in sorted(line, key=lambda e: e.bbox.left))
        return cls(tuple(replace(e, id=number) for number, e in enumerate(ordered)))

    def __str__(self) -> str:
        return listing_text(self.elements, self.notes, self.screen)

    def find_all(self, label: str) -> list[Element]:
        """The elements that match this label best."""
        return self._best(label, strict=False)

    def _best(self, label: str, *, strict: bool) -> list[Element]:
        texts = [e for e in self.elements if e.label]
        # What is in front beats a covered copy. At an equal difference, a line on its own beats a
        # wrapped label, and the page beats whatever has scrolled under the status bar.
        scored = [
            ((element.blocked == "covered", found, wrapped, self._is_under_bar(element)), element)
            for wrapped, group in enumerate((texts, _wrapped_labels(texts)))
            for element in group
            if (found := labels.difference(label, element.label, strict=strict)) is not None
        ]
        best = min((score for score, _ in scored), default=None)
        return [element for score, element in scored if score == best]

    def with_copies_mended(self, label: str) -> Listing:
        """Each misread copy of this label's best match gets that match's words."""
        clean = sorted({e.label for e in self.find_all(label)})

        def mended(e: Element) -> Element:
            return replace(e, label=next((c for c in clean if labels.is_copy(c, e.label)), e.label))

        return replace(self, elements=tuple(map(mended, self.elements)))

    def _is_under_bar(self, element: Element) -> bool:
        return not self.desk_pt and element.bbox.y < STATUS_BAR

    def named(self, name: str) -> list[Element]:
        """The icons or controls of this name: those that are not covered, unless all are."""
        found = [e for e in self.elements if e.name == name]
        return [e for e in found if e.blocked != "covered"] or found

    def meant_by(self, label: str) -> list[Element]:
        """As `find_all`, but with no such text, the icons that the label names."""
        name = name_for(label)
        return self.find_all(label) or (self.named(name) if name and name in ICONS else [])

    def find(self, label: str) -> Element:
        """The one element that this label means. None, or several equally, is an error."""
        if not (matches := self.meant_by(label)):
            texts = [e for e in self.elements if e.label]
            texts.sort(key=lambda e: -fuzz.WRatio(label.casefold(), e.label.casefold()))
            nearest = "; ".join(map(str, texts[:3])) or "none"
            raise PhysiclawError(
                "target",
                f"nothing on the screen is labelled {quote(label)}. Nearest: {nearest}",
                "Use a label, an @id or a box from the listing.",
            )
        if len(matches) > 1:
            raise PhysiclawError(
                "target",
                f"{len(matches)} elements match {quote(label)}: " + "; ".join(map(str, matches)),
                "Choose one by its @id or its box.",
            )
        return matches[0]

    def showing(self, words: str, *, whole: bool = False) -> list[Element]:
        """What bears out a check for these words: a label or, unless `whole`, a part of one.

        Words that follow a negation do not count, even if it ends the line above.
        """
        texts = [e for e in self.elements if e.label]
        found = self._best(words, strict=True)
        if not (found or whole):
            found = [e for e in (*texts, *_wrapped_labels(texts)) if labels.within(words, e.label)]
        denials = [e for e in texts if labels.ends_in_negation(e.label)]
        return [e for e in found if not any(continues(line, e) for line in denials)]

    def switches_beside(self, label: str) -> list[Element]:
        """Each switch, checkbox, radio button or tab that has this label."""
        wanted = self.find_all(label)
        return [
            toggle
            for toggle in self.elements
            if toggle.state
            for words in [words_of(toggle, self.elements)]
            if any(e.bbox.holds(*each.bbox.centre) for e in wanted for each in words)
        ]

    def switch_beside(self, label: str) -> Element | None:
        """The one of `switches_beside`, if there is just one."""
        found = self.switches_beside(label)
        return found[0] if len(found) == 1 else None

    def diff(self, later: Listing) -> Diff:
        """What happened between this listing and a `later` one of the same screen."""
        regions = None
        if self._pixels is not None and later._pixels is not None:
            regions = later._pixels.changes_since(self._pixels)
        return compare(self.elements, later.elements, regions, later.desk_pt)


def _wrapped_labels(texts: list[Element]) -> Iterator[Element]:
    """Each run of closely stacked lines as one element, under the id of its first line."""
    for first in texts:
        joined = line = first
        for _ in range(_MOST_WRAPPED_LINES - 1):
            below = next((e for e in texts if continues(line, e)), None)
            if below is None:
                break
            line = below
            label, box = f"{joined.label} {line.label}", joined.bbox.union(line.bbox)
            joined = replace(joined, label=label, bbox=box, conf=min(joined.conf, line.conf))
            yield joined


def continues(upper: Element, lower: Element) -> bool:
    """Whether `lower` stands as the next line of the same text would."""
    a, b = upper.bbox, lower.bbox
    stacked = b.y > a.bottom and b.top - a.bottom < min(a.height, b.height) * 0.6
    return stacked and (a.left < b.x < a.right or b.left < a.x < b.right)
