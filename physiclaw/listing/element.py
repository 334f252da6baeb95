"""One row of a listing."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import PlainSerializer

from physiclaw.json_data import JsonData
from physiclaw.listing.box import JsonBox

# Of the screen's width.
_ROW_END, _CHEVRON_WIDTH = 0.85, 0.06


def quote(text: str) -> str:
    """`text` as a JSON string on one line, so that nothing in it can end the quotes or the row."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)


@dataclass(frozen=True)
class Element(JsonData):
    """A line of text or an icon.

    `name` says what an icon means, or which control it is. A switch, a checkbox, a radio button and
    a tab have a `state`. `blocked` says why a press would not reach it.
    """

    id: int
    kind: Literal["text", "icon"]
    label: str
    bbox: JsonBox
    conf: Annotated[float, PlainSerializer(lambda conf: round(conf, 2))]
    state: Literal["on", "off"] | None = None
    name: str | None = None
    blocked: Literal["disabled", "covered"] | None = None

    @property
    def is_chevron(self) -> bool:
        """The arrow at the end of a list's row."""
        return (
            self.name == "forward" and self.bbox.x > _ROW_END and self.bbox.width < _CHEVRON_WIDTH
        )

    def __str__(self) -> str:
        return f"{self.id} [{self.kind}] {quote(self.label)} {self.bbox} {self.conf:.2f}"
