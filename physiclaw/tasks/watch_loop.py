"""Keep a watch, or only the jobs, going beside a server."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable
from datetime import datetime

from wakepy import keep

from physiclaw.client import Connection
from physiclaw.control.contract import Contract
from physiclaw.errors import PhysiclawError
from physiclaw.events import Listener
from physiclaw.files import locked
from physiclaw.journal.log import device_folders
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.settings import Settings, user_dir
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.errands import WatchContext
from physiclaw.tasks.jobs import time_zone
from physiclaw.tasks.scheduler import next_due
from physiclaw.tasks.watch import Watcher

_JOBS_EVERY_S = 5


def require_something_to_watch(settings: Settings) -> None:
    if not (settings.watch.instruction or settings.watch.owner):
        recovery = "Give an instruction, or the title of the owner's thread in `watch.owner`."
        raise PhysiclawError("watch", "there is nothing to do on waking", recovery)
    time_zone(settings.jobs.timezone)
    Agent.of(settings)


class WatchLoop:
    """With no `terms` it only runs jobs, and leaves even those to a watch if there is one."""

    def __init__(
        self,
        server: Connection,
        platform: PhonePlatform,
        settings: Settings,
        terms: Contract | None,
        listener: Listener,
        tell: Callable[[str], None],
    ) -> None:
        if not terms:
            idle = settings.watch.model_copy(update={"owner": "", "instruction": ""})
            settings = settings.model_copy(update={"watch": idle})
        agent = Agent.of(settings, needs_model=bool(terms))
        zone, kind, home = time_zone(settings.jobs.timezone), server.device_kind(), user_dir()
        self._context = WatchContext(
            agent, server.as_owner(), platform, settings, kind, home, device_folders(home),
            lambda: datetime.now(zone), listener,
        )  # fmt: skip
        self._folder, self._terms = home / "sim" if kind == "twin" else home, terms
        self._stopping, self._tell = threading.Event(), tell
        self._watcher: Watcher | None = None

    def stop(self) -> None:
        self._stopping.set()
        if self._watcher:
            self._watcher.stop()

    def run(self) -> None:
        if not self._terms:
            return self._run()
        with keep.running(on_fail="pass") as awake:
            if not awake.active:
                self._tell("This computer could not be kept awake. If it can sleep, turn that off.")
            return self._run()

    def _run(self) -> None:
        told = ""
        while not self._stopping.is_set():
            trouble = ""
            try:
                if (self._terms or next_due(self._context)) and not self._work() and self._terms:
                    trouble = "Waiting for another watch, or a job, to end."
            except PhysiclawError as error:
                trouble = str(error)
            except Exception:  # nobody may be there to restart it, and its state is on disk
                trouble = f"A bug ended the watch, which starts again.\n{traceback.format_exc()}"
            if trouble not in ("", told):
                self._tell(told := trouble)
            self._stopping.wait(_JOBS_EVERY_S)

    def _work(self) -> bool:
        """False if another process is doing it."""
        with locked(self._folder, "watch.lock") as is_ours:
            if is_ours:
                terms, settings = self._terms or Contract(goal="-"), self._context.settings
                self._watcher = Watcher(self._context, terms, self._folder)
                while not self._stopping.is_set() and (self._terms or next_due(self._context)):
                    self._watcher.look()
                    self._stopping.wait(settings.watch.interval_ms / 1000)
            return is_ours
