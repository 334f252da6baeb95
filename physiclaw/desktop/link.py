"""The server's end of the worker process."""

from __future__ import annotations

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from physiclaw.desktop.programs import plain_environment
from physiclaw.errors import PhysiclawError

_ANSWER_S = 15


class Link:
    """One worker, from its start to its end. `on_end` is not told of an end that we asked for."""

    def __init__(
        self,
        program: Path,
        monitor: int,
        on_corner: Callable[[], None],
        on_end: Callable[[PhysiclawError], None],
    ) -> None:
        try:
            self._process = subprocess.Popen(
                [program, Path(__file__).with_name("worker.py"), str(monitor)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=plain_environment(),
                start_new_session=True,  # Ctrl-C is the server's to handle
            )
        except OSError as error:
            reason = f"cannot run {program}: {error.strerror}"
            raise PhysiclawError("worker", reason, "Correct `desktop.python`.") from error
        self.pid, self._closed = self._process.pid, False
        self._ending = "the desktop worker ended"
        self._replies = queue.SimpleQueue[dict[str, Any] | None]()
        threading.Thread(target=self._listen, args=(on_corner, on_end), daemon=True).start()

    def ask(self, action: str, **given: object) -> dict[str, Any]:
        requests = cast(IO[bytes], self._process.stdin)
        with suppress(OSError, ValueError):  # it has ended, and the listener will say so
            requests.write(json.dumps({"do": action, **given}).encode() + b"\n")
            requests.flush()
        try:
            reply = self._replies.get(timeout=_ANSWER_S)
        except queue.Empty:
            self._ending = f"the desktop worker gave no answer in {_ANSWER_S} s"
            self._process.kill()
            reply = None
        except BaseException:
            self._process.kill()  # or its answer would be taken for the next request's
            raise
        if reply is None:
            raise self._ended()
        return reply

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        self._process.wait()

    def _ended(self) -> PhysiclawError:
        recovery = "What was under way may have been done. The server's output may say more."
        return PhysiclawError("worker", self._ending, recovery)

    def _listen(
        self, on_corner: Callable[[], None], on_end: Callable[[PhysiclawError], None]
    ) -> None:
        replies = cast(IO[bytes], self._process.stdout)
        with suppress(OSError), self._process:
            with suppress(ValueError, KeyError, TypeError):  # it was cut short, or is not ours
                while True:
                    reply = json.loads(replies.readline())
                    reply["pixels"] = replies.read(reply["size"])
                    if len(reply["pixels"]) < reply["size"]:
                        break
                    on_corner() if "corner" in reply else self._replies.put(reply)
            self._process.kill()
        if not self._closed:
            on_end(self._ended())
        self._replies.put(None)
