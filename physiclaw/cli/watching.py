"""Keep a watch, or only the jobs, going beside a server."""

from __future__ import annotations

import threading
import traceback
from datetime import datetime
from typing import TYPE_CHECKING

from physiclaw.cli.options import Device, running_server, tell
from physiclaw.cli.task_terminal import show
from physiclaw.client import Connection
from physiclaw.control.contract import Contract
from physiclaw.errors import PhysiclawError
from physiclaw.files import locked
from physiclaw.journal.history import device_folders
from physiclaw.settings import Settings, user_dir

if TYPE_CHECKING:
    from physiclaw.tasks.jobs import DeviceKind
    from physiclaw.tasks.watch import Watcher

_JOBS_EVERY_S = 5


def kind_of(server: Connection) -> DeviceKind:
    status = server.request("GET", "status")
    return "twin" if status["twin"] else "desktop" if "worker" in status else "rig"


def kind_meant(device: Device) -> DeviceKind:
    """What the options ask for, or else what the running server has."""
    if device.is_twin or device.desktop:
        return "twin" if device.is_twin else "desktop"
    return kind_of(server) if (server := running_server()) else "rig"


def require_something_to_watch(settings: Settings) -> None:
    from physiclaw.tasks.agent import Agent
    from physiclaw.tasks.jobs import time_zone

    if not (settings.watch.instruction or settings.watch.owner):
        recovery = "Give an instruction, or the title of the owner's thread in `watch.owner`."
        raise PhysiclawError("watch", "there is nothing to do on waking", recovery)
    time_zone(settings.jobs.timezone)
    Agent.of(settings)


class WatchLoop:
    """With no `terms` it only runs jobs, and leaves even those to a watch if there is one."""

    def __init__(self, server: Connection, settings: Settings, terms: Contract | None) -> None:
        from physiclaw.tasks.agent import Agent
        from physiclaw.tasks.errands import WatchContext
        from physiclaw.tasks.jobs import time_zone

        if not terms:
            idle = settings.watch.model_copy(update={"owner": "", "instruction": ""})
            settings = settings.model_copy(update={"watch": idle})
        agent = Agent.of(settings) if terms else Agent.with_model_on_demand(settings)
        zone, kind, home = time_zone(settings.jobs.timezone), kind_of(server), user_dir()
        self._context = WatchContext(
            agent, server.as_owner(), settings, kind, home, device_folders(home),
            lambda: datetime.now(zone), show,
        )  # fmt: skip
        self._folder, self._terms = home / "sim" if kind == "twin" else home, terms
        self._stopping = threading.Event()
        self._watcher: Watcher | None = None

    def stop(self) -> None:
        self._stopping.set()
        if self._watcher:
            self._watcher.stop()

    def run(self) -> None:
        from physiclaw.tasks.scheduler import next_due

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
                tell(told := trouble)
            self._stopping.wait(_JOBS_EVERY_S)

    def _work(self) -> bool:
        """False if another process is doing it."""
        from physiclaw.tasks.scheduler import next_due
        from physiclaw.tasks.watch import Watcher

        with locked(self._folder, "watch.lock") as is_ours:
            if is_ours:
                terms, settings = self._terms or Contract(goal="-"), self._context.settings
                self._watcher = Watcher(self._context, terms, self._folder)
                while not self._stopping.is_set() and (self._terms or next_due(self._context)):
                    self._watcher.look()
                    self._stopping.wait(settings.watch.interval_ms / 1000)
            return is_ours
