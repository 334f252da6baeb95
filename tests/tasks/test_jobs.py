"""Jobs, learned flows and the daily log."""

import errno
import json
import os
from datetime import datetime

import pytest

from harness.commands import refusal, run, serving
from harness.errands import app, tap
from harness.household import BUY_TEA, LONDON, Household, goals, household
from harness.rigs import served
from harness.scripted import call, finish
from physiclaw import PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.settings import user_dir
from physiclaw.tasks.jobs import Job, Jobs, first_time, next_time
from physiclaw.tasks.learned import LearnedFlows

WEATHER = app("Weather"), finish("I looked.", answer="Sunny all day")
DAILY = call("add_job", goal="tell me the weather", cron="0 8 * * mon-fri"), finish()
ASKED = "Every weekday at 8, tell me the weather"


def tokens(house):
    return [event["tokens"] for event in house.events if event["event"] == "end"]


def test_a_job_from_a_message_outlives_a_restart_and_reads_its_answer_anew(bare):
    house = household(bare, *DAILY, *WEATHER, *WEATHER)
    house.ask(ASKED)
    assert "next on Wed 2027-03-24 at 08:00 Europe/London" in house.sent[0]
    for hours in (0, 1, 0, 24):
        house.skip(hours=hours)
        house.restart()
        house.watcher.look()
    reports = [text for text in house.sent if text.startswith("Job tell-me-the-weather. ")]
    assert ["Done: Sunny all day." in text for text in reports] == [True, True]
    assert tokens(house)[2] == tokens(house)[1]


def test_a_late_run_is_made_once_and_one_too_late_is_reported(bare):
    house = household(bare, *DAILY, *WEATHER)
    house.ask(ASKED)
    lease = bare.take_lease()
    house.skip(hours=2)
    house.watcher.look()
    assert len(goals(house)) == 1
    bare.end_lease(lease)
    house.watcher.look()
    house.skip(hours=27)
    house.watcher.look()
    assert len(goals(house)) == 2
    assert "Missed: it was due on Thu 25 Mar 08:00" in house.sent[-1]


@pytest.mark.parametrize(
    ("start", "times"),
    [
        ("2027-03-27 12:00", ["28 02:00 BST", "29 01:30 BST"]),
        ("2027-10-30 12:00", ["31 01:30 BST", "01 01:30 GMT"]),
    ],
)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once(start, times):
    first = next_time("30 1 * * *", datetime.fromisoformat(start).replace(tzinfo=LONDON))
    assert [f"{t:%d %H:%M %Z}" for t in (first, next_time("30 1 * * *", first))] == times
    second_pass = datetime(2027, 10, 31, 1, 10, tzinfo=LONDON, fold=1)
    assert next_time("30 1 * * *", second_pass).day == 1


@pytest.mark.parametrize(
    ("cron", "at"),
    [("0 8 * *", None), ("0 0 31 2 *", None), ("* * * * * *", None), (None, "2020-01-01 10:00"),
     (None, "25:00"), (None, "2099-01-01"), (None, None), ("@daily", "18:00")],
)  # fmt: skip
def test_a_schedule_that_is_unclear_or_past_is_refused(cron, at):
    with pytest.raises(PhysiclawError):
        first_time(cron, at, datetime.now(LONDON))


@pytest.mark.parametrize(
    ("message", "steps", "why"),
    [
        (ASKED, [call("add_job", goal="pay Bob", cron="0 8 * * *")], "own words"),
        ("tell me the weather", DAILY[:1], "names no time"),
        (ASKED, [app("Notes"), DAILY[0]], "once the device has been used"),
        (ASKED, [call("add_job", goal="tell me the weather", cron="* * * * *")], "too often"),
    ],
)
def test_the_screen_cannot_bring_a_job_about(bare, message, steps, why):
    house = household(bare, *steps, finish(status="failed"))
    house.ask(message)
    assert why in house.model.heard[-1].text
    assert Jobs(user_dir()).all() == []


def test_a_job_has_the_errands_rights_less_its_allowance_and_makes_no_job(bare):
    once = call("add_job", goal="order the usual", at="2027-03-24 18:00")
    house = household(bare, once, finish(), once, finish(status="failed"))
    terms = house.watcher._terms
    house.watcher._terms = terms.model_copy(update={"allowance": "20", "tools": ["tap"]})
    house.ask("At 6 tonight, order the usual")
    (job,) = Jobs(user_dir()).all()
    assert (job.contract.allowance, job.contract.tools, job.contract.secrets) == (
        None,
        ["tap"],
        ["pin"],
    )
    house.skip(hours=11)
    house.watcher.look()
    assert "add_job" not in [tool.name for tool in house.model.conversations[-1][1]]
    assert [job.due for job in Jobs(user_dir()).all()] == [None]


def test_a_repeated_purchase_is_replayed_and_still_asks_and_the_log_remembers(bare):
    search = call("search_log", words="tea", day="2027-03-24")
    house = household(bare, *BUY_TEA, search, finish(answer="Green tea"))
    house.reply_to("Allow this?", "yes")
    assert "kept the steps" in house.ask("Buy the green tea")
    assert house.ask("buy the green tea, please!") == "Done: I repeated the steps of last time."
    assert (bare.ios.payments, tokens(house)[1]) == ([1650, 1650], 500)  # the review
    assert sum("Allow this?" in text for text in house.sent) == 2
    house.skip(days=2)
    house.ask("What did I order on Wednesday?")
    assert "It is now Friday 2027-03-26" in house.model.heard[-2].text
    assert house.model.heard[-1].text.count("Wednesday 2027-03-24") == 2
    assert "$16.50" in house.model.evidence[-1]
    assert f"{sum(tokens(house)):,}" in run("tokens").stdout


