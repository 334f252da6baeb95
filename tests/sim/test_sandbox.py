"""The twin's Chromium has its sandbox, or else keeps to local pages."""

import time
from contextlib import closing

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from playwright.async_api import BrowserType, Error

from harness.resources import missing
from physiclaw import PhysiclawError
from physiclaw.hosting import hosted
from physiclaw.sim.browser import launch
from physiclaw.sim.browser.browser import Browser
from physiclaw.sim.spec import RigSpec

REACHING = """<img src=/own><img src=FAR/image><iframe src=FAR/frame></iframe>
<iframe src=/away></iframe>
<script>fetch("FAR/fetch"); new WebSocket("FAR/socket".replace("http", "ws"))</script>"""


@pytest.fixture
def site(monkeypatch):
    """One server on loopback. To Chromium alone, it is also the remote site far.test."""
    if not launch.installed_chromium():
        missing("Chromium on the PATH")
    rules = (f"{a},MAP far.test 127.0.0.1" if "resolver" in a else a for a in launch._ARGUMENTS)
    monkeypatch.setattr(launch, "_ARGUMENTS", tuple(rules))
    app, asked = FastAPI(), []

    @app.get("/{path:path}")
    def answer(path: str, request: Request):
        asked.append(f"{request.url.hostname}/{path}")
        page = HTMLResponse("-" if path else REACHING.replace("FAR", far))
        return RedirectResponse(f"{far}/sent") if path == "away" else page

    with hosted(app, "127.0.0.1", 0) as port:
        far = f"http://far.test:{port}"
        yield f"http://127.0.0.1:{port}", far, asked


def browser_where(monkeypatch, *, sandbox_works):
    """The sandbox is only pretended, so that this runs as any user."""
    real, tries = BrowserType.launch, []

    async def pretend(self, *, chromium_sandbox=False, **options):
        tries.append(chromium_sandbox)
        if chromium_sandbox and not sandbox_works:
            raise Error("No usable sandbox!")
        return await real(self, **options)

    monkeypatch.setattr(BrowserType, "launch", pretend)
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    return closing(Browser(RigSpec.from_seed(0).handset)), tries


@pytest.mark.slow
def test_with_no_sandbox_nothing_remote_is_loaded(site, monkeypatch, caplog):
    near, far, asked = site
    opened, tries = browser_where(monkeypatch, sandbox_works=False)
    with opened as browser:
        for url in (f"{far}/page", f"{near}/away"):
            with pytest.raises(PhysiclawError, match=r"no sandbox.*far\.test.*\n.*remote_pages"):
                browser.open(url, dark=False)
        browser.open(near, dark=False)
        browser.evaluate("url => { open(url); location = url }", f"{far}/link")
        time.sleep(0.5)
    assert (tries, "127.0.0.1/own" in asked) == ([True, False], True)
    assert [each for each in asked if "far" in each] == []
    assert caplog.text.count("only local pages") == 1


@pytest.mark.slow
@pytest.mark.parametrize("sandbox_works", [True, False])
def test_the_sandbox_or_a_setting_lets_a_remote_page_load(site, monkeypatch, sandbox_works):
    _, far, asked = site
    monkeypatch.setenv("PHYSICLAW_BROWSER__REMOTE_PAGES_WITHOUT_SANDBOX", str(not sandbox_works))
    opened, tries = browser_where(monkeypatch, sandbox_works=sandbox_works)
    with opened as browser:
        browser.open(f"{far}/page", dark=False)
    assert (tries[-1], asked) == (sandbox_works, ["far.test/page"])
