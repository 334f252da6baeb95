"""One page in Chromium: its latest picture, and what it wants the system to show."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from physiclaw.sim.spec import HOME_BAR_PT, Handset

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Dialog, Frame, Page

Job = Callable[[], Coroutine[Any, Any, object]]
# From a frame being drawn until its picture is here, on two slow cores.
_PICTURE_S = 0.25
_QUIET_S = 0.15  # with no new frame for this long, an animation is over


@dataclass(frozen=True)
class Question:
    """A script's alert, confirm or prompt, or the options of a `<select>`."""

    text: str
    answers: tuple[tuple[str, Callable[..., Coroutine[Any, Any, object]]], ...]
    is_list: bool = False
    default: str | None = None
    """A prompt's text to begin with. Its last answer takes what was typed."""


class Tab:
    """Its methods run on the browser's thread. The phone reads its attributes from another."""

    def __init__(self, page: Page, session: CDPSession) -> None:
        self.page, self._session = page, session
        self.jpeg = b""
        self.field_pt: tuple[float, float] | None = None
        """The top and bottom of the field that wants a keyboard."""
        self.edit_menu: tuple[str, ...] = ()
        self.question: Question | None = None
        self.can_go_back = False
        self._zoom = 1.0
        self._frame = page.main_frame
        self._jobs: set[asyncio.Task[None]] = set()

    @classmethod
    async def of(cls, page: Page, handset: Handset) -> Tab:
        from playwright.async_api import Error

        tab = cls(page, session := await page.context.new_cdp_session(page))
        session.on("Page.screencastFrame", tab._take_frame)
        page.on("dialog", tab._ask)
        page.on("framenavigated", lambda frame: tab.start(partial(tab._navigated, frame)))
        # Chromium asks each site for an icon to put on the tab.
        session.on("Fetch.requestPaused", tab._refuse)
        icon = {"urlPattern": "*/favicon.ico", "resourceType": "Other"}
        await session.send("Fetch.enable", {"patterns": [icon]})
        insets = {"top": handset.status_pt, "bottom": HOME_BAR_PT}
        with suppress(Error):  # an older Chromium gives pages no safe area
            await session.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
        await tab._film()
        return tab

    def start(self, job: Job) -> None:
        """Jobs start in order, and none waits for another: a busy page must not hold up a touch."""
        from playwright.async_api import Error

        async def run() -> None:
            with suppress(Error):  # the page has closed or moved on, as it may under a finger
                await job()

        self._jobs.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._jobs.discard)

    async def loaded(self, seconds: float) -> None:
        """Wait for the page's picture. A page that is slow, or asks something, shows as it is."""
        self.start(partial(self._first_picture, done := asyncio.Event()))
        for _ in range(round(seconds / 0.02)):
            if self.question or (done.is_set() and self.jpeg):
                return
            await asyncio.sleep(0.02)

    async def _first_picture(self, done: asyncio.Event) -> None:
        await self.page.wait_for_load_state()
        await self.page.evaluate("new Promise(requestAnimationFrame)")
        # A busy Chromium draws long after that. This returns only once it has.
        await self._session.send("Page.captureScreenshot", {"format": "jpeg", "quality": 1})
        await asyncio.sleep(_PICTURE_S)
        done.set()

    async def touch(self, kind: str, place: complex, epoch_s: float) -> None:
        down = kind in ("touchStart", "touchMove")
        points = [{"x": place.real / self._zoom, "y": place.imag / self._zoom}] if down else []
        event = {"type": kind, "touchPoints": points, "timestamp": epoch_s}
        await self._session.send("Input.dispatchTouchEvent", event)

    async def press(self, key: str) -> None:
        keyboard = self.page.keyboard
        await (keyboard.press if key.isascii() else keyboard.insert_text)(key)

    async def paste(self, text: str) -> None:
        if await self._frame.evaluate("text => __twin.paste(text)", text):
            await self.page.keyboard.insert_text(text)

    async def select_all(self) -> None:
        await self._frame.evaluate("document.execCommand('selectAll')")

    async def leave_field(self) -> None:
        await self._frame.evaluate("__twin.field()?.blur()")

    async def hear(self, frame: Frame, message: dict[str, Any]) -> None:
        """News from system.js."""
        if "options" in message:
            answers = tuple(
                (str(label), partial(frame.evaluate, "index => __twin.choose(index)", index))
                for index, label in message["options"]
            )
            self.question = Question("", answers, is_list=True)
        elif "hasText" in message:
            self.edit_menu = ("Paste", "Select All") if message["hasText"] else ("Paste",)
        elif message["focus"]:
            field = (await frame.evaluate_handle("__twin.field()")).as_element()
            if field and (box := await field.bounding_box()):
                span = box["y"] * self._zoom, (box["y"] + box["height"]) * self._zoom
                self._frame, self.field_pt = frame, span
        elif frame is self._frame:
            self.field_pt, self.edit_menu = None, ()

    def _take_frame(self, frame: dict[str, Any]) -> None:
        old, self.jpeg = self.jpeg, base64.b64decode(frame["data"])
        self._zoom = frame["metadata"]["pageScaleFactor"]
        if self.jpeg != old:
            self.start(partial(self._film_anew_if_last, self.jpeg))
        taken = {"sessionId": frame["sessionId"]}
        self.start(partial(self._session.send, "Page.screencastFrameAck", taken))

    async def _film_anew_if_last(self, jpeg: bytes) -> None:
        """Chromium drops frames while we are slow to confirm them, even an animation's last."""
        await asyncio.sleep(_QUIET_S)
        if self.jpeg == jpeg:
            await self._session.send("Page.stopScreencast")
            await self._film()

    async def _film(self) -> None:
        """Chromium refuses this while it goes from one document to the next."""
        from playwright.async_api import Error

        while not self.page.is_closed():
            with suppress(Error):
                await self._session.send("Page.startScreencast", {"format": "jpeg", "quality": 95})
                return
            await asyncio.sleep(_QUIET_S)

    def _refuse(self, request: dict[str, Any]) -> None:
        refusal = {"requestId": request["requestId"], "errorReason": "Aborted"}
        self.start(partial(self._session.send, "Fetch.failRequest", refusal))

    def _ask(self, dialog: Dialog) -> None:
        answers = ("Cancel", dialog.dismiss), ("OK", dialog.accept)
        self.question = Question(
            dialog.message or "Leave this page?",
            answers[1:] if dialog.type == "alert" else answers,
            default=dialog.default_value if dialog.type == "prompt" else None,
        )

    async def _navigated(self, frame: Frame) -> None:
        history = await self._session.send("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        self.can_go_back = any(entry["url"] != "about:blank" for entry in earlier)
        if frame in (self._frame, self.page.main_frame):
            in_field = await frame.evaluate("Boolean(window.__twin?.field())")
            self._frame = frame
            await self.hear(frame, {"focus": in_field})
