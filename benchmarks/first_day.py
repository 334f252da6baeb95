"""The README's Python example on the twin, from each screen that an owner may have left it on."""

from dataclasses import replace

from benchmarks.sweep import sweep
from harness.rigs import served, twin_rig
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
            screens = {"home": [], "switcher": [Switcher(ios)], "spotlight": [Spotlight(ios)]}
            ios.stack = screens[start]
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
                sent = {name: texts for name, texts in wired.twin.ios.messages.items() if texts}
                if sent != {"Mum": ["I'll be late"]}:
                    found[start] = f"it said done, but sent {sent}"
    return found


def case(number):
    seed, language = number // 2, ("en", "zh")[number % 2]
    return {"seed": seed, "language": language, "failed": failures(seed, language)}


if __name__ == "__main__":
    rows = sweep("first_day", case, 40, __doc__)
    failed = [(row, start, why) for row in rows for start, why in row["failed"].items()]
    for row, start, why in failed:
        print(f"seed {row['seed']}, {row['language']}, from {start}: {why}")
    print(f"{len(STARTS) * len(rows) - len(failed)} of {len(STARTS) * len(rows)} passed")
