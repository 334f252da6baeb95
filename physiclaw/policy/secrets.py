"""The secrets that one call may type."""

from __future__ import annotations

from collections.abc import Mapping

from physiclaw.errors import PhysiclawError
from physiclaw.policy.redactor import ScreenRedactor


class CallSecrets:
    def __init__(self, values: Mapping[str, str], redact: ScreenRedactor) -> None:
        self._values, self._redact, self._is_entering = values, redact, False
        self.typed, self.was_readable = redact.typed, redact.was_readable

    @property
    def is_entering(self) -> bool:
        """The call enters one, so nothing of it may be recorded or pictured."""
        return self._is_entering

    def begin_entering(self) -> None:
        self._is_entering = True

    def named(self, name: str) -> str:
        if value := self._values.get(name.lower()):
            return value
        recovery = (
            "Run `physiclaw secret set NAME`, or set PHYSICLAW_SECRET_<NAME>. Restart the server."
        )
        raise PhysiclawError("secret", "there is no secret of that name", recovery)

    def name_of(self, text: object) -> str | None:
        return next((name for name, value in self._values.items() if value == text), None)

    def are_in(self, text: str) -> bool:
        return bool(self.name_of(text)) or self._redact(text) != text
