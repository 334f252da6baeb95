"""Run the real `physiclaw` command."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

COMMAND = [sys.executable, "-m", "physiclaw"]


def run(*arguments, stdin="", cwd=None, **environment):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {name: str(value) for name, value in environment.items()},
        cwd=cwd,
        timeout=180,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def refusal(done):
    """The phase and reason of a command that failed in the proper way."""
    assert done.returncode == 1, done
    fields = dict(line.split(": ", 1) for line in done.stderr.splitlines()[-3:])
    assert fields["recovery"]
    return fields["phase"], fields["reason"]


def free_port_pair():
    while True:
        with socket.create_server(("127.0.0.1", 0)) as first:
            port = first.getsockname()[1]
            try:
                socket.create_server(("127.0.0.1", port + 1)).close()
            except (OSError, OverflowError):
                continue
            return port


@contextmanager
def serving(folder, *arguments, until=lambda status: status["ready"]):
    """Yields an HTTP client for a `physiclaw serve` of its own."""
    port = free_port_pair()
    process = subprocess.Popen(
        [*COMMAND, "serve", "--port", str(port), *map(str, arguments)],
        env=os.environ | {"PHYSICLAW_DIR": str(folder)},
        stdin=subprocess.DEVNULL,
    )
    try:
        with httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60
        ) as http:
            for _ in range(600):
                assert process.poll() is None, "the server exited"
                try:
                    if until(http.get("/api/status").json()):
                        break
                except httpx2.ConnectError:
                    pass
                time.sleep(0.2)
            else:
                raise AssertionError(http.get("/api/status").text)
            yield http
    finally:
        process.terminate()
        process.wait(30)
