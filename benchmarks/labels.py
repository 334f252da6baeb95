"""Tap each uniquely labelled text target of shared/screens/truth, through the twin."""

import json
from collections import Counter

from benchmarks.sweep import sweep
from harness.resources import SHARED
from harness.rigs import twin_rig
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Rect
from physiclaw.vision.pictures import read_picture

SCREENS = sorted((SHARED / "screens" / "truth").glob("*.webp"))


def unique_targets(path):
    targets = json.loads(path.with_suffix(".json").read_text("utf-8"))["targets"]
    counts = Counter(target["label"] for target in targets)
    return [t for t in targets if t["kind"] == "text" and counts[t["label"]] == 1]


def case(number):
    path = SCREENS[number % len(SCREENS)]
    outcomes = []
    # The first round uses the twin that `serve --sim` makes, and each later one the next seed.
    with twin_rig(number // len(SCREENS), read_picture(path)) as wired:
        touches = wired.twin.ios.touches
        for target in unique_targets(path):
            touches.clear()
            made = len(wired.twin.ios.gestures)
            try:
                wired.gate.call("tap", {"label": target["label"]})
                outcome, why = (
                    "inside" if Rect(*target["bbox"]).holds(*touches[-1]) else "ELSEWHERE",
                    "",
                )
            except PhysiclawError as error:
                assert set(wired.twin.ios.gestures[made:]) <= {"swipe"}
                outcome, why = "refused", error.reason
                if " elements match " in why:
                    outcome = "refused, as the screen shows it twice"
            if len(touches) > 1:  # the picture does not move
                outcome += ", after trying to scroll it clear"
            outcomes.append({"label": target["label"], "outcome": outcome, "why": why})
    return {"screen": path.stem, "targets": outcomes}


if __name__ == "__main__":
    rows = sweep("labels", case, len(SCREENS), __doc__)
    counts = Counter(target["outcome"] for row in rows for target in row["targets"])
    for row in rows:
        for target in row["targets"]:
            if target["outcome"] != "inside":
                print(
                    f"  {row['screen']}:",
                    repr(target["label"]),
                    target["outcome"],
                    target["why"][:150],
                )
    inside = sum(n for outcome, n in counts.items() if outcome.startswith("inside"))
    print(f"Twin: {inside / counts.total():.1%} of {counts.total()} inside; {dict(counts)}")
