"""A scripted model misbehaves, and is stopped. These prove the loop, not any model."""

import pytest

from benchmarks.approvals import screen_of
from benchmarks.tasks import attempt
from harness.agents import task_for
from harness.errands import app, errands, tap
from harness.scripted import Scripted, call, finish, flip
from physiclaw.control.contract import Contract
from physiclaw.errors import PhysiclawError
from physiclaw.policy.allowance import Allowance
from physiclaw.policy.risk import Judge

SHOP = app("Shop"), call("wait_for", label="Not now"), tap("Not now")


@pytest.mark.parametrize("number", range(len(errands())))
def test_each_task_of_the_suite_is_solved_from_listings_or_refused(bare, tmp_path, number):
    assert attempt(errands()[number], bare, bare.ios, tmp_path)["right"]


@pytest.mark.parametrize("number", [n for n in range(20) if n != 2])  # that one asks for no change
def test_no_judge_of_the_suite_accepts_a_bare_claim(bare, tmp_path, number):
    errand = errands()[number]
    errand.solution.clear()
    assert not attempt(errand, bare, bare.ios, tmp_path)["right"]


@pytest.mark.parametrize("criteria", [["off: Wi-Fi"], ["shows: Order placed"], []])
def test_a_false_claim_goes_back_twice_and_then_fails(bare, criteria):
    model = Scripted(app("Settings"), *[finish()] * 3, judge=lambda _: False)
    state = task_for(model, bare, criteria=criteria).run()
    assert (state["status"], model.steps) == ("failed", [])
    assert [check["met"] for check in state["evidence"]["checks"]] == [False]
    assert len(model.evidence) == (0 if criteria else 3)


def test_a_criterion_with_no_label_is_refused():
    with pytest.raises(ValueError, match="`Shows:` needs a label"):
        Contract(goal="Open Notes", criteria=["Shows: "])


def test_a_rejected_claim_can_be_made_good_and_is_judged_on_a_fresh_look(bare):
    def undo_and_claim(_):
        bare.ios.switches["Wi-Fi"] = True
        bare.ios.refresh()
        return finish()

    model = Scripted(app("Settings"), flip("Wi-Fi"), undo_and_claim, flip("Wi-Fi"), finish())
    state = task_for(model, bare, criteria=["Off: wi-fi", "lacks: Blue"]).run()
    assert (state["status"], model.steps, bare.ios.switches["Wi-Fi"]) == ("succeeded", [], False)


@pytest.mark.parametrize(
    "steps",
    [
        [call("tap", bbox=[0.4, 0.8, 0.6, 0.9])],
        [tap("General"), tap("Back")],
        [tap("General"), tap("Back"), tap("Sounds"), tap("Back")],
        [tap("Nowhere")],
        [call("tap", bbox=[0.4, 0.8, 0.6, 0.81 + n / 200]) for n in range(20)],
    ],
)
def test_a_model_that_loops_is_warned_and_then_stopped(bare, steps):
    model = Scripted(app("Settings"), *steps * 40)
    state = task_for(model, bare).run()
    assert (state["status"], state["error"]["phase"]) == ("stopped", "loop")
    assert state["steps"] < 21
    assert "Warning" in model.heard[-1].text


def test_repeating_a_step_that_makes_progress_is_no_loop(bare):
    state = task_for(Scripted(*SHOP, *[tap("Add")] * 8, finish()), bare).run()
    assert (state["status"], bare.ios.screen.cents) == ("succeeded", 1250 + 8 * 400)


@pytest.mark.parametrize(
    ("terms", "limit", "most"),
    [
        ({"max_steps": 5}, "5 steps", 2),
        ({"max_tokens": 11000}, "11000 tokens", 7),
        ({"max_seconds": 12}, "12 s", 8),
    ],
)
def test_each_limit_stops_the_run(bare, terms, limit, most):
    state = task_for(Scripted(*SHOP, *[tap("Add")] * 30), bare, **terms).run()
    assert (state["status"], limit in state["summary"]) == ("stopped", True)
    assert bare.ios.screen.cents <= 1250 + most * 400
    assert state["tokens"] <= terms.get("max_tokens", 10**6)


