"""Is the listing that a tap returns the one that lasts? Through the twin's camera.

Each case is one rig and 15 taps. A tap starts a transition of 0.1 to 1.5 s, which in a third of the
cases begins up to 1.5 s late. The listing is held against a peek 3 s later: the same rows, with
the same states, at the same places. The twin's clock jumps, as in `moving`.
"""

import math
import random
from collections import Counter

from benchmarks.moving import ROW_PT, Moving, with_slow_parser
from benchmarks.sweep import sweep
from harness.rigs import twin_rig
from physiclaw.listing import Rect

EASINGS = (lambda t: t, lambda t: 1 - (1 - t) ** 3, lambda t: t * t * (3 - 2 * t), lambda t: t * t)


class Transition(Moving):
    def choose(self, pick):
        self.late_s = pick.uniform(0, 1.5) * (pick.random() < 1 / 3)
        self.lasts_s, self.easing = pick.uniform(0.1, 1.5), pick.choice(EASINGS)

    def progress(self):
        return self.easing(min(1, max(0, (self.age_s - self.late_s) / self.lasts_s)))

    def draw_open(self, canvas, progress):
        opened_at, self.opened_at = self.opened_at, None
        self.draw(canvas)
        self.opened_at = opened_at
        if progress:
            self.draw_new(canvas, progress)


class Push(Transition):
    def draw_new(self, canvas, progress):
        left = canvas.width * (1 - progress)
        canvas.box(Rect(left, 100, canvas.width + 9, canvas.height), canvas.theme.cell)
        for number, name in enumerate(self.names[:8]):
            canvas.text(left + 90, 150 + ROW_PT * number, name)


class Fade(Transition):
    def draw_new(self, canvas, progress):
        paper, ink = canvas.theme.cell, canvas.theme.ink
        canvas.box(Rect(0, 100, canvas.width, canvas.height), paper)
        colour = tuple(round(a + (b - a) * progress) for a, b in zip(paper, ink, strict=True))
        for number, name in enumerate(self.names[:8]):
            canvas.text(90, 150 + ROW_PT * number, name, colour=colour)


class VeiledSheet(Transition):
    def draw_new(self, canvas, progress):
        canvas.dim(1 - 0.4 * progress)
        top = canvas.height - 330 * progress
        canvas.box(Rect(0, top, canvas.width, top + 500), canvas.theme.cell, 14)
        for number, name in enumerate(self.names[:5]):
            canvas.text(90, top + 50 + ROW_PT * number, name)


class Count(Transition):
    def draw_new(self, canvas, progress):
        canvas.text(90, 330, f"Ready: {round(21 + 46 * progress)}%")


class RowByRow(Transition):
    def draw_new(self, canvas, progress):
        for number, name in enumerate(self.names[: math.ceil(8 * progress)]):
            self.row(canvas, 330 + ROW_PT * number, name)


KINDS = Push, Fade, VeiledSheet, Count, RowByRow


def is_same(first, later):
    rows, others = first.below_status_bar, later.below_status_bar
    return len(rows) == len(others) and all(
        (a.label, a.name, a.state, a.blocked) == (b.label, b.name, b.state, b.blocked)
        and math.dist(a.bbox.centre, b.bbox.centre) < 0.01
        for a, b in zip(rows, others, strict=True)
    )


def tap(wired, number):
    ios, clock, call = wired.twin.ios, wired.twin.clock, wired.gate.call
    page = KINDS[number % len(KINDS)](ios, random.Random(number))
    ios.after(0, lambda: setattr(ios, "stack", [page]))
    clock.sleep(1)
    result = call("tap", {"label": "Browse"})
    assert page.opened_at is not None
    clock.sleep(3)
    is_said = any("still changing" in note for note in result.notes)
    is_right = is_same(result.listing, call("peek", {}).listing)
    outcome = "the same" if is_right else "said to be moving" if is_said else "STALE"
    return {"number": number, "page": type(page).__name__, "outcome": outcome}


def case(seed):
    with twin_rig(seed) as wired:
        return {"taps": [tap(with_slow_parser(wired), 15 * seed + n) for n in range(15)]}


if __name__ == "__main__":
    taps = [each for row in sweep("settled", case, 20, __doc__) for each in row["taps"]]
    print("Stale:", [(each["number"], each["page"]) for each in taps if each["outcome"] == "STALE"])
    print(f"Twin: {dict(Counter(each['outcome'] for each in taps))}")
