"""What a flow can ask of the screen, and of its variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Self

import regex
from pydantic import Field, field_validator, model_validator

from physiclaw.control.arguments import Label, checked
from physiclaw.control.result import Result
from physiclaw.control.targets import SIDES, Edges, Target
from physiclaw.errors import FlowError
from physiclaw.flows.sums import Comparison
from physiclaw.listing import Box, Element, Listing, quote
from physiclaw.listing.labels import tidy
from physiclaw.listing.sentences import Run, joined, shortest

GROUPS = ("any_of", "all_of", "none_of")
_REGEX_S, _MOST_REPEATS = 0.2, 100_000


def _is_exactly(label: str, wanted: str) -> bool:
    """OCR is unsure of spaces, and may read the chevron that ends a row as part of its value."""
    label, wanted = (tidy(each).replace(" ", "") for each in (label, wanted))
    return label in (wanted, f"{wanted}>", f"{wanted}›")


class Sought(Target):
    """A target that is only looked at."""

    contains: Label | None = None
    """Words that are all or a part of a label."""
    regex: Label | None = None
    """A regular expression that a label has to contain."""
    exact: bool = False
    """The label has to be just this, in this letter case."""
    inside: Edges | None = None
    """A box that its middle has to be in."""

    @field_validator("regex")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        repeats = 1  # compiling writes each repeat out
        for times in regex.findall(r"\{(\d+)", pattern or ""):
            if (repeats := repeats * max(1, int(times))) > _MOST_REPEATS:
                raise ValueError("its counts of repeats are too large")
        try:
            regex.compile(pattern or "")
        except (regex.error, RecursionError) as error:
            raise ValueError(f"it is no regular expression: {error}") from None
        return pattern

    @property
    def names_something(self) -> bool:
        return bool(self.words or self.icon or self.regex)

    @property
    def words(self) -> str:
        return self.contains or super().words

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.bbox:
            raise ValueError("a box is always there: name a label instead")
        ways = self.label, self.contains, self.switch, self.icon, self.regex
        if sum(way is not None for way in ways) > 1:
            raise ValueError("give exactly one of label, contains, switch, icon and regex")
        if self.exact and not self.label:
            raise ValueError("exact goes with a label")
        if self.inside:
            Box(*self.inside)
        self._is_complete()
        return self

    def _is_complete(self) -> None:
        if not self.names_something:
            ways = ", ".join(("label", "contains", "switch", "icon", "regex", *SIDES))
            raise ValueError(f"give one of {ways}")

    @property
    def _what(self) -> str:
        if self.regex:
            return f"anything like {quote(self.regex)}"
        if self.contains:
            return f"anything with {quote(self.contains)}"
        return f"exactly {super()._what}" if self.exact else super()._what

    def search(self, label: str) -> Any:
        try:
            return regex.search(self.regex or "", tidy(label), timeout=_REGEX_S)
        except TimeoutError:
            reason = f"the regular expression takes too long on {quote(label)}"
            raise FlowError(reason, "Simplify its repeats.") from None

    def _among(self, listing: Listing, *, check: bool) -> list[Element]:
        if self.regex:
            found = self._like(listing.whole_runs())
        elif self.contains:
            found = listing.containing(self.contains)
        else:
            found = super()._among(listing, check=check)
        return self._inside(found)

    def _like(self, runs: list[Run]) -> list[Element]:
        return shortest([run for run in runs if self.search(joined(run).label)])

    def _inside(self, found: list[Element]) -> list[Element]:
        return [e for e in found if not self.inside or Box(*self.inside).holds(*e.bbox.centre)]

    def candidates(
        self, listing: Listing, jpeg: bytes | None, *, check: bool, copies: bool = False
    ) -> list[Element]:
        found = super().candidates(listing, jpeg, check=check, copies=copies)
        if self.exact and not self.state:
            return [e for e in found if _is_exactly(e.label, self.label or "")]
        return found

    def visible_in(self, screen: Result, *, every: bool = False) -> list[Element]:
        """Not what is covered. With `every`, a side or an index does not choose just one."""
        find = self.candidates if every else self.matches
        found = find(screen.listing, screen.image, check=True)
        return [e for e in found if self.state in (None, e.state) and e.blocked != "covered"]

    def traces(self, screen: Result) -> list[Element]:
        """All that keeps it from being absent."""
        fields = {name: getattr(self, name) for name in Sought.model_fields}
        found = _Trace.model_construct(**fields).matches(screen.listing, screen.image, check=True)
        return [e for e in (*self.visible_in(screen), *found) if self.state in (None, e.state)]

    def why_unseen(self, screen: Result) -> str:
        reason = self.missing().reason
        part = {"label": None, "exact": False, "contains": self.label}
        if self.label and not self.exact and self.model_copy(update=part).visible_in(screen):
            return f"{reason} ({screen.listing.why_not_labelled(self.label)})"
        is_covered = any(e.blocked == "covered" for e in self.traces(screen))
        return f"{self} is covered" if is_covered else reason


class _Trace(Sought):
    """It is also found where it is covered, or is one line or a part of a longer label."""

    def _among(self, listing: Listing, *, check: bool) -> list[Element]:
        if self.regex:
            return self._inside(self._like(listing.runs()))
        if self.contains:
            return self._inside(listing.containing(self.contains, covered_too=True))
        if self.label and not self.state:
            return self._inside(listing.showing(self.label, whole=self.exact))
        return super()._among(listing, check=check)


class Pressed(Target):
    """What a flow presses."""

    regex: Label | None = None
    """A regular expression that just one label has to contain."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        given = self.model_dump(exclude_unset=True)
        if self.regex and self.state:
            raise ValueError("state does not go with regex")
        checked("the target", Sought if self.regex else Target, given)
        return self

    @property
    def sought(self) -> Sought:
        return Sought(**self.model_dump(exclude_unset=True))


