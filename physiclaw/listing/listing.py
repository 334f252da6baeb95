"""Everything seen on one screen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from rapidfuzz import fuzz

from physiclaw.errors import TargetError
from physiclaw.listing import labels
from physiclaw.listing.box import Box
from physiclaw.listing.diff import Diff, Pixels, compare
from physiclaw.listing.element import Element, quote
from physiclaw.listing.layout import PHONE, Layout
from physiclaw.listing.names import ICONS, name_for
from physiclaw.listing.sentences import Run, continues, joined, runs, shortest, whole_runs
from physiclaw.listing.toggles import words_of
from physiclaw.listing.wording import listing_text

Screen = Literal["home", "lock", "passcode", "switcher", "alert", "keyboard"]


@dataclass(frozen=True)
class Listing:
    """The elements of a screen in reading order. `str()` gives the text that a model reads."""

    elements: tuple[Element, ...]
    notes: tuple[str, ...] = ()
    _pixels: Pixels | None = field(default=None, compare=False, repr=False, kw_only=True)
    layout: Layout = field(default=PHONE, repr=False, kw_only=True)
    screen: Screen | None = field(default=None, repr=False, kw_only=True)
    """Which of the phone's own screens this is, or what the system shows over an app."""
    fields: tuple[Box, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """The outlines of its text fields. Only an empty one has a row of its own."""

    @property
    def desk_pt(self) -> tuple[float, float] | None:
        """A desktop's width and height in points. None on a phone."""
        return self.layout.size_pt if self.layout.has_pointer else None

    @property
    def below_status_bar(self) -> list[Element]:
        return [e for e in self.elements if e.bbox.y > self.layout.status_bar]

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
        return self._best(label, self.runs(), strict=False)

    def runs(self) -> list[Run]:
        """Each line of text, and each run of closely stacked lines."""
        return list(runs([e for e in self.elements if e.label]))

    def whole_runs(self) -> list[Run]:
        """The whole labels that are not covered."""
        whole = whole_runs([e for e in self.elements if e.label], self.layout.size_pt)
        return [run for run in whole if all(line.blocked != "covered" for line in run)]

    def _best(self, label: str, among: list[Run], *, strict: bool) -> list[Element]:
        # What is in front beats a covered copy. At an equal difference, a line on its own beats a
        # wrapped label, and the page beats whatever has scrolled under the status bar.
        scored = [
            ((e.blocked == "covered", found, len(run) > 1, e.bbox.y < self.layout.status_bar), e)
            for run in among
            for e in [joined(run)]
            if (found := labels.difference(label, e.label, strict=strict)) is not None
        ]
        best = min((score for score, _ in scored), default=None)
        return [element for score, element in scored if score == best]

    def with_copies_mended(self, label: str) -> Listing:
        """Each misread copy of this label's best match gets that match's words."""
        clean = sorted({e.label for e in self.find_all(label)})

        def mended(e: Element) -> Element:
            return replace(e, label=next((c for c in clean if labels.is_copy(c, e.label)), e.label))

        return replace(self, elements=tuple(map(mended, self.elements)))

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
            raise TargetError(
                f"nothing on the screen is labelled {quote(label)}. Nearest: {nearest}",
                "Use a label, an @id or a box from the listing.",
            )
        if len(matches) > 1:
            raise TargetError(
                f"{len(matches)} elements match {quote(label)}: " + "; ".join(map(str, matches)),
                "Choose one by its @id or its box.",
            )
        return matches[0]

    def labelled(self, words: str) -> list[Element]:
        """What bears out a check for these words: a whole label that is not covered."""
        found = self._best(words, self.whole_runs(), strict=True)
        if "?" not in labels.tidy(words):  # "Paid?" does not say that it is
            found = [e for e in found if not labels.tidy(e.label).endswith("?")]
        return [e for e in found if labels.tidy(words).endswith(":") or not self._has_value(e)]

    def _has_value(self, caption: Element) -> bool:
        """OCR may read "Paid: No" as two labels."""
        box = caption.bbox
        return labels.tidy(caption.label).endswith(":") and any(
            continues(caption, e) or (e.bbox.shares_line_with(box) and e.bbox.x > box.right)
            for e in self.elements
            if e.label
        )

    def containing(self, words: str, *, covered_too: bool = False) -> list[Element]:
        """The labels that these words are all or a part of."""
        found = shortest([run for run in self.runs() if labels.within(words, joined(run).label)])
        return [e for e in found if covered_too or e.blocked != "covered"] or self.labelled(words)

    def showing(self, words: str, *, whole: bool = False) -> list[Element]:
        """What keeps these words from being absent: lines, covered or not, that say them.

        Unless `whole`, a part of a line counts too. Words that follow a denial do not.
        """
        every = self.runs()
        found = self._best(words, every, strict=True)
        if not whole:
            says = [r for r in every if labels.within(words, joined(r).label, unless_denied=True)]
            found += [e for e in shortest(says) if e not in found]
        denied = {run[1].id for run in every if run[1:] and labels.ends_in_denial(run[0].label)}
        return [e for e in found if e.id not in denied or labels.difference(words, e.label) is None]

    def why_not_labelled(self, words: str) -> str:
        """For a check that has failed: what came near, or nothing."""
        if longer := self.containing(words):
            whole = quote(self.sentence_at(longer[0]).label)
            return f"{quote(words)} shows only as a part of {whole}: `contains` asks for a part"
        covered = self.containing(words, covered_too=True)
        return f"{quote(words)} is covered" if covered else ""

    def sentence_at(self, line: Element) -> Element:
        """The whole label that this line is a part of."""
        found = [run for run in self.whole_runs() if line.id in (e.id for e in run)]
        return next((e for e in shortest(found) if len(e.label) > len(line.label)), line)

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
        return compare(self.elements, later.elements, regions, later.layout)
