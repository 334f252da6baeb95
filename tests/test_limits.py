"""Files as people write them, and input past a limit."""

import io
import subprocess
import sys

import pytest
from PIL import Image

from harness.agents import flow_of, task_for
from harness.commands import refusal, run
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError
from physiclaw.brain.knowledge import MEMORY_CHARACTERS, Knowledge
from physiclaw.settings import load_settings
from physiclaw.vision.pictures import decode

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 10)
)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ('"还款，转出"', ("还款", "转出")),
        ('["还款、转出", ""]', ("还款", "转出")),
        ('"Repay, Wire out,"', ("Repay", "Wire out")),
        ('""', ()),
        ("[]", ()),
    ],
)
def test_a_list_of_words_may_have_any_comma(user_dir, written, words):
    (user_dir / "settings.toml").write_text(f"[policy]\nwords = {written}", "utf-8")
    assert load_settings().policy.words == words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[arm]\nport\xa0= "x"', "no-break space"),
        ("[arm]\nport = “x”", "quotation mark"),
        ("a = " + "[" * 2000, "nested too deeply"),
        ("#" * 300_000, "over 200 kB"),
    ],
    ids=lambda text: text[:12].encode().hex(),
)
def test_settings_that_cannot_be_read_name_the_cause(user_dir, text, cause):
    (user_dir / "settings.toml").write_text(text, "utf-8")
    with pytest.raises(PhysiclawError, match=cause):
        load_settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("steps:\n\xa0\xa0- tap: Save", "line 2 has a no-break"),
        ("steps:\n  - tap:\xa0Save", "line 2 has a no-break"),
        ('steps:\n  - run_flow: "a\\0b.yaml"', "no file's name"),
        ("steps: &s [*s]", "nested too deeply"),
    ],
)
def test_a_flow_that_cannot_be_read_names_the_cause(tmp_path, text, cause):
    with pytest.raises(PhysiclawError, match=cause):
        flow_of(tmp_path, text)


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
@pytest.mark.parametrize("front", [BOMB, "name: " + "[" * 2000], ids=["aliases", "brackets"])
def test_a_skill_that_would_grow_without_end_is_read_as_plain_lines(user_dir, front):
    (path := user_dir / "skills/a/SKILL.md").parent.mkdir(parents=True)
    path.write_text(f"---\n{front}\n---\nText")
    program = """
import pathlib, resource, sys
from physiclaw.brain.knowledge import Knowledge
resource.setrlimit(resource.RLIMIT_DATA, (300_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
Knowledge(pathlib.Path(sys.argv[1]))
"""
    done = subprocess.run([sys.executable, "-c", program, user_dir], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_note_is_replaced_however_it_is_written_and_a_miss_is_said(bare, user_dir):
    (user_dir / "memory.md").write_text("* Likes  tea  \n- Lives in Bath\n")
    steps = [
        call("remember", note="Likes coffee", replaces=old) for old in ("Likes tea", "Likes jam")
    ]
    task_for(model := Scripted(*steps, finish()), bare).run()
    assert [answer.failed for answer in model.heard[1:]] == [False, True]
    assert (user_dir / "memory.md").read_text().splitlines()[1:] == [
        "- Lives in Bath",
        "- Likes coffee",
    ]


def test_only_the_newest_of_a_long_memory_goes_into_the_prompt(user_dir):
    (user_dir / "memory.md").write_text("".join(f"- Note number {n}\n" for n in range(1100)))
    prompt = Knowledge(user_dir).prompt
    assert (len(prompt) < MEMORY_CHARACTERS + 150, "number 1099" in prompt) == (True, True)


def test_a_picture_too_long_to_be_a_screen_is_refused():
    Image.new("1", (1_000_000, 40)).save(png := io.BytesIO(), "PNG")
    with pytest.raises(PhysiclawError, match="pixels a side"):
        decode(png.getvalue(), "strip.png")


def test_a_twins_folder_that_cannot_be_changed_is_said_to_be(user_dir):
    """A folder in a file's place stops even root."""
    (user_dir / "sim/seed-0/profile.json").mkdir(parents=True)
    assert refusal(run("serve", "--sim"))[0] == "storage"


def test_a_flows_hash_is_worked_out_once(tmp_path):
    flow = flow_of(tmp_path, "steps:\n- {tap: A, name: a}")
    assert flow.hash is flow.hash
