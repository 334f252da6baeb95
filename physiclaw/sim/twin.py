"""A whole rig in software, and the person at its side."""

from __future__ import annotations

import cmath
import math
import random
import threading
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import cv2

from physiclaw.sim.android.chrome import Chrome
from physiclaw.sim.android.phone import Android
from physiclaw.sim.board.controller import Controller
from physiclaw.sim.browser.browser import Browser
from physiclaw.sim.browser.launch import address_of
from physiclaw.sim.browser.screen import ChromePage, WebPage, WholePage
from physiclaw.sim.clock import TwinClock
from physiclaw.sim.gantry import Gantry, Stroke
from physiclaw.sim.ios.canvas import BLUE
from physiclaw.sim.ios.network import Safari
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.ios.phone import Ios
from physiclaw.sim.ios.screen import App, Kind, PhoneState
from physiclaw.sim.ios.system import Still
from physiclaw.sim.protocol_twin import Cable
from physiclaw.sim.scene import Pose
from physiclaw.sim.spec import RigSpec
from physiclaw.sim.webcam import Moment, Webcam

# Height over width of the phones that the twin can become, to suit a picture.
_SQUAREST, _TALLEST = 1.75, 2.18
# Only iPhones with a Home button are squatter than this, and their screens are plain.
_HOME_BUTTON = 2
# A picture that would need wider margins is halved first, to save memory.
_WIDEST_MARGIN_PX = 2000


