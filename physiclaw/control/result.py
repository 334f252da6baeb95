"""What a tool returns."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import Any

from physiclaw.listing import Element, Listing
from physiclaw.listing.listing import HEADER


@dataclass(frozen=True)
class Result:
    """`text` is the report and the listing as a model reads them.

    `changed` is None when there was nothing to compare with. `view` names the listing, and may be
    passed back with an id. `image` is a JPEG, if one was asked for. `data` holds what a tool has to
    say beyond a listing, such as the state of a task. `desk_pt` is as in `Listing`.
    """

    text: str
    elements: tuple[Element, ...]
    changed: bool | None
    view: str
    image: bytes | None = field(default=None, repr=False)
    data: dict[str, Any] | None = field(default=None, hash=False)
    desk_pt: tuple[float, float] | None = field(default=None, repr=False, kw_only=True)

    @classmethod
    def from_json(cls, reply: dict[str, Any]) -> Result:
        elements = tuple(map(Element.from_json, reply["elements"]))
        image = base64.b64decode(reply["image"]) if "image" in reply else None
        size = reply.get("desk_pt")
        fields = reply["text"], elements, reply["changed"], reply["view"], image, reply.get("data")
        return cls(*fields, desk_pt=size and tuple(size))

    @property
    def listing(self) -> Listing:
        return Listing(self.elements, desk_pt=self.desk_pt)

    @property
    def report(self) -> str:
        """`text` without the listing."""
        return f"\n{self.text}".partition(f"\n{HEADER}")[0].strip()

    def to_json(self) -> dict[str, Any]:
        elements = [element.to_json() for element in self.elements]
        reply = {
            "text": self.text,
            "elements": elements,
            "changed": self.changed,
            "view": self.view,
        } | {key: v for key, v in (("data", self.data), ("desk_pt", self.desk_pt)) if v}
        return reply | ({"image": base64.b64encode(self.image).decode()} if self.image else {})
