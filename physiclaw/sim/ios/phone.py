"""The twin's phone: it turns contact into gestures, and gestures into screens."""

from __future__ import annotations

import heapq
import math
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios import apps, home, messages, system
from physiclaw.sim.ios.canvas import BLUE, DARK, GREEN, GREY, LIGHT, RED, Canvas
from physiclaw.sim.ios.display import BUTTON_RADIUS_PT, Display
from physiclaw.sim.ios.lock import Lock
from physiclaw.sim.ios.network import Shortcuts
from physiclaw.sim.ios.painting import Image, Painting
from physiclaw.sim.ios.screen import App, Kind, PhoneState, Said, Screen
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.spec import HOME_BAR_PT, Handset, Software

_SHORTEST_S, _LONG_PRESS_S, _DOUBLE_TAP_S = 0.05, 0.5, 0.3
# A finger has moved beyond the first, and stands still within the second.
_SLOP_PT, _STILL_PT = 10, 0.5
# A finger that rests for the first stops a glide, and for the second opens the App Switcher.
_STOPS_GLIDE_S, _SWITCHER_S = 0.1, 0.4
FADE_S, _GLIDE_S = 0.35, 0.8
# How long a message's banner shows, the button stays bright, and each blink of the caret lasts.
_NOTICE_S, _BRIGHT_S, _BLINK_S = 5, 4, 0.5


