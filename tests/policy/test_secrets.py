"""Where the passcode and the owner's other secrets go, and where they do not."""

import json
from dataclasses import replace

import pytest

from harness.agents import task_for
from harness.bare import bare_gate
from harness.errands import tap
from harness.rigs import served
from harness.screens import Buttons, Form, PasscodePad
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError
from physiclaw.client import Connection
from physiclaw.flows.recorder import record
from physiclaw.journal.history import RunHistory
from physiclaw.policy.redactor import Redactor

PIN = "480215"


def lock(gate):
    gate.ios.after(0, gate.ios.lock)
    gate.phone.peek()


def test_an_apps_passcode_pad_gets_nothing(bare):
    page = PasscodePad(bare.ios)
    with pytest.raises(PhysiclawError, match="may be an app's"):
        bare.call("unlock_phone", {})
    with pytest.raises(PhysiclawError, match="approval pending"):
        bare.call("type_text", {"secret": "Passcode"})
    assert (page.pressed, bare.ios.touches) == ([], [])


def test_an_app_that_poses_as_a_sleeping_phone_gets_nothing(bare):
    pads = []
    Buttons(bare.ios).touched = lambda *_: pads.append(PasscodePad(bare.ios))
    with pytest.raises(PhysiclawError, match="may be an app's"):
        bare.call("unlock_phone", {})
    assert pads[0].pressed == []


def test_an_apps_pad_behind_a_lock_screen_that_needs_no_passcode_gets_nothing(bare):
    page = PasscodePad(bare.ios)
    lock(bare)
    bare.ios.lock_screen.swiped = lambda *_: setattr(bare.ios, "lock_screen", None)
    assert (bare.call("unlock_phone", {}).outcome, page.pressed) == ("unlocked", [])


def test_the_systems_pad_is_used_once_it_has_gone_and_been_brought_back(tmp_path):
    wrong = bare_gate(tmp_path, secrets={"passcode": "222222"})
    lock(wrong)
    with pytest.raises(PhysiclawError, match="still locked"):
        wrong.call("unlock_phone", {})
    wrong.ios.passcode = "222222"
    assert (wrong.call("unlock_phone", {}).outcome, wrong.ios.lock_screen) == ("unlocked", None)


def test_only_attempts_count_as_failures(bare):
    lock(bare)
    peek, lost = bare.phone.peek, list("13456780")

    def with_two_keys():
        listing = peek()
        return replace(listing, elements=tuple(e for e in listing.elements if e.label not in lost))

    bare.phone.peek = bare.phone.settle = with_two_keys
    for _ in range(3):
        with pytest.raises(PhysiclawError, match="not every key"):
            bare.call("unlock_phone", {})
    bare.phone.peek = bare.phone.settle = peek
    assert bare.call("unlock_phone", {}).outcome == "unlocked"


def test_a_secret_is_hidden_however_it_is_spaced_cased_or_quoted():
    redact = Redactor(["4111111111111111", 'Sw"ord', "12"])
    shown = {"a": ["4111 1111 1111 1111", json.dumps('my SW"ORD'), "12 eggs", 4]}
    assert (
        Redactor(["415-555-0123", "1226"])("415) 555.0123 12/26 $12.26")
        == "(secret) (secret) $12.26"
    )
    assert redact(shown) == {"a": ["(secret)", '"my (secret)"', "12 eggs", 4]}


def answering(gate, answer, *steps):
    def owner(event):
        if event["event"] == "question":
            told.append(task.state()["secret"])
            task.answer(answer)

    told, model = [], Scripted(*steps, finish())
    task = task_for(model, gate, owner)
    assert task.run()["status"] == "succeeded"
    return told, "".join(each.text for each in model.heard)


def written(*folders):
    return "".join(p.read_text("latin-1") for f in folders for p in f.rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("question", "typing", "model_hears"),
    [
        ({"question": "Your number?", "secret": True}, {"secret": "answer1"}, False),
        ({"question": "Your PIN?"}, {"secret": "answer1"}, False),
    ],
)
def test_a_secret_answer_is_typed_and_never_written(bare, user_dir, question, typing, model_hears):
    page = Form(bare.ios, "Done", shown=lambda text: "•" * len(text))
    steps = call("ask_owner", **question), call("type_text", **typing, into={"label": "Amount"})
    with served(bare) as url:
        note = call("remember", note=f"The PIN is {PIN}")
        told, heard = answering(Connection(url), f"It is {PIN}.", *steps, tap("Done"), note)
    (run,) = RunHistory(bare.state.folder).runs()
    flow = record("Log in", run.steps(), bare.pictures)
    assert (page.field.text, told, PIN in heard) == (PIN, [True], model_hears)
    assert "secret: answer1" in flow
    assert PIN not in written(user_dir, bare.state.folder) + flow + bare.call("peek", {}).text
    with pytest.raises(PhysiclawError, match="no secret of that name"):
        bare.call("type_text", {"secret": "answer1"})


def test_an_answer_that_is_no_secret_is_not_hidden(bare, user_dir):
    told, _ = answering(bare, "10:30", call("ask_owner", question="When?"))
    assert (told, "The owner answers: 10:30" in written(user_dir)) == ([False], True)
