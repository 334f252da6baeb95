"""Get at the tools: through the running server, or else by opening the devices here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from physiclaw.cli.options import Device, running_server, tell
from physiclaw.client import Connection
from physiclaw.control.protocol import Tools
from physiclaw.errors import PhysiclawError
from physiclaw.settings import load_settings, user_dir


def suitable_server(device: Device) -> Connection | None:
    """The running server, unless the options ask for a twin or a desktop that it is not."""
    if device.is_particular_twin or not (server := running_server()):
        return None
    status = server.request("GET", "status")
    suits = "worker" in status if device.desktop else status["twin"] or not device.is_twin
    return server if suits else None


@contextmanager
def connected(device: Device) -> Iterator[tuple[Tools, Callable[[], object]]]:
    """The tools, and the emergency stop. A twin made here ends with the command."""
    if server := suitable_server(device):
        yield server.as_owner(), lambda: server.request("POST", "stop")
        return
    if device == Device() and not (user_dir() / "profile.json").exists():
        raise PhysiclawError(
            "profile",
            f"no server is running, and there is no calibration profile in {user_dir()}",
            "With a rig, run `physiclaw calibrate`. Without one, start `physiclaw serve --sim`, "
            "or `physiclaw serve --desktop`.",
        )
    from physiclaw.cli.wiring import wire

    with wire(load_settings(), device) as wired:
        if wired.twin:
            tell("Calibrating the twin.")
        wired.start()
        yield wired.gate, wired.devices.stop
