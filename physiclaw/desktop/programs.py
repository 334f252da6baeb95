"""Start other programs, within limits."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, cast

from physiclaw.errors import PhysiclawError

MOST_OUTPUT = 16_000
_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"


def plain_environment() -> dict[str, str]:
    """Ours, less our settings and secrets, and the providers' keys."""
    private = re.compile("PHYSICLAW_.*|.*_(API_KEY|AUTH_TOKEN)", re.IGNORECASE)
    return {name: value for name, value in os.environ.items() if not private.fullmatch(name)}


def open_url(url: str) -> None:
    """From a process of its own, as a browser may print, or stay until it is closed."""
    quiet = subprocess.DEVNULL
    opener = subprocess.Popen(
        [sys.executable, "-I", "-c", _OPEN, url],
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        env=plain_environment(),
        start_new_session=True,
    )
    with suppress(subprocess.TimeoutExpired):
        if opener.wait(3):
            raise PhysiclawError("tool", "no browser opened", "Set a default browser, or BROWSER.")


def run_shell(
    command: str, stdin: str, seconds: float, check_interrupt: Callable[[], None]
) -> tuple[str, str]:
    """How it ended, and what it printed. Whatever it started ends with it."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        process = subprocess.Popen(
            command,
            shell=True,
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=plain_environment(),
            start_new_session=True,
        )
    output = bytearray()

    def read() -> None:
        with cast(IO[bytes], process.stdout) as pipe:
            while len(output) <= MOST_OUTPUT and (more := pipe.read(4096)):
                output.extend(more)

    (reader := threading.Thread(target=read, daemon=True)).start()
    deadline = time.monotonic() + seconds
    try:
        while process.poll() is None and time.monotonic() < deadline and len(output) <= MOST_OUTPUT:
            check_interrupt()
            time.sleep(0.02)
        code = process.returncode
    finally:
        _end(process)
    reader.join(1)
    ending = f"stopped after {seconds:g} s" if code is None else f"exit code {code}"
    if len(output) > MOST_OUTPUT:
        ending = f"stopped after {MOST_OUTPUT} bytes of output"
    return ending, output[:MOST_OUTPUT].decode(errors="replace")


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # nothing of it is left
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