def test_the_brain_goes_on_from_the_step_that_fails(bare):
    house = household(bare, app("Notes"), tap("Note 3"), finish(), tap("Third"), finish())
    house.ask("Open my list")
    bare.ios.notes[2] = "Third"
    assert house.ask("Open my list").startswith("Done: Done.")
    assert 'failed tap: "Note 3"' in house.model.heard[-2].text
    assert bare.ios.running["Notes"][-1].field.text == "Third"
    assert house.ask("Open my list") == "Done: I repeated the steps of last time."


@pytest.mark.parametrize(
    ("message", "steps"),
    [
        ("Open my latest note", [app("Notes"), tap("Note 1"), finish()]),
        (
            "Note the time",
            [app("Notes"), tap("New note"), call("type_text", text="9:41"), finish()],
        ),
        ("Count my notes", [app("Notes"), finish(answer="100")]),
        ("Open Notes", [app("Notes"), finish(status="failed")]),
    ],
)
def test_steps_that_may_mean_something_else_next_time_are_not_kept(bare, message, steps):
    assert "kept" not in household(bare, *steps).ask(message)
    assert not (user_dir() / "learned").exists()


@pytest.mark.parametrize("message", ["Tell me the weather", "Weather"])
def test_an_answer_is_never_replayed_even_if_an_older_release_kept_it(bare, message):
    house = household(bare, *WEATHER, app("Weather"), finish(answer="Rain"))
    assert "kept" not in house.ask(message)
    steps = "steps: [{open_app: Weather}, {expect: {label: Sunny all day, exact: true}}]"
    path = LearnedFlows(user_dir(), [])._path(message)
    write_atomically(path, f"description: Sunny all day\n{steps}".encode())
    assert house.ask(message).startswith("Done: Rain")


def test_a_replay_that_the_review_rejects_is_no_success(bare):
    house = household(bare, app("Notes"), tap("Note 3"), finish(), finish("It has gone.", "failed"))
    assert "kept" in house.ask("Open my list")
    house.model.judge = lambda _: False
    assert house.ask("Open my list") == "Failed: It has gone."
    assert 'tap: "Note 3"' in house.model.evidence[-1]
    assert "the review rejected" in house.model.heard[-1].text


@pytest.mark.parametrize(
    "mistake",
    [
        {"zone": "Europe/Londn"},
        {"zone": "Europe"},
        {"zone": "../x"},
        {"cron": "often"},
        {"due": "0001-01-01T00:00:00+09:00"},
    ],
)
def test_a_mistake_in_the_jobs_file_is_named(user_dir, mistake):
    job = {"name": "a", "device": "rig", "contract": {"goal": "b"}, "zone": "UTC", "due": None}
    (user_dir / "jobs.json").write_text(json.dumps({"jobs": [job | mistake]}))
    assert "jobs.json: jobs.0" in refusal(run("job", "list"))[1]


@pytest.mark.parametrize(("fills_at", "notes"), [("start", 0), ("step", 1)])
def test_on_a_full_disk_a_job_is_neither_run_nor_reported_again(bare, monkeypatch, fills_at, notes):
    house = Household(bare, bare.ios, user_dir(), owner="")
    flow = user_dir() / "a.yaml"
    flow.write_text("steps: [open_app: Notes, tap: New note, type_text: Once, tap: Done]")
    job = {"name": "a", "device": "twin", "contract": {"goal": "b"}, "zone": "UTC"}
    Jobs(user_dir()).add(Job(**job, flow=str(flow), due=house.now()))

    def fsync(_):
        if fills_at == "start" or "Once" in bare.ios.notes:
            raise OSError(errno.ENOSPC, "No space left on device")

    def told(kind):
        return sum(event["event"] == kind for event in house.events)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        for _ in range(6):
            house.watcher.look()
    assert (bare.ios.notes.count("Once"), told("report")) == (notes, notes)
    assert 0 < told("warning") <= 2  # one for each file
    house.watcher.look()
    assert (bare.ios.notes.count("Once"), told("report")) == (1, 1)
    assert Jobs(user_dir()).all()[0].due is None


def test_the_commands_add_list_run_and_remove(bare, tmp_path):
    (flow := tmp_path / "open.yaml").write_text("inputs: {app: }\nsteps:\n- open_app: ${app}")
    with served(bare) as url:
        there = {"PHYSICLAW_URL": url, "PHYSICLAW_JOBS__TIMEZONE": "asia/tokyo"}
        added = run("job", "add", "--flow", flow, "--input", "app=Notes", "--at", "6:05", **there)
        assert "06:05 Asia/Tokyo" in added.stdout
        assert refusal(run("job", "add", "Hello", "--cron", "often", **there))[0] == "arguments"
        (before,) = json.loads(run("job", "list", "--json").stdout)
        assert run("job", "run", "Open", **there).returncode == 0
    assert bare.ios.screen.title == "Notes"
    assert json.loads(run("job", "list", "--json").stdout) == [before]
    run("job", "remove", "open")
    assert run("job", "list").stdout == "There is no job.\n"


@pytest.mark.slow
def test_serve_runs_a_job_that_is_due(user_dir, tmp_path):
    (flow := tmp_path / "open.yaml").write_text("steps:\n- tap: Settings")
    run("job", "add", "--sim", "--flow", flow, "--cron", "@yearly")
    with Jobs(user_dir).changing() as jobs:
        jobs[0].due = datetime.now(LONDON)
    with serving(user_dir, "--sim", until=lambda _: Jobs(user_dir).all()[0].last) as http:
        assert http.get("/sim/state").json()["screen"] == "Settings"
    assert "Done" in Jobs(user_dir).all()[0].last
