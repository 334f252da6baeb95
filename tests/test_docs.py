"""The manual's examples, each page against a twin of its own."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import typer

from harness.agents import flow_of
from harness.bare import bare_gate
from harness.commands import run
from harness.resources import ROOT
from harness.rigs import served
from physiclaw.cli.app import app
from physiclaw.flows.running import run_flow
from physiclaw.settings import load_settings

PAGES = [*sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ROOT / "models/README.md"]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# These need hardware or a model, or do not end. Here they are parsed; other tests run them.
ELSEWHERE = {"serve", "run", "watch", "arm", "firmware", "doctor", "models", "demo"}


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def command_of(words):
    command = typer.main.get_command(app)
    while hasattr(command, "commands") and words and words[0] != "--port":
        command, words = command.commands[words[0]], words[1:]
    return command, words


def parse(words):
    command, rest = command_of(words)
    command.make_context("physiclaw", list(rest)).close()


def shell(line, url, folder):
    program, *words = shlex.split(line.replace("http://127.0.0.1:8048", url), comments=True)
    if program == "curl":
        assert "elements" in json.loads(subprocess.check_output([program, *words]))
    elif program == "physiclaw" and words[0] not in ELSEWHERE:
        done = run(*words, cwd=folder)
        assert done.returncode == 0, (line, done.stderr)
    elif program == "physiclaw":
        parse(words)
    else:
        assert program in ("make", "export")


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, user_dir, tmp_path, monkeypatch):
    is_android = page.name == "android.md"
    bare = bare_gate(user_dir, platform="android" if is_android else "ios")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "shot.png").write_bytes(bare.phone.jpeg())
    with served(bare) as url:
        monkeypatch.setenv("PHYSICLAW_URL", url)
        for kind, text in blocks(page):
            if kind == "sh":
                for line in text.splitlines():
                    shell(line, url, tmp_path)
            elif kind == "console":  # these need a desktop, or other machines
                for line in re.findall(r"^\$ physiclaw (.*)", text, re.MULTILINE):
                    parse(shlex.split(line, comments=True))
            elif kind == "python":
                exec(text, {})
                assert bare.ios.notes[0] == "Buy 牛奶" if is_android else bare.ios.messages["Mum"]
            elif kind == "yaml":
                assert run_flow(flow_of(tmp_path, text), other := bare_gate(tmp_path), {}).taken
                assert other.ios.screen.field.text == "Buy milk"
            elif kind == "ini":
                parse(re.search(r"/physiclaw (.*)", text)[1].split())
            elif kind == "json":
                parse(json.loads(text)["mcpServers"]["physiclaw"]["args"])
            else:
                assert kind == "toml"
                (user_dir / "settings.toml").write_text(text, "utf-8")
                assert load_settings().model_fields_set
                (user_dir / "settings.toml").unlink()


@every_page
def test_commands_and_flags_named_in_prose_exist(page):
    for line in re.findall(r"`physiclaw ([a-z][^`]*)`", page.read_text("utf-8")):
        command, rest = command_of(line.split())
        known = {name for parameter in command.params for name in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= known, line


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


@pytest.mark.slow
def test_pytest_example_passes_on_a_twin(bare):
    with served(bare) as url:
        command = [sys.executable, "-m", "pytest", "examples/test_settings.py", "--rig", url]
        done = subprocess.run([*command, "-pno:cacheprovider"], cwd=ROOT, capture_output=True)
    assert b"2 passed" in done.stdout
