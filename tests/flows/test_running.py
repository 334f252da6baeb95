"""Playing and recording flows. The twin's state is the judge."""

import json
from xml.etree import ElementTree

import httpx2
import pytest

from benchmarks import replay
from harness.agents import flow_of, pin, task_for
from harness.bare import bare_gate
from harness.commands import run
from harness.resources import ROOT
from harness.rigs import served, twin_rig
from harness.screens import Buttons
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError
from physiclaw.flows import reports
from physiclaw.flows.checks import Check
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow
from physiclaw.listing import Box, Element, Listing
from physiclaw.vision.ocr import TextReader

EXAMPLES = ROOT / "examples"


def test_value_that_is_read_is_sent_and_teardown_goes_home(bare):
    outcome = run_flow(load(EXAMPLES / "battery-report.flow.yaml"), bare, {"to": "Mum"})
    assert outcome.status == "passed", outcome.explained()
    assert "%" in outcome.values["health"]
    assert bare.ios.messages["Mum"] == [f"The battery is at {outcome.values['health']}"]
    assert not bare.ios.stack


@pytest.mark.parametrize(
    ("step", "verdict", "seconds"),
    [
        ("{wait_for: Nope, timeout_s: 1, optional: true}", "skipped", 1),
        ("wait_for: {label: Notes, gone: true, timeout_s: 4}", "failed", 4),
        ("wait_for: {label: Nope, gone: true}", "ok", 1),
        ("wait_for: {label: Notes, gone: false}", "ok", 0),
    ],
)
def test_wait_for_heeds_the_keys_beside_it(bare, tmp_path, step, verdict, seconds):
    (taken,) = run_flow(flow_of(tmp_path, f"steps:\n- {step}"), bare, {}).taken
    assert taken.verdict == verdict
    assert seconds <= taken.seconds < seconds + 2


def test_a_flow_does_not_take_a_label_that_blinks_off_for_gone(bare, tmp_path):
    page = Buttons(bare.ios, "Photos")
    bare.ios.after(0.9, lambda: page.rows.append(("Uploading", 0.5, 0.29)))
    flow = flow_of(tmp_path, "steps:\n- wait_for: {label: Uploading, gone: true, timeout_s: 3}")
    assert run_flow(flow, bare, {}).status == "failed"


@pytest.mark.slow
def test_one_poor_reading_of_a_still_screen_does_not_fail_a_step(wired, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(TextReader, "find_lines", lambda *_: [])
        assert not wired.gate.call("peek", {"anew": True}).listing.showing("Settings")
    flow = flow_of(tmp_path, "steps:\n- {tap: Settings, timeout_s: 1}")
    assert run_flow(flow, wired.gate, {}).status == "passed"
    assert wired.twin.ios.stack


def test_a_loading_page_is_not_recorded_as_a_check(bare, tmp_path):
    def shop(hand):
        assert hand.open("Shop").listing.showing("Loading")

    assert "Loading" not in replay.recorded(shop, bare, tmp_path).read_text()


def test_a_missing_secret_and_an_unwritable_report_are_not_the_apps_doing(bare, tmp_path):
    flow = flow_of(tmp_path, "steps:\n- type_text: {secret: nope}")
    assert run_flow(flow, bare, {}).status == "invalid"
    with served(bare) as url:
        flow = flow_of(tmp_path, "steps: [peek]")
        assert run("flow", "run", flow.path, "--junit", tmp_path, PHYSICLAW_URL=url).returncode == 4


def test_sub_flow_repeat_and_optional_step(bare, tmp_path):
    (tmp_path / "note.yaml").write_bytes((EXAMPLES / "add-note.flow.yaml").read_bytes())
    text = """steps:
      - {tap: Not now, optional: true}
      - repeat:
          times: 2
          steps:
            - run_flow: {file: note.yaml, inputs: {text: "$${x} costs 007"}}
      - expect_not: New note
    """
    outcome = run_flow(flow_of(tmp_path, text), bare, {})
    assert (outcome.status, outcome.taken[0].verdict) == ("passed", "skipped")
    assert bare.ios.notes[:3] == ["${x} costs 007", "${x} costs 007", "Note 1"]


@pytest.mark.parametrize(
    "check",
    [
        "expect: Passwords and more",
        "expect_not: General",
        "expect: {switch: Wi-Fi, state: off}",
        "repeat: {times: 2, until: Nowhere, steps: [peek]}",
    ],
)
def test_check_that_does_not_hold_fails_and_teardown_still_runs(bare, tmp_path, check):
    text = f"steps:\n- open_app: Settings\n- {check}\n- tap: Sounds\nteardown: [home_screen]"
    outcome = run_flow(flow_of(tmp_path, text), bare, {})
    assert (outcome.status, outcome.step.where[-2:]) == ("failed", ":3")
    assert [each.step.kind for each in outcome.taken[-1:]] == ["home_screen"]
    assert not any(each.step.kind == "tap" for each in outcome.taken)


def test_renamed_button_fails_at_its_step_and_every_report_names_the_new_label(bare, tmp_path):
    bare.ios.notes[0] = "<img src=x> Milk and eggs\x07"
    flow = flow_of(tmp_path, "name: <b>\nsteps:\n- open_app: Notes\n- tap: Add a note\n- go_back")
    outcome = run_flow(flow, bare, {}, pictures=True)
    assert (outcome.step.where[-2:], outcome.nearest[0]) == (":4", "New note")
    failure = ElementTree.fromstring(reports.junit([outcome])).find(".//failure")
    assert 'nearest labels: "New note"' in failure.text
    page = reports.html([outcome]).decode()
    assert ("New note" in page, page.count("data:image/jpeg")) == (True, 3)
    assert "<img src=x" not in page
    assert "<b>:" not in page


def test_rig_fault_is_an_error_and_not_a_failure(bare):
    bare.phone.fault = PhysiclawError("camera", "it is unplugged", "Plug it in.")
    outcome = run_flow(load(EXAMPLES / "add-note.flow.yaml"), bare, {})
    suite = ElementTree.fromstring(reports.junit([outcome]))[0]
    assert (outcome.status, suite.get("errors"), suite.get("failures")) == ("fault", "1", "0")


@pytest.mark.slow
def test_payment_needs_the_pin_of_this_very_flow(bare, tmp_path, user_dir):
    tea = EXAMPLES / "buy-tea.flow.yaml"
    flow = load(tea)
    approval = pin(flow, next(step for step in flow.steps if step.options.name), "$99")
    (changed := tmp_path / "changed.yaml").write_text(tea.read_text().replace("force_quit", "peek"))
    (user_dir / "owner-token").write_text("owner")
    (user_dir / "settings.toml").write_text(f'[flows]\napproved = ["{approval}"]')
    with served(bare) as url:
        refused = run("flow", "run", changed, PHYSICLAW_URL=url)
        assert (refused.returncode, bare.ios.payments) == (3, [])
        assert "flows.approved" in refused.stderr
        bare.call("force_quit", {})
        files = "--junit", tmp_path / "out/r.xml", "--html", tmp_path / "out/r.html"
        done = run("flow", "run", tea, "--json", *files, PHYSICLAW_URL=url)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "passed"), done.stderr
    assert len(bare.ios.payments) == 1
    written = [path.read_text("utf-8") for path in tmp_path.glob("out/*")]
    assert [bare.ios.shop_pin in text for text in (*written, done.stdout)] == [False] * 3


