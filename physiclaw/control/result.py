"""What a tool returns, and the protocol that the gate and the HTTP client share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from physiclaw.listing import Element


@dataclass(frozen=True)
class Result:
    """`text` is the report and the listing as a model reads them.

    `changed` is None when there was nothing to compare with. `view` names the listing, and may be
    passed back with an id.
    """

    text: str
    elements: tuple[Element, ...]
    changed: bool | None
    view: str

    @classmethod
    def from_json(cls, reply: dict[str, Any]) -> Result:
        elements = tuple(map(Element.from_json, reply["elements"]))
        return cls(reply["text"], elements, reply["changed"], reply["view"])

    def to_json(self) -> dict[str, Any]:
        elements = [element.to_json() for element in self.elements]
        return {"text": self.text, "elements": elements, "changed": self.changed, "view": self.view}


class Tools(Protocol):
    def call(self, tool: str, arguments: Mapping[str, Any]) -> Result: ...
