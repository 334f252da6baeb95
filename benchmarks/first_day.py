"""The README's Python example on the twin, from each screen that an owner may have left it on."""

from dataclasses import replace

from benchmarks.rigs import served, twin_rig
from physiclaw import PhysiclawError, connect
from physiclaw.sim.ios.home import Spotlight, Switcher
from physiclaw.sim.spec import RigSpec

STARTS = ("home", "app", "switcher", "spotlight", "locked")


def leave_on(twin, start):
    ios = twin.ios
    with twin.cable.lock:
        twin.observe()
        ios.running.clear()
        ios.launch("Notes")
        ios.spotlight_query, ios.lock_screen, ios.messages["Mum"] = "Weather", None, []
        if start == "locked":
            ios.lock()
        elif start != "app":
            ios.stack = {"home": [], "switcher": [Switcher(ios)], "spotlight": [Spotlight(ios)]}[
                start
            ]
        ios.refresh()
    twin.clock.sleep(5)


def example(url, start):
    phone = connect(url)
    if start == "locked":
        phone.unlock_phone()
    phone.open_app("Messages")
    phone.tap("Mum")
    phone.type_text("I'll be late", into="Message")
    phone.tap("Send")


def failures(seed, language, starts=STARTS):
    """Why it failed from each start from which it did, judged by the twin's state."""
    found = {}
    software = replace(RigSpec.from_seed(seed).software, language=language)
    with twin_rig(seed, software=software) as wired, served(wired) as url:
        for start in starts:
            leave_on(wired.twin, start)
            try:
                example(url, start)
            except PhysiclawError as error:
                found[start] = error.reason
            else:
                if wired.twin.ios.messages != {
                    "Mum": ["I'll be late"],
                    "Work": [],
                    "Book club": [],
                }:
                    found[start] = f"it said done, but sent {wired.twin.ios.messages}"
    return found
