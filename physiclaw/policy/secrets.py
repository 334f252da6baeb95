"""The secrets that one call may type."""

from __future__ import annotations

from collections.abc import Mapping

from physiclaw.errors import PhysiclawError
from physiclaw.listing import quote
from physiclaw.policy.redactor import ScreenRedactor


def not_set(name: str = "") -> PhysiclawError:
    """A caller's `name` is not repeated to it, in case that is the secret itself."""
    reason = f"the secret {quote(name)} is not set" if name else "there is no secret of that name"
    recovery = "Set it with `physiclaw secret set`, and restart the server."
    return PhysiclawError("secret", reason, recovery)


class CallSecrets:
    def __init__(self, values: Mapping[str, str], redact: ScreenRedactor) -> None:
        self._values, self._redact = values, redact
        self.is_entering = False
        """This step enters one."""
        self.was_entered = False
        """This step or an earlier one did, so nothing more of the call is recorded or pictured."""
        self.typed, self.was_readable = redact.typed, redact.was_readable

    def begin_entering(self) -> None:
        self.is_entering = self.was_entered = True

    def named(self, name: str) -> str:
        if value := self._values.get(name.lower()):
            return value
        raise not_set()

    def name_of(self, text: object) -> str | None:
        return next((name for name, value in self._values.items() if value == text), None)

    def are_in(self, text: str) -> bool:
        return bool(self.name_of(text)) or self._redact(text) != text
