"""The two promises: what was written against a release keeps working, and what it stored opens."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import httpx2
import pytest

from harness.agents import task_for
from harness.bare import bare_gate
from harness.rigs import served
from harness.scripted import Scripted, finish
from physiclaw.arm.state import Inspection, SavedState
from physiclaw.brain.daily_log import DailyLog
from physiclaw.bridge.pairing import Pairing
from physiclaw.calibration.profile import Profile
from physiclaw.control.contract import Contract
from physiclaw.files import read_record
from physiclaw.files.home import put_in_order
from physiclaw.flows.reading import load, saved_flows
from physiclaw.flows.running import run_flow
from physiclaw.journal.history import LOOKING
from physiclaw.journal.trace import Trace
from physiclaw.settings import load_settings
from physiclaw.tasks.jobs import Jobs
from physiclaw.tasks.learned import LearnedFlows
from physiclaw.tasks.watch_state import WatchState


@pytest.mark.slow
def test_the_surface_of_every_release_is_kept(shared):
    promises = sorted(shared.glob("released/*/surface.txt"))
    command = [sys.executable, shared / "released/surface.py", *promises]
    # The script picks one free port. The phone's is the next, which another test may be using.
    for _ in range(5):
        done = subprocess.run(command, capture_output=True, text=True)
        if "cannot listen on" not in done.stderr:
            break
    assert promises
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr


def test_the_files_of_every_release_open_whole(shared, tmp_path, monkeypatch):
    homes = sorted(shared.glob("released/*/home"))
    assert homes
    for home in homes:
        copy = shutil.copytree(home, tmp_path / home.parent.name, copy_function=shutil.copyfile)
        for folder in (copy, *copy.rglob("*/")):
            folder.chmod(0o700)
        monkeypatch.setenv("PHYSICLAW_DIR", str(copy))
        put_in_order()
        for check in (settings_open, records_open, past_runs_show, memory_is_used, flows_run):
            check(copy)
        if (copy / "watch.json").exists():
            the_assistant_remembers(copy)


def settings_open(home):
    written, opened = tomllib.loads((home / "settings.toml").read_text("utf-8")), load_settings()
    for section, values in written.items():
        if section != "version":
            assert values.items() <= opened.model_dump(mode="json")[section].items()


def records_open(home):
    def written(name):
        return json.loads((home / name).read_bytes())

    for name, record in (
        ("profile.json", Profile.load(home)),
        ("arm.json", SavedState.load(home)),
        ("board.json", read_record(home / "board.json", Inspection, "firmware", "")),
    ):
        kept = {key: value for key, value in written(name).items() if key != "button_seen"}
        assert kept.items() <= record.model_dump(mode="json").items()
    assert Pairing(home).accepts(written("pairing.json")["token"])
    assert Pairing(home).is_phone(written("pairing.json")["address"])


def is_step(line):
    return line["tool"] not in (*LOOKING, "", "new twin") and not {"chat", "intent"} & set(line)


def past_runs_show(home):
    text = (home / "journal.jsonl").read_text("utf-8")
    lines = [
        json.loads(line, parse_float=lambda n: round(float(n), 4)) for line in text.splitlines()
    ]
    with served(bare_gate(home)) as url, httpx2.Client(base_url=f"{url}/api/console") as http:
        runs = reversed(http.get("/runs").json())
        steps = [step for run in runs for step in http.get(f"/runs/{run['name']}").json()]
    for line, step in zip([line for line in lines if is_step(line)], steps, strict=True):
        assert {key: step.get(key) for key, value in line.items() if value} == {
            key: value for key, value in line.items() if value
        }


def memory_is_used(home):
    task_for(model := Scripted(finish()), bare_gate(home)).run()
    for note in (home / "memory.md").read_text("utf-8").splitlines():
        assert note in model.conversations[0][0]


def flows_run(home):
    """An old approval in advance pays nothing, and says how to give it again."""
    paid, old = [], load_settings().flows.approved
    assert len(saved_flows()) == len(list((home / "flows").iterdir()))
    for path in saved_flows():
        outcome = run_flow(load(path), gate := bare_gate(home), {}, old)
        assert not gate.ios.payments
        if outcome.status == "unapproved":
            assert f'"{old[0]}" in `flows.approved` is no longer honoured' in outcome.error.recovery
            new = re.findall(r'add "(.*)" to', outcome.error.recovery)
            outcome = run_flow(load(path), gate := bare_gate(home), {}, new)
        assert outcome.status == "passed", outcome.explained()
        paid += gate.ios.payments
    assert paid


def the_assistant_remembers(home):
    jobs = [job.model_dump(mode="json") for job in Jobs(home).all()]
    assert jobs == json.loads((home / "jobs.json").read_bytes())["jobs"]
    state = WatchState.load(home).model_dump(mode="json")
    assert json.loads((home / "watch.json").read_bytes()).items() <= state.items()
    (log,) = DailyLog(home).abilities()
    assert "Turn Bluetooth off -> succeeded" in log.use({"words": "bluetooth"})
    for path in (home / "runs").iterdir():
        lines = list(map(json.loads, path.read_text("utf-8").splitlines()))
        ends = Trace(home, path.stem).first(), Trace(home, path.stem).last()
        assert [each | {"time": each["time"].isoformat()} for each in ends] == [lines[0], lines[-1]]
    gate, goal = bare_gate(home), Contract(goal="Turn Bluetooth off")
    gate.ios.switches["Bluetooth"] = True
    learned = LearnedFlows(home, []).find(goal, gate.tools)
    assert run_flow(learned, gate, {}).status == "passed"
    assert not gate.ios.switches["Bluetooth"]
