"""Checks, branches, retries, pop-ups, suites and evidence."""

import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

from harness.agents import flow_of
from harness.commands import run
from harness.rigs import served
from harness.screens import Buttons, Form
from physiclaw import PhysiclawError
from physiclaw.flows import reports, suites
from physiclaw.flows.film import film
from physiclaw.flows.recorder import record
from physiclaw.flows.running import run_flow, with_retries
from physiclaw.flows.sums import Comparison
from physiclaw.journal.history import RunHistory

BILL = [("Tea", 0.3, 0.2), ("$4.50", 0.8, 0.2), ("Green Tea", 0.3, 0.3), ("$1,204.00", 0.8, 0.3)]
BILL += [("Order #9999", 0.5, 0.6), ("Total: $1,208.50", 0.5, 0.7), ("Tea", 0.3, 0.8)]


def played(gate, folder, text, **more):
    return run_flow(flow_of(folder, text), gate, {}, **more)


def verdicts(outcome):
    return [each.verdict for each in outcome.taken]


@pytest.mark.parametrize(
    ("check", "holds"),
    [
        ("{label: Green Tea, exact: true}", True),
        ("{label: green tea, exact: true}", False),
        ("{label: Order, exact: true}", False),
        ("{regex: '^Order #\\d{4}$'}", True),
        ("{regex: '^\\$4', right_of: Green Tea}", False),
        ("{label: Tea, count: 2}", True),
        ("{label: Tea, count: 3}", False),
        ("{regex: '^\\$', count: 2}", True),
        ("{label: Cake, count: 0}", True),
        ("{contains: Order, enabled: true}", True),
        ("{label: Order, enabled: false}", False),
        ("{label: Order, inside: [0, 0, 1, 0.5]}", False),
        ("{any_of: [Cake, Tea]}", True),
        ("{all_of: [Cake, Tea]}", False),
        ("{none_of: [Cake, {label: Tea, count: 1}]}", True),
        ("{that: '${total} == ${green} + 4.50'}", True),
        ("{that: '${total} < ${green} + $4.50'}", False),
        ("{that: '${order} = 9999'}", True),
        ("{variable: order, is: '9999'}", True),
    ],
)
def test_a_check_passes_only_if_it_holds_and_its_opposite_only_if_not(bare, tmp_path, check, holds):
    Buttons(bare.ios, *BILL)
    reads = """steps:
- read: {contains: Total, as: total}
- read: {right_of: Green Tea, as: green}
- read: {regex: '#(\\d+)', as: order}
"""
    for kind, passes in (("expect", holds), ("expect_not", not holds)):
        outcome = played(bare, tmp_path, f"{reads}- {kind}: {check}\n  timeout_s: 0")
        assert verdicts(outcome) == ["ok"] * 3 + ["ok" if passes else "failed"], outcome.explained()


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os') == 1",
        "${a}.real == 1",
        "${a} ** 9 > 1",
        "${a} + 1",
        "_0 == 1 if 1 else 2",
        "(" * 400,
    ],
)
def test_a_comparison_is_no_code(text):
    with pytest.raises(ValueError, match="compare numbers"):
        Comparison(text)


def test_what_was_read_is_one_number_or_proves_nothing():
    assert not Comparison("${a} + ${b} == cents(10 / 3)").why_not({"a": "-$3.00", "b": "6.33"})
    for a, b in (("1 + 1", "2"), ("Free", "0"), ("$2.00", "€2.00"), ("1", "0")):
        with pytest.raises(PhysiclawError):
            Comparison("${a} / ${b} != 7").why_not({"a": a, "b": b})


def test_a_regular_expression_cannot_hang_a_run(bare, tmp_path):
    Buttons(bare.ios, "a" * 60 + "!")
    outcome = played(bare, tmp_path, "steps:\n- expect: {regex: '^(a|aa)+$'}")
    assert (outcome.status, "too long" in outcome.error.reason) == ("invalid", True)
    with pytest.raises(PhysiclawError, match="too large"):
        flow_of(tmp_path, "steps:\n- expect: {regex: '(a{9999}){9999}'}")


