"""Find the board's serial port, and open it for this process alone."""

from __future__ import annotations

import errno
import os
import sys

import serial
from serial.tools import list_ports

from physiclaw.errors import ArmError, PhysiclawError

# WCH (the rig's CH340), Silicon Labs, FTDI, Arduino, Espressif, STMicroelectronics, Raspberry Pi.
_VENDORS = {0x1A86, 0x10C4, 0x0403, 0x2341, 0x303A, 0x0483, 0x2E8A}
_PLUG_IN = "Plug the board in, or name its port in the setting `arm.port`."


def find_port(named: str) -> str:
    """The port to use. Nothing is opened, since opening one can fire a coil."""
    if named:
        if "://" in named or sys.platform == "win32" or os.path.exists(named):
            return named
        raise ArmError(f"there is no serial port {named}", _PLUG_IN)
    found = sorted(str(port.device) for port in list_ports.comports() if port.vid in _VENDORS)
    if not found:
        raise ArmError("no controller board is connected by USB", _PLUG_IN)
    if len(found) > 1:
        raise ArmError(
            f"several ports could be the board: {', '.join(found)}",
            "Name the right one in the setting `arm.port`.",
        )
    return found[0]


def forbidden(port: str) -> PhysiclawError:
    recovery = "Add yourself to the port's group (dialout or uucp), and log in again."
    return ArmError(f"you may not open {port}", recovery)


def open_port(name: str) -> serial.Serial:
    try:
        return serial.serial_for_url(name, 115200, timeout=0.01, write_timeout=1, exclusive=True)
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EACCES:
            raise forbidden(name) from error
        if code in (errno.EAGAIN, errno.EBUSY):
            recovery = "Stop it first: it may be `physiclaw serve` or a G-code sender."
            raise ArmError(f"another program is using {name}", recovery) from error
        raise ArmError(f"cannot open {name}: {error}", _PLUG_IN) from error
