"""Which rig a worker's next test runs on."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from physiclaw.client import Client
from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.files import locked


class Rigs:
    """A worker uses its `own`. If that dies, it takes turns with the others at theirs.

    `folder` is shared by the workers of one run.
    """

    def __init__(self, own: str, every: list[str], folder: Path, wait_s: float) -> None:
        self._urls = list(dict.fromkeys([own, *every]))
        self._folder, self._wait_s = folder, wait_s
        self.current = own

    def _file(self, url: str, kind: str) -> Path:
        return self._folder / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.{kind}"

    def _living(self) -> list[str]:
        return [url for url in self._urls if not self._file(url, "dead").exists()]

    def _choose(self) -> str:
        living = self._living() or self._urls
        if self._urls[0] not in living:  # the others share its tests
            self._urls[1:] = [*self._urls[2:], self._urls[1]]
        return living[0]

    @contextmanager
    def turn(self) -> Iterator[str]:
        self.current = url = self._choose()
        # Whoever waits at the door is next, or a rig's own worker would never let go of it.
        with ExitStack() as room:
            with locked(self._folder, self._file(url, "door").name, wait=True):
                room.enter_context(locked(self._folder, self._file(url, "room").name, wait=True))
            yield url

    def require_ready(self) -> str:
        url = self.current
        deadline = time.monotonic() + (0 if self._file(url, "dead").exists() else self._wait_s)
        while True:
            try:
                if (status := Client(url).status())["ready"]:
                    return url
                problem = status["problem"]
                starting = PhysiclawError("starting", f"{url} is starting", "Raise --rig-wait.")
                raise error_from_json(problem) if problem else starting
            except PhysiclawError as error:
                if time.monotonic() >= deadline:
                    self._file(url, "dead").touch()
                    raise error from None
            time.sleep(0.5)

    def has_died_and_another_lives(self) -> bool:
        """After a fault of the rig. One that is ready again in time has not died."""
        try:
            self.require_ready()
        except PhysiclawError:
            return bool(self._living())
        return False
