"""The tools of a running server, over HTTP."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import httpx2

from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError

DEFAULT_URL = "http://127.0.0.1:8048"


class NoServerError(PhysiclawError):
    pass


class Client:
    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/")

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Result:
        return Result.from_json(self.request("POST", f"tools/{tool}", arguments))

    def request(self, method: str, route: str, body: Mapping[str, Any] | None = None) -> Any:
        try:
            # A proxy has no business between us and the rig.
            reply = httpx2.request(
                method, f"{self._url}/api/{route}", json=body, timeout=120, trust_env=False
            )
            answer = reply.json()
            if reply.is_success:
                return answer
            raise PhysiclawError(answer["phase"], answer["reason"], answer["recovery"])
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, KeyError, TypeError) as error:
            absent = isinstance(error, httpx2.ConnectError)
            raise (NoServerError if absent else PhysiclawError)(
                "server",
                f"no physiclaw server {'is running' if absent else 'answered'} at {self._url}",
                "Start one with `physiclaw serve`, or correct the address (PHYSICLAW_URL). "
                + "A call that was under way may have pressed." * (not absent),
            ) from error
