"""What is wrong now. A failure's message is shown only while its troubles last."""

from __future__ import annotations

from typing import Any

from physiclaw.control.gate import Gate


def troubles(status: dict[str, Any], gate: Gate) -> frozenset[str]:
    """`status` is the devices'."""
    found = {name: isinstance(each, dict) and each.get("error") for name, each in status.items()}
    found |= {
        "stop": status["stopped"],
        "pause": gate.state.paused,
        "disk": status["problem"] and status["problem"]["phase"] == "storage",
        "position": status.get("error_mm") is not None and not status["arm"]["located"],
    }
    refusals = gate.state.approvals.pending(False)
    return frozenset([*(name for name, is_so in found.items() if is_so), *refusals])
