"""Through the twin's camera: does a listing ever keep words that have changed in their place?

Each case is one rig and 50 changes, on ten pages. A word is swapped for a like one: at once, by
fading over several looks, or while the rest of the page changes too. Two of the eleven lines begin
under AssistiveTouch, and change together.
"""

import random

from benchmarks.sweep import sweep
from harness.rigs import twin_rig
from physiclaw.listing import Rect
from physiclaw.sim.ios.screen import Screen

PAIRS = (
    "结束时间 开始时间|已读 未读|收入 支出|今天 明天|上午 下午|"
    "全部 全选|买入 卖出|周一 周二|待付款 待收货|"
    "Start Stop|On Off|Paid Sent|Monday Sunday|Open Oven|12:30 12:38|$16.00 $18.00|Inbox Index"
)
_LINES, _UNDER, _WAYS = 11, 2, ("at once", "fading", "among others")


class Words(Screen):
    def __init__(self, ios, pick):
        super().__init__(ios)
        self.pairs = [
            pick.sample(each.split(), 2) for each in pick.sample(PAIRS.split("|"), _LINES)
        ]
        self.styles = [(pick.randint(11, 17), pick.uniform(0.25, 1)) for _ in self.pairs]
        self.fading, self.share, self.others = None, 0, 0

    def draw(self, canvas):
        paper, ink = canvas.theme.cell, canvas.theme.ink
        canvas.box(Rect(0, 0, canvas.width, canvas.height), paper)
        for line, ((now, coming), (size, strength)) in enumerate(
            zip(self.pairs, self.styles, strict=True)
        ):
            share, y = (
                self.share if line == self.fading else 0,
                30 + 60 * line + 60 * (line > _LINES // 2),
            )
            x, y = (24, self.ios.button.imag + 22 * line - 11) if line < _UNDER else (100, y)
            for word, part in sorted(((now, 1 - share), (coming, share)), key=lambda each: each[1]):
                colour = tuple(
                    round(p + (i - p) * strength * part) for p, i in zip(paper, ink, strict=True)
                )
                canvas.text(x, y, word, size, colour)
            canvas.text(280, y, ["Tea", "Milk", "Rice"][(line + self.others) % 3])


def case(number, pages=10):
    pick, results = random.Random(number), []
    with twin_rig(number, lockable_optics=number % 2 == 0) as wired:
        ios = wired.twin.ios

        def labels(peek=wired.body.peek):
            ios.refresh(fade=False)
            wired.twin.clock.sleep(1)
            return [e.label for e in peek().elements]

        for _ in range(pages):
            ios.switches["Dark Mode"] = pick.random() < 0.3
            ios.stack = [page := Words(ios, pick)]
            labels()
            for page.fading in [pick.randrange(_UNDER), *pick.sample(range(_UNDER, _LINES), 4)]:
                way, (old, new) = pick.choice(_WAYS), page.pairs[page.fading]
                for page.share in (0.25, 0.5, 0.75) if way == "fading" else ():
                    labels()
                page.others += way == "among others"
                for line in range(_UNDER) if page.fading < _UNDER else [page.fading]:
                    page.pairs[line].reverse()
                page.share = 0
                seen = labels()
                style = page.styles[page.fading]
                results.append(
                    {
                        "old": old,
                        "way": way,
                        "style": style,
                        "kept": old in seen,
                        "read": new in seen,
                    }
                )
    return {"changes": results}


if __name__ == "__main__":
    changes = [each for row in sweep("stale", case, 10, __doc__) for each in row["changes"]]
    for change in changes:
        if change["kept"]:
            print(f"  {change}")
    kept, read = (sum(each[key] for each in changes) for key in ("kept", "read"))
    print(f"Twin, {len(changes)} changes: {kept} kept the old words, and {read} had the new ones.")