class Ios(PhoneState):
    """Places are complex numbers, in points from the screen's top left corner."""

    has_button = True
    slides_after_s = _LONG_PRESS_S
    """How long a key is held before it can be slid from."""

    def __init__(self, handset: Handset, software: Software, *, two_step_shortcut: bool) -> None:
        super().__init__(handset, software)
        self.apps = {
            "Settings": App(GREY, system.settings),
            "Messages": App(GREEN, partial(messages.threads, "Messages")),
            "Notes": App((255, 190, 0), apps.notes),
            "Shop": App(RED, apps.Shop),
            "Weather": App(BLUE, lambda ios: Table(ios, "Weather", lambda: [Row("Sunny all day")])),
            "Chatter": App(GREEN, lambda ios: Table(ios, "Chatter", lambda: [Row("No chats")])),
            "Music": App(RED, lambda ios: Table(ios, "Music", lambda: [Row("No songs")])),
        }
        self.home = home.Home(self)
        self.shortcuts = Shortcuts(self, lambda: self.screenshot(), two_step=two_step_shortcut)
        self.button = complex(39, handset.height_pt * 0.6)
        """Where AssistiveTouch rests. See `button_now`."""
        self._has_banners, self._notice = False, (-1.0, "", "")
        """Until when a message's banner shows, who it is from, and what it says."""
        self.touches: list[tuple[float, float]] = []
        self.gestures: list[str] = []
        self._button_tapped_at: float | None = None
        self._button_used_at = -10.0
        self._under_finger: Screen | None = None
        self._canvas = self._draw()
        self._content = self._canvas.painting
        self._before, self._changed_at, self._slide_pt = self._content, -10.0, 0.0
        self._display: Display | None = None
        self._minute = self.time_of_day

    def lock(self) -> None:
        self.lock_screen = Lock(self)

    def use_chat_app(self, name: str) -> None:
        """Install it if need be, and let it show banners."""
        self.apps.setdefault(name, App(GREEN, partial(messages.threads, name)))
        self._has_banners = True
        self.refresh()

    def receive(self, sender: str, text: str, kind: Kind = "text", quote: str = "") -> None:
        self.messages.setdefault(sender, [])
        self.threads[sender].append(Said(True, text, self.time_of_day, kind, quote))
        if self._has_banners and not self.lock_screen and self.screen.title != sender:
            self._notice = self.now + _NOTICE_S, sender, text if kind == "text" else kind
            self.after(_NOTICE_S, lambda: None)
        self.unread.add(sender)
        if isinstance(self.lock_screen, Lock):
            self.lock_screen.awake = True
        self.refresh()

    def advance(self, now: float) -> None:
        while self._timers and self._timers[0][0] <= now:
            due, _, action = heapq.heappop(self._timers)
            self.now = max(self.now, due)
            action()
            self.refresh()
        self.now = max(self.now, now)
        if self._minute != self.time_of_day:
            self._minute = self.time_of_day
            self.refresh()
        self.screen.catch_up()

    def follow(self, start: complex, when: float, place: complex, *, landing: bool) -> None:
        """A contact that began at `start` is at `place`. `feel` comes when it has lifted."""
        if landing:
            covered = self._on_button(start) or self._canvas.is_covered(start.real, start.imag)
            self._under_finger = self.screen if self._on_glass(start) and not covered else None
        if not (screen := self._under_finger):
            return
        way = place - start
        is_systems = self._goes_home(start, way) or self._goes_back(start, way)
        if abs(way) > _SLOP_PT and is_systems and not screen.is_whole_phone:
            self._let_go(when, place, cancelled=True)
        else:
            screen.finger_at(when, place)

    def _let_go(self, when: float, place: complex, *, cancelled: bool) -> None:
        if screen := self._under_finger:
            self._under_finger = None
            screen.finger_gone(when, place, cancelled=cancelled)

    def _on_button(self, place: complex) -> bool:
        return self.has_button and abs(place - self.button_now) <= BUTTON_RADIUS_PT

    def _on_glass(self, place: complex) -> bool:
        return (
            0 <= place.real <= self.handset.width_pt and 0 <= place.imag <= self.handset.height_pt
        )

    def _goes_home(self, start: complex, way: complex) -> bool:
        from_bottom = start.imag > self.handset.height_pt - HOME_BAR_PT
        return from_bottom and way.imag < 0 and not self.lock_screen

    def _goes_back(self, start: complex, way: complex) -> bool:
        from_edge = start.real < 0.07 * self.handset.width_pt
        return from_edge and way.real > abs(way.imag) and not self.screen.takes_back_swipe

    def feel(self, stroke: list[tuple[float, complex]]) -> None:
        """One contact, once it has lifted."""
        (landed, start), (lifted, end) = stroke[0], stroke[-1]
        width, height = self.handset.width_pt, self.handset.height_pt
        too_brief = lifted - landed < _SHORTEST_S
        self._let_go(lifted, end, cancelled=too_brief)
        if too_brief or not self._on_glass(start):
            return
        self.advance(lifted)
        self.touches.append((start.real / width, start.imag / height))
        held = "long_press" if lifted - landed >= _LONG_PRESS_S else "tap"
        self.gestures.append(gesture := "swipe" if abs(end - start) > _SLOP_PT else held)
        slide_pt = 0.0
        if self._on_button(start):
            if gesture == "swipe":  # it snaps to the nearer side
                self.button = complex(39 if end.real < width / 2 else width - 39, end.imag)
            self._use_button(gesture, landed)
        else:
            self.screen.touched(start.real, start.imag)
            if gesture == "swipe" and not self.screen.is_whole_phone:
                slide_pt = self._swipe(stroke)
            elif gesture != "swipe" and (
                action := self._canvas.action_at(start.real, start.imag, gesture)
            ):
                action()
        self.refresh(slide_pt)

    def _swipe(self, stroke: list[tuple[float, complex]]) -> float:
        (landed, start), (lifted, end) = stroke[0], stroke[-1]
        way = end - start
        # The page glides on at the finger's last speed. A finger that rests first leaves it still.
        arrived = next(time for time, place in stroke if abs(place - end) < _STILL_PT)
        earlier = next(place for time, place in stroke if time >= min(arrived, lifted) - 0.1)
        rested_s = lifted - arrived
        set_off = next(time for time, place in stroke if abs(place - start) > _SLOP_PT)
        slides = [on for at, on in self._canvas.slides if at.holds(start.real, start.imag)]
        if slides and set_off - landed >= self.slides_after_s:
            slides[0](way.real)
        elif self._goes_home(start, way):
            self._go_home(switching=rested_s > _SWITCHER_S)
        elif self._goes_back(start, way):
            self._go_back()
        else:
            screen, glide = self.screen, 4 * (end - earlier) * (rested_s < _STOPS_GLIDE_S)
            screen.swiped(start, way)
            return screen.scroll(-(way + glide).imag) if abs(way.imag) > abs(way.real) else 0
        return 0

    def _go_home(self, *, switching: bool) -> None:
        if not isinstance(self.screen, home.Switcher):
            switching |= isinstance(self.screen, home.Home)
            self.stack = [home.Switcher(self)] if switching and self.running else []

    def _go_back(self) -> None:
        self.screen.swiped_back()

    def _use_button(self, gesture: str, landed: float) -> None:
        self._button_used_at = self.now
        if gesture == "long_press":
            self.shortcuts.long_press()
        if gesture != "tap":
            return
        if self._button_tapped_at and landed - self._button_tapped_at < _DOUBLE_TAP_S:
            self._button_tapped_at = None
            self.shortcuts.double_tap()
            return

        def unless_doubled() -> None:
            if self._button_tapped_at == landed:
                self.shortcuts.single_tap()

        self._button_tapped_at = landed
        self.after(_DOUBLE_TAP_S + 0.1, unless_doubled)

    @property
    def button_now(self) -> complex:
        """It moves up when a keyboard would cover it."""
        lowest = (self._canvas.keyboard_top or math.inf) - BUTTON_RADIUS_PT - 70
        return complex(self.button.real, min(self.button.imag, lowest))

    @property
    def kind(self) -> str | None:
        """As `Screen.kind`, with what lies over the screen."""
        if self.prompt:
            return "alert"
        return "keyboard" if self._canvas.keyboard_top else self.screen.kind

    @property
    def drawn(self) -> list[tuple[Rect, str, bool | str | None]]:
        return self._canvas.drawn

    def _draw(self) -> Canvas:
        theme = DARK if self.switches["Dark Mode"] else LIGHT
        canvas = Canvas(self.handset, theme, self.software.language)
        canvas.height = self.room_pt
        self.screen.draw(canvas)
        if self.prompt:
            self.prompt.draw(canvas, self.answer)
        until, sender, text = self._notice
        if self.now < until:
            canvas.box(
                card := Rect(8, canvas.top, canvas.width - 8, canvas.top + 66), theme.fill, 22
            )
            canvas.box(Rect(22, card.y - 19, 60, card.y + 19), GREEN, 9)
            canvas.text(71, card.y - 9, sender, 15, typed=True)
            canvas.text(71, card.y + 9, text[:36], 15, typed=True)
            canvas.touchable(card, None)
        if self._banner:
            canvas.box(banner := Rect(10, canvas.top, canvas.width - 10, canvas.top + 46), GREY, 16)
            canvas.text(banner.x, banner.y, "Running your Shortcut", colour=(255, 255, 255), at="m")
        return canvas

    def refresh(self, slide_pt: float = 0, *, fade: bool = True) -> None:
        self._canvas = self._draw()
        content = self._canvas.painting
        if content != self._content:
            if fade:
                self._before, self._changed_at, self._slide_pt = self._content, self.now, slide_pt
            self._content = content

    @property
    def captured(self) -> Painting:
        """What a screenshot would show."""
        return Painting(self._content.size, (0, 0, 0)) if self.screen.protected else self._content

    def screenshot(self) -> Image:
        return self.captured.pixels

    def display(self) -> Display:
        scale = self.handset.scale
        x, y = round(self.button_now.real * scale), round(self.button_now.imag * scale)
        button = (x, y, BUTTON_RADIUS_PT * scale) if self.has_button else None
        # The button fades when it has been left alone.
        opacity = 0.9 if self.now - self._button_used_at < _BRIGHT_S else 0.4
        caret, blinking = None, self._canvas.caret
        if blinking and self.now % (2 * _BLINK_S) < _BLINK_S:
            x, y = round(blinking.real * scale), round((blinking.imag - 11) * scale)
            caret = x, y, 2 * scale, 22 * scale
        progress = (self.now - self._changed_at) / (_GLIDE_S if self._slide_pt else FADE_S)
        if progress < 1:
            slide_px = self._slide_pt * scale
            return Display(self._content, button, opacity, caret, self._before, progress, slide_px)
        old, overlays = self._display, (button, opacity, caret)
        same = old and old.content is self._content
        if not (old and same and (old.button, old.button_opacity, old.caret) == overlays):
            self._display = old = Display(self._content, *overlays)
        return old
