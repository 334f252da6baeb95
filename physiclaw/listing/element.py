"""One row of a listing."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Literal

from physiclaw.listing.box import Box

_OPTIONAL = ("state", "name", "blocked")


def quote(text: str) -> str:
    """`text` as a JSON string on one line, so that nothing in it can end the quotes or the row."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)


@dataclass(frozen=True)
class Element:
    """A line of text or an icon.

    `name` says what an icon means, or which control it is. A switch, a checkbox, a radio button and
    a tab have a `state`. `blocked` says why a press would not reach it.
    """

    id: int
    kind: Literal["text", "icon"]
    label: str
    bbox: Box
    conf: float
    state: Literal["on", "off"] | None = None
    name: str | None = None
    blocked: Literal["disabled", "covered"] | None = None

    def __str__(self) -> str:
        return f"{self.id} [{self.kind}] {quote(self.label)} {self.bbox} {self.conf:.2f}"

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> Element:
        box, more = Box(*row["bbox"]), map(row.get, _OPTIONAL)
        return cls(row["id"], row["kind"], row["label"], box, row["conf"], *more)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind,
            "label": self.label,
            "bbox": [round(edge, 4) for edge in self.bbox],
            "conf": round(self.conf, 2),
        } | {key: value for key in _OPTIONAL if (value := getattr(self, key))}