class Check(Sought):
    count: Annotated[int, Field(ge=0)] | None = None
    """So many have to show."""
    enabled: bool | None = None
    that: Label | None = None
    """A comparison, such as ${total} == ${tea} + ${cake}."""
    variable: Label | None = None
    """This variable has a value, or the one in `is`."""
    value: Annotated[str | None, Field(alias="is")] = None
    any_of: list[Check] = Field(default=[])
    all_of: list[Check] = Field(default=[])
    none_of: list[Check] = Field(default=[])

    @field_validator("that")
    @classmethod
    def _compares(cls, text: str | None) -> str | None:
        if text:
            Comparison(text)
        return text

    def _is_complete(self) -> None:
        others = [self.that, self.variable, self.any_of, self.all_of, self.none_of]
        if not any(others):
            super()._is_complete()
        if sum(map(bool, [self.names_something, *others])) > 1:
            raise ValueError("a check asks one thing: put several under all_of")
        of_target = (self.count, self.enabled, self.state, self.index, self.inside)
        if any(others) and any(each is not None for each in of_target):
            raise ValueError("count, enabled, state, index and inside go with a target")
        if self.value is not None and not self.variable:
            raise ValueError("`is` goes with a variable")

    def walk(self) -> Iterator[Check]:
        yield self
        for each in (*self.any_of, *self.all_of, *self.none_of):
            yield from each.walk()

    @property
    def looks(self) -> bool:
        return any(each.names_something for each in self.walk())

    @property
    def needs_picture(self) -> bool:
        return super().needs_picture or any(each.needs_picture for each in [*self.walk()][1:])

    @property
    def variables(self) -> Iterator[str]:
        for each in self.walk():
            yield from Comparison(each.that).variables if each.that else ()
            yield from [each.variable.strip().lower()] if each.variable else ()

    def why_not(self, screen: Result, values: Mapping[str, str]) -> str | None:
        """None if it holds."""
        if self.that:
            return Comparison(self.that).why_not(values)
        if self.variable:
            has = values.get(self.variable.strip().lower(), "")
            holds = has if self.value is None else _bare(has) == _bare(self.value)
            return None if holds else f"{self.variable} is {quote(has)}"
        if self.any_of:
            return _if_all(each.why_not(screen, values) for each in self.any_of)
        if self.all_of:
            return _first(each.why_not(screen, values) for each in self.all_of)
        if self.none_of:
            return _first(each.why_it_may_hold(screen, values) for each in self.none_of)
        return self._why_not_shown(screen)

    def why_it_may_hold(self, screen: Result, values: Mapping[str, str]) -> str | None:
        """None if it is sure not to hold."""
        if self.looks and not screen.elements:
            return "the screen is blank, which proves nothing"
        if self.any_of:
            return _first(each.why_it_may_hold(screen, values) for each in self.any_of)
        if self.all_of:
            return _if_all(each.why_it_may_hold(screen, values) for each in self.all_of)
        if self.none_of:
            reasons = [each.why_not(screen, values) for each in self.none_of]
            return "it holds after all" if all(reasons) else None
        if self.names_something and self.count is None:
            return self._why_present(screen)
        return None if self.why_not(screen, values) else "it holds after all"

    def _able(self, found: list[Element]) -> list[Element]:
        wanted = None if self.enabled else "disabled"
        return [e for e in found if self.enabled is None or e.blocked == wanted]

    def _why_present(self, screen: Result) -> str | None:
        if not (found := self._able(self.traces(screen))):
            return None
        reason = f"the screen still shows {self}"
        if self.visible_in(screen):
            return reason
        if found[0].blocked == "covered":
            return f"{reason}, though it is covered"
        reason += f", in {quote(screen.listing.sentence_at(found[0]).label)}"
        hint = ": `exact` asks for a whole label" if self.label and not self.exact else ""
        return reason + hint

    def _why_not_shown(self, screen: Result) -> str | None:
        able = self._able(found := self.visible_in(screen, every=self.count is not None))
        if self.count is not None and not screen.elements:
            return "the screen is blank, which proves nothing"
        if self.count == 0:
            return self._why_present(screen)
        if self.count and found and len(able) != self.count:
            return f"the screen shows {self} {len(able)} times, not {self.count}"
        if found and not able:
            return f"{self} is {found[0].blocked or 'enabled'}"
        return None if able else self.why_unseen(screen)


def _first(reasons: Iterable[str | None]) -> str | None:
    return next(filter(None, reasons), None)


def _if_all(reasons: Iterable[str | None]) -> str | None:
    return "; ".join(map(str, every)) if all(every := list(reasons)) else None


def _bare(text: str) -> str:
    return tidy(text).casefold()
