"""The report of one call."""

from __future__ import annotations

import base64
import re
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Annotated, Any, Self

from pydantic import Field, PlainSerializer, PlainValidator

from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.json_data import JsonData
from physiclaw.listing import PHONE, Box, Diff, Element, Layout, Listing, Screen
from physiclaw.listing.wording import HEADER

SAME_LISTING = "The listing is as before."
NEW_LISTING = "The screen is not as last listed. Peek for its ids."
_Base64 = Annotated[
    bytes, PlainValidator(base64.b64decode), PlainSerializer(lambda b: base64.b64encode(b).decode())
]
# In JSON, an error's fields stand beside the result's own.
_ErrorApart = Annotated[PhysiclawError | None, PlainValidator(lambda _: None), Field(exclude=True)]


@dataclass(frozen=True)
class Result(JsonData):
    """`text` is the other fields in words, as a model reads them.

    `changed` is None when there was nothing to compare with. `view` names the listing, and may be
    passed back with an id. `image` is a JPEG, if one was asked for. `data` holds what a tool has to
    say beyond a listing, such as the state of a task. `desk_pt` and `screen` are as in
    `Listing`.

    `outcome` says what was done, `diff` what its `gestures` did to the screen, and `error` why a
    call that ran has `failed`. With `secret`, a secret was typed or shows: keep no picture.
    With `risky`, it made a press that could spend or destroy, or that had to be approved.
    With `doubtful`, text that it typed was not seen to be right. `opened` names the apps that it
    opened.
    """

    text: str
    elements: tuple[Element, ...]
    changed: bool | None
    view: str
    image: _Base64 | None = field(default=None, repr=False)
    data: dict[str, Any] | None = field(default=None, hash=False)
    _: KW_ONLY
    desk_pt: tuple[float, float] | None = field(default=None, repr=False)
    screen: Screen | None = None
    outcome: str = ""
    gestures: int = 0
    diff: Diff | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    error: _ErrorApart = field(default=None, compare=False)
    secret: bool = False
    risky: bool = False
    doubtful: bool = False
    opened: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: Any) -> Self:
        error = error_from_json(fields) if fields.get("failed") else None
        return replace(super().from_json(fields), error=error)

    def to_json(self) -> dict[str, Any]:
        if not self.error:
            return super().to_json()
        return (
            super().to_json() | {"failed": True, "error": self.error.reason} | self.error.to_json()
        )

    @property
    def failed(self) -> bool:
        return self.error is not None

    @property
    def listing(self) -> Listing:
        layout = Layout(self.desk_pt) if self.desk_pt else PHONE
        return Listing(self.elements, layout=layout, screen=self.screen)

    @property
    def report(self) -> str:
        """`text` without the listing."""
        starts = "|".join(map(re.escape, (HEADER, SAME_LISTING, NEW_LISTING)))
        return re.split(f"^(?:{starts})$", self.text, maxsplit=1, flags=re.MULTILINE)[0].strip()


def in_words(
    result: Result, target: Box | None, instead: str | None, *, may_be_late: bool
) -> Result:
    """`result`, with its `text` made from its fields. `instead` takes the listing's place."""
    report = f"{result.outcome} at {target}" if target else result.outcome
    if result.diff:
        report += ("\n" if "\n" in report else " | ") + str(result.diff)
    if may_be_late and not result.changed:
        report += "\nIts effect may be late, and a second press could repeat it."
    listing = str(Listing(result.elements, result.notes, screen=result.screen))
    if instead is not None:
        listing = "\n".join([instead, *(f"note: {note}" for note in result.notes)])
    return replace(result, text=f"{report}\n{listing}" if report else listing)
