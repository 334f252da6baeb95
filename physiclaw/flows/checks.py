"""What a flow can ask of the screen, and of its variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

import regex
from pydantic import Field, field_validator, model_validator

from physiclaw.control.result import Result
from physiclaw.control.targets import SIDES, Edges, Label, Target
from physiclaw.errors import PhysiclawError
from physiclaw.flows.sums import Comparison
from physiclaw.listing import Box, Element, Listing, quote
from physiclaw.listing.labels import difference, tidy

GROUPS = ("any_of", "all_of", "none_of")
_REGEX_S, _MOST_REPEATS = 0.2, 100_000


def _is_exactly(label: str, wanted: str) -> bool:
    """OCR is unsure of spaces, and may read the chevron that ends a row as part of its value."""
    label, wanted = (tidy(each).replace(" ", "") for each in (label, wanted))
    return label in (wanted, f"{wanted}>", f"{wanted}›")


class Sought(Target):
    """A target that is only looked at."""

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
        return bool(self.label or self.switch or self.icon or self.regex or self.sides)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.bbox:
            raise ValueError("a box is always there: name a label instead")
        if sum(way is not None for way in (self.label, self.switch, self.icon, self.regex)) > 1:
            raise ValueError("give exactly one of label, switch, icon and regex")
        if self.exact and not self.label:
            raise ValueError("exact goes with a label")
        if self.inside:
            Box(*self.inside)
        self._is_complete()
        return self

    def _is_complete(self) -> None:
        if not self.names_something:
            raise ValueError(f"give a label, switch, icon or regex, or one of {', '.join(SIDES)}")

    def __str__(self) -> str:
        text = super().__str__()
        if self.regex:
            text = text.replace("anything", f"anything like {quote(self.regex)}", 1)
        return f"exactly {text}" if self.exact else text

    def search(self, label: str) -> Any:
        try:
            return regex.search(self.regex or "", tidy(label), timeout=_REGEX_S)
        except TimeoutError:
            reason = f"the regular expression takes too long on {quote(label)}"
            raise PhysiclawError("flow", reason, "Simplify its repeats.") from None

    def _anywhere(self, listing: Listing, *, check: bool) -> list[Element]:
        found = super()._anywhere(listing, check=check)
        if self.regex:
            found = [e for e in found if e.label and self.search(e.label)]
        return [e for e in found if not self.inside or Box(*self.inside).holds(*e.bbox.centre)]

    def candidates(
        self, listing: Listing, jpeg: bytes | None, *, check: bool, copies: bool = False
    ) -> list[Element]:
        found = super().candidates(listing, jpeg, check=check, copies=copies)
        if self.exact and not self.state:
            return [e for e in found if _is_exactly(e.label, self.label or "")]
        return found


class Check(Sought):
    count: Annotated[int, Field(ge=0)] | None = None
    """So many have to show. A label then has to be a whole one."""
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
            reasons = [each.why_not(screen, values) for each in self.any_of]
            return "; ".join(filter(None, reasons)) if all(reasons) else None
        if self.all_of:
            return next(filter(None, (each.why_not(screen, values) for each in self.all_of)), None)
        if self.none_of:
            return next(filter(None, (each.why_so(screen, values) for each in self.none_of)), None)
        return self._why_not_shown(screen)

    def why_so(self, screen: Result, values: Mapping[str, str]) -> str | None:
        """None if it is sure not to hold."""
        if self.looks and not screen.elements:
            return "the screen is blank, which proves nothing"
        if self.why_not(screen, values):
            return None
        return f"the screen still shows {self}" if self.names_something else "it holds after all"

    def _why_not_shown(self, screen: Result) -> str | None:
        listing, counting = screen.listing, self.count is not None
        if counting:
            found = self.candidates(listing, screen.image, check=True)
            if self.label and not self.state:
                found = [
                    e for e in found if difference(self.label, e.label, strict=True) is not None
                ]
        else:
            found = self.matches(listing, screen.image, check=True)
        found = [e for e in found if self.state in (None, e.state)]
        wanted = {True: (None,), False: ("disabled",), None: (None, "disabled", "covered")}
        able = [e for e in found if e.blocked in wanted[self.enabled]]
        if counting and not screen.elements:
            return "the screen is blank, which proves nothing"
        if counting:
            is_right = len(able) == self.count
            return (
                None if is_right else f"the screen shows {self} {len(able)} times, not {self.count}"
            )
        if found and not able:
            return f"{self} is {found[0].blocked or 'enabled'}"
        return None if able else self.missing().reason


def _bare(text: str) -> str:
    return tidy(text).casefold()