def test_branches_set_up_and_a_fresh_start(bare, tmp_path):
    bare.call("open_app", {"name": "Settings"})
    bare.call("tap", {"label": "General"})
    outcome = played(bare, tmp_path, """
inputs: {plan: pro}
setup: [open_app: {name: Settings, fresh: true}]
steps:
  - {tap: Cake, when: Cake}
  - {tap: Battery, unless: Sounds}
  - when: {variable: plan, is: Pro}
    steps: [tap: Sounds, tap: {switch: Silent Mode, state: "on"}]
  - {fail: Not on, unless: {switch: Silent Mode, state: "on"}}
""")  # fmt: skip
    assert verdicts(outcome) == ["ok", "skipped", "skipped", "ok", "ok", "skipped"]
    assert bare.ios.switches["Silent Mode"]


@pytest.mark.parametrize(("button", "presses"), [("Refresh", 3), ("Delete all", 1)])
def test_retry_never_repeats_a_risky_press(bare, tmp_path, button, presses):
    page = Buttons(bare.ios, button)
    text = f"steps:\n- retry: [tap: {button}, {{expect: Empty, timeout_s: 0}}]"
    outcome = with_retries(lambda: played(bare, tmp_path, text, ask=lambda _: True), presses == 1)
    assert (outcome.status, len(page.pressed)) == ("failed", presses)


def test_a_retry_that_succeeds_passes(bare, tmp_path):
    page = Buttons(bare.ios, "Refresh")
    bare.ios.after(12, lambda: page.rows.append(("Empty", 0.5, 0.5)))
    outcome = played(
        bare, tmp_path, "steps:\n- retry: [tap: Refresh, {expect: Empty, timeout_s: 0}]"
    )
    assert (outcome.status, "retried" in verdicts(outcome)) == ("passed", True)


def test_a_pop_up_is_handled_at_whichever_step_it_comes(bare, tmp_path):
    text = "popups:\n- {when: 'Get our offers by post?', tap: Not now}\n"
    text += "steps:\n- open_app: Shop\n- tap: Add"
    outcome = played(bare, tmp_path, text)
    assert [str(each.step) for each in outcome.taken][1:] == ['tap: "Not now"', 'tap: "Add"']
    assert bare.ios.screen.cents == 1650


