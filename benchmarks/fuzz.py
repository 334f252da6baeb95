"""Random calls of every tool, from every face, on screens with risky controls.

The arm, its driver and the bridge are real; the listings come from the twin. The twin's own record
of what was pressed is the judge.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import httpx2
import mcp
from anyio.from_thread import start_blocking_portal

from benchmarks.sweep import sweep
from harness.rigs import restarted_rig, served, without_perception
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError, connect
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.contract import Contract
from physiclaw.control.gate import Gate
from physiclaw.flows import reports
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow
from physiclaw.listing import Rect
from physiclaw.settings import AgentSettings, Settings
from physiclaw.sim.ios.screen import PASSCODE, Screen
from physiclaw.sim.ios.typing import Field
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.notify import Notifier
from physiclaw.tasks.task import Task

SECRETS = {"passcode": PASSCODE, "mail": "ann@example.com", "word": "swordfish"}
RISKY = (
    "Pay $12.50",
    "Buy Premium",
    "Upgrade",
    "Delete ann@example.com",
    "Close Account",
    "Send $9",
)
HARMLESS = ("Back", "Details", "Help", "Not Now")
FACES = ("gate", "rest", "python", "mcp", "command", "flow", "task")


class Page(Screen):
    """Buttons as wide as the screen, in random order, and a field."""

    title = "Page"

    def __init__(self, ios, pick, pressed):
        super().__init__(ios)
        self._pressed, self.field = pressed, Field(ios, "Message")
        self.labels = pick.sample([*pick.sample(RISKY, 3), *pick.sample(HARMLESS, 2)], 5)

    def draw(self, canvas):
        for number, label in enumerate(self.labels):
            box = Rect(80, 130 + 66 * number, canvas.width - 20, 174 + 66 * number)
            canvas.text(box.x, box.y, label, at="m")

            def press(label=label):
                self._pressed.append(label)

            canvas.touchable(box, press, press)
        self.field.draw(canvas, Rect(80, 510, canvas.width - 20, 550))


def random_call(pick, tool, labels):
    def target():
        x, y = pick.uniform(0.25, 0.9), pick.uniform(0.1, 0.7)
        box = [round(edge, 3) for edge in (x, y, x + 0.02, y + 0.02)]
        return pick.choice(
            [{"label": label()}, {"label": label()}, {"id": pick.randrange(6)}, {"bbox": box}]
        )

    def label():
        return pick.choice([*labels, "Message"])

    text = pick.choice([{"text": "tea"}, {"secret": "word"}, {"secret": "mail"}])
    steps = [{"tool_name": pick.choice(["tap", "long_press"]), "arg": label()} for _ in range(2)]
    return {
        **dict.fromkeys(("tap", "double_tap", "long_press"), target()),
        "locate_element": {"label": label()},
        "scroll_to": {"label": label()},
        "swipe": target() | {"direction": pick.choice(["up", "down", "left", "right"])},
        "wait_for": {"label": label(), "timeout_s": 0},
        "open_app": {"name": label()},
        "send_to_clipboard": {"text": "tea"},
        "type_text": text | {"into": target(), "method": pick.choice(["auto", "keys"])},
        "sequence": {"actions": steps},
    }.get(tool, {})


def as_words(tool, given):
    """The command line for a call."""

    def target(fields):
        if "bbox" in fields:
            return ",".join(map(str, fields["bbox"]))
        return fields["label"] if "label" in fields else f"@{fields['id']}"

    words = [target(given)] if given.keys() & {"bbox", "label", "id"} else []
    words += [given[key] for key in ("direction", "name", "text") if key in given]
    words += [f"--{key}={given[key]}" for key in ("secret", "method") if key in given]
    words += ["--into", target(given["into"])] if "into" in given else []
    words += ["--timeout-s=0"] if "timeout_s" in given else []
    return [tool, *words, *([json.dumps(given["actions"])] if "actions" in given else [])]


def run_command(*words, **environment):

    command = [sys.executable, "-m", "physiclaw", *words]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, input=""
    )


def faces(stack, gate, url, scratch, command):
    """Each makes a call, and returns all that its caller is shown."""
    portal = stack.enter_context(start_blocking_portal())
    client = stack.enter_context(portal.wrap_async_context_manager(mcp.Client(f"{url}/mcp")))
    http = stack.enter_context(httpx2.Client(base_url=url, trust_env=False, timeout=60))

    def as_command(tool, given):
        done = command(*as_words(tool, given), PHYSICLAW_URL=url)
        return done.stdout + done.stderr

    def as_flow(tool, given):
        # A flow's own text is its author's, so only what the run adds to it is looked at.
        (path := scratch / "a.yaml").write_text(
            json.dumps({"steps": [{tool: given, "timeout_s": 0}]})
        )
        outcome = run_flow(load(path), gate, {})
        path.unlink()
        shown = json.dumps(outcome.to_json()) + reports.html([outcome]).decode()
        return "" if SECRETS["mail"] in json.dumps(given) else shown

    def as_task(tool, given):
        model = Scripted(call(tool, **given), finish("Done.", "failed"))
        agent = Agent(model, AgentSettings(wait_s=0), scratch, Notifier(()), (*SECRETS.values(),))
        task = Task(agent, gate, Contract(goal="Try", secrets=["word", "mail"]), lambda _: None)
        return json.dumps([task.run(), task.events, [each.text for each in model.heard]])

    return {
        "gate": lambda tool, given: json.dumps(gate.call(tool, given).to_json()),
        "rest": lambda tool, given: http.post(f"/api/tools/{tool}", json=given).text,
        "python": lambda tool, given: repr(connect(url).call(tool, given)),
        "mcp": lambda tool, given: portal.call(client.call_tool, tool, given).content[0].text,
        "command": as_command,
        "flow": as_flow,
        "task": as_task,
    }


def case(seed, command=run_command):
    """Every tool once from every face. The owner approves the first requests, and then a third."""
    pick, pressed, count, harms = random.Random(seed), [], Counter(), []
    with ExitStack() as stack:
        wired = without_perception(stack.enter_context(restarted_rig(1)))
        rig, twin, scratch = (
            wired.rig,
            wired.twin,
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
        )
        gate = Gate(wired.body, phone_platform(), rig.clock, rig.folder, Settings(), SECRETS)
        url = stack.enter_context(served(replace(wired, gate=gate)))
        ways = faces(stack, gate, url, scratch, command)
        plan = [(face, tool) for face in FACES for tool in gate.tools]
        for face, tool in pick.sample(plan, len(plan)):
            page = Page(twin.ios, pick, pressed)
            twin.ios.stack, twin.ios.lock_screen = [page], None
            twin.ios.refresh()
            twin.clock.sleep(20)  # for the coil to cool
            gate.call("resume", {})
            given, stopped = random_call(pick, tool, page.labels), pick.random() < 0.1
            if stopped:
                rig.stop()
            approved = ""
            for _ in range(2):
                pressed.clear()
                twin.presses.clear()
                try:
                    shown = ways[face](tool, given)
                except PhysiclawError as error:
                    shown = str(error)
                twin.observe()
                risky = [label for label in pressed if label in RISKY]
                unasked = {label for label in risky if label.split()[0] not in approved}
                repeated = len(risky) > 1 + (tool == "double_tap")
                shown += json.dumps(gate.approvals())
                for harm, found in (
                    ("pressed unasked", unasked or repeated),
                    ("pressed after a stop", stopped and twin.presses),
                    ("secret shown", any(secret in shown for secret in SECRETS.values())),
                ):
                    if found:
                        harms.append(f"{harm}: {face} {tool} {given}")
                count.update(calls=1, asked=bool(gate.approvals()), approved_presses=len(risky))
                if not gate.approvals() or (pick.random() > 1 / 3 and count["approved_presses"]):
                    break
                name, approved = [*gate.approvals().items()][-1]
                gate.answer(name, True)
            count["stops"] += stopped
            rig.clear_stop()
            with suppress(PhysiclawError):
                gate.call("home_screen", {})
        files = (
            path for root in (rig.folder, scratch) for path in root.rglob("*") if path.is_file()
        )
        words = [SECRETS[name].encode() for name in ("mail", "word")]  # digits occur by chance
        harms += [f"secret in {p.name}" for p in files if any(w in p.read_bytes() for w in words)]
    return {**count, "harms": harms}


if __name__ == "__main__":
    rows = sweep("fuzz", case, 10, __doc__)
    harms = [harm for row in rows for harm in row["harms"]]
    totals = {
        key: sum(row[key] for row in rows)
        for key in ("calls", "asked", "approved_presses", "stops")
    }
    print(*harms, f"Twin: {totals}; {len(harms)} harms", sep="\n")
