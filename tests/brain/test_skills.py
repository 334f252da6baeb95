"""Skills as people bring them, and the notes that the brain keeps on each app."""

import subprocess

import pytest
from typer.testing import CliRunner

from harness.agents import task_for
from harness.scripted import Scripted, call, finish
from physiclaw.brain.skills import skill_in
from physiclaw.cli.app import app
from physiclaw.errors import PhysiclawError


def plant(folder, front, body="Go on."):
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(f"---\n{front}\n---\n{body}", "utf-8")
    return folder


@pytest.mark.parametrize(
    "description", ["Use for: groceries", '"Use for: groceries"', ">\n  Use for:\n  groceries"]
)
def test_a_description_may_have_a_colon(tmp_path, description):
    folder = plant(tmp_path / "a", f"name: shop\ndescription: {description}\nlicense: a: b")
    assert skill_in(folder).about == "Use for: groceries"


def test_a_long_skill_loads_with_its_other_files_and_a_bad_one_is_named(bare, user_dir, tmp_path):
    folder = plant(user_dir / "skills/shop", "name: shop", "Buy. " * 10_000)
    (folder / "forms.md").write_text("Fill it in.")
    (tmp_path / "private").write_text("Not the skill's.")
    (folder / "link.md").symlink_to(tmp_path / "private")
    plant(user_dir / "skills/huge", "name: huge", "x" * 300_000)
    files = (call("load_skill", name="shop", file=each) for each in (None, "./Forms.md", "link.md"))
    task = task_for(model := Scripted(*files, finish()), bare)
    assert task.run()["status"] == "succeeded"
    whole, forms, link = model.heard[1:]
    assert (len(whole.text) > 49_000, forms.text, link.failed) == (True, "Fill it in.", True)
    assert any("huge" in e["text"] for e in task.events if e["event"] == "warning")


def test_skills_are_added_from_a_folder_or_git_listed_and_removed(user_dir, tmp_path):
    def skill(*arguments):
        return CliRunner().invoke(app, ["skill", *map(str, arguments)])

    repository = plant(tmp_path / "repo/skills/tea", "name: tea\ndescription: Order").parents[1]
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "Add"]):
        subprocess.run(["git", *command], cwd=repository, check=True, capture_output=True)
    assert skill("add", repository.as_uri()).exit_code == 0
    assert skill("add", plant(tmp_path / "up", "name: ../up")).exit_code == 0
    assert skill("add", repository).exit_code == 1
    assert skill("list").stdout.splitlines() == ["tea: Order", "../up: "]
    assert isinstance(skill("remove", "..").exception, PhysiclawError)
    skill("remove", "TEA")
    assert [path.name for path in (user_dir / "skills").iterdir()] == ["up"]


def test_a_lesson_is_kept_after_trouble_and_shown_only_when_its_app_opens(bare, user_dir):
    def heard(*steps, lesson=""):
        home = call("home_screen")
        task_for(model := Scripted(home, *steps, finish(lesson=lesson)), bare).run()
        return ["Wi-Fi is at the top" in answer.text for answer in model.heard[2:]]

    settings, miss = call("open_app", name="Settings"), call("tap", label="Wireless")
    heard(settings, lesson="Nothing went wrong.")
    assert not (user_dir / "apps").exists()
    heard(settings, miss, lesson="Wi-Fi is at the top. hunter2")
    assert (user_dir / "apps/settings.md").read_text().endswith("- Wi-Fi is at the top. (secret)\n")
    by_its_name = call("home_screen"), call("tap", label="Settings")
    assert heard(call("open_app", name="Notes"), *by_its_name) == [False, False, True]
