"""The twin's phone with no rig around it: exact listings and exact touches, in milliseconds.

It is for testing what stands above a body. It says nothing about seeing or aiming.
"""

from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.events import Events
from physiclaw.gestures import Swipe
from physiclaw.listing import Box, Element, Listing, Rect
from physiclaw.settings import Settings
from physiclaw.sim.android.phone import Android
from physiclaw.sim.clock import TwinClock
from physiclaw.sim.ios.painting import Painting
from physiclaw.sim.ios.phone import Ios
from physiclaw.sim.spec import RigSpec
from physiclaw.vision.pictures import encode


def true_listing(ios):
    width, height = ios.handset.width_pt, ios.handset.height_pt
    elements = []
    for rect, label, what in ios.drawn:
        if 0 < rect.y < height and rect.left < width and rect.right > 0:
            edges = (rect.left / width, rect.top / height, rect.right / width, rect.bottom / height)
            box = Box(*(min(1, max(0, e)) for e in edges))
            state = {True: "on", False: "off"}.get(what)
            name = "switch" if state else what or None
            elements.append(Element(0, "text" if label else "icon", label, box, 1.0, state, name))
    return replace(Listing.of(elements), screen=ios.kind)


@lru_cache(500)
def _jpeg(size, page, strokes, scale):
    """One pixel to a point. Most screens come up again and again."""
    whole = Painting(size, page, list(strokes)).paint()
    small = whole.resize([side // scale for side in size], Image.Resampling.NEAREST)
    return encode(cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2BGR), ".jpg")


class BarePhone:
    aspect, opaque_s = 2.16, 0

    def __init__(self, seed=0, platform="ios", **software):
        spec = RigSpec.from_seed(seed, platform)
        system = Android if platform == "android" else Ios
        self.clock, self.ios = (
            TwinClock(),
            system(spec.handset, replace(spec.software, **software), two_step_shortcut=False),
        )
        self.ios.button = complex(
            39, 0.485 * spec.handset.height_pt
        )  # where calibration has it put
        self.shortcuts = self
        self.fault, self._check_interrupt = None, lambda: None

    def peek(self):
        if self.fault:
            raise self.fault
        self.clock.sleep(0.5)
        self.ios.advance(self.clock.now())
        return true_listing(self.ios)

    settle = take_screenshot = peek

    def peek_again(self):
        return self.peek()

    peek_anew = peek_again

    def take_corrections(self):
        return []

    take_glimpses = take_corrections

    def jpeg(self):
        shown = self.ios.captured
        return _jpeg(shown.size, shown.page, tuple(shown.strokes), self.ios.handset.scale)

    def is_dark(self):
        lock = self.ios.lock_screen
        return not lock.awake if lock else not self.ios.drawn

    def find_caret(self):
        field = getattr(self.ios.screen, "field", None)
        if not (field and self.ios._canvas.caret):
            return None
        at, handset = self.ios._canvas.caret, self.ios.handset
        x, y = at.real / handset.width_pt, at.imag / handset.height_pt
        return Box(x - 0.003, y - 0.012, x + 0.003, y + 0.012)

    def read_keys(self, row):
        keys = true_listing(self.ios).elements
        return [e for e in keys if e.label and row.holds(*e.bbox.centre)]

    def act(self, motion):
        at = motion.at
        if isinstance(motion, Swipe):
            arrives_s = motion.rest_s[0] + 0.5
            self._stroke(
                [(0, at), (arrives_s, motion.end), (arrives_s + motion.rest_s[1], motion.end)]
            )
            return
        for _ in range(1 + (motion.kind == "double_tap")):
            self._stroke([(0, at), (1.2 if motion.kind == "long_press" else 0.08, at)])

    def _stroke(self, path):
        self._check_interrupt()
        handset, now = self.ios.handset, self.clock.now()
        self.ios.feel(
            [(now + t, complex(x * handset.width_pt, y * handset.height_pt)) for t, (x, y) in path]
        )
        self.clock.sleep(path[-1][0])

    @property
    def button(self):
        at, handset = self.ios.button_now, self.ios.handset
        x, y = at.real / handset.width_pt, at.imag / handset.height_pt
        return Rect(x - 0.085, y - 0.04, x + 0.085, y + 0.04)

    def set_clipboard(self, text):
        self.ios.clipboard = text

    def move_button(self):
        self.ios.button -= 110j

    def retreat(self):
        pass

    park = retreat

    @contextmanager
    def interruptible(self, check_interrupt):
        self._check_interrupt = check_interrupt
        yield

    def in_secret(self):
        return nullcontext()


class NoRig:
    def __init__(self):
        self.events = Events()

    def status(self):
        return {"ready": True, "problem": None, "stopped": False}


def bare_gate(
    folder, seed=0, settings=None, secrets=None, shortcuts=True, platform="ios", **software
):
    """A gate, with its body as `phone` and that body's state as `ios`."""
    phone = BarePhone(seed, platform, **software)
    hidden = {"passcode": phone.ios.passcode, "pin": phone.ios.shop_pin} | (secrets or {})
    phone.shortcuts = phone if shortcuts and platform == "ios" else None
    gate = Gate(
        phone, phone_platform(platform), phone.clock, folder, settings or Settings(), hidden
    )
    gate.phone, gate.ios = phone, phone.ios
    return gate
