"""Get at the tools: through the running server, or else by opening the devices here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from physiclaw.cli.options import Device, tell
from physiclaw.cli.task_terminal import show
from physiclaw.client import Connection, DeviceKind, running_server
from physiclaw.control.contract import Contract
from physiclaw.control.protocol import Tools
from physiclaw.errors import PhysiclawError
from physiclaw.settings import Settings, load_settings, user_dir

if TYPE_CHECKING:
    from physiclaw.tasks.watch_loop import WatchLoop


def suitable_server(device: Device) -> Connection | None:
    """The running server, unless the options ask for a twin or a desktop that it is not."""
    if device.is_particular_twin or not (server := running_server()):
        return None
    kind = server.device_kind()
    suits = kind == "desktop" if device.desktop else kind == "twin" or not device.is_twin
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


def watch_loop_for(
    server: Connection, device: Device, settings: Settings, terms: Contract | None
) -> WatchLoop:
    from physiclaw.cli.platform_choice import phone_platform
    from physiclaw.tasks.watch_loop import WatchLoop

    system = device.sim_platform if device.is_twin else settings.phone.platform
    return WatchLoop(server, phone_platform(system), settings, terms, show, tell)


def kind_meant(device: Device) -> DeviceKind:
    """What the options ask for, or else what the running server has."""
    if device.is_twin or device.desktop:
        return "twin" if device.is_twin else "desktop"
    return server.device_kind() if (server := running_server()) else "rig"
