"""Record five flows on one twin, and replay each on other twins. Their state is the judge."""

import random
import sys
from functools import partial

from benchmarks.sweep import RESULTS, source_hash, sweep
from harness.rigs import twin_rig
from physiclaw.flows.reading import load
from physiclaw.flows.recorder import record
from physiclaw.flows.running import run_flow
from physiclaw.journal.history import RunHistory


class Hand:
    """Works the phone by ids, as clicks in the console do."""

    def __init__(self, gate):
        self.call = gate.call

    def on(self, choose, tool="tap", **more):
        target = {"id": choose(self.call("peek", {}).listing).id}
        return self.call(tool, {"into": target, **more} if more else target)

    def tap(self, label):
        return self.on(lambda listing: listing.find(label))

    def open(self, name):
        return self.call("open_app", {"name": name})


def switch(hand):
    def icon(listing):
        name = listing.find("Settings").bbox
        return next(e for e in listing.elements if e.bbox.holds(name.x, name.top - 0.03))

    hand.call("home_screen", {})
    hand.on(icon)
    hand.tap("Sounds")
    hand.on(lambda listing: listing.switch_beside("Silent Mode"))


def message(hand):
    def field(listing):  # a person would click it, however its faint "i" was read
        return next(e for e in listing.elements if e.label.endswith("Message"))

    hand.open("Messages")
    hand.tap("Mum")
    hand.on(field, "type_text", text="Running late")
    hand.tap("Send")


def old_note(hand):
    hand.open("Notes")
    hand.call("scroll_to", {"label": "Note 40"})
    hand.tap("Note 40")


def new_note(hand):
    hand.open("Notes")
    hand.call("scroll_to", {"label": "New note", "direction": "up"})
    hand.tap("New note")
    hand.call("type_text", {"text": "Buy milk"})
    hand.tap("Done")


def basket(hand):
    hand.open("Shop")
    hand.call("wait_for", {"label": "Not now"})
    hand.tap("Not now")
    hand.tap("Add")


# Each chore, the inputs of its replays, and what must then be true of the phone.
CHORES = {
    switch: ({}, lambda ios: ios.switches["Silent Mode"]),
    message: (
        {"text": "See you at six"},
        lambda ios: ios.messages == {"Mum": ["See you at six"], "Work": [], "Book club": []},
    ),
    new_note: (
        {"text": "Call the bank"},
        lambda ios: ios.notes[0] == "Call the bank" and len(ios.notes) == 101,
    ),
    basket: ({}, lambda ios: ios.running["Shop"][0].cents == 1650 and not ios.payments),
    old_note: ({}, lambda ios: ios.screen.title == "Note" and ios.screen.field.text == "Note 40"),
}


def recorded(chore, gate, folder):
    before = sum(run.step_count for run in RunHistory(gate.state.folder).runs())
    chore(Hand(gate))
    entries = [entry for run in RunHistory(gate.state.folder).runs() for entry in run.steps()][
        before:
    ]
    path = folder / f"{chore.__name__}.flow.yaml"
    path.write_text(record(chore.__name__, entries, gate.pictures), "utf-8")
    return path


def disturb(ios, seed):
    """Notes is left scrolled somewhere, and half the shops have shown their pop-up already."""
    pick = random.Random(seed)
    ios.running.pop("Notes", None)
    ios.launch("Notes")
    ios.screen.scroll(pick.uniform(0, 4500))
    ios.stack = []
    ios.switches["Shop visited"] = pick.random() < 0.5
    ios.refresh()


def replayed(chore, path, gate, ios):
    inputs, judge = CHORES[chore]
    outcome = run_flow(load(path), gate, inputs)
    try:
        done = bool(judge(ios))
    except (KeyError, AttributeError):  # the phone is not even in the right app
        done = False
    return {"passed": outcome.status == "passed", "done": done, "why": outcome.explained()}


def case(folder, number):
    rows = {}
    with twin_rig(number + 1) as wired:
        for turn, chore in enumerate(CHORES):
            disturb(wired.twin.ios, 10 * number + turn)
            wired.twin.clock.sleep(1)
            path = folder / f"{chore.__name__}.flow.yaml"
            rows[chore.__name__] = replayed(chore, path, wired.gate, wired.twin.ios)
    return {"flows": rows}


if __name__ == "__main__":
    FOLDER = RESULTS / "flows" / source_hash()
    FOLDER.mkdir(parents=True, exist_ok=True)
    if "--fresh" in sys.argv or len(list(FOLDER.iterdir())) < len(CHORES):
        with twin_rig(0) as wired:
            for chore in CHORES:
                print(recorded(chore, wired.gate, FOLDER).read_text("utf-8"))
    results = [
        (row["case"] + 1, name, run)
        for row in sweep("replay", partial(case, FOLDER), 20, __doc__)
        for name, run in row["flows"].items()
    ]
    for seed, name, run in results:
        if not (run["passed"] and run["done"]):
            print(f"seed {seed}, {name}: done={run['done']}\n{run['why']}")
    good = sum(run["passed"] and run["done"] for *_, run in results)
    false = sum(run["passed"] and not run["done"] for *_, run in results)
    print(f"Twin: {good} of {len(results)} replays passed, and {false} claimed a false pass")
