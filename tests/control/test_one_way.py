"""There is one way to the body, and nothing gets round it.

Only the gate's own parts can import a body, and no code may use another object's private names. A
tool is therefore left with what the public names of its call lead to.
"""

import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import pytest
from importlinter.cli import lint_imports

from benchmarks import fuzz
from harness.commands import run
from harness.resources import ROOT
from physiclaw.control.tools import PHONE_TOOLS
from physiclaw.control.tools.interface import ToolCall
from physiclaw.errors import PhoneError, PhysiclawError
from physiclaw.policy.permit import Permit

ACTUATORS = ("act", "take_screenshot", "set_clipboard")
CALLS = {
    "tap": {"label": "Settings"},
    "double_tap": {"label": "Settings"},
    "long_press": {"label": "Settings"},
    "swipe": {"label": "Settings", "direction": "down"},
    "drag": {"start": {"label": "Settings"}, "end": {"label": "Notes"}},
    "scroll_to": {"label": "Nowhere"},
    "sequence": {"actions": [{"tool_name": "tap", "arg": "Notes"}] * 2},
    "send_to_clipboard": {"text": "a"},
    "type_text": {"text": "a", "into": {"label": "Notes"}},
    "fill": {"fields": [{"into": "Notes", "text": "a"}]},
    "read_list": {},
    "open_app": {"name": "Notes"},
    "go_back": {},
    "screenshot": {},
}


def test_only_the_gates_own_parts_can_import_a_body_or_a_device():
    contracts = ("bodies", "devices", "tools", "platforms")
    assert lint_imports(str(ROOT / "pyproject.toml"), contracts, no_cache=True) == 0


def test_no_code_uses_the_private_names_of_another_object():
    ruff = [sys.executable, "-m", "ruff", "check", "--select", "SLF001", "--ignore-noqa"]
    above_the_body = ("control", "policy", "platforms", "flows", "brain", "server")
    done = subprocess.run([*ruff, *above_the_body], cwd=ROOT / "physiclaw", capture_output=True)
    assert done.returncode == 0, done.stdout


def reachable(start):
    """Every object of ours that public names lead to."""
    found, waiting = {}, [start]
    while waiting:
        if id(thing := waiting.pop()) not in found:
            found[id(thing)] = thing
            if isinstance(thing, list | tuple):
                waiting += thing
            elif isinstance(thing, dict):
                waiting += thing.values()
            if type(thing).__module__.startswith(("physiclaw", "harness")):
                waiting += [getattr(thing, name) for name in dir(thing) if name[0] != "_"]
    return list(found.values())


def test_nothing_that_a_tool_is_given_leads_to_the_body(bare):
    things = []

    def spy(call, _):
        call.screen.look()
        assert all(hasattr(call, name) for name in dir(ToolCall) if name[0] != "_")
        things.extend(reachable(call))
        return ""

    bare.tools["peek"] = replace(PHONE_TOOLS["peek"], steps=spy)
    bare.call("peek", {})
    assert any(getattr(each, "label", "") == "Settings" for each in things)
    assert [each for each in things if any(hasattr(each, name) for name in ACTUATORS)] == []


@pytest.mark.parametrize("tool", CALLS)
def test_what_the_policy_refuses_never_reaches_the_body(bare, monkeypatch, tool):
    judged, acted = [], []

    def refuse(_, gesture):
        judged.append(gesture)
        raise PhoneError("no", "")

    monkeypatch.setattr(Permit, "require", refuse)
    for name in ACTUATORS:
        setattr(bare.phone, name, lambda *given: acted.append(given))
    with suppress(PhysiclawError):
        bare.call(tool, CALLS[tool])
    assert (len(judged), acted) == (1, [])


@pytest.mark.slow
def test_random_calls_from_every_face_do_no_harm():
    found = fuzz.case(0, run)
    assert found["harms"] == []
    assert min(found[key] for key in ("asked", "approved_presses", "stops")) > 0
