"""The bodies of requests and replies."""

from __future__ import annotations

import base64
import json
from typing import Annotated, Any

from fastapi import Depends, Request

from physiclaw.errors import ArgumentError

_MOST_BYTES = 1_000_000


async def json_object(request: Request) -> dict[str, Any]:
    """Whatever its Content-Type, so that a bare `curl -d` works."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            break
    try:
        if len(body) <= _MOST_BYTES and isinstance(arguments := json.loads(body or "{}"), dict):
            return arguments
    except (ValueError, RecursionError):
        pass
    raise ArgumentError("the body is not a JSON object of under 1 MB", "Send one.")


JsonBody = Annotated[dict[str, Any], Depends(json_object)]


def as_data_url(picture: bytes | None, kind: str = "jpeg") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}" if picture else ""
