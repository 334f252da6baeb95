"""Presses on sliding sheets, carousels and shifting lists, through the twin's camera.

Each case is one rig and 15 presses. A page opens on a tap, and its target is then pressed: as the
second step of a `sequence`, or alone after a pause of up to 5 s. A press is wrong unless the page
felt just the target that was reported, or nothing if it was refused.

The twin's clock jumps, so each reading of a changed screen is charged 0.35 s.
"""

import random
from collections import Counter
from functools import partial

from benchmarks.sweep import sweep
from harness.rigs import screen_parser, twin_rig
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Rect
from physiclaw.phone.phone import Phone
from physiclaw.sim.ios.canvas import BLUE, WHITE
from physiclaw.sim.ios.screen import Screen

NAMES = (
    "Pottery evening", "Silent disco", "Seed swap", "Night market", "Choir practice", "Quiz night",
    "Lantern walk", "Film club", "Chess ladder", "River swim", "Story hour", "Garden tour",
    "Print fair", "Bird count", "Folk dance", "Repair cafe", "Jazz brunch", "Star party",
)  # fmt: skip
READING_S, ROW_PT = 0.35, 52


class Moving(Screen):
    """It shows a button until that is tapped. `felt` gets each later tap."""

    title = "Events"

    def __init__(self, ios, pick):
        super().__init__(ios)
        self.felt, self.opened_at, self._drawn_as = [], None, None
        self.names = pick.sample(NAMES, len(NAMES))
        self.choose(pick)

    @property
    def age_s(self):
        return self.ios.now - self.opened_at

    def catch_up(self):
        if self.opened_at is not None and self._drawn_as != (now := self.progress()):
            self._drawn_as = now
            self.ios.refresh(fade=False)

    def draw(self, canvas):
        canvas.status_bar(self.ios.time_of_day)
        canvas.text(canvas.width / 2, canvas.top + 22, self.title, 19, at="m")
        if self.opened_at is None:
            self.row(canvas, 200, "Near me")
            box = Rect(100, 230, canvas.width - 100, 274)
            canvas.button(box, "Browse", lambda: setattr(self, "opened_at", self.ios.now), BLUE)
        else:
            self.draw_open(canvas, self.progress())

    def row(self, canvas, y, name, button=""):
        canvas.box(box := Rect(0, y - ROW_PT / 2, canvas.width, y + ROW_PT / 2), canvas.theme.cell)
        canvas.text(90, y, name)
        if button:
            canvas.text(canvas.width - 30, y, button, colour=BLUE, at="r")
        canvas.touchable(box, partial(self.felt.append, name))


class Sheet(Moving):
    """It comes up to 1.5 s late, and takes up to 3 s to slide in."""

    def choose(self, pick):
        self.late_s, self.sliding_s = pick.uniform(0, 1.5), pick.uniform(0.3, 3)
        self.easing, self.wanted = pick.choice([1, 2, 3]), pick.choice(self.names[:4])

    def progress(self):
        return min(1, max(0, (self.age_s - self.late_s) / self.sliding_s))

    def draw_open(self, canvas, progress):
        top = canvas.height - 420 * (1 - (1 - progress) ** self.easing)
        canvas.box(Rect(0, top, canvas.width, top + 500), canvas.theme.cell, 14)
        for number, name in enumerate(self.names[:7]):
            if (y := top + 50 + ROW_PT * number) < canvas.height + ROW_PT / 2:
                self.row(canvas, y, name)

    def target(self):
        return self.wanted, {"label": self.wanted}


