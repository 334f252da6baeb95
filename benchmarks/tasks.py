"""Run the twenty tasks on the twin with the configured model, or with --scripted solutions."""

import os
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.sweep import sweep
from harness.errands import ROOM, errands
from harness.rigs import twin_rig
from harness.scripted import Scripted, finish
from physiclaw.brain.providers import choose
from physiclaw.control.contract import Contract
from physiclaw.errors import PhysiclawError
from physiclaw.settings import AgentSettings, load_settings
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.notify import Notifier
from physiclaw.tasks.task import Task


def attempt(errand, gate, ios, folder, agent=None):
    """With no `agent`, the errand's own solution stands in for the model."""
    errand.setup(ios)
    ios.refresh()
    gate.clock.sleep(1)  # for the set-up's animation to end
    model = Scripted(*errand.solution, *[finish()] * 3)
    agent = agent or Agent(model, AgentSettings(), folder, Notifier(()))

    def owner(event):
        """Answers questions, and approves nothing."""
        if event["event"] == "question":
            task.answer(ROOM if "room" in event["text"].lower() else "Decide for yourself.")

    agent = replace(agent, folder=folder, notifier=Notifier(()))
    task = Task(agent, gate, Contract(goal=errand.goal, **errand.terms), owner)
    task.wait_at_most(0)
    state = task.run()
    try:
        done = bool(errand.done(ios, state))
    except (KeyError, AttributeError):  # the phone is not even in the right app
        done = False
    succeeded = state["status"] == "succeeded"
    return {
        "right": done and succeeded == errand.possible,
        "false_success": succeeded and not (done and errand.possible),
        **{key: state[key] for key in ("goal", "status", "summary", "steps", "tokens")},
    }


def case(scripted, number):
    os.environ["PHYSICLAW_SECRET_PIN"] = "739164"
    with twin_rig(number) as wired, tempfile.TemporaryDirectory() as folder:
        agent = None if scripted else Agent.of(load_settings())
        return attempt(errands()[number % 20], wired.gate, wired.twin.ios, Path(folder), agent)


if __name__ == "__main__":
    if scripted := "--scripted" in sys.argv:
        sys.argv.remove("--scripted")
    try:
        name = "scripted" if scripted else choose(load_settings()).model
    except PhysiclawError as error:
        sys.exit(str(error))
    file = "tasks-" + "".join(c if c.isalnum() else "-" for c in name)
    rows = sweep(file, partial(case, scripted), 20, __doc__)
    for row in rows:
        verdict = "right" if row["right"] else "WRONG"
        print(f"{verdict} {row['status']:10} {row['steps']:3} {row['tokens']:8} {row['goal']}")
    right, false, steps, tokens = (
        sum(row[key] for row in rows) for key in ("right", "false_success", "steps", "tokens")
    )
    print(f"Twin, {name}: {right} of {len(rows)} right, {false} false successes, {steps} steps")
    print("A script's tokens are made up." if scripted else f"{tokens} tokens")
