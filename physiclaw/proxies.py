"""Which calls go through the user's proxy."""

from __future__ import annotations

import os
from urllib.parse import urlsplit
from urllib.request import getproxies, getproxies_environment, proxy_bypass

import httpx2

from physiclaw.errors import PhysiclawError

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _corrected(proxy: str) -> str:
    """GNOME writes socks://, which no library takes."""
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def http_client(url: str) -> httpx2.Client:
    """For calls to `url`. One to this computer never goes through a proxy."""
    parts, proxies = urlsplit(url), getproxies()
    host = parts.hostname or ""
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    direct = host in LOOPBACK or host.startswith("127.") or proxy_bypass(parts.netloc)
    try:
        transport = httpx2.HTTPTransport(proxy=None if direct or not proxy else _corrected(proxy))
    except (ValueError, httpx2.InvalidURL):  # its words could quote a password
        recovery = "Give HTTPS_PROXY or ALL_PROXY an http:// or socks5:// address."
        raise PhysiclawError("settings", "the proxy's address is of no use", recovery) from None
    return httpx2.Client(transport=transport, follow_redirects=True)


def correct_environment() -> None:
    """The same, for the libraries that make their own calls: the hub's and Apprise."""
    proxies = getproxies_environment()
    exempt = proxies.pop("no", "")
    for scheme in {"http", "https", "all"} & set(proxies):
        os.environ[f"{scheme}_proxy"] = _corrected(proxies[scheme])
    if proxies and exempt != "*":
        os.environ["no_proxy"] = ",".join(filter(None, (exempt, *LOOPBACK)))
