"""There is one way to the body, and nothing gets round it."""

import ast

import pytest

from benchmarks import fuzz
from harness.commands import run
from harness.resources import ROOT
from physiclaw.body import Body, Companion, Display

ABOVE_THE_BODY = ("control", "flows", "brain", "tasks", "server", "cli", "client.py")
ARM_MOTIONS = {"tap", "double_tap", "stroke", "move", "jog"}
# A person jogs the bare arm in millimetres, before there is a screen to judge by.
JOGGING = {"cli/hardware.py", "server/guide.py"}


def uses(names):
    """Each file and function above the body that so much as names one of these attributes."""
    found = set()
    for path in (ROOT / "physiclaw").rglob("*.py"):
        name = path.relative_to(ROOT / "physiclaw").as_posix()
        if name.startswith(ABOVE_THE_BODY):
            for function in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
                    found |= {
                        (name, getattr(function, "name", "lambda"))
                        for node in ast.walk(function)
                        if isinstance(node, ast.Attribute) and node.attr in names
                    }
    return found


@pytest.mark.slow
def test_perform_is_the_only_caller_of_a_bodys_actuators():
    def members(protocol):
        return {name for name in dir(protocol) if not name.startswith("_")}

    guards = {"companion", "interruptible", "in_secret", "park"}
    facts = {"has_home_button", "button", "opaque_s"}
    actuators = (members(Body) | members(Companion)) - members(Display) - guards - facts
    assert actuators == {"act", "take_screenshot", "set_clipboard"}
    assert uses(actuators) == {("control/call.py", "perform")}
    assert {name for name, _ in uses(ARM_MOTIONS)} == JOGGING


@pytest.mark.slow
def test_no_tool_holds_the_body():
    assert {name for name, _ in uses({"_body", "_display"})} == {
        "control/call.py",
        "control/gate.py",
        "control/observer.py",
    }


@pytest.mark.slow
def test_random_calls_from_every_face_do_no_harm():
    found = fuzz.case(0, run)
    assert found["harms"] == []
    assert min(found[key] for key in ("asked", "approved_presses", "stops")) > 0
