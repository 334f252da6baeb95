"""What a tool returns."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import Any

from physiclaw.listing import Element, Listing


@dataclass(frozen=True)
class Result:
    """`text` is the report and the listing as a model reads them.

    `changed` is None when there was nothing to compare with. `view` names the listing, and may be
    passed back with an id. `image` is a JPEG, if one was asked for.
    """

    text: str
    elements: tuple[Element, ...]
    changed: bool | None
    view: str
    image: bytes | None = field(default=None, repr=False)

    @classmethod
    def from_json(cls, reply: dict[str, Any]) -> Result:
        elements = tuple(map(Element.from_json, reply["elements"]))
        image = base64.b64decode(reply["image"]) if "image" in reply else None
        return cls(reply["text"], elements, reply["changed"], reply["view"], image)

    @property
    def listing(self) -> Listing:
        return Listing(self.elements)

    def to_json(self) -> dict[str, Any]:
        elements = [element.to_json() for element in self.elements]
        reply = {
            "text": self.text,
            "elements": elements,
            "changed": self.changed,
            "view": self.view,
        }
        return reply | ({"image": base64.b64encode(self.image).decode()} if self.image else {})
