"""This computer as a phone on its network finds it. Nothing is sent to find out."""

from __future__ import annotations

import platform
import re
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

_UFW = Path("/etc/ufw/ufw.conf")
# A VPN may have the default route, but no phone is on it.
_TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)|tailscale|wireguard|wintun|zerotier|vpn", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|virbr|vmnet|vbox)|virtual|hyper-v|vmware", re.I)
# It is kept for documentation, so only the default route leads to it.
_FAR_AWAY = "192.0.2.1"


def _on_default_route() -> str:
    """To connect a UDP socket only asks the system for the way."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((_FAR_AWAY, 9))
        return str(probe.getsockname()[0])
    return ""


def lan_addresses() -> list[str]:
    """Likeliest first."""
    default = _on_default_route()
    ranked = sorted(
        (
            bool(_TUNNEL.search(adapter.nice_name)),
            str(address) != default,
            bool(_VIRTUAL.search(adapter.nice_name)),
            not address.is_private,
            str(address),
        )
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
