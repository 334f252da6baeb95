"""Run the real `physiclaw` command."""

import multiprocessing
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

COMMAND = [sys.executable, "-m", "physiclaw"]
# Each command has a process of its own. Where that can be a fork of one that has already imported
# the commands, it starts a second sooner.
_PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_PROCESSES.set_forkserver_preload(["physiclaw.cli.app"])
_STREAMS = ("stdin", "stdout", "stderr")


def _main(arguments, environment, cwd, folder):
    from physiclaw.cli.app import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, (name, mode) in enumerate(zip(_STREAMS, "rww", strict=True)):
        with Path(folder, name).open(mode) as file:
            os.dup2(file.fileno(), number)
        setattr(sys, name, open(number, mode, encoding="utf-8", closefd=False))  # noqa: SIM115
    sys.argv = ["physiclaw", *arguments]
    main()


def run(*arguments, stdin="", cwd=None, **environment):
    arguments = list(map(str, arguments))
    environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(stdin, "utf-8")
        given = arguments, environment, cwd or os.getcwd(), folder
        (process := _PROCESSES.Process(target=_main, args=given)).start()
        process.join(180)
        process.kill()
        stdout, stderr = (Path(folder, name).read_text("utf-8") for name in _STREAMS[1:])
    assert process.exitcode is not None, f"it did not end: {stderr}"
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(arguments, process.exitcode, stdout, stderr)


def refusal(done):
    """The phase and reason of a command that failed in the proper way."""
    assert done.returncode == 1, done
    fields = dict(line.split(": ", 1) for line in done.stderr.splitlines()[-3:])
    assert fields["recovery"]
    return fields["phase"], fields["reason"]


def free_port_pair():
    """Below the ports that a system gives to outgoing connections, so that both stay free."""
    while True:
        port = 20000 + 2 * secrets.randbelow(6000)
        with suppress(OSError):
            for each in (port, port + 1):
                socket.create_server(("127.0.0.1", each)).close()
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
            http.process = process
            yield http
    finally:
        process.terminate()
        process.wait(30)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
