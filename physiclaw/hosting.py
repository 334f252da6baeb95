"""Serve an ASGI app from a background thread."""

from __future__ import annotations

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn

from physiclaw.errors import PhysiclawError


@contextmanager
def hosted(app: Any, address: str, port: int) -> Iterator[int]:
    """Yields the port, which the system chooses if `port` is 0."""
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        raise PhysiclawError(
            "server",
            f"cannot listen on {address}:{port}: {error.strerror}",
            "Stop the program that uses this port, or choose another with `serve --port`.",
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Who is calling decides what is allowed, so no header may stand in for the address.
    config = uvicorn.Config(
        app, log_level="critical", proxy_headers=False, timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        yield listener.getsockname()[1]
    finally:
        server.should_exit = True
        thread.join(5)
        listener.close()
