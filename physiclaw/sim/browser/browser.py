"""Chromium, run from a thread of its own."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from physiclaw.errors import PhysiclawError
from physiclaw.sim.browser.launch import is_local, launch, not_local
from physiclaw.sim.browser.tab import Job, Tab
from physiclaw.sim.spec import Handset

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Request

T = TypeVar("T")
_LOADING_S = 30


class Browser:
    def __init__(self, handset: Handset) -> None:
        self._handset, self._stack = handset, AsyncExitStack()
        self._tabs: list[Tab] = []
        """The page that was opened, and then those that it opened. The last one shows."""
        self._loading: list[Tab] = []
        self._is_confined, self._refused = False, ""
        """Whether it is kept to local pages, and the last other page that was asked for."""
        self._told: set[str] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._thread.start()
        try:
            self._context = self.wait_for(self._launch(), "start Chromium")
        except PhysiclawError:
            self.close()
            raise

    @property
    def tab(self) -> Tab:
        return self._tabs[-1]

    @property
    def url(self) -> str | None:
        return self.tab.page.url if self._tabs else None

    @property
    def can_go_back(self) -> bool:
        return self.tab.can_go_back or len(self._tabs) > 1

    def open(self, url: str, *, dark: bool) -> None:
        """If it cannot be loaded, the page before stays."""
        if self._is_confined and not is_local(url):
            raise not_local(url)
        self._refused = ""
        try:
            self.wait_for(self._open(url, "dark" if dark else "light"), f"load {url[:200]}")
        except PhysiclawError:
            if self._refused:  # it was sent on to there
                raise not_local(self._refused) from None
            raise

    def evaluate(self, script: str, argument: object = None) -> Any:
        """The page's own truth, for tests and benchmarks."""
        return self.wait_for(self.tab.page.evaluate(script, argument), "run the script")

    def start(self, job: Job) -> None:
        """Have the tab do `job`, without waiting for it."""
        self._loop.call_soon_threadsafe(self.tab.start, job)

    def go_back(self) -> None:
        self.start(self.tab.page.go_back if self.tab.can_go_back else self.tab.page.close)

    def close(self) -> None:
        with suppress(Exception):  # Ctrl-C reaches Chromium too, which may have gone already
            asyncio.run_coroutine_threadsafe(self._stack.aclose(), self._loop).result(10)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def wait_for(self, work: Coroutine[Any, Any, T], doing: str) -> T:
        running = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return running.result(_LOADING_S + 10)
        except PhysiclawError:
            raise
        except Exception as error:  # Playwright's, which can be imported only if it is installed
            running.cancel()
            cause = str(error).partition("\n")[0].partition(" at ")[0].split(": ")[-1]
            raise PhysiclawError(
                "browser",
                f"cannot {doing}: {cause or 'no answer'}",
                "Check that it opens in Chromium on this computer.",
            ) from error

    async def _launch(self) -> BrowserContext:
        context, self._is_confined = await launch(self._handset, self._stack)
        if self._is_confined:
            context.on("request", self._tell_if_refused)
        await context.expose_binding("__tellTwin", self._hear)
        await context.add_init_script(path=Path(__file__).with_name("system.js"))
        return context

    def _tell_if_refused(self, request: Request) -> None:
        """Once for each site. It is Chromium's proxy setting that does the refusing."""
        if is_local(request.url):
            return
        if request.is_navigation_request():
            self._refused = request.url
        if (site := "/".join(request.url.split("/")[:3])) not in self._told:
            self._told.add(site)
            refusal = not_local(site)
            logging.getLogger(__name__).warning("%s. %s", refusal.reason, refusal.recovery)

    def _hear(self, source: dict[str, Any], message: dict[str, Any]) -> None:
        for tab in (*self._tabs, *self._loading):
            if tab.page is source["page"]:
                tab.start(partial(tab.hear, source["frame"], message))

    async def _new_tab(self, page: Page) -> Tab:
        page.on("popup", self._show_popup)
        return await Tab.of(page, self._handset)

    async def _open(self, url: str, scheme: Literal["dark", "light"]) -> None:
        page = await self._context.new_page()
        self._loading.append(tab := await self._new_tab(page))
        try:
            await page.emulate_media(color_scheme=scheme)
            await page.goto(url, wait_until="commit", timeout=_LOADING_S * 1000)
            await tab.loaded(_LOADING_S / 4)
        except BaseException:
            await page.close()
            raise
        finally:
            self._loading.remove(tab)
        old, self._tabs = self._tabs, [tab]
        for each in old:
            await each.page.close()

    def _show_popup(self, page: Page) -> None:
        def forget(_: Page) -> None:
            self._tabs = [tab for tab in self._tabs if tab.page is not page]

        async def show() -> None:
            self._tabs = [*self._tabs, await self._new_tab(page)]
            page.on("close", forget)

        self.tab.start(show)