class Carousel(Moving):
    """It turns every 2 to 6 s, at once or in a slide."""

    def choose(self, pick):
        self.period_s, self.sliding_s = pick.uniform(2, 6), pick.choice([0.001, 0.3, 0.6])
        self.top = pick.uniform(110, 200)
        self.colours = pick.choice([[(136, 68, 68), (51, 85, 136), (51, 119, 68)], [BLUE] * 3])

    def progress(self):
        turns, since_s = divmod(self.age_s, self.period_s)
        return turns and turns - 1 + min(1, since_s / self.sliding_s)

    def draw_open(self, canvas, progress):
        for number in (int(progress), int(progress) + 1):
            if (left := 16 + (number - progress) * canvas.width) < canvas.width:
                box = Rect(left, self.top, left + canvas.width - 32, self.top + 170)
                canvas.box(box, self.colours[number % 3], 14)
                canvas.text(box.x, box.y, name := self.names[number % 3], 26, WHITE, "m")
                canvas.touchable(box, partial(self.felt.append, name))
        for number, name in enumerate(self.names[3:6]):
            self.row(canvas, self.top + 330 + ROW_PT * number, name)

    def target(self):
        name = self.names[0 if self.opened_at is None else round(self.progress()) % 3]
        return name, {"label": name}


class Shifting(Moving):
    """A row comes in at the top: once within 3 s, as an advert does, or every 2 to 6 s."""

    def choose(self, pick):
        once = pick.random() < 0.5
        self.period_s, self.most = (pick.uniform(0.3, 3), 1) if once else (pick.uniform(2, 6), 8)
        self.button, self.wanted = pick.choice(["", "Join"]), pick.choice(self.names[8:13])

    def progress(self):
        return min(self.most, int(self.age_s / self.period_s))

    def draw_open(self, canvas, progress):
        for number, name in enumerate(self.names[8 - progress :][:12]):
            self.row(canvas, 150 + ROW_PT * number, name, self.button)

    def target(self):
        beside = {"label": self.button, "right_of": self.wanted}
        return self.wanted, beside if self.button else {"label": self.wanted}


KINDS = Sheet, Carousel, Shifting


class SlowParser:
    def __init__(self, clock):
        self._clock = clock

    def __getattr__(self, name):
        return getattr(screen_parser(), name)

    def see(self, picture, old=None, *rest, **more):
        parsed = screen_parser().see(picture, old, *rest, **more)
        self._clock.sleep(0.03 if parsed is old else READING_S)
        return parsed


def press(wired, number):
    pick, ios, call = random.Random(number), wired.twin.ios, wired.gate.call
    page, in_sequence = KINDS[number % 3](ios, pick), number // 3 % 2 == 0
    ios.after(0, lambda: setattr(ios, "stack", [page]))
    wired.twin.clock.sleep(1)
    wanted, target = page.target()
    try:
        if in_sequence:
            steps = [{"tool_name": "tap", "arg": each} for each in ("Browse", target)]
            error = call("sequence", {"actions": steps}).error
        else:
            call("tap", {"label": "Browse"})
            wired.twin.clock.sleep(pick.uniform(0, 5))
            wanted, target = page.target()
            error = call("tap", target).error
    except PhysiclawError as refusal:
        error = refusal
    assert page.opened_at is not None, error
    is_right = page.felt == ([] if error else [wanted])
    return {
        "number": number,
        "page": type(page).__name__,
        "how": "in a sequence" if in_sequence else "alone",
        "outcome": "WRONG" if not is_right else "refused" if error else "right",
        "why": error.reason[:90] if error else "",
    }


def with_slow_parser(wired):
    assert isinstance(wired.body, Phone)
    wired.body._parser = partial(SlowParser, wired.twin.clock)
    return wired


def case(seed):
    with twin_rig(seed) as wired:
        return {"presses": [press(with_slow_parser(wired), 15 * seed + n) for n in range(15)]}


if __name__ == "__main__":
    presses = [each for row in sweep("moving", case, 20, __doc__) for each in row["presses"]]
    for page, how in sorted({(each["page"], each["how"]) for each in presses}):
        outcomes = Counter(p["outcome"] for p in presses if (p["page"], p["how"]) == (page, how))
        print(f"  {page}, {how}: {dict(outcomes)}")
    wrong = [each["number"] for each in presses if each["outcome"] == "WRONG"]
    print(f"Twin: {len(wrong)} wrong of {len(presses)} presses {wrong or ''}")
