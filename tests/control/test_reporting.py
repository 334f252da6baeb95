"""A call's report says in its fields what happened, and never a false yes."""

import json
import multiprocessing
import os

import pytest

import physiclaw
from harness.agents import flow_of, task_for
from harness.bare import bare_gate
from harness.commands import run
from harness.listings import page
from harness.mcp_clients import mcp_client
from harness.rigs import served
from harness.screens import Buttons, Form
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError, Result
from physiclaw.control.tools.read_back import read_back
from physiclaw.flows.running import run_flow
from physiclaw.journal.history import RunHistory

TWO_TAPS = [{"tool_name": "tap", "arg": label} for label in ("Settings", "Nowhere")]


def test_a_report_keeps_its_fields_over_http(bare):
    result = bare.call("tap", {"label": "Settings"})
    back = Result.from_json(json.loads(json.dumps(result.to_json())))
    assert (back.outcome, back.gestures, back.failed) == ('tapped "Settings"', 1, False)
    assert "General" in [e.label for e in back.diff.appeared]
    assert str(back.diff).splitlines()[:3] == str(result.diff).splitlines()[:3]


@pytest.mark.slow
def test_a_sequence_that_fails_says_so_on_every_face(bare, tmp_path):
    with served(bare) as url, mcp_client(f"{url}/mcp") as mcp:
        result = physiclaw.connect(url).sequence(TWO_TAPS)
        assert (result.failed, result.error.phase, result.error.gestures) == (True, "target", 1)
        assert "2 tap FAIL (nothing on the screen" in result.text
        done = run("sequence", json.dumps(TWO_TAPS), "--json", PHYSICLAW_URL=url)
        assert (done.returncode, json.loads(done.stdout)["failed"]) == (1, True)
        assert mcp.portal.call(mcp.client.call_tool, "sequence", {"actions": TWO_TAPS}).is_error
    flow = flow_of(tmp_path, json.dumps({"steps": [{"sequence": {"actions": TWO_TAPS}}]}))
    assert run_flow(flow, bare, {}).status == "failed"


@pytest.mark.slow
def test_a_stop_in_a_sequence_is_a_fault_and_ends_a_task(unread, tmp_path, user_dir):
    settle = unread.body.settle
    unread.body.settle = lambda: (settle(), unread.rig.stop())[0]
    assert unread.gate.call("sequence", {"actions": TWO_TAPS}).error.phase == "stop"
    flow = flow_of(tmp_path, json.dumps({"steps": [{"sequence": {"actions": TWO_TAPS}}]}))
    unread.rig.clear_stop()
    assert run_flow(flow, unread.gate, {}).status == "fault"
    unread.rig.clear_stop()
    model = Scripted(call("home_screen"), call("tap", label="Notes"), finish())
    assert task_for(model, unread.gate).run()["status"] == "stopped"


@pytest.mark.parametrize(
    ("check", "shown"),
    [
        ("Deleted", "Delete"),
        ("Delivered", "Not Delivered"),
        ("Green pea", "Green tea"),
        ("Total -$16.50", "Total $16.50"),
    ],
)
def test_no_check_passes_on_other_words(bare, tmp_path, check, shown):
    Buttons(bare.ios, shown)
    flow = flow_of(tmp_path, f"steps:\n- {{expect: '{check}', timeout_s: 0}}")
    assert run_flow(flow, bare, {}).status == "failed"
    task = task_for(Scripted(*[finish()] * 3), bare, criteria=[f"shows: {check}"])
    assert task.run()["status"] == "failed"
    with pytest.raises(PhysiclawError, match="not on the screen"):
        bare.call("wait_for", {"label": check, "timeout_s": 0})


@pytest.mark.parametrize(
    ("typed", "was", "now", "verdict"),
    [
        ("12.50", "Amount", "$1,250", 'mismatch (the screen shows "$1,250")'),
        ("1250", "Amount", "$12.50", "mismatch"),
        ("-5", "Amount", "5", "mismatch"),
        ("100", "Amount", "1000", "mismatch"),
        ("Pay 1.5 now", "Note", "Pay 15 now", "mismatch"),
        ("12.50", "Amount", "$12.50", "verified"),
        ("12.5", "Amount", "$12.50", "verified"),
        ("1250", "Amount", "$1,250.00", "verified"),
        ("12", "5", "512", "verified"),
        ("4155551234", "Phone", "(415) 555-1234", "verified"),
        ("415-555-1234", "Phone", "4155551234", "verified"),
        ("Room 12, at 10:30.", "Note", "Room 12, at 10:30.", "verified"),
        ("0", "Count", "10", "mismatch"),
        ("12.75", "Amount", "$13", "mismatch"),
        ("1500", "Amount", "$500", "mismatch"),
        ("hunter2", "Password", "7/20", "unverifiable"),
        ("Good morning", "Note", "Good mornin", "mismatch"),
    ],
)
def test_reading_back(typed, was, now, verdict):
    found = read_back(
        typed, page("Title", was), after := page("Title", now), after.elements[1].bbox
    )
    assert f"{found.verdict} ({found.why})".startswith(verdict)
    assert found.has_arrived == (verdict == "verified")


def test_a_field_that_changes_the_number_fails_the_call_and_the_flow(bare, tmp_path):
    def dollars(text):
        return f"${int(text.replace('.', '')):,}"

    Form(bare.ios, shown=dollars)
    result = bare.call("type_text", {"text": "12.50", "into": {"label": "Amount"}})
    assert (result.failed, "$1,250" in result.outcome) == (True, True)
    Form(bare.ios, shown=dollars)
    flow = flow_of(tmp_path, "steps:\n- type_text: {text: '12.50', into: Amount}")
    assert run_flow(flow, bare, {}).status == "failed"


def _die_on_touch(folder):
    gate = bare_gate(folder)
    gate.ios.feel = lambda _: os._exit(9)
    gate.call("tap", {"label": "Settings"})


@pytest.mark.slow
def test_the_intent_is_in_the_journal_before_the_press(tmp_path):
    (
        host := multiprocessing.get_context("spawn").Process(target=_die_on_touch, args=[tmp_path])
    ).start()
    host.join(60)
    ((step,),) = (each.steps() for each in RunHistory(tmp_path).runs())
    assert (host.exitcode, step.intent["gesture"]) == (9, 'tap "Settings"')
    assert "may have happened" in step.error.recovery
    bare_gate(tmp_path).call("tap", {"label": "Notes"})
    assert [bool(step.error) for step in RunHistory(tmp_path).runs()[0].steps()] == [True, False]


def test_a_phone_with_no_shortcuts_types_by_keys(tmp_path):
    gate = bare_gate(tmp_path, shortcuts=False)
    form = Form(gate.ios)
    gate.call("type_text", {"text": "tea", "into": {"label": "Amount"}})
    assert (form.field.text, gate.ios.pastes) == ("tea", 0)
    with pytest.raises(PhysiclawError, match="no tool"):
        gate.call("screenshot", {})


def test_tools_take_the_targets_of_flows(bare):
    bare.call("open_app", {"name": "Settings"})
    for gestures in (1, 0):
        assert bare.call("tap", {"switch": "Wi-Fi", "state": "off"}).gestures == gestures
    bare.call("tap", {"right_of": "Bluetooth"})
    assert (bare.ios.switches["Wi-Fi"], bare.ios.switches["Bluetooth"]) == (False, False)
