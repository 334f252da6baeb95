"""This computer as a phone on its network finds it. Nothing is sent to find out."""

from __future__ import annotations

import platform
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

_UFW = Path("/etc/ufw/ufw.conf")
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "tap",
    "wg",
    "tailscale",
)


def lan_addresses() -> list[str]:
    """Likeliest first."""
    ranked = sorted(
        (adapter.nice_name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str))
        if not address.is_loopback and not address.is_link_local
    )
    return [address for *_, address in ranked]


def _output(*command: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip()


def behind_wsl() -> bool:
    """WSL 2 has a network of its own, unless it mirrors that of Windows."""
    is_wsl2 = "microsoft-standard" in platform.release().lower()
    return is_wsl2 and _output("wslinfo", "--networking-mode") != "mirrored"


WSL_FIX = (
    "Put `networkingMode=mirrored` under `[wsl2]` in Windows' .wslconfig, and run "
    "`wsl --shutdown`. Or run physiclaw on Windows itself."
)


def firewall(port: int) -> tuple[str, str] | None:
    """The name of one that is on, and how to let the phone in. Its rules need root to read."""
    system = sys.platform
    if system == "darwin":
        state = _output("/usr/libexec/ApplicationFirewall/socketfilterfw", "--getglobalstate")
        if "enabled" in state or "blocking" in state:
            fix = "Allow Python under System Settings > Network > Firewall > Options."
            return "the macOS firewall", fix
    elif system == "win32" or "microsoft" in platform.release().lower():
        if "True" in _output("powershell.exe", "-NoProfile", "(Get-NetFirewallProfile).Enabled"):
            fix = f"Mark the network as private, and allow incoming TCP on port {port}."
            return "Windows Firewall", fix
    elif _output("firewall-cmd", "--state") == "running":
        fix = f"Run `sudo firewall-cmd --permanent --add-port={port}/tcp`, and reload."
        return "firewalld", fix
    with suppress(OSError):
        if "ENABLED=yes" in _UFW.read_text("utf-8"):
            return "ufw", f"Run `sudo ufw allow {port}/tcp`."
    return None


def local_name() -> str:
    """This computer's `.local` name, which stays when its address changes."""
    # On macOS the host name can be one that the router gave.
    own = _output("scutil", "--get", "LocalHostName") if sys.platform == "darwin" else ""
    return f"{own or socket.gethostname().partition('.')[0]}.local"
