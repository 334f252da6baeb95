"""The two promises: what was written against a release keeps working, and what it stored opens."""

import json
import shutil
import subprocess
import sys
import tomllib

import httpx2
import pytest

from benchmarks.bare import bare_gate
from benchmarks.rigs import served
from benchmarks.scripted import Scripted, finish
from physiclaw.arm.state import Inspection, Rest
from physiclaw.bridge.pairing import Pairing
from physiclaw.calibration.profile import Profile
from physiclaw.files import read_record
from physiclaw.flows.reading import load, saved_flows
from physiclaw.flows.running import run_flow
from physiclaw.settings import load_settings
from tests.agents import task_for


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
        for check in (settings_open, records_open, past_runs_show, memory_is_used, flows_run):
            check(copy)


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
        ("arm.json", Rest.load(home)),
        ("board.json", read_record(home / "board.json", Inspection, "firmware", "")),
    ):
        assert written(name).items() <= record.model_dump(mode="json").items()
    assert Pairing(home).accepts(written("pairing.json")["token"])
    assert Pairing(home).is_phone(written("pairing.json")["address"])


def past_runs_show(home):
    lines = map(json.loads, (home / "journal.jsonl").read_text("utf-8").splitlines())
    with served(bare_gate(home)) as url, httpx2.Client(base_url=f"{url}/api/console") as http:
        runs = reversed(http.get("/runs").json())
        steps = [step for run in runs for step in http.get(f"/runs/{run['name']}").json()]
    for line, step in zip([line for line in lines if "touched" in line], steps, strict=True):
        assert line.items() <= step.items()


def memory_is_used(home):
    task_for(model := Scripted(finish()), bare_gate(home)).run()
    for note in (home / "memory.md").read_text("utf-8").splitlines():
        assert note in model.conversations[0][0]


def flows_run(home):
    """Their approvals in advance are all that lets them pay."""
    paid = []
    assert len(saved_flows()) == len(list((home / "flows").iterdir()))
    for path in saved_flows():
        gate = bare_gate(home, settings=(settings := load_settings()))
        outcome = run_flow(load(path), gate, {}, settings.flows.approved)
        assert outcome.status == "passed", outcome.explained()
        paid += gate.ios.payments
    assert paid
