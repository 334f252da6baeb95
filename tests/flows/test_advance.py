"""An approval in advance covers a flow, its values and a greatest amount."""

import re
from dataclasses import replace

import pytest

from harness.agents import agent_for, flow_of
from harness.commands import run
from harness.listings import lines, show
from harness.rigs import served
from physiclaw.client import Connection
from physiclaw.flows.running import run_flow, terms_of
from physiclaw.tasks.task import Extras, Task

PAY = "inputs: {to: Ann}\nsteps:\n- {tap: Pay now, name: pay}"


class Till:
    """A page with a payee, a total and a button."""

    def __init__(self, gate):
        self.gate, self.presses = gate, []
        gate.phone.act = self.presses.append

    def showing(self, total, payee="Ann"):
        rows = (
            lines(payee, top=200),
            lines(f"Total {total}"),
            lines("Pay now", top=700, centred=True),
        )
        self.presses.clear()
        return show(self.gate, *(row for (row,) in rows))

    def entry_for(self, flow, total):
        outcome = run_flow(flow, self.showing(total), {})
        assert (outcome.status, self.presses) == ("unapproved", [])
        return re.findall(r'add "(.*)" to `flows.approved`', outcome.error.recovery)


@pytest.fixture
def till(bare):
    return Till(bare)


@pytest.mark.parametrize(
    ("total", "inputs", "pays"),
    [
        ("$16.50", {}, True),
        ("$9.99", {"to": "Ann"}, True),
        ("$16.51", {}, False),
        ("$4,999.00", {}, False),
        ("€9.99", {}, False),
        ("HK$9.99", {}, False),
        ("9.99", {}, False),
        ("$", {}, False),
        ("$16.50", {"to": "Eve"}, False),
    ],
)
def test_only_the_same_inputs_and_no_greater_amount_are_paid(till, tmp_path, total, inputs, pays):
    entries = till.entry_for(flow := flow_of(tmp_path, PAY), "$16.50")
    outcome = run_flow(flow, till.showing(total), inputs, entries)
    assert (outcome.status, len(till.presses)) == (("passed", 1) if pays else ("unapproved", 0))
    extras = Extras(flow=flow, inputs=inputs, approved=entries)
    state = Task(agent_for(None), till.showing(total), terms_of(flow), id, extras).run()
    assert (state["status"], len(till.presses)) == (("succeeded", 1) if pays else ("needs_help", 0))


def test_a_payment_whose_amount_cannot_be_read_cannot_be_approved_in_advance(till, tmp_path):
    assert till.entry_for(flow_of(tmp_path, PAY), "to follow") == []


def test_the_owner_may_raise_the_amount_and_it_holds_over_http(till, tmp_path, user_dir):
    (entry,) = till.entry_for(flow := flow_of(tmp_path, PAY), "$16.50")
    entries = [re.sub("up to .*", "up to 20 USD", entry)]
    (user_dir / "owner-token").write_text("owner")
    with served(till.gate) as url:
        for total, status in (("$20.00", "passed"), ("$20.01", "unapproved")):
            till.showing(total)
            assert run_flow(flow, Connection(url).as_owner(), {}, entries).status == status


def test_a_value_that_was_read_and_passed_to_a_sub_flow_is_covered_too(till, tmp_path):
    flow_of(tmp_path, PAY, "pay.yaml")
    read = "read: {above: Total $5.00, as: who}"
    text = f"steps:\n- {read}\n- run_flow: {{file: pay.yaml, inputs: {{to: '${{who}}'}}}}"
    entries = till.entry_for(flow := flow_of(tmp_path, text), "$5.00")
    for payee, status in (("Ann", "passed"), ("Eve", "unapproved")):
        renamed = replace(flow, name="Row 2")
        assert run_flow(renamed, till.showing("$5.00", payee), {}, entries).status == status


def test_flow_check_tells_of_an_entry_that_is_no_longer_honoured(tmp_path):
    flow = flow_of(tmp_path, PAY)
    done = run("flow", "check", flow.path, PHYSICLAW_FLOWS__APPROVED=f"{flow.hash}:pay")
    assert (done.returncode, "no longer honoured" in done.stderr) == (0, True)


def test_an_entry_from_before_the_flow_changed_pays_nothing_and_says_so(till, tmp_path):
    entries = till.entry_for(flow_of(tmp_path, PAY), "$16.50")
    result = run_flow(flow_of(tmp_path, PAY + "\n- peek"), till.showing("$16.50"), {}, entries)
    assert (result.status, till.presses) == ("unapproved", [])
    assert re.search("no longer honoured.* add .* to `flows.approved`", result.error.recovery)
