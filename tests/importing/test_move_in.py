"""Moving in from the public PhysiClaw. These files follow the description of its formats."""

import hashlib
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from harness.agents import task_for
from harness.commands import refusal, run
from harness.errands import app
from harness.household import Household
from harness.rigs import served, twin_rig
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError
from physiclaw.importing.folder import import_from
from physiclaw.settings import load_settings
from physiclaw.tasks.jobs import Jobs

JOB = """## {}
Look at the weather
- Type: {}
- Status: {}
- Schedule: `{}`
- Context: Use the Weather app.
- Create time: 2027-01-02T10:00
- Next fire time: {}
- Last fire time: (never)
- Execution time: (never)
- Execution result: (never)
"""
FILES = {
    "config.toml": """[agent]\nmodel = "moonshot/kimi-k3"\n[provider]\nkimi_api_key = "sk-old"
liquid_api_key = "x"\n[providers.moonshot]\nbase_url = "https://example.test/v1"
[server]\nport = 9000\n[camera]\nwidth = 3840\n""",
    "memory/USER.md": "Call me at work: never.\n",
    "memory/memory.md": "# Memory\nThe usual is sencha\n* No sugar  \n",
    "memory/2027-01-05.md": "# 2027-01-05\n\n[09:12] Ordered oolong\n",
    "skills/tea/SKILL.md": "---\nname: tea\ndescription: Order: aisle #4\n---\nSee the list.\n",
    "skills/tea/references/list.md": "Sencha, oolong\n",
    "skills/tea/assets/logo.png": "png",
    "official/skills/jd/SKILL.md": "---\nname: jd\ndescription: Shop\n---\nSearch first.\n",
    "screen-layout/layout.json": '{"im_app": "wechat", "send": [0.8, 0.8, 1, 0.9]}',
    "jobs/jobs.md": "# Jobs\n## About\nSome words.\n"
    + JOB.format("weather", "periodic", "pend", "30 8 * * 1", "2027-01-04T08:30")
    + JOB.format("once", "one-time", "pend", "0 9 1 1 *", "2099-01-01T09:00")
    + JOB.format("stale", "one-time", "pend", "0 9 1 1 *", "2020-01-01T09:00")
    + JOB.format("over", "periodic", "cancel", "@daily", "-"),
    "macros/new-note.yml": """kind: macro
schema: 1
name: new-note
description: Start a note
inputs:
  price: {description: How much, default: "4"}
steps:
  - home_screen
  - run: copy
    with: {text: "<<SHOP>> ${price} {{net}}"}
  - tap: Notes
    at: [0.34, 0.11, 0.43, 0.15]
    require: {and: [{text: Sett, within: top}, {not: Nothing}]}
  - tap: Back
    at: [0.0, 0.06, 0.2, 0.1]
    when: [Inbox, Outbox]
  - wait: 1
    expect: New note
""",
    "macros/copy/MACRO.yml": """name: copy
inputs: {text: {description: What}}
steps:
  - {name: copy it, tool: send_to_clipboard, with: {text: "{text}"}, skip_when: Locked}
""",
    "playbooks/placeholders.yml": "SHOP: Corner shop\n",
    "playbooks/shop/APP.yml": "kind: manifest\nschema: 1\napp: shop\n",
    "playbooks/shop/buy/PLAYBOOK.yml": "kind: entry\nschema: 1\n",
    "playbooks/suspended.json": "{}",
    "calibration/bundle.json": json.dumps({
        "pct_to_grbl": [[65.0, 0.0, -32.5], [0.0, 141.0, -70.5]], "cam_index": None,
        "screen_dimension": {"width": 393, "height": 852},
    }),
}  # fmt: skip


