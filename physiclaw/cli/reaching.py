"""Get at the tools: through the running server, or else by opening the devices here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from physiclaw.cli.options import running_server, tell
from physiclaw.cli.seeing import load_eyes
from physiclaw.client import Connection
from physiclaw.control.access import Tools
from physiclaw.errors import PhysiclawError
from physiclaw.settings import load_settings, user_dir


class Reached(NamedTuple):
    tools: Tools
    emergency_stop: Callable[[], object]


def suitable_server(
    seed: int | None, screen: Path | None = None, desktop: bool = False
) -> Connection | None:
    """The running server, unless the options ask for a twin or a desktop that it is not."""
    if seed or screen or not (server := running_server()):
        return None
    status = server.request("GET", "status")
    suits = "worker" in status if desktop else seed is None or status["twin"]
    return server if suits else None


@contextmanager
def reach(
    seed: int | None = None, screen: Path | None = None, desktop: bool = False
) -> Iterator[Reached]:
    """A twin made here skips its waits, and ends with the command."""
    if server := suitable_server(seed, screen, desktop):
        yield Reached(server.as_owner(), lambda: server.request("POST", "stop"))
        return
    if seed is None and not desktop and not (user_dir() / "profile.json").exists():
        raise PhysiclawError(
            "profile",
            f"no server is running, and there is no calibration profile in {user_dir()}",
            "With a rig, run `physiclaw calibrate`. Without one, start `physiclaw serve --sim`, "
            "or `physiclaw serve --desktop`.",
        )
    from physiclaw.cli.wiring import PHONE_PORT, make_twin, wire, wire_desktop

    if desktop:
        settings = load_settings()
        with wire_desktop(settings, partial(load_eyes, settings)) as (keeper, gate):
            keeper.start()
            yield Reached(gate, keeper.stop)
        return
    twin, folder = (None, user_dir()) if seed is None else make_twin(seed, screen)
    with wire(load_settings(), folder, twin, phone_port=0 if twin else PHONE_PORT) as wired:
        wired.rig.start()
        if wired.helper:
            tell("Calibrating the twin.")
            wired.rig.calibrate(wired.helper, lambda _: None)
            wired.rig.clock.sleep(5)  # for its home screen to come back
        yield Reached(wired.gate, wired.rig.stop)