@pytest.mark.parametrize("chore", [c for c in replay.CHORES if c is not replay.message])
def test_recorded_flow_replays_on_another_phone(bare, tmp_path, chore):
    path = replay.recorded(chore, bare, tmp_path)
    assert ("bbox" in path.read_text(), "swipe" in path.read_text()) == (False, False)
    other = bare_gate(tmp_path / "other", 3)
    replay.disturb(other.ios, 5)
    assert replay.replayed(chore, path, other, other.ios) == {
        "passed": True,
        "done": True,
        "why": "",
    }


@pytest.mark.slow
def test_icon_is_recorded_by_its_look_and_found_through_another_camera(wired, tmp_path):
    path = replay.recorded(replay.switch, wired.gate, tmp_path)
    assert "above: Settings" in path.read_text()
    with twin_rig(2) as other:
        result = replay.replayed(replay.switch, path, other.gate, other.twin.ios)
    assert result == {"passed": True, "done": True, "why": ""}


def test_flow_saved_in_the_console_is_offered_to_the_brain(bare, user_dir):
    replay.new_note(replay.Hand(bare))
    with served(bare) as url, httpx2.Client(base_url=url) as http:
        http.headers["authorization"] = "Bearer owner"
        name = http.get("/api/console/runs").json()[0]["name"]
        body = {"name": "Jot it"}
        http.post(f"/api/console/runs/{name}/flow", json=body).raise_for_status()
    model = Scripted(call("flow_jot_it", text="Ring Ann"), finish())
    task = task_for(model, bare, criteria=["shows: Ring Ann"])
    assert (task.run()["status"], bare.ios.notes[0]) == ("succeeded", "Ring Ann"), model.heard
    model = Scripted(finish("No way to.", "failed"))
    task_for(model, bare, tools=["tap"]).run()
    assert "flow_jot_it" not in [tool.name for tool in model.conversations[0][1]]


@pytest.mark.parametrize(
    ("shown", "holds"),
    [("$3.50 >", True), ("$3.50›", True), ("$13.50 >", False), ("> $3.50", False)],
)
def test_exact_forgives_only_the_chevron_that_ends_a_row(shown, holds):
    rows = [("Apples", 0.1, 0.2), (shown, 0.7, 0.2), ("Pears", 0.1, 0.4), ("$3.50", 0.7, 0.4)]
    listing = Listing.of(
        [Element(0, "text", s, Box(x, y, x + 0.2, y + 0.03), 1) for s, x, y in rows]
    )
    check = Check(label="$3.50", exact=True, right_of="Apples")
    assert bool(check.matches(listing, None, check=True)) == holds
