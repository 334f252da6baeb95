"""What every screen of the twin's phone has in common, and the state that they share."""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import BLUE, Action, Canvas
from physiclaw.sim.ios.keyboard import Keyboard
from physiclaw.sim.ios.painting import Colour
from physiclaw.sim.ios.permissions import Prompt
from physiclaw.sim.spec import Handset, Software

BAR_PT = 44
PASSCODE = "111111"

Timed = list[tuple[float, int, Action]]


Kind = Literal["text", "forwarded", "picture", "voice"]


class Said(NamedTuple):
    received: bool
    text: str
    time: str
    kind: Kind = "text"
    quote: str = ""


class Screen:
    title = ""
    protected = False
    """Screenshots of it come out black."""
    is_whole_phone = False
    """It has bars, gestures and a keyboard of its own, so the system keeps out."""

    def __init__(self, ios: PhoneState) -> None:
        self.ios = ios

    @property
    def kind(self) -> str | None:
        """The truth, for tests: which of the system's screens it is."""
        return {"Home": "home", "App Switcher": "switcher"}.get(self.title)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def touched(self, x: float, y: float) -> None:
        """A finger landed, whatever gesture it went on to make."""

    @property
    def takes_back_swipe(self) -> bool:
        """Whether a swipe from the left edge is the screen's own, and not the system's."""
        return False

    def catch_up(self) -> None:
        """Redraw, if it has changed by itself."""

    def finger_at(self, when: float, place: complex) -> None:
        """A finger has landed or moved, on no button that was drawn."""

    def finger_gone(self, when: float, place: complex, *, cancelled: bool) -> None:
        """It has lifted. If `cancelled`, it was too brief, or the system took the gesture."""

    def hide_keys(self) -> None:
        if field := getattr(self, "field", None):
            field.focused = False

    def swiped_back(self) -> None:
        self.ios.back()

    def swiped(self, start: complex, way: complex) -> None:
        """A swipe that the system did not take for itself."""

    def scroll(self, points: float) -> float:
        """Move the content up by so much, and return how far it went."""
        return 0

    def draw_bar(self, canvas: Canvas) -> None:
        bar = Rect(0, 0, canvas.width, canvas.top + BAR_PT)
        y = canvas.top + BAR_PT / 2
        canvas.box(bar, canvas.theme.page)
        canvas.touchable(bar, None)
        canvas.status_bar(self.ios.time_of_day)
        canvas.text(canvas.width / 2, y, self.title, 19, at="m")
        if self is not self.ios.stack[0]:
            canvas.chevron(14, y, -9, BLUE)
            canvas.text(36, y, "Back", colour=BLUE)
            canvas.touchable(Rect(0, canvas.top, 90, bar.bottom), self.ios.back)


@dataclass(frozen=True)
class App:
    colour: Colour
    start: Callable[[PhoneState], Screen]


class PhoneState:
    """What the screens read and change. It knows none of them."""

    home: Screen

    def __init__(self, handset: Handset, software: Software) -> None:
        self.handset, self.software, self.now = handset, software, 0.0
        self.spotlight_query = ""
        self.prompt: Prompt | None = None
        self._asked_for: Action = lambda: None
        self._allowed: set[Prompt] = set()
        self.apps: dict[str, App] = {}
        self.stack: list[Screen] = []
        self.running: dict[str, list[Screen]] = {}
        self.lock_screen: Screen | None = None
        self.passcode, self.wrong_passcodes, self.shop_pin = PASSCODE, 0, "739164"
        self.clipboard, self.pastes = "an old clipboard", 0
        self.messages: dict[str, list[str]] = {"Mum": [], "Work": [], "Book club": []}
        self.threads: defaultdict[str, list[Said]] = defaultdict(list)
        """`messages` holds only those sent."""
        self.unread: set[str] = set()
        self.notes = [f"Note {number}" for number in range(1, 101)]
        self.payments: list[int] = []
        self._banner = False
        self.switches = defaultdict(bool, {"Wi-Fi": True, "Bluetooth": True})
        self._timers: Timed = []
        self._requests: Timed = []
        self._order = itertools.count()

    @property
    def screen(self) -> Screen:
        return self.lock_screen or (self.stack[-1] if self.stack else self.home)

    @property
    def time_of_day(self) -> str:
        minutes = 9 * 60 + 41 + int(self.now // 60)
        return f"{minutes // 60 % 24}:{minutes % 60:02}"

    @property
    def room_pt(self) -> int:
        """The height that apps may draw in."""
        return self.handset.height_pt

    def new_keyboard(self, press: Callable[[str], object]) -> Keyboard:
        return Keyboard(self.software, press)

    def lock(self) -> None:
        raise NotImplementedError

    def launch(self, name: str) -> None:
        self.stack = self.running.pop(name, []) or [self.apps[name].start(self)]
        self.running[name] = self.stack

    def refresh(self, slide_pt: float = 0, *, fade: bool = True) -> None:
        """Draw the screen again. With no `fade`, the screen brings its own animation."""
        raise NotImplementedError

    def show_banner(self) -> None:
        self._banner = True
        self.after(1.5, lambda: setattr(self, "_banner", False))

    def if_allowed(self, prompt: Prompt, action: Action) -> None:
        """Run `action`, on a first use only once the owner has said yes."""
        if not self.software.first_use or prompt in self._allowed:
            action()
        else:
            self.prompt, self._asked_for = prompt, action

    def answer(self, yes: bool) -> None:
        if (prompt := self.prompt) and yes:
            self._allowed.add(prompt)
            self._asked_for()
        self.prompt = None

    def push(self, screen: Screen) -> None:
        self.stack.append(screen)

    def back(self) -> None:
        if len(self.stack) > 1:
            self.stack.pop()

    def after(self, seconds: float, action: Action) -> None:
        """Run `action` later, and redraw."""
        heapq.heappush(self._timers, (self.now + seconds, next(self._order), action))

    def online(self, action: Action, seconds: float = 0) -> None:
        """Run `action` on the phone's own thread, where it may wait for the network."""
        heapq.heappush(self._requests, (self.now + seconds, next(self._order), action))

    def next_request(self) -> Action | None:
        due = self._requests and self._requests[0][0] <= self.now
        return heapq.heappop(self._requests)[2] if due else None
