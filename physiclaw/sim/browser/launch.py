"""Find Chromium, and start it as a phone's browser that calls nobody by itself."""

from __future__ import annotations

import os
import re
import shutil
import sys
from contextlib import AsyncExitStack, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.settings import load_settings
from physiclaw.sim.spec import Handset

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Whatever switches it is given, Chromium asks Google about accounts and updates. Its own requests
# go to this proxy, whose name it is told does not exist. The page's requests pass it by.
_NO_PROXY = "nowhere.invalid"
# The first takes any sideways swipe for Back. The others fetch or search for things unasked.
_FEATURES_OFF = (
    "OverscrollHistoryNavigation", "AutofillServerCommunication", "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "OptimizationHints", "PreconnectToSearch",
    "NetworkTimeServiceQuerying", "Translate",
)  # fmt: skip
_ARGUMENTS = (
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-gpu",
    "--disable-quic",
    "--blink-settings=dnsPrefetchingEnabled=false",
    f"--proxy-server=http://{_NO_PROXY}",
    f"--host-resolver-rules=MAP {_NO_PROXY} ~NOTFOUND",
)
# With no sandbox only these pass the proxy by, so no redirect, frame, socket or worker gets out.
# The first rule takes back Chromium's own list, which has link-local addresses too.
_LOOPBACK = "<-loopback>,localhost,*.localhost,127.0.0.0/8,[::1]"
_NO_PEERS = "--webrtc-ip-handling-policy=disable_non_proxied_udp"


def installed_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)


def address_of(given: str) -> str:
    """The URL of what a person typed: an address, with or without its scheme, or a file's path."""
    given = given.strip()
    if re.match(r"(?i)(https?|file)://|data:", given):
        return given
    try:
        if given and Path(given).is_file():
            return Path(given).resolve().as_uri()
    except (OSError, ValueError):
        pass  # too long or too odd to be a path
    if re.fullmatch(r"(?i)(localhost|[\w.-]+(?=:\d)|[\d.]{7,})(:\d+)?([/?#].*)?", given):
        return f"http://{given}"
    raise ArgumentError(
        f"{given[:200]!r} is neither a web address nor a file",
        "Give an address that starts with http:// or https://, or the path of an HTML file.",
    )


def is_local(url: str) -> bool:
    """A file, a page that is written out in its address, or a server on loopback."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        is_ours = not host or host == "localhost" or host.endswith(".localhost")
        return parts.scheme == "data" or is_ours or ip_address(host).is_loopback
    return False


def not_local(url: str) -> PhysiclawError:
    return PhysiclawError(
        "browser",
        f"Chromium has no sandbox here, so it loads only local pages, and not {url[:200]}",
        "Run it as a user other than root, on a system that allows user namespaces. Or, if you "
        "trust the site with this account, set `browser.remote_pages_without_sandbox = true`.",
    )


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


async def launch(handset: Handset, stack: AsyncExitStack) -> tuple[BrowserContext, bool]:
    """Also whether it is kept to local pages. `stack` closes it again."""
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise PhysiclawError(
            "browser",
            "a page on the twin needs the optional `browser` extra",
            'In the checkout run `pip install ".[browser]"`, then `playwright install chromium`.',
        ) from None
    playwright = await stack.enter_async_context(async_playwright())
    path = installed_chromium() or playwright.chromium.executable_path
    if not Path(path).is_file():
        raise PhysiclawError(
            "browser",
            "Chromium is not installed",
            "Run `playwright install chromium`, or install your system's `chromium` package.",
        )
    # Without the switch, the page is laid out at this scale but its frames come at scale 1.
    arguments = [*_ARGUMENTS, f"--force-device-scale-factor={handset.scale}"]
    start, chromium, is_confined = playwright.chromium.launch, None, False
    if not _is_root():
        with suppress(Error):  # the system forbids it
            chromium = await start(executable_path=path, args=arguments, chromium_sandbox=True)
    if not chromium:
        if is_confined := not load_settings().browser.remote_pages_without_sandbox:
            arguments.append(_NO_PEERS)
        chromium = await start(executable_path=path, args=arguments, chromium_sandbox=False)
    stack.push_async_callback(chromium.close)
    context = await chromium.new_context(
        viewport={"width": handset.width_pt, "height": handset.height_pt},
        device_scale_factor=handset.scale,
        is_mobile=True,
        has_touch=True,
        user_agent=playwright.devices[handset.user_agent_of]["user_agent"],
        accept_downloads=False,
        proxy={"server": f"http://{_NO_PROXY}", "bypass": _LOOPBACK if is_confined else "*"},
    )
    return context, is_confined
