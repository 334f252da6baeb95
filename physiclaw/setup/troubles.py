"""What is wrong now. A failure's message is shown only while its troubles last."""

from __future__ import annotations

from physiclaw.body import Devices
from physiclaw.control.gate import Gate
from physiclaw.phone.rig import Rig


def troubles(devices: Devices, gate: Gate) -> frozenset[str]:
    status = devices.status()
    found = {name: isinstance(each, dict) and each.get("error") for name, each in status.items()}
    found |= {
        "stop": status["stopped"],
        "pause": gate.state.paused,
        "disk": status["problem"] and status["problem"]["phase"] == "storage",
        "position": isinstance(devices, Rig) and devices.calibrated and not devices.arm.position,
    }
    refusals = gate.state.approvals.pending(False)
    return frozenset([*(name for name, is_so in found.items() if is_so), *refusals])
