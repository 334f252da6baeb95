"""Lines to and from the serial port, with a log of both."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import serial

from physiclaw.clock import Clock
from physiclaw.files import append_line

_LOG_BYTES = 5_000_000


class Wire:
    """The log has a JSON object a line: `t` in seconds, and `tx` (one write) or `rx` (one line)."""

    def __init__(
        self, port: serial.Serial, clock: Clock, log: Path, is_log_paused: Callable[[], bool]
    ) -> None:
        self._is_log_paused = is_log_paused
        self._port, self._clock, self._log = port, clock, log
        self._opened_at = clock.now()
        self._unread = b""
        self._log_limit = 0  # each connection starts a file of its own

    def write(self, text: str) -> None:
        self._port.write(text.encode("latin-1"))
        self._record("tx", text)

    def poll(self) -> str | None:
        """The next whole line, or None after about 10 ms."""
        if b"\n" not in self._unread:
            self._unread += self._port.read(self._port.in_waiting or 1)
        line, ended, rest = self._unread.partition(b"\n")
        if not ended:
            return None
        self._unread = rest
        text = line.decode("latin-1")
        self._record("rx", text + "\n")
        return text.rstrip()

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    def _record(self, way: str, text: str) -> None:
        if self._is_log_paused():
            return
        entry = json.dumps({"t": round(self._clock.now() - self._opened_at, 4), way: text})
        append_line(self._log, entry, self._log_limit)
        self._log_limit = _LOG_BYTES
