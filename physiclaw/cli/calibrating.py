"""`calibrate`, and the terminal's side of it."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import segno
import typer

from physiclaw.bridge.addresses import WSL_FIX, behind_wsl, local_name
from physiclaw.cli.options import Device, Port, device_options
from physiclaw.client import DEFAULT_PORT, running_server
from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.settings import user_dir

if TYPE_CHECKING:
    from physiclaw.client import Connection


class Terminal:
    def open_page(self, url: str) -> None:
        segno.make(url).terminal(compact=True)
        print(f"Scan this with the phone's camera, or open {url} in Safari or Chrome.")
        print("If it does not load, put the right address of this computer in `bridge.address`.")
        if behind_wsl():
            print(f"Under WSL the phone cannot reach this address. {WSL_FIX}")
        print("`physiclaw shortcuts` gives the URLs for the Shortcuts.")

    def centre_tip(self) -> None:
        self._ask("Slide the carriage by hand until the tip is over the cross, and let go.")

    def place_button(self) -> None:
        self._ask("Drag the AssistiveTouch button onto the orange circle, without moving the arm.")

    def leave_page(self) -> None:
        """The page says so itself."""

    def _ask(self, request: str) -> None:
        print(request, "Then press Enter.", flush=True)
        if not sys.stdin.readline():
            raise PhysiclawError(
                "calibration", "there is nobody to answer", "Run it in a terminal, at the rig."
            )


def _through(server: Connection, check: bool) -> None:
    terminal, read = Terminal(), 0
    progress = server.request("POST", "calibration", {"check": check})
    try:
        while True:
            messages, read = progress["news"][read:], len(progress["news"])
            for item in messages:
                if "say" in item:
                    print(item["say"], flush=True)
                elif "open_page" in item:
                    terminal.open_page(item["open_page"])
                else:
                    (
                        terminal.centre_tip
                        if item["ask"] == "centre_tip"
                        else terminal.place_button
                    )()
            if not progress["running"]:
                break
            time.sleep(0.2)
            proceed = any("ask" in item for item in messages)
            progress = server.request("POST", "calibration/progress", {"proceed": proceed})
    except (KeyboardInterrupt, PhysiclawError):
        server.request("POST", "stop")
        raise
    if progress["error"]:
        raise error_from_json(progress["error"])


@device_options("sim", "sim_seed", "sim_screen", "sim_url", "sim_platform")
def calibrate(
    device: Device,
    check: Annotated[
        bool, typer.Option("--check", help="Verify the profile in a few taps, and find a lost arm.")
    ] = False,
    markers: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Only save the printable marker sheet.")
    ] = None,
) -> None:
    """Measure how the camera, the arm and the phone sit, and save the profile."""
    if markers:
        from physiclaw.files import shipped, write_atomically

        write_atomically(markers, shipped("calibration/markers.svg").read_bytes())
        print(f"Saved {markers}. Print it at 100%.")
        return
    if not device.is_twin and (server := running_server()):
        _through(server, check)
        return
    from physiclaw.cli.wiring import wire
    from physiclaw.settings import load_settings

    with wire(load_settings(), device) as wired:
        person = wired.helper or Terminal()
        if wired.twin and check:
            wired.rig.calibrate(person, print)
        wired.rig.calibrate(person, print, check=check)


def shortcuts(port: Port = DEFAULT_PORT) -> None:
    """Print the URLs for the phone's two Shortcuts. They outlast a change of either address."""
    from physiclaw.bridge.bridge import Bridge
    from physiclaw.clock import Clock

    bridge = Bridge(user_dir(), Clock())
    for name, url in bridge.shortcut_urls(f"http://{local_name()}:{port + 1}").items():
        print(f"{name}: {url}")
