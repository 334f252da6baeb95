"""Real Chromium, from the system."""

from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from playwright.sync_api import expect, sync_playwright

from harness.bare import NoRig
from harness.commands import free_port_pair
from harness.resources import missing
from harness.rigs import served
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.settings import Settings
from physiclaw.sim.browser.launch import installed_chromium

expect.set_options(timeout=20_000)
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
    page.set_default_timeout(20_000)
    page.goto(url)
    try:
        yield page
    finally:
        context.close()
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def start_task(page, goal):
    page.get_by_label("Task", exact=True).fill(goal)
    press(page, "Start")


def row(page, label):
    return page.locator("#listing button").filter(has=page.get_by_text(label, exact=True))


def click_row(page, label):
    """Once the rig is free."""
    row(page, label).and_(page.locator('[aria-disabled="false"]')).click()


class Server:
    """A control port that can be restarted. Each start has a new gate, as a new process would."""

    def __init__(self, wired, agent=None, helped=True):
        self._wired, self._agent, self._helped = wired, agent, helped
        self._port, self._stack = free_port_pair(), ExitStack()

    def start(self):
        wired, state = self._wired, self._wired.gate.state
        self.gate = Gate(
            wired.body, phone_platform(), state.clock, state.folder, Settings(), state.secrets
        )
        parts = SimpleNamespace(
            devices=wired.devices, gate=self.gate, helper=(self._helped and wired.helper) or None
        )
        self.url = self._stack.enter_context(served(parts, self._agent, port=self._port))

    def stop(self):
        self._stack.close()
        with self.gate._locked("its last gesture"):
            pass


@contextmanager
def console(browser, wired, view="", *, owner=True, agent=None, helped=True, **options):
    """Yields a page, and its server. `wired` may be a bare gate."""
    if isinstance(wired, Gate):
        wired = SimpleNamespace(devices=NoRig(), body=wired.phone, gate=wired, helper=None)
    (server := Server(wired, agent, helped)).start()
    try:
        with opened(browser, server.url + ("/#token=owner" if owner else ""), **options) as page:
            if view:
                page.goto(f"{server.url}/#{view}")
            yield page, server
    finally:
        server.stop()
