"""What is written, who may read it, and what may be in the files that are read."""

import json
import os
import re
import stat
import sys

import httpx2
import pytest

from harness.agents import flow_of, task_for
from harness.bare import bare_gate
from harness.commands import run
from harness.rigs import served
from harness.scripted import Scripted, finish
from physiclaw import PhysiclawError
from physiclaw.brain.knowledge import Knowledge
from physiclaw.files import locked, write_atomically
from physiclaw.flows import suites
from physiclaw.flows.maestro import Converter
from physiclaw.journal.entry import JournalEntry
from physiclaw.journal.log import Journal

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and pipes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_to_others(folder):
    return [p for p in (folder, *folder.rglob("*")) if mode(p) != (0o700 if p.is_dir() else 0o600)]


def plant(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


@pytest.fixture
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@posix
def test_all_that_is_made_in_the_folder_is_private(tmp_path, monkeypatch, no_umask):
    monkeypatch.setenv("PHYSICLAW_DIR", str(home := tmp_path / "data/physiclaw"))
    with locked(home / "sim/seed-0"):
        gate = bare_gate(home / "sim/seed-0")
        gate.call("tap", {"label": "Notes"})
        task_for(Scripted(finish()), gate).run()
    write_atomically(report := tmp_path / "out/report.xml", b"-")
    assert open_to_others(home) == []
    assert (mode(home.parent), mode(report.parent), mode(report)) == (0o777, 0o777, 0o666)


@posix
def test_a_folder_of_an_older_release_is_closed_and_its_stale_drafts_go(user_dir, tmp_path):
    elsewhere = plant(tmp_path / "elsewhere.yaml")
    stale, fresh = (plant(user_dir / f"sim/seed-1/pictures/.{n}.jpg.0123abcd") for n in "ab")
    plant(user_dir / "journal.jsonl").chmod(0o644)
    (link := user_dir / "sim/link").symlink_to(elsewhere)
    elsewhere.chmod(0o644)
    os.utime(stale, (0, 0))
    run("job", "list")
    assert (open_to_others(user_dir), stale.exists(), fresh.exists()) == ([link], False, True)


@posix
def test_in_a_folder_with_other_things_only_ours_are_closed(user_dir):
    theirs, ours = plant(user_dir / "site/index.html"), plant(user_dir / "journal.jsonl")
    before = [mode(path) for path in (user_dir, theirs.parent, theirs)]
    run("job", "list")
    assert [mode(path) for path in (ours, user_dir, theirs.parent, theirs)] == [0o600, *before]


@posix
def test_a_report_goes_through_a_link_into_a_pipe_and_to_standard_output(tmp_path):
    (link := tmp_path / "link.xml").symlink_to(real := plant(tmp_path / "real.xml"))
    os.utime(draft := plant(tmp_path / ".real.xml.0123abcd"), (0, 0))
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    run("flow", "run", "absent.yaml", "--junit", link, "--html", pipe)
    assert (link.is_symlink(), "testsuite" in real.read_text(), draft.exists()) == (1, 1, 0)
    assert b"absent.yaml" in os.read(reader, 100_000)
    os.close(reader)
    (out := tmp_path / "out").symlink_to("/dev/stdout")
    printed = run("flow", "run", "absent.yaml", "--junit", out).stdout
    assert printed.startswith("invalid: absent.yaml\n<?xml")


def test_no_file_can_send_the_terminal_an_escape(tmp_path, user_dir):
    flow = plant(tmp_path / "a.yaml", 'steps: [peek]\n"\\e[2J\\x9b\\r": 1')
    plant(user_dir / "keychain.json", json.dumps({"names": ["\x1b[2J"]}))
    for done in (run("flow", "check", flow), run("secret", "list")):
        printed = done.stdout + done.stderr
        assert printed.replace("\n", "").isprintable()
        assert "\\u001b[2" in printed


def test_a_line_of_another_shape_in_a_journal_or_a_trace_is_passed_over(user_dir):
    gate = bare_gate(user_dir)
    task_for(Scripted(("tap", {"label": "Notes"}), finish()), gate).run()
    for path in (user_dir / "journal.jsonl", *user_dir.glob("runs/*")):
        good = [json.loads(line) for line in path.read_text().splitlines()]
        best = max(good, key=len)
        odd = [42, None, [], "view", {}]
        odd += [best | {key: each} for key in ("time", "tokens", "after") for each in ("x", [1])]
        odd += [best | {key: 5} for key in ("tool", "arguments", "error", "diff", "parts", "call")]
        path.write_text("\n".join(map(json.dumps, [*odd[:5], *good, *odd, good[-1]])) + "\n")
    assert "tap: Notes" in run("flow", "record").stdout
    assert run("tokens").returncode == 0
    with served(bare_gate(user_dir)) as url, httpx2.Client(base_url=f"{url}/api/console") as http:
        (found,) = http.get("/runs").json()
        assert [step["tool"] for step in http.get(f"/runs/{found['name']}").json()] == ["tap"]


def test_a_call_that_is_no_step_of_a_flow_is_named(user_dir):
    Journal(user_dir).add(JournalEntry.now("dance"))
    assert '"dance" cannot be made into a step' in run("flow", "record").stderr


def test_a_skill_or_a_maestro_file_is_not_cut_at_a_number_sign(tmp_path):
    plant(tmp_path / "skills/a/SKILL.md", "\n---\nname: a\ndescription: Room #4\n---\n")
    assert "a: Room #4" in Knowledge(tmp_path).prompt
    with pytest.raises(PhysiclawError, match=r'm.yaml:3: "#4" is ambiguous.*\n.*two spaces'):
        Converter(plant(tmp_path / "m.yaml", "appId: a\n---\n- inputText: Room #4"), "").flow()


def test_two_skills_with_one_name_are_both_named(tmp_path):
    plant(tmp_path / "skills/a/SKILL.md", "---\nname: Shop\n---\n")
    plant(tmp_path / "skills/shop/SKILL.md", "Buy things.")
    Knowledge(tmp_path, (warnings := []).append)
    assert re.search(r"shop has the same name as .*skills.a$", warnings[0])


def table(folder, text):
    flow = flow_of(folder, "inputs: {to: x, sum: '1'}\nsteps: [peek]")
    return [tuple(row.values()) for _, row in suites.cases([flow], {}, plant(folder / "t", text))]


def test_a_quoted_value_keeps_its_spaces(tmp_path):
    rows = table(tmp_path, 'to, sum\n" Ann, ""A"" ", 10 \n Bob , " 20"\nCy,30\n')
    assert rows == [(' Ann, "A" ', "10"), ("Bob", " 20"), ("Cy", "30")]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Payments\nto,sum\nAnn,5\n", ":1: .*\n.*above line 2"),
        ("Payments, March\n\nTo;Sum\nAnn;5\n", ":1: .*\n.*above line 3"),
        ("to,sum\nAnn,5\nBob,7\nTotal,12\n", ":4: .*totals"),
        ("to,sum\nAnn,5\nBob,7\n合计：,12\nCy,1\n", ":4: .*totals"),
        ("to,sum\nAnn,5\nBob,7\n,12\n", ":4: .*totals"),
        ("to,sum\nAnn,$5.50\nBob,$7\nCy,$1\nRazem,$13.50\n", ":5: .*totals"),
    ],
)
def test_a_title_or_a_row_of_totals_is_not_run(tmp_path, text, advice):
    with pytest.raises(PhysiclawError, match=advice):
        table(tmp_path, text)
