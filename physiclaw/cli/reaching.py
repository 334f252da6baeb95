"""Get at the tools: through the running server, or else by opening the devices here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from physiclaw.cli.options import TwinChoice, running_server, tell
from physiclaw.cli.seeing import load_eyes
from physiclaw.client import Connection
from physiclaw.control.access import Tools
from physiclaw.errors import PhysiclawError
from physiclaw.settings import load_settings, user_dir


class Reached(NamedTuple):
    tools: Tools
    emergency_stop: Callable[[], object]


def suitable_server(choice: TwinChoice | None, desktop: bool = False) -> Connection | None:
    """The running server, unless the options ask for a twin or a desktop that it is not."""
    if choice not in (None, TwinChoice()) or not (server := running_server()):
        return None
    status = server.request("GET", "status")
    suits = "worker" in status if desktop else not choice or status["twin"]
    return server if suits else None


@contextmanager
def reach(choice: TwinChoice | None = None, desktop: bool = False) -> Iterator[Reached]:
    """A twin made here ends with the command. It skips its waits, unless it shows a page."""
    if server := suitable_server(choice, desktop):
        yield Reached(server.as_owner(), lambda: server.request("POST", "stop"))
        return
    if not choice and not desktop and not (user_dir() / "profile.json").exists():
        raise PhysiclawError(
            "profile",
            f"no server is running, and there is no calibration profile in {user_dir()}",
            "With a rig, run `physiclaw calibrate`. Without one, start `physiclaw serve --sim`, "
            "or `physiclaw serve --desktop`.",
        )
    from physiclaw.cli.wiring import set_up_twin, wire_desktop, wire_rig

    if desktop:
        settings = load_settings()
        with wire_desktop(settings, partial(load_eyes, settings)) as (keeper, gate):
            keeper.start()
            yield Reached(gate, keeper.stop)
        return
    with wire_rig(load_settings(), choice) as wired:
        wired.rig.start()
        if choice and wired.twin:
            tell("Calibrating the twin.")
            set_up_twin(wired.rig, wired.twin, choice.url, lambda _: None)
        yield Reached(wired.gate, wired.rig.stop)
