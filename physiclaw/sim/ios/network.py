"""Everything that the twin's phone does over HTTP: Safari's page and the Shortcuts."""

from __future__ import annotations

import http.client
import json
from collections.abc import Callable
from urllib.parse import urlsplit

import cv2
import numpy as np

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import GREY, Action, Canvas
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.ios.permissions import CONNECTING
from physiclaw.sim.ios.screen import PhoneState, Screen

_POLL_S = 0.25


def request(
    url: str, body: bytes | None = None, kind: str = "application/json"
) -> tuple[int, bytes]:
    """The status and body of the reply. The status is 0 if the server cannot be reached."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=10)
    try:
        method = "GET" if body is None else "POST"
        connection.request(method, f"{parts.path}?{parts.query}", body, {"Content-Type": kind})
        reply = connection.getresponse()
        return reply.status, reply.read()
    except (OSError, http.client.HTTPException):
        return 0, b""
    finally:
        connection.close()


class Safari(Screen):
    """Does what the page's script does: shows the server's picture, and reports touches."""

    title = "Safari"

    def __init__(self, ios: PhoneState, url: str) -> None:
        super().__init__(ios)
        self._base, _, self._query = url.partition("?")
        self.toolbar_pt = ios.handset.toolbar_pt
        self._shown = ""
        self._picture: Image | None = None
        ios.online(lambda: request(url))
        ios.online(self._poll)

    @property
    def page(self) -> Rect:
        handset = self.ios.handset
        return Rect(0, handset.status_pt, handset.width_pt, handset.height_pt - self.toolbar_pt)

    def draw(self, canvas: Canvas) -> None:
        canvas.status_bar(self.ios.time_of_day)
        if self._picture is not None:
            canvas.picture(self._picture, self.page.top, self.page.height)
        field = Rect(24, self.page.bottom + 8, canvas.width - 24, self.page.bottom + 48)
        canvas.box(field, canvas.theme.cell, 12)
        canvas.text(field.x, field.y, "physiclaw", 15, GREY, "m")

    def touched(self, x: float, y: float) -> None:
        if self.page.holds(x, y):
            touch = json.dumps({"x": x, "y": y - self.page.top} | self._on_screen(x, y)).encode()
            self.ios.online(lambda: request(f"{self._base}/touch?{self._query}", touch))

    def _on_screen(self, x: float, y: float) -> dict[str, list[float]]:
        """What Safari says of that is not relied on."""
        return {}

    def _poll(self) -> None:
        if self is not self.ios.screen:
            return
        self.ios.online(self._poll, _POLL_S)
        size = {"width": self.page.width, "height": self.page.height}
        own = {"scale": self.ios.handset.scale, "shown": self._shown, "tab": str(id(self))}
        state = json.dumps(size | own)
        status, reply = request(f"{self._base}/state?{self._query}", state.encode())
        if status == http.HTTPStatus.OK and (wanted := json.loads(reply)["picture"]) != self._shown:
            status, png = request(f"{self._base}/picture?{self._query}")
            if status == http.HTTPStatus.OK or not wanted:
                data = np.frombuffer(png, np.uint8)
                self._picture = cv2.imdecode(data, cv2.IMREAD_COLOR) if wanted else None
                self._shown = wanted
                self.ios.after(0, lambda: None)


class Shortcuts:
    """The actions bound to AssistiveTouch. Like the real ones, they never retry."""

    def __init__(self, ios: PhoneState, screenshot: Callable[[], Image], *, two_step: bool) -> None:
        self._ios, self._screenshot, self._two_step = ios, screenshot, two_step
        self.server = ""
        self._latest: Image | None = None

    def single_tap(self) -> None:
        self._latest = self._screenshot()
        self._ios.show_banner()
        if not self._two_step:
            self.double_tap()

    def double_tap(self) -> None:
        if (picture := self._latest) is not None:
            url = f"{self.server}/api/bridge/screenshot"
            png = cv2.imencode(".png", picture)[1].tobytes()
            self._connect(lambda: request(url, png, "image/png"), 0.6)

    def long_press(self) -> None:
        def fetch() -> None:
            status, text = request(f"{self.server}/api/bridge/clipboard")
            if status:  # whatever the server said, a refusal included
                self._ios.clipboard = text.decode()

        self._ios.show_banner()
        self._connect(fetch, self._ios.software.fetch_s)

    def _connect(self, action: Action, seconds: float) -> None:
        self._ios.if_allowed(CONNECTING, lambda: self._ios.online(action, seconds))