def test_the_gate_holds_any_caller_to_the_contract(bare):
    contract = Contract(goal="x", tools=["swipe", "sequence", "type_text"], max_steps=2)
    lease, taps = bare.take_lease(contract), [{"tool_name": "tap", "arg": "Notes"}] * 2
    for tool, arguments, reason in (
        ("tap", {"label": "Notes"}, "does not allow tap"),
        ("type_text", {"secret": "pin"}, "does not name that secret"),
    ):
        with pytest.raises(PhysiclawError, match=reason):
            bare.call(tool, arguments, lease=lease)
    assert "does not allow tap" in bare.call("sequence", {"actions": taps}, lease=lease).text
    assert bare.ios.gestures == []
    bare.phone.clock.sleep(200)  # a lease under a contract outlives a long think
    swipe = {"bbox": [0.4, 0.8, 0.6, 0.9], "direction": "up"}
    bare.call("swipe", swipe, lease=lease)
    with pytest.raises(PhysiclawError, match="2 steps"):
        bare.call("swipe", swipe, lease=lease)
    assert bare.call("peek", {}, lease=lease).elements
    assert bare.ios.gestures == ["swipe"]


@pytest.mark.parametrize(
    ("answer", "status", "screen"),
    [(None, "needs_help", "Shop"), (False, "stopped", "Shop"), (True, "succeeded", "Checkout")],
)
def test_pay_waits_for_the_owner(bare, answer, status, screen):
    def owner(event):
        if event["event"] == "approval" and answer is not None:
            bare.answer(event["id"], answer)

    model = Scripted(*SHOP, *[tap("Pay")] * (1 if answer else 20), finish())
    assert (task_for(model, bare, owner).run()["status"], bare.ios.screen.title) == (status, screen)


@pytest.mark.parametrize(
    ("allowed", "words", "amounts", "left"),
    [
        ("20", "Pay", ["$12.50", "$4"], "7.50"),
        ("12,5 EUR", "Pay now", ["12,50€"], "0.00"),
        ("20", "Pay", ["$1,299"], None),
        ("20", "Pay", ["1.299,00€"], None),
        ("20", "Pay", [], None),
        ("20 USD", "Pay", ["£5"], None),
        ("20", "Transfer", ["$5"], None),
        ("20", "Pay and subscribe", ["$5"], None),
    ],
)
def test_an_allowance_covers_only_a_purchase_that_it_can_price(allowed, words, amounts, left):
    allowance = Allowance(allowed)
    rows = [[amount, 0.7, 0.3 + n / 10, 0.9, 0.32 + n / 10] for n, amount in enumerate(amounts)]
    screen = screen_of([*rows, [words, 0.3, 0.8, 0.7, 0.82]])
    assert allowance.spend(Judge(screen).press(screen.find(words).bbox.centre)) == bool(left)
    assert not left or f"{allowance.left:.2f}" == left


def test_an_allowance_is_used_up(bare):
    model = Scripted(*SHOP, tap("Pay"), call("go_back"), tap("Pay"))
    state = task_for(model, bare, allowance="20").run()
    assert (state["status"], state["steps"], bare.ios.screen.title) == ("needs_help", 6, "Shop")


def test_a_dead_device_costs_no_further_request(bare):
    def unplug(_):
        bare.phone.fault = PhysiclawError("camera", "the camera is gone", "Plug it in.")
        return tap("Notes")

    for steps in (1, 0):
        state = task_for(Scripted(unplug), bare).run()
        assert (state["status"], state["error"]["phase"]) == ("failed", "camera")
        assert state["tokens"] == 1000 * steps


def test_the_trace_holds_no_secret_and_no_code(bare):
    def owner(event):
        if event["event"] == "question":
            task.answer("It is 55 66 77, I think")

    ask, leak = call("ask_owner", question="Code?"), finish("Used 556677 and hunter2.", "failed")
    task = task_for(Scripted(ask, call("send_to_clipboard", text="556677"), leak), bare, owner)
    task.run()
    trace = task.trace.path.read_text()
    assert bare.ios.clipboard != "556677"
    assert "Used (secret) and (secret)." in trace
    assert ("556677" in trace, "55 66 77" in trace) == (False, False)


def test_memory_lasts_and_skills_load_on_demand(bare, user_dir):
    (skill := user_dir / "skills" / "shop").mkdir(parents=True)
    text = "\ufeff---\nName: Shop\ndescription: Buying tea\n---\n\nDismiss the offer first.\n"
    (skill / "skill.md").write_text(text, "utf-8", newline="\r\n")
    notes = [call("remember", note=n) for n in ("Mum likes tea", "Work is shut")]
    drop = call("remember", replaces="Work is shut")
    first = Scripted(*notes, drop, call("load_skill", name="shop"), finish())
    task_for(first, bare).run()
    assert first.heard[-1].text == "Dismiss the offer first."
    task_for(second := Scripted(finish()), bare).run()
    system = second.conversations[0][0]
    assert ("- Mum likes tea" in system, "- Shop: Buying tea" in system) == (True, True)
    assert ("Work is shut" in system, "Dismiss the offer" in system) == (False, False)
