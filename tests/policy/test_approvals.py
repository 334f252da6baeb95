"""An approval belongs to one request, and ends with it."""

import threading

import pytest

from harness.agents import agent_for, flow_of, pin
from harness.bare import bare_gate
from harness.commands import until
from harness.errands import tap
from harness.rigs import served
from harness.screens import Buttons, Form, open_shop
from harness.scripted import Scripted
from physiclaw import PhysiclawError, connect
from physiclaw.control.contract import Contract
from physiclaw.flows.running import run_flow
from physiclaw.settings import Settings
from physiclaw.tasks.task import Task


def pending(gate, tool="tap", lease="", **arguments):
    with pytest.raises(PhysiclawError, match="approval pending") as caught:
        gate.call(tool, arguments, lease=lease)
    return caught.value


@pytest.mark.parametrize("label", ["Buy Premium", "Upgrade"])
def test_one_approval_is_one_press(bare, label):
    page = Buttons(bare.ios, label)
    bare.answer(pending(bare, label=label).approval, True)
    bare.call("tap", {"label": label})
    pending(bare, label=label)
    assert page.pressed == [label]


def test_a_label_with_a_secret_is_judged_on_its_real_words_and_shown_redacted(tmp_path):
    gate = bare_gate(tmp_path, secrets={"mail": "ann@example.com"})
    page = Buttons(gate.ios, "Delete ann@example.com")
    (shown,) = gate.call("peek", {}).elements
    for target in ({"id": 0}, {"label": shown.label}, {"label": "Delete ann@example.com"}):
        assert '"Delete (secret)"' in pending(gate, **target).reason
    journal = (tmp_path / "journal.jsonl").read_text()
    assert (page.pressed, "ann@" in journal + str(gate.approvals())) == ([], False)


@pytest.mark.parametrize("policy", [{"words": ["payment"]}, {"approve": "medium"}])
def test_one_approval_covers_a_whole_step(tmp_path, policy):
    gate = bare_gate(tmp_path, settings=Settings(policy=policy))
    page, asked = Form(gate.ios, ("Payment", 0.33, 0.235)), []
    flow = flow_of(tmp_path, "steps:\n- {type_text: {text: '12', into: Amount}, name: fill}")
    outcome = run_flow(flow, gate, {}, ask=lambda reason: asked.append(reason) or True)
    assert (outcome.status, page.field.text, len(asked)) == ("passed", "12", 1), asked
    page = Form(gate.ios, ("Payment", 0.33, 0.235))
    assert run_flow(flow, gate, {}, [pin(flow, flow.steps[0])]).status == "passed"


def test_typing_into_a_pay_button_does_not_press_it_twice_on_one_approval(bare):
    page, typing = Buttons(bare.ios, "Pay"), {"text": "x", "into": {"label": "Pay"}}
    bare.answer(pending(bare, "type_text", **typing).approval, True)
    pending(bare, "type_text", **typing)
    assert page.pressed == ["Pay"]


@pytest.mark.parametrize("approved_first", [False, True])
def test_the_request_of_a_task_ends_with_the_task(bare, approved_first):
    page = Buttons(bare.ios, "Pay")
    lease = bare.take_lease(Contract(goal="Pay"))
    name = pending(bare, lease=lease, label="Pay").approval
    if approved_first:
        bare.answer(name, True)
    bare.end_lease(lease)
    with pytest.raises(PhysiclawError, match="no such request"):
        bare.answer(name, True)
    pending(bare, label="Pay")
    assert page.pressed == []


def test_a_cancelled_task_leaves_nothing_to_approve(bare):
    Buttons(bare.ios, "Pay")
    task = Task(agent_for(Scripted(tap("Pay")), wait_s=30), bare, Contract(goal="Pay"), print)
    (thread := threading.Thread(target=task.run)).start()
    until(lambda: task.approval)
    task.cancel()
    thread.join()
    assert (task.state()["status"], bare.approvals()) == ("stopped", {})


def test_an_approval_is_of_no_use_to_another_call_or_after_its_own_has_failed(bare):
    page = Buttons(bare.ios, "Pay")
    mine = {"id": 0, "view": bare.call("peek", {}).view}
    bare.answer(pending(bare, **mine).approval, True)
    pending(bare, label="Pay")
    Buttons(bare.ios, "Sold out")
    with pytest.raises(PhysiclawError, match="has moved or changed"):
        bare.call("tap", mine)
    page = Buttons(bare.ios, "Pay")
    pending(bare, **mine)
    assert page.pressed == []


def test_another_callers_gesture_ends_a_request(bare):
    page = Buttons(bare.ios, "Pay", "Details")
    bare.answer(pending(bare, label="Pay").approval, True)
    bare.call("tap", {"label": "Details"})
    pending(bare, label="Pay")
    assert page.pressed == ["Details"]


@pytest.mark.parametrize("again", ["sequence", "step"])
def test_a_step_of_a_sequence_can_be_approved(bare, again):
    page = Buttons(bare.ios, "Details", "Pay")
    steps = ("tap", "Details"), ("wait_for", "Pay"), ("tap", "Pay")
    steps = {"actions": [{"tool_name": tool, "arg": label} for tool, label in steps]}
    error = bare.call("sequence", steps).error
    assert "Leave out the steps before step 3" in error.recovery
    bare.answer(error.approval, True)
    call = ("sequence", steps) if again == "sequence" else ("tap", {"label": "Pay"})
    assert (bare.call(*call).failed, page.pressed.count("Pay")) == (False, 1)


def test_single_characters_are_keys_only_on_a_keyboard(bare):
    page = Buttons(bare.ios, "Delete everything?", ("Y", 0.7, 0.3), ("Cancel", 0.3, 0.3))
    pending(bare, "type_text", text="Y", method="keys")
    assert page.pressed == []


@pytest.mark.slow
def test_an_approval_does_not_outlast_the_words_on_its_screen_or_a_stop(unread):
    gate, ios = unread.gate, unread.twin.ios
    Buttons(ios, "To Alice", "Pay $12.00")
    gate.answer(pending(gate, label="Pay $12.00").approval, True)
    page = Buttons(ios, "To Mallory", "Pay $12.00")
    gate.answer(pending(gate, label="Pay $12.00").approval, True)
    with served(unread) as url:
        connect(url).stop()
    unread.rig.clear_stop()
    pending(gate, label="Pay $12.00")
    assert page.pressed == []


def test_a_carousel_does_not_cost_a_second_approval(bare):
    open_shop(bare.phone)
    bare.answer(pending(bare, label="Pay").approval, True)
    bare.clock.sleep(1.5)
    bare.call("tap", {"label": "Pay"})
    assert bare.ios.screen.title == "Checkout"