def _to_suit(spec: RigSpec, picture: Image) -> tuple[RigSpec, Image]:
    """A phone of the picture's shape. A picture that no phone is shaped like gets margins."""
    height, width = picture.shape[:2]
    aspect = min(_TALLEST, max(_SQUAREST, height / width))
    down = max(0, round((width * aspect - height) / 2))
    across = max(0, round((height / aspect - width) / 2))
    if max(down, across) > _WIDEST_MARGIN_PX:
        return _to_suit(spec, cv2.resize(picture, (max(1, width // 2), max(1, height // 2))))
    grey = (128, 128, 128)
    framed = cv2.copyMakeBorder(
        picture, down, down, across, across, cv2.BORDER_CONSTANT, value=grey
    )
    handset = replace(spec.handset, height_pt=round(spec.handset.width_pt * aspect))
    if aspect < _HOME_BUTTON:
        handset = replace(handset, corner_pt=0, cutout=(-1, 0, 0))
    return replace(spec, handset=handset), framed


class Twin:
    """`port` and `webcam` go to the drivers. The rest is the truth, for tests."""

    def __init__(
        self, spec: RigSpec, picture: Image | None = None, *, whole_page: bool = False
    ) -> None:
        if picture is not None:
            spec, picture = _to_suit(spec, picture)
        self.spec, self.clock = spec, TwinClock()
        self.is_android, self._whole_page = spec.software.platform == "android", whole_page
        system = Android if self.is_android else Ios
        self.ios = system(spec.handset, spec.software, two_step_shortcut=spec.two_step_shortcut)
        if picture is not None:
            self.ios.home = Still(self.ios, picture)
            self.ios.refresh()
        self.gantry = Gantry(spec, self._touch, self._contact)
        self.controller = Controller(spec.dialect, pins=self.gantry.on_pins)
        self.cable = Cable(self.controller, self.clock, fires_on_open=spec.fires_on_open)
        self.port = self.cable.url
        self.phone_at, self.phone_turn_deg = 0j, spec.phone_turn_deg
        self.camera_shift = self.camera_nudge = 0j
        self.room_light = spec.room_light
        self.webcam = Webcam(spec, self.clock, self.observe)
        self.presses: list[complex] = []
        """Where the tip has come down, in points, whether or not the glass felt it."""
        self._random = random.Random(spec.seed)
        self._slip: complex | None = None
        """How far from the carriage the glass feels the present contact, if it feels it."""
        self.browser: Browser | None = None
        self._opening = threading.Lock()
        self._on = True
        self.clock.spawn("twin phone", self._run_phone)

    def close(self) -> None:
        self._on = False
        self.clock.sleep(0.1)
        if self.browser:
            self.browser.close()

    def start_browser(self) -> Browser:
        handset = self.spec.handset
        room = handset if self._whole_page else replace(handset, height_pt=self.ios.room_pt)
        self.browser = self.browser or Browser(room)
        return self.browser

    def open(self, url: str) -> None:
        """Show a page in a real browser. Its time is real, so from here on the twin's is too."""
        ios, url = self.ios, address_of(url)
        page = WholePage if self._whole_page else ChromePage if self.is_android else WebPage
        with self._opening:
            browser = self.start_browser()
            browser.open(url, dark=ios.switches["Dark Mode"])
            self.clock.go_live()

            def start(_: PhoneState) -> WebPage:
                browser.start(partial(browser.tab.page.goto, url))
                return page(ios, browser, self.clock)

            with self.cable.lock:
                ios.apps[page.title] = App(BLUE, start)
                ios.running[page.title] = [page(ios, browser, self.clock)]
                ios.launch(page.title)
                ios.refresh(fade=False)

    def observe(self) -> Moment:
        with self.cable.lock:
            self.cable.catch_up()
            self.ios.advance(self.clock.now())
            pose = Pose(
                self.gantry.position, self.phone_at, self.phone_turn_deg,
                self.camera_shift, self.camera_nudge, self.room_light,
            )  # fmt: skip
            return Moment(self.clock.now(), self.ios.display(), pose, self.gantry.moved_at)

    def state(self) -> dict[str, Any]:
        with self.cable.lock:
            self.observe()
            return {
                "touches": [{"x": x, "y": y} for x, y in self.ios.touches],
                "screen": self.ios.screen.title,
                "url": self.browser.url if self.browser else None,
                "switches": dict(self.ios.switches),
                "messages": self.ios.messages,
                "payments": self.ios.payments,
            }

    def receive(self, sender: str, text: str, kind: Kind = "text", quote: str = "") -> None:
        """A message arrives on the phone."""
        with self.cable.lock:
            self.observe()
            self.ios.receive(sender[:40], text[:500], kind, quote[:500])

    def _screen_frame(self) -> tuple[complex, complex]:
        """The screen's centre in points, and what one point is in the world."""
        handset = self.spec.handset
        centre = complex(handset.width_pt, handset.height_pt) / 2
        return centre, cmath.rect(handset.mm_per_pt, math.radians(self.phone_turn_deg))

    def to_points(self, world: complex) -> complex:
        centre, point = self._screen_frame()
        return centre + (world - self.phone_at) / point

    def to_world(self, points: complex) -> complex:
        centre, point = self._screen_frame()
        return self.phone_at + (points - centre) * point

    def _contact(self, stroke: Stroke) -> None:
        spec, pick, landing = self.spec, self._random, len(stroke) == 1
        if landing:
            if pick.random() < spec.stray_touches:
                size = spec.handset.width_pt, spec.handset.height_pt
                self.ios.screen.touched(*(pick.random() * side for side in size))
            self._slip = None
            if pick.random() >= spec.touch_loss:
                # The soft tip does not land quite the same way twice.
                self._slip = complex(*(pick.gauss(0, spec.touch_noise_mm) for _ in "xy"))
        if self._slip is not None:
            start, place = (self.to_points(stroke[at][1] + self._slip) for at in (0, -1))
            self.ios.follow(start, stroke[-1][0], place, landing=landing)

    def _touch(self, stroke: Stroke) -> None:
        self.presses.append(self.to_points(stroke[0][1]))
        if (slip := self._slip) is not None:
            self.ios.feel([(time, self.to_points(place + slip)) for time, place in stroke])

    def _run_phone(self) -> None:
        while self._on:
            with self.cable.lock:
                self.observe()
                request = self.ios.next_request()
            if request:
                request()
            else:
                # A page times a gesture by its own clock, so it must hear of the finger at once.
                self.clock.sleep(0.01 if self.browser and self.gantry.is_touching else 0.05)


class Helper:
    """Does by hand what calibration asks of a person."""

    def __init__(self, twin: Twin) -> None:
        self._twin = twin

    def open_page(self, url: str) -> None:
        ios = self._twin.ios
        with self._twin.cable.lock:
            ios.shortcuts.server = f"http://{urlsplit(url).netloc}"
            ios.stack = [(Chrome if self._twin.is_android else Safari)(ios, url)]
            ios.refresh()

    def run_shortcut(self, name: str) -> None:
        """From the Shortcuts app, not through AssistiveTouch."""
        shortcuts = self._twin.ios.shortcuts
        with self._twin.cable.lock:
            if name == "clipboard":
                shortcuts.long_press()
            else:
                shortcuts.single_tap()
                if self._twin.spec.two_step_shortcut:
                    shortcuts.double_tap()

    def centre_tip(self) -> None:
        twin = self._twin
        with twin.cable.lock:
            if isinstance(safari := twin.ios.screen, Safari):
                centre = twin.to_world(complex(safari.page.x, safari.page.y))
                twin.gantry.position = centre + twin.spec.placing_error

    def place_button(self) -> None:
        """Drag AssistiveTouch onto the orange circle, found by eye."""
        ios = self._twin.ios
        self._twin.clock.sleep(1)
        with self._twin.cable.lock:
            orange = cv2.moments(cv2.inRange(ios.screenshot(), (0, 120, 230), (60, 180, 255)))
            ios.button = complex(orange["m10"], orange["m01"]) / orange["m00"] / ios.handset.scale

    def leave_page(self) -> None:
        with self._twin.cable.lock:
            self._twin.ios.stack = []
            self._twin.ios.refresh()
