"""Find Chromium, and start it as a phone's browser that calls nobody by itself."""

from __future__ import annotations

import re
import shutil
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from physiclaw.errors import PhysiclawError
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
    raise PhysiclawError(
        "arguments",
        f"{given[:200]!r} is neither a web address nor a file",
        "Give an address that starts with http:// or https://, or the path of an HTML file.",
    )


async def launch(handset: Handset, stack: AsyncExitStack) -> BrowserContext:
    """`stack` closes it again."""
    try:
        from playwright.async_api import async_playwright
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
    chromium = await playwright.chromium.launch(executable_path=path, args=arguments)
    stack.push_async_callback(chromium.close)
    return await chromium.new_context(
        viewport={"width": handset.width_pt, "height": handset.height_pt},
        device_scale_factor=handset.scale,
        is_mobile=True,
        has_touch=True,
        user_agent=playwright.devices["iPhone 15"]["user_agent"],
        accept_downloads=False,
        proxy={"server": f"http://{_NO_PROXY}", "bypass": "*"},
    )
