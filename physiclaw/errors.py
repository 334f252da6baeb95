"""The one exception that users see."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

# Control characters but for tabs and line ends, and the marks that reorder a line.
_OBEYED = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def escaped(text: str) -> str:
    """With nothing that a terminal would obey. JSON keeps its meaning."""
    return _OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class PhysiclawError(Exception):
    """Something went wrong: in which `phase`, for what `reason`, and the `recovery` to try.

    `gestures` is how many the call had made by then. With none, it is safe to make again.
    `listing` may then hold the `text`, `elements` and `view` of the screen that they left.
    """

    def __init__(self, phase: str, reason: str, recovery: str, *, gestures: int = 0) -> None:
        super().__init__(phase, reason, recovery)
        self.phase, self.reason, self.recovery, self.gestures = phase, reason, recovery, gestures
        self.listing: dict[str, Any] = {}
        self.risky = False
        """As in `Result`."""

    @property
    def with_listing(self) -> str:
        """For a reader who has to choose the next step."""
        return f"{self}\n{self.listing['text']}" if self.listing else str(self)

    def __str__(self) -> str:
        return escaped(f"phase: {self.phase}\nreason: {self.reason}\nrecovery: {self.recovery}")

    def to_json(self) -> dict[str, Any]:
        fields = {"phase": self.phase, "reason": self.reason, "recovery": self.recovery}
        return fields | {
            key: value for key in ("gestures", "risky") if (value := getattr(self, key))
        }


class ApprovalPendingError(PhysiclawError):
    """The same call goes through once the owner has approved `approval`.

    `amounts` are the sums of money on the screen. With `spends`, its words say that it pays.
    """

    def __init__(
        self,
        approval: str,
        reason: str,
        recovery: str,
        *,
        gestures: int = 0,
        amounts: Sequence[str] = (),
        spends: bool = False,
    ) -> None:
        super().__init__("approval", reason, recovery, gestures=gestures)
        self.approval, self.amounts, self.spends = approval, tuple(amounts), spends

    def to_json(self) -> dict[str, Any]:
        about = {"approval": self.approval, "amounts": list(self.amounts), "spends": self.spends}
        return super().to_json() | about


def error_from_json(fields: dict[str, Any]) -> PhysiclawError:
    kind = ApprovalPendingError if "approval" in fields else PhysiclawError
    first = fields.get("approval", fields["phase"])
    error = kind(first, fields["reason"], fields["recovery"], gestures=fields.get("gestures", 0))
    if isinstance(error, ApprovalPendingError):  # if it is not said, it may spend any amount
        error.amounts, error.spends = tuple(fields.get("amounts", ())), fields.get("spends", True)
    error.risky = fields.get("risky", False)
    if "view" in fields and not fields.get("failed"):
        error.listing = {key: fields[key] for key in ("text", "elements", "view")}
    return error
