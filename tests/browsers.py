"""Real Chromium, from the system."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from physiclaw.sim.browser.launch import installed_chromium
from tests.conftest import missing

expect.set_options(timeout=60_000)
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    if not (path := installed_chromium()):
        missing("Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@contextmanager
def opened(browser, url, **options):
    """A page that may neither throw nor fetch from anywhere else."""
    context, faults = browser.new_context(**options), []
    page, origin = context.new_page(), "/".join(url.split("/")[:3])
    page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
    page.on("request", lambda r: origin in r.url or r.url[:5] == "data:" or faults.append(r.url))
    page.goto(url)
    try:
        yield page
    finally:
        context.close()
    assert not faults
