"""The report of one call."""

from __future__ import annotations

import base64
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.listing import Box, Diff, Element, Listing, Screen
from physiclaw.listing.wording import HEADER


@dataclass(frozen=True)
class Result:
    """`text` is the other fields in words, as a model reads them.

    `changed` is None when there was nothing to compare with. `view` names the listing, and may be
    passed back with an id. `image` is a JPEG, if one was asked for. `data` holds what a tool has to
    say beyond a listing, such as the state of a task. `desk_pt` and `screen` are as in
    `Listing`.

    `outcome` says what was done, `diff` what its `gestures` did to the screen, and `error` why a
    call that ran has `failed`. With `secret`, a secret was typed or shows: keep no picture.
    With `risky`, it made a press that could spend or destroy, or that had to be approved.
    """

    text: str
    elements: tuple[Element, ...]
    changed: bool | None
    view: str
    image: bytes | None = field(default=None, repr=False)
    data: dict[str, Any] | None = field(default=None, hash=False)
    _: KW_ONLY
    desk_pt: tuple[float, float] | None = field(default=None, repr=False)
    screen: Screen | None = None
    outcome: str = ""
    gestures: int = 0
    diff: Diff | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    error: PhysiclawError | None = field(default=None, compare=False)
    secret: bool = False
    risky: bool = False

    @classmethod
    def from_json(cls, reply: dict[str, Any]) -> Result:
        elements = tuple(map(Element.from_json, reply["elements"]))
        image = base64.b64decode(reply["image"]) if "image" in reply else None
        more: dict[str, Any] = {
            key: reply[key]
            for key in ("screen", "outcome", "gestures", "secret", "risky")
            if key in reply
        }
        more |= {key: tuple(reply[key]) for key in ("desk_pt", "notes") if reply.get(key)}
        more["diff"] = Diff.from_json(reply["diff"]) if "diff" in reply else None
        more["error"] = error_from_json(reply) if reply.get("failed") else None
        fields = reply["text"], elements, reply["changed"], reply["view"], image, reply.get("data")
        return cls(*fields, **more)

    @property
    def failed(self) -> bool:
        return self.error is not None

    @property
    def listing(self) -> Listing:
        return Listing(self.elements, desk_pt=self.desk_pt, screen=self.screen)

    @property
    def report(self) -> str:
        """`text` without the listing."""
        return f"\n{self.text}".partition(f"\n{HEADER}")[0].strip()

    def to_json(self) -> dict[str, Any]:
        rows = [element.to_json() for element in self.elements]
        fields: dict[str, Any] = {"text": self.text, "elements": rows}
        fields |= {"changed": self.changed, "view": self.view}
        optional = ("data", "desk_pt", "screen", "outcome", "gestures", "notes", "secret", "failed")
        fields |= {key: value for key in (*optional, "risky") if (value := getattr(self, key))}
        if self.diff:
            fields["diff"] = self.diff.to_json()
        if self.error:
            fields |= {"error": self.error.reason, **self.error.to_json()}
        return fields | ({"image": base64.b64encode(self.image).decode()} if self.image else {})


def in_words(result: Result, target: Box | None = None, *, may_be_late: bool = False) -> Result:
    """`result`, with its `text` made from its fields."""
    report = f"{result.outcome} at {target}" if target else result.outcome
    if result.diff:
        report += ("\n" if "\n" in report else " | ") + str(result.diff)
    if may_be_late and not result.changed:
        report += "\nIts effect may be late, and a second press could repeat it. Peek first."
    listing = str(Listing(result.elements, result.notes, screen=result.screen))
    return replace(result, text=f"{report}\n{listing}" if report else listing)
