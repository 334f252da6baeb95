"""The errors that users see, and the one table of what each of them means to a caller."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast

Phase = Literal[
    "bridge", "browser", "calibration", "camera", "contract", "demo", "firmware", "help", "import",
    "jobs", "journal", "knowledge", "limit", "loop", "model", "models", "owner", "permission",
    "picture", "profile", "refused", "secret", "server", "settings", "setup", "starting", "storage",
    "tool", "tracking", "unlock", "watch", "worker",
]  # fmt: skip
"""Where things went wrong, for the errors that no code needs to catch by themselves."""
FlowStatus = Literal["passed", "failed", "invalid", "unapproved", "fault"]
TaskStatus = Literal["succeeded", "failed", "needs_help", "stopped"]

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

    def __init__(self, phase: Phase, reason: str, recovery: str) -> None:
        super().__init__(phase, reason, recovery)
        self.phase: str = phase
        self.reason, self.recovery, self.gestures = reason, recovery, 0
        self.listing: dict[str, Any] = {}
        self.risky = False
        """As in `Result`."""

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.phase, Kind())

    def reworded(self, reason: str | None = None, recovery: str | None = None) -> Self:
        """The same error in other words."""
        error = copy(self)
        error.reason = self.reason if reason is None else reason
        error.recovery = self.recovery if recovery is None else recovery
        error.args = error.phase, error.reason, error.recovery
        return error

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (type(self), *self.args), self.__dict__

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


class _OnePhaseError(PhysiclawError):
    _phase: ClassVar[str]

    def __init__(self, reason: str, recovery: str) -> None:
        super().__init__(cast(Phase, self._phase), reason, recovery)


class ArgumentError(_OnePhaseError):
    _phase = "arguments"


class FlowError(_OnePhaseError):
    _phase = "flow"


class TargetError(_OnePhaseError):
    _phase = "target"


class TypingError(_OnePhaseError):
    _phase = "typing"


class PhoneError(_OnePhaseError):
    _phase = "phone"


class ArmError(_OnePhaseError):
    _phase = "arm"


class BusyError(_OnePhaseError):
    _phase = "busy"


class OutOfTimeError(_OnePhaseError):
    _phase = "time"


class CancelledError(_OnePhaseError):
    _phase = "cancelled"


class StoppedError(_OnePhaseError):
    _phase = "stop"


class ShortcutError(PhysiclawError):
    def __init__(self, shortcut: Literal["screenshot", "clipboard"], reason: str, fix: str) -> None:
        super().__init__(cast(Phase, shortcut), reason, fix)


class ApprovalError(_OnePhaseError):
    _phase = "approval"


class ApprovalPendingError(ApprovalError):
    """The same call goes through once the owner has approved `approval`.

    `amounts` are the sums of money on the screen. With `spends`, its words say that it pays.
    """

    def __init__(
        self, approval: str, reason: str, recovery: str, amounts: Sequence[str], *, spends: bool
    ) -> None:
        super().__init__(reason, recovery)
        self.approval, self.amounts, self.spends = approval, tuple(amounts), spends

    def to_json(self) -> dict[str, Any]:
        about = {"approval": self.approval, "amounts": list(self.amounts), "spends": self.spends}
        return super().to_json() | about


class Kind(NamedTuple):
    """What an error means to each caller. By default it is a fault of the rig."""

    error_type: type[PhysiclawError] = PhysiclawError
    http_status: int = 503
    flow_status: FlowStatus = "fault"
    allows_next_step: bool = False
    task_status: TaskStatus = "failed"


_KINDS = {
    "tool":       Kind(PhysiclawError, 404, "invalid",    True),
    "arguments":  Kind(ArgumentError,  422, "invalid",    True),
    "secret":     Kind(PhysiclawError, 422, "invalid",    True),
    "contract":   Kind(PhysiclawError, 403, "invalid",    True),
    "flow":       Kind(FlowError,      422, "invalid"),
    "target":     Kind(TargetError,    422, "failed",     True),
    "typing":     Kind(TypingError,    422, "failed",     True),
    "phone":      Kind(PhoneError,     503, "failed",     True),
    "approval":   Kind(ApprovalError,  403, "unapproved", True),
    "time":       Kind(OutOfTimeError, 408, "fault",      True),
    "screenshot": Kind(ShortcutError,  503, "fault",      True),
    "clipboard":  Kind(ShortcutError,  503, "fault",      True),
    "arm":        Kind(ArmError,       503),
    "browser":    Kind(PhysiclawError, 422),
    "owner":      Kind(PhysiclawError, 403),
    "busy":       Kind(BusyError,      409),
    "stop":       Kind(StoppedError,   409, task_status="stopped"),
    "limit":      Kind(PhysiclawError, 403, task_status="stopped"),
    "cancelled":  Kind(CancelledError, 503, task_status="stopped"),
    "loop":       Kind(PhysiclawError, 503, task_status="stopped"),
    "refused":    Kind(PhysiclawError, 503, task_status="stopped"),
    "help":       Kind(PhysiclawError, 503, task_status="needs_help"),
}  # fmt: skip


def _blank(error_type: type[PhysiclawError], *args: str) -> PhysiclawError:
    return error_type.__new__(error_type, *args)


def error_from_json(fields: Mapping[str, Any]) -> PhysiclawError:
    phase, words = fields["phase"], (fields["reason"], fields["recovery"])
    if "approval" in fields:  # if it is not said, it may spend any amount
        amounts, spends = fields.get("amounts", ()), fields.get("spends", True)
        error: PhysiclawError
        error = ApprovalPendingError(fields["approval"], *words, amounts, spends=spends)
    else:
        error = _blank(_KINDS.get(phase, Kind()).error_type)
        PhysiclawError.__init__(error, phase, *words)
    error.gestures, error.risky = fields.get("gestures", 0), fields.get("risky", False)
    if "view" in fields and not fields.get("failed"):
        error.listing = {key: fields[key] for key in ("text", "elements", "view")}
    return error