@pytest.fixture
def old(tmp_path):
    for name, text in FILES.items():
        (path := tmp_path / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return tmp_path / "old"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {p.relative_to(folder): hashlib.sha256(p.read_bytes()).digest() for p in files}


def test_everything_comes_over_or_is_named_and_its_macro_and_its_job_run(old, user_dir, bare):
    theirs, rehearsal = contents(old), run("import", old, "--sim", "--dry-run")
    assert not any(user_dir.iterdir())
    done = run("import", old, "--sim")
    assert done.returncode == 0, done.stdout
    assert done.stdout == rehearsal.stdout.replace("Would come", "Came")
    came, left = done.stdout.split("Left:")
    assert "sk-old" not in came + left
    for words in ("liquid", "server.port", "stale", "over", "playbooks (3 files)", "assets"):
        assert words in left
    ours, again = contents(user_dir), run("import", old, "--sim")
    assert "Came over" not in again.stdout
    assert (contents(old), contents(user_dir)) == (theirs, ours)

    settings = load_settings()
    assert (settings.model.provider, settings.model.api_key) == ("moonshot", "sk-old")
    assert (settings.model.base_url, settings.watch.app) == ("https://example.test/v1", "WeChat")
    steps = call("load_skill", name="tea", file="list.md"), call("search_log", words="oolong")
    task_for(model := Scripted(*steps, finish()), bare).run()
    for words in ("Call me at work", "- No sugar", "tea: Order: aisle #4", "jd: Shop"):
        assert words in model.conversations[0][0]
    assert [a.text for a in model.heard[1:]] == [
        "Sencha, oolong\n",
        "Tuesday 2027-01-05 [09:12] Ordered oolong",
    ]

    with served(bare) as url:
        assert run("flow", "run", "new-note", PHYSICLAW_URL=url).returncode == 0
    assert (bare.ios.clipboard, bare.ios.screen.title) == ("Corner shop $4 {net}", "Notes")

    weather, _ = Jobs(user_dir).all()
    house = Household(bare, bare.ios, user_dir, Scripted(app("Weather"), finish()))
    house.start = weather.due.astimezone(ZoneInfo("UTC"))
    house.watcher.look()
    assert house.sent[0].startswith("Job weather. Done")
    assert "Weather" in bare.ios.running
    assert weather.due > datetime.now(ZoneInfo("UTC"))


def test_files_as_people_save_them_give_the_same_result(old, user_dir, tmp_path):
    run("import", old)
    for path in [path for path in old.rglob("*") if path.is_file()]:
        text = path.read_text().replace("- Type: periodic", "\n* type:  Periodic ")
        path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    (old / "jobs/jobs.md").rename(old / "jobs/Jobs.MD")
    run("import", old, PHYSICLAW_DIR=tmp_path / "other")
    assert contents(tmp_path / "other") == contents(user_dir)


@pytest.mark.parametrize(
    ("name", "good", "bad", "told"),
    [
        ("jobs/jobs.md", "30 8 * * 1", "30 8 *", "weather: line 8"),
        ("config.toml", "port = 9000", "port = ", "line 9"),
        ("macros/new-note.yml", "    at: [0.0, 0.06, 0.2, 0.1]\n", "", "line 14: it needs 'at'"),
        ("macros/new-note.yml", "[0.0, 0.06, 0.2", "[0.5, 0.06, 0.2", "new-note.yml: line 14"),
        ("macros/new-note.yml", "  - wait: 1", "  - goto: end", "line 17: `goto`"),
        ("calibration/bundle.json", "65.0", "0", "pct_to_grbl"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_the_rest_comes(
    old, user_dir, name, good, bad, told
):
    (old / name).write_text(FILES[name].replace(good, bad))
    done = run("import", old)
    assert (done.returncode, told in done.stdout.partition("Left:")[2]) == (1, True), done.stdout
    assert (user_dir / "USER.md").exists()


def test_nothing_of_ours_is_overwritten(old, user_dir):
    mine = '# Mine\n[Model]\nprovider = "openai"\nmodel = "m"\n'
    (user_dir / "settings.toml").write_text(mine)
    (user_dir / "USER.md").write_text("Mine")
    run("import", old, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
    assert (user_dir / "settings.toml").read_text().startswith(mine)
    assert (load_settings().model.api_key, (user_dir / "USER.md").read_text()) == ("", "Mine")
    assert refusal(run("import", old, PHYSICLAW_DIR=old / "ours"))[0] == "import"


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "verdict"), [(1, "holds"), (1.1, "is not used")])
def test_the_calibration_is_only_a_guess_until_taps_have_checked_it(old, user_dir, scale, verdict):
    with twin_rig(1) as wired:
        handset, matrix = wired.twin.spec.handset, wired.rig.tracker.profile.screen_to_mm.root
    size = {"width": handset.width_pt, "height": handset.height_pt}
    bundle = {"pct_to_grbl": (np.array(matrix) * scale).tolist(), "screen_dimension": size}
    (old / "calibration/bundle.json").write_text(json.dumps(bundle))
    run("import", old)
    with twin_rig(1, calibrate=False, folder=user_dir) as wired:
        with pytest.raises(PhysiclawError, match="no calibration profile"):
            wired.gate.call("tap", {"bbox": [0.4, 0.4, 0.6, 0.6]})
        wired.start((said := []).append)
        assert said[0].endswith(f"{verdict}.")
        assert wired.rig.tracker.profile.error_mm < 1


def test_a_macro_that_makes_no_flow_is_named_with_its_own_line(tmp_path):
    (macros := tmp_path / "old/macros").mkdir(parents=True)
    (macros / "nap.yml").write_text("name: nap\nsteps:\n  - peek\n\n  - wait: soon\n  - peek\n")
    (left,) = import_from(tmp_path / "old", "twin", dry_run=True).left
    assert left.startswith("macros/nap.yml: line 5: seconds: ")


def test_what_a_real_folder_holds_comes_whole(tmp_path, user_dir):
    long_id = "remind-me-about-the-ferns-on-the-back-porch-"
    schedules = {"east": "0 9 */2 * 1", "west": "0 9 */2 * *"}
    files = {
        "jobs/jobs.md": "".join(
            JOB.format(long_id + end, "periodic", "pend", cron, "-")
            for end, cron in schedules.items()
        ),
        "memory/memory.md": "#1 rule: no sugar\n",
        "learned/pitfalls/pitfalls.md": "# Pitfalls\nNewest first.\n- New trap\n- Old trap\n",
        "playbooks/placeholders.yml": "CONTACT: Home\n",
        "macros/_draft.yml": "steps: [home_screen]\n",
        "macros/outer.yml": "steps:\n- run: gone\n",
    }
    for name, text in files.items():
        (path := tmp_path / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    first, again = (import_from(tmp_path / "old", "rig", dry_run=False) for _ in range(2))
    jobs = Jobs(user_dir).all()
    assert ([job.cron for job in jobs], again.came) == (["0 9 1-31/2 * 1", "0 9 */2 * *"], [])
    assert Jobs(user_dir).named(jobs[1].name) == jobs[1]
    notes = (user_dir / "memory.md").read_text().splitlines()[1:]
    assert notes == ["- Old trap", "- New trap", "- #1 rule: no sugar"]
    assert (load_settings().watch.owner, (user_dir / "flows").exists()) == ("Home", False)
    assert "macros/outer.yml: line 2: it runs the macro gone, which did not come" in first.left
