"""The browser's page as a screen of the twin's phone, under what iOS would draw over it."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from physiclaw.clock import Clock
from physiclaw.listing import Rect
from physiclaw.sim.browser.browser import Browser
from physiclaw.sim.browser.prompts import Prompt
from physiclaw.sim.browser.tab import Job
from physiclaw.sim.ios.canvas import BLUE, DARK, LIGHT, MID_GREY, Canvas
from physiclaw.sim.ios.keyboard import KEYBOARD_PT
from physiclaw.sim.ios.screen import PhoneState, Screen
from physiclaw.sim.ios.typing import Field, draw_edit_menu

# iOS reports a moving finger once a frame.
_MOVE_S = 1 / 60


class WebPage(Screen):
    title = "Safari"
    done_bar_pt = 44

    def __init__(self, ios: PhoneState, browser: Browser, clock: Clock) -> None:
        super().__init__(ios)
        self._browser, self._clock = browser, clock
        self._shown: tuple[object, ...] = ()
        self._prompt: Prompt | None = None
        self._finger: tuple[float, complex] | None = None
        """When and where the page last heard of the finger."""
        self._pressed_at = 0j
        self._keyboard = ios.new_keyboard(self._press)

    @property
    def _keyboard_top(self) -> float:
        return self.ios.room_pt - KEYBOARD_PT - self.done_bar_pt

    @property
    def _raised_pt(self) -> float:
        """Safari slides the page up, until the focused field is clear of the keyboard."""
        if not (field_pt := self._browser.tab.field_pt):
            return 0
        top, bottom = field_pt
        hidden_pt = min(bottom, top + 120) + 12 - self._keyboard_top
        return min(KEYBOARD_PT + self.done_bar_pt, max(0, round(hidden_pt)))

    @property
    def takes_back_swipe(self) -> bool:
        return not self._browser.can_go_back

    def catch_up(self) -> None:
        tab = self._browser.tab
        question = tab.question
        if self._shown == (now := (tab.jpeg, tab.field_pt, tab.edit_menu, question)):
            return
        self._shown = now
        if not question:
            self._prompt = None
        elif not self._prompt or self._prompt.question is not question:
            self._prompt = Prompt(question, Field(self.ios, "", focused=True), self._answer)
        self.ios.refresh(fade=False)

    def finger_at(self, when: float, place: complex) -> None:
        if self._finger is None:
            self._browser.tab.edit_menu = ()
            self._pressed_at = place
            self._send("touchStart", when, place)
        elif when - self._finger[0] >= _MOVE_S and place != self._finger[1]:
            self._send("touchMove", when, place)

    def finger_gone(self, when: float, place: complex, *, cancelled: bool) -> None:
        if self._finger and not cancelled and place != self._finger[1]:
            self._send("touchMove", min(when, self._finger[0] + _MOVE_S), place)
        self._send("touchCancel" if cancelled else "touchEnd", when, place)
        self._finger = None

    def swiped_back(self) -> None:
        if self._browser.can_go_back:
            self._browser.go_back()

    def hide_keys(self) -> None:
        self._browser.start(self._browser.tab.leave_field)

    def scroll(self, points: float) -> float:
        if self._prompt:
            self._prompt.scroll(points)
        return 0

    def draw(self, canvas: Canvas) -> None:
        raised_pt = self._raised_pt
        if jpeg := self._browser.tab.jpeg:
            canvas.jpeg(jpeg, -raised_pt)
            # iOS draws its bars in whichever of black and white stands out from the page.
            grey = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_REDUCED_GRAYSCALE_8)
            rows = np.asarray(grey).mean(axis=1)
            under_clock = round((raised_pt + canvas.top / 2) / canvas.height * len(rows))
            top, bottom = (LIGHT if rows[row] > MID_GREY else DARK for row in (under_clock, -3))
            canvas.status_bar(self.ios.time_of_day, top.ink)
            canvas.home_bar(bottom.ink)
        if self._prompt:
            self._prompt.draw(canvas)
        elif self._browser.tab.field_pt:
            self._draw_editing(canvas)

    def _draw_editing(self, canvas: Canvas) -> None:
        tab = self._browser.tab
        if self.done_bar_pt:
            bar = Rect(0, self._keyboard_top, canvas.width, self._keyboard_top + self.done_bar_pt)
            canvas.box(bar, canvas.theme.page)
            canvas.touchable(bar, None)
            canvas.text(bar.right - 16, bar.y, "Done", colour=BLUE, at="r")
            canvas.touchable(replace(bar, left=bar.right - 72), self.hide_keys)
        self._keyboard.draw(canvas)
        actions = {"Paste": self._paste, "Select All": self._select_all}
        items = {
            name: actions[name] for name in tab.edit_menu if self.ios.clipboard or name != "Paste"
        }
        x, y = self._pressed_at.real, min(self._pressed_at.imag, self._keyboard_top - 30)
        draw_edit_menu(canvas, Rect(x - 52, y - 19, x + 52, y + 19), items)

    def _send(self, kind: str, when: float, place: complex) -> None:
        self._finger, epoch_s = (when, place), time.time() + when - self._clock.now()
        on_page = place + self._raised_pt * 1j
        self._browser.start(partial(self._browser.tab.touch, kind, on_page, epoch_s))

    def _press(self, key: str) -> None:
        self._browser.tab.edit_menu = ()
        self._browser.start(partial(self._browser.tab.press, key))

    def _paste(self) -> None:
        self.ios.pastes += 1
        self._browser.tab.edit_menu = ()
        self._browser.start(partial(self._browser.tab.paste, self.ios.clipboard))

    def _select_all(self) -> None:
        self._browser.tab.edit_menu = ("Paste",)
        self._browser.start(self._browser.tab.select_all)

    def _answer(self, job: Job | None) -> None:
        self._browser.tab.question = None
        if job:
            self._browser.start(job)


class ChromePage(WebPage):
    title, done_bar_pt = "Chrome", 0
    takes_back_swipe = False

    def swiped_back(self) -> None:
        if self._browser.can_go_back:
            self._browser.go_back()
        else:
            self.ios.stack = []


class WholePage(WebPage):
    """A page that is a phone itself. Only Chromium's own prompts are drawn over it."""

    is_whole_phone, _raised_pt = True, 0

    def draw(self, canvas: Canvas) -> None:
        if jpeg := self._browser.tab.jpeg:
            canvas.jpeg(jpeg, 0)
        if self._prompt:
            self._prompt.draw(canvas)
