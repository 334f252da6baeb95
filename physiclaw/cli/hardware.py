"""The commands that need only the board: `arm` and `firmware`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from physiclaw.arm.firmware import file_for
from physiclaw.cli.options import DASHES, Device, device_options
from physiclaw.clock import Clock
from physiclaw.errors import ArmError, BusyError, PhysiclawError
from physiclaw.files import locked
from physiclaw.settings import load_settings, user_dir

if TYPE_CHECKING:
    from physiclaw.arm.arm import Arm

Port = Annotated[
    str, typer.Option(metavar="DEVICE", help="By default the setting `arm.port`, or found by USB.")
]
arm = typer.Typer(no_args_is_help=True)
firmware = typer.Typer(help="The board's firmware and configuration.", no_args_is_help=True)


def _real_arm(port: str) -> Arm:
    from physiclaw.arm.arm import Arm

    settings = load_settings().arm
    return Arm(port or settings.port, user_dir(), Clock(), settings.harmless_settings)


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
        raise ArmError(f"cannot move by ({x}, {y})", recovery)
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
    """Move by X and Y, then tap. On a calibrated rig, use `physiclaw tap` instead."""
    from physiclaw.calibration.profile import refuse_blind_press

    refuse_blind_press(user_dir())
    with _jogging(context.obj, x, y) as device:
        device.jog(x, y, tap=True)
    print(f"Moved by {x:g}, {y:g} mm and tapped.")


@firmware.command("check")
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
        recovery = f"Correct that on the board. Our set-up is in {file_for(name)}."
        raise PhysiclawError("firmware", f"{name}: {unsafe or 'it differs as listed'}", recovery)
    print(f"{name}: safe, and set up as the rig needs.")


@firmware.command("flash")
def flash_firmware(
    port: Port = "",
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER", help="Take the images from here, not GitHub."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. The coil is unplugged.")] = False,
) -> None:
    """Erase an MKS DLC32, and put FluidNC and the rig's configuration on it."""
    from physiclaw.arm import flashing

    flashing.require_tools()
    device = _real_arm(port)
    device.latch.check()
    port, images = device.find_port(), flashing.images(source)
    print(
        f"This erases the board on {port}, and writes FluidNC {flashing.VERSION} with the rig's "
        "configuration. The images' hashes are right.\n"
        "Unplug the coil and the motors first: meanwhile nothing controls the outputs, and the "
        "coil could burn. Leave the 12 V supply on."
    )
    if not (yes or typer.confirm("Is the coil unplugged, and may the board be erased?")):
        raise PhysiclawError("firmware", "nothing was written", "Run it again when you are ready.")
    with locked(user_dir()) as ours:
        if not ours:
            raise BusyError("another physiclaw has the rig", "Stop that one first.")
        device.locate(None)
        (user_dir() / "board.json").unlink(missing_ok=True)
        flashing.write(port, images)
    print("Written. Run `physiclaw firmware check`, and plug the coil in once that says safe.")
