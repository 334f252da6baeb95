"""Through the twin's camera: is each small change seen, and is an unchanged screen left alone?

Each case is one rig with 10 changed and 10 unchanged pairs of peeks. The arm moves within each
pair, and every other rig cannot lock its focus or exposure.
"""

import random
from dataclasses import dataclass

from benchmarks.sweep import sweep
from harness.rigs import twin_rig
from physiclaw.listing import Rect, ScreenPoint
from physiclaw.listing.diff import boxes
from physiclaw.sim.ios.canvas import GREY
from physiclaw.sim.ios.screen import Screen

WORDS = [
    "Apples",
    "Bread",
    "Coffee",
    "Delivery",
    "Eggs",
    "Flour",
    "Grapes",
    "Honey",
    "Juice",
    "Lemons",
    "Milk",
    "Pasta",
    "Rice",
]
PAIRS = 10


@dataclass
class Line:
    word: str
    price: str
    size: int
    faint: bool
    switch: bool | None


class Prices(Screen):
    def __init__(self, ios, pick):
        super().__init__(ios)
        self.lines = [
            Line(
                word,
                f"${pick.uniform(1, 999):.2f}",
                pick.choice([12, 13, 15, 17]),
                pick.random() < 0.4,
                pick.choice([None, True, False]) if number not in range(3, 7) else None,
            )
            for number, word in enumerate(pick.sample(WORDS, 11))
        ]

    def draw(self, canvas):
        self.draw_bar(canvas)
        canvas.box(
            Rect(12, canvas.top + 56, canvas.width - 12, canvas.top + 584), canvas.theme.cell, 10
        )
        for number, line in enumerate(self.lines):
            y, colour = canvas.top + 80 + 48 * number, GREY if line.faint else None
            canvas.text(24, y, line.word, line.size, colour)
            canvas.text(170, y, line.price, line.size, colour)
            if line.switch is not None:
                canvas.switch(canvas.width - 30, y, line.switch, lambda: None)

    def change_one_thing(self, pick):
        """Returns the text, or the state of a switch, that the screen now has."""
        line = pick.choice(self.lines)
        if line.switch is not None and pick.random() < 0.6:
            line.switch = not line.switch
            return "on" if line.switch else "off"
        field, alphabet = pick.choice([("price", "0123456789")] * 3 + [("word", "abcdehnorsu")])
        text = getattr(line, field)
        at = pick.choice([i for i in range(1, len(text)) if text[i] != "."])
        text = text[:at] + pick.choice(alphabet.replace(text[at], "")) + text[at + 1 :]
        setattr(line, field, text)
        return text


def case(number, pairs=PAIRS):
    pick, results = random.Random(number), []
    with twin_rig(number, lockable_optics=number % 2 == 0) as wired:
        ios, arm = wired.twin.ios, wired.rig.arm

        def look():
            ios.refresh()
            arm.move(wired.rig.tracker.profile.aim(ScreenPoint(0.3, 0.3)))
            wired.twin.clock.sleep(pick.uniform(0.5, 4))
            return wired.body.peek()

        for _ in range(pairs):
            ios.switches["Dark Mode"] = pick.random() < 0.3
            ios.stack = [page := Prices(ios, pick)]
            first, second = look(), look()
            news = page.change_one_thing(pick)
            diff = second.diff(look())
            read = [e.state for e in diff.flipped] + [e.label for e in diff.appeared]
            results.append(
                {
                    "false": first.diff(second).changed,
                    "seen": diff.changed,
                    "news": news,
                    "under_button": any(map(wired.body.shortcuts.button.overlap, boxes(diff))),
                    "read": read,
                }
            )
    return {"pairs": results}


if __name__ == "__main__":
    pairs = [pair for row in sweep("changes", case, 20, __doc__) for pair in row["pairs"]]
    for pair in pairs:
        if pair["news"] not in pair["read"]:
            print(f"  {pair}")
    print(f"Twin, {len(pairs)} changes: {sum(not pair['seen'] for pair in pairs)} missed;", end=" ")
    print(f"{sum(pair['news'] in pair['read'] for pair in pairs)} named exactly in the diff")
    print(
        f"Twin, {len(pairs)} unchanged pairs: {sum(pair['false'] for pair in pairs)} called changed"
    )
