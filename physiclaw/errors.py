"""The one exception that users see."""

from __future__ import annotations


class PhysiclawError(Exception):
    """Something went wrong: in which `phase`, for what `reason`, and the `recovery` to try."""

    def __init__(self, phase: str, reason: str, recovery: str) -> None:
        super().__init__(phase, reason, recovery)
        self.phase = phase
        self.reason = reason
        self.recovery = recovery

    def __str__(self) -> str:
        return f"phase: {self.phase}\nreason: {self.reason}\nrecovery: {self.recovery}"

    def to_json(self) -> dict[str, str]:
        return {"phase": self.phase, "reason": self.reason, "recovery": self.recovery}
