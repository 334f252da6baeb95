"""What only the owner may do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Request

from physiclaw.client import OWNER_HEADER
from physiclaw.errors import PhysiclawError
from physiclaw.server.guard import matches
from physiclaw.tasks.delegation import DELEGATED


@dataclass(frozen=True)
class Rights:
    owner_token: str
    delegate_only: bool

    def is_owner(self, request: Request) -> bool:
        return matches(request.headers.get(OWNER_HEADER, ""), self.owner_token)

    def require_owner(self, request: Request) -> None:
        if not self.is_owner(request):
            recovery = "Give the token in the server's PHYSICLAW_DIR."
            raise PhysiclawError("owner", "that is not the owner token", recovery)

    def admit(self, tool: str, arguments: Mapping[str, Any], *, owner: bool) -> None:
        if owner:
            return
        if self.delegate_only and tool not in DELEGATED:
            reason = "this server takes only delegated tasks"
            raise PhysiclawError("owner", reason, f"Use {', '.join(DELEGATED)}.")
        if arguments.get("allowance") is not None:
            raise PhysiclawError("owner", "only the owner can give an allowance", "Leave it out.")

    async def beyond_delegation(self, request: Request) -> None:
        """Guards the routes that a parent does not get from a server that only delegates."""
        self.admit("", {}, owner=self.is_owner(request))
