"""The commands that need only the board: `arm` and `firmware check`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from physiclaw.cli.options import DASHES, Device, device_options
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.files import shipped
from physiclaw.settings import load_settings, user_dir

if TYPE_CHECKING:
    from physiclaw.arm.arm import Arm

Port = Annotated[
    str, typer.Option(metavar="DEVICE", help="By default the setting `arm.port`, or found by USB.")
]
arm = typer.Typer(no_args_is_help=True)


def _real_arm(port: str) -> Arm:
    from physiclaw.arm.arm import Arm

    return Arm(port or load_settings().arm.port, user_dir(), Clock())


@arm.callback()
def choose_port(context: typer.Context, port: Port = "") -> None:
    """Move the bare arm, in millimetres from where it stands. No camera or profile is needed."""
    context.obj = port


@contextmanager
def _jogging(port: str, x: float, y: float) -> Iterator[Arm]:
    from physiclaw.arm.arm import MOST_JOG_MM

    # Opening the port can fire the coil, so a move that would be refused does not get that far.
    if not all(math.isfinite(mm) and abs(mm) <= MOST_JOG_MM for mm in (x, y)):
        recovery = f"Give millimetres between -{MOST_JOG_MM:.0f} and {MOST_JOG_MM:.0f}."
        raise PhysiclawError("arm", f"cannot move by ({x}, {y})", recovery)
    device = _real_arm(port)
    device.connect(attended=True)
    try:
        yield device
    finally:
        device.close()


@arm.command(context_settings=DASHES)
def move(context: typer.Context, x: float, y: float) -> None:
    """Move by X and Y. Nothing knows where the frame is, so look first."""
    with _jogging(context.obj, x, y) as device:
        device.jog(x, y)
    print(f"Moved by {x:g}, {y:g} mm.")


@arm.command(context_settings=DASHES)
def tap(context: typer.Context, x: float, y: float) -> None:
    """Move by X and Y, then tap."""
    with _jogging(context.obj, x, y) as device:
        device.jog(x, y, tap=True)
    print(f"Moved by {x:g}, {y:g} mm and tapped.")


@device_options("sim", "sim_seed")
def check_firmware(device: Device, port: Port = "") -> None:
    """Compare the board's configuration with the rig's. Opening its port can drop the stylus."""
    if device.is_twin:
        from physiclaw.cli.wiring import wire

        with wire(load_settings(), device) as wired:
            name, unsafe, differences = wired.rig.arm.inspect()
    else:
        name, unsafe, differences = _real_arm(port).inspect()
    for d in differences:
        harmless = "" if d.matters else " (may differ)"
        print(f"{d.key} is {d.actual or 'not set'}; ours is {d.wanted}{harmless}")
    if unsafe or any(d.matters for d in differences):
        file = shipped(f"firmware/{'fluidnc.yaml' if name == 'FluidNC' else 'grbl.txt'}")
        raise PhysiclawError(
            "firmware", f"{name}: {unsafe or 'it differs as listed'}", f"Load {file}."
        )
    print(f"{name}: safe, and set up as the rig needs.")
