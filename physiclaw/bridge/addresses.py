"""This computer's addresses, as a phone on the same network would reach it."""

from __future__ import annotations

from ipaddress import IPv4Address

import ifaddr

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
    """Likeliest first. Nothing is sent to find them."""
    ranked = sorted(
        (adapter.nice_name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str))
        if not address.is_loopback and not address.is_link_local
    )
    return [address for *_, address in ranked]
