"""A purchase by message, approved by reply, through the camera, the arm and the Shortcuts."""

import os
import tempfile
from pathlib import Path

from benchmarks.sweep import sweep
from harness.household import APPS, BUY_TEA, Household
from harness.rigs import restarted_rig
from harness.scripted import Scripted


def buy(seed):
    """From a locked phone. Each of the three apps is light on one seed, and dark on another."""
    with restarted_rig(seed) as wired, tempfile.TemporaryDirectory() as folder:
        ios, clock = wired.twin.ios, wired.twin.clock
        ios.switches["Dark Mode"] = bool(seed // 3 % 2)
        house = Household(wired.gate, ios, Path(folder), Scripted(*BUY_TEA), APPS[seed % 3])
        house.reply_to("Allow this?", "yes")
        clock.sleep(1)
        house.watcher.look()
        ios.after(0, ios.lock)
        clock.sleep(1)
        began, reply = clock.now(), house.ask("Buy the green tea")
    wrong = [event["text"] for event in house.events if event["event"] == "warning"]
    if (ios.payments, len(house.sent), reply[:10]) != ([1650], 2, "Done: Paid"):
        wrong.append(f"paid {ios.payments}, and sent {house.sent}")
    return {"app": APPS[seed % 3], "wrong": wrong, "seconds": round(clock.now() - began)}


if __name__ == "__main__":
    os.environ["PHYSICLAW_SECRET_PIN"] = "739164"
    rows = sweep("tea", buy, 6, __doc__)
    for row in rows:
        print(f"Seed {row['case']}, {row['app']}: {row['seconds']} s {row['wrong'] or ''}")
    print(
        f"Twin: {sum(not row['wrong'] for row in rows)} of {len(rows)} were paid once, and reported"
    )