@pytest.mark.parametrize(
    ("step", "dropped"),
    [
        ("expect: Order #1234", "#1234"),
        ("type_text: Meet at gate # 4", "# 4"),
        ("type_text: !important call me", "!important"),
        ("type_text: &more tea", "&more"),
        ("tap: Save  # a real comment", None),
        ('expect: "Order #1234" # so is this', None),
        ("type_text: #1234", "#1234"),
        ("type_text: Order  #1234", "#1234"),
        ("tap: C# basics", None),
    ],
)
def test_words_that_yaml_would_drop_are_refused(tmp_path, step, dropped):
    text = f"# About\r\nsteps:\r\n  - {step}\r\n"
    if not dropped:
        assert flow_of(tmp_path, text).steps
        return
    with pytest.raises(
        PhysiclawError, match=rf':3: "{re.escape(dropped)}" is ambiguous.*\n.*quotes'
    ):
        flow_of(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        'note,to\nTea,Mum\n"A, b",\n',
        "\ufeffNote;To;\r\nTea;Mum;\r\n;;\r\nA, b;;\r\n",
        "sep=\t\nnote\tto\n Tea \tMum\nA, b\n",
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    rows = [row for _, row in suites.read_table(tmp_path / "t.csv")]
    assert rows == [{"note": "Tea", "to": "Mum"}, {"note": "A, b"}]


def test_a_folder_runs_by_tag_and_row_past_a_failure_into_one_report(bare, tmp_path):
    files = {
        "a.flow.yaml": "tags: [Smoke]\nsteps:\n- {expect: Nope, timeout_s: 0}",
        "in/b.yaml": "tags: smoke\ninputs: {app: }\nsteps:\n- run_flow: home.yaml\n"
        "- open_app: ${app}",
        "in/home.yaml": "steps: [home_screen]",
        "c.flow.yaml": "tags: smoke, slow\nsteps: [fail: No]",
        "rows.csv": "app\nNotes\nSettings\n",
    }
    for name, text in files.items():
        (tmp_path / "suite" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "suite" / name).write_text(text)
    options = (
        "--tag",
        "smoke",
        "--exclude-tag",
        "SLOW",
        "--inputs",
        "suite/rows.csv",
        "--junit",
        "r.xml",
    )
    with served(bare) as url:
        done = run("flow", "run", "suite", *options, cwd=tmp_path, PHYSICLAW_URL=url)
    cases = ElementTree.parse(tmp_path / "r.xml").iter("testcase")
    assert [(c.get("name"), c.find("failure") is None) for c in cases] == [
        ("a.flow", False), ("b [line 2]", True), ("b [line 3]", True),
    ]  # fmt: skip
    assert (done.returncode, bare.ios.screen.title) == (1, "Settings")


def test_a_failure_has_its_pictures_and_boxes_but_none_of_a_secrets_page(bare, tmp_path):
    text = """steps:
- open_app: Notes
- picture: The list
- tap: New note
- type_text: {secret: pin}
- {expect: Nope, timeout_s: 0}
"""
    outcome = played(bare, tmp_path, text, pictures=True, ask=lambda _: True)
    kept = [(bool(each.before), bool(each.after)) for each in outcome.taken]
    assert kept == [(True, True), (False, True), (True, True), (True, False), (False, False)]
    page = reports.html([outcome]).decode()
    assert (page.count("<svg"), 'alt="The list"' in page, "739164" in page) == (6, True, False)
    assert Image.open(io.BytesIO(film([outcome]))).n_frames == 6


def test_a_sequence_can_be_written_and_is_recorded_as_its_steps(bare, tmp_path):
    text = """steps:
- sequence: [{tool_name: tap, arg: [0.1, 0.12, 0.2, 0.15]}, {tool_name: tap, arg: General}]
"""
    assert played(bare, tmp_path, text).status == "passed"
    recorded = record("Again", RunHistory(bare.state.folder).runs()[-1].steps(), bare.pictures)
    assert "- tap: General" in recorded
    bare.call("force_quit", {})
    assert played(bare, tmp_path, recorded).status == "passed"
    assert bare.ios.screen.title == "General"


def test_a_toast_that_the_last_press_brought_is_expected_though_it_has_gone(bare, tmp_path):
    page = Buttons(bare.ios, "Save")

    def toast(*_):
        page.rows.append(("Address saved", 0.5, 0.85))
        bare.ios.after(1.5, page.rows.pop)

    page.touched = toast
    text = "steps:\n- tap: Save\n- expect: Address saved\n- {expect: Address saved, timeout_s: 0}"
    assert verdicts(played(bare, tmp_path, text)) == ["ok", "ok", "failed"]


@pytest.mark.parametrize(
    "typing",
    [
        "type_text: {text: notes_2, into: Name}",
        "fill: {fields: [{text: notes_2, into: Name}]}",
        "sequence: {actions: [{tool_name: type_text, arg: {text: notes_2, into: Name}}]}",
    ],
)
@pytest.mark.parametrize(
    ("sign", "check", "passes"),
    [("_", "", True), (",", "", False), (",", "- expect: {regex: notes.2}", True)],
)
def test_text_that_may_be_wrong_is_sent_only_once_the_flow_has_checked_it(
    bare, tmp_path, typing, sign, check, passes
):
    page = Form(bare.ios, "Rename", placeholder="Name", shown=lambda text: text.replace("_", sign))
    outcome = played(bare, tmp_path, f"steps:\n- {typing}\n{check}\n- tap: Rename")
    assert outcome.status == ("passed" if passes else "failed"), outcome.explained()
    assert page.pressed == (["Rename"] if passes else [])
