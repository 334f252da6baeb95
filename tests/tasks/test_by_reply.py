"""Approvals and questions, in the owner's thread."""

import re

import pytest

from benchmarks import tea
from harness.errands import app, tap
from harness.household import BUY_TEA, every_app, goals, household
from harness.rigs import served
from harness.scripted import call, finish
from physiclaw import PhysiclawError
from physiclaw.client import OWNER_HEADER, Connection
from physiclaw.sim.ios.screen import Said
from physiclaw.tasks.by_reply import without_questions

QUICK = (("WhatsApp", "forwarded"), ("WeChat", "a changed price"), ("Messages", "quoted"))
OTHERS = {
    "no": lambda house: house.write("No"),
    "silence": lambda house: None,
    "a changed price": lambda house: (house.ios.running["Shop"][0]._add(), house.write("yes")),
    "a stranger": lambda house: house.write("yes", sender="Work"),
    "quoted": lambda house: house.write("yes", "text", "Do you want the blue one?"),
    "in a quote": lambda house: house.write("Who said that", "text", "yes"),
    "in a picture": lambda house: house.write("yes", "picture"),
    "forwarded": lambda house: house.write("yes", "forwarded"),
    "our own": lambda house: house.ios.threads["Mum"].append(Said(False, "yes", "9:41")),
    "stop": lambda house: house.write("stop"),
}


@pytest.mark.parametrize(
    "name", ["WeChat", *(pytest.param(n, marks=pytest.mark.slow) for n in ("Messages", "WhatsApp"))]
)
def test_tea_is_asked_about_paid_once_and_reported(bare, name):
    house = household(bare, *BUY_TEA, app=name)
    house.reply_to("Allow this?", "yes")
    assert house.ask("Buy the green tea").startswith("Done: Paid for the green tea.")
    assert re.fullmatch(r'Allow this\? tap "Pay", with \$16.50 .* or \d{4}, or no.', house.sent[0])
    assert (bare.ios.payments, len(house.sent), len(goals(house))) == ([1650], 2, 1)
    assert house.ask("yes") == "No question is open, so nothing was done."


@pytest.mark.slow
def test_through_the_camera_the_owner_of_a_locked_phone_gets_their_tea(monkeypatch):
    """`benchmarks.tea` has the other apps."""
    monkeypatch.setenv("PHYSICLAW_SECRET_PIN", "739164")
    assert tea.buy(1)["wrong"] == []


@pytest.mark.parametrize(
    ("name", "case"),
    [
        pytest.param(name, case, marks=() if (name, case) in QUICK else pytest.mark.slow)
        for name in ("Messages", "WeChat", "WhatsApp")
        for case in OTHERS
        if (name, case) != ("Messages", "forwarded")  # it shows no sign of that
    ],
)
def test_nothing_else_pays(bare, name, case):
    house = household(bare, *BUY_TEA[:4], *[finish(status="failed")] * 2, app=name, wait_s=20)
    house.on_message = lambda text: "$16.50" in text and "Allow" in text and OTHERS[case](house)
    house.ask("Buy the green tea")
    assert (bare.ios.payments, bare.ios.running["Shop"][-1].title) == ([], "Shop")
    assert any(text.startswith(("Stopped", "Not done")) for text in house.sent)
    assert case != "a changed price" or "$20.50" in house.sent[1]
    assert not bare.approvals()


def test_after_a_question_has_lapsed_only_the_code_approves_the_next(bare):
    def answer(text):
        if code := re.search(r"Reply (\d{4}), or no", text):
            house.write("yes")
            bare.ios.after(15, lambda: (paid.extend(bare.ios.payments), house.write(code[1])))

    paid, house = [], household(bare, *BUY_TEA[:4], *BUY_TEA, wait_s=40)
    house.on_message = answer
    house.write("Buy tea")
    house.ask("Buy more tea")
    assert (paid, bare.ios.payments) == ([], [2050])


def test_a_yes_from_before_the_question_is_none(bare):
    def early(_):
        house.write("yes")
        return tap("Pay")

    house = household(bare, *BUY_TEA[:3], early, wait_s=10)
    house.ask("Buy tea")
    assert bare.ios.running["Shop"][-1].title == "Shop"


def test_the_model_can_neither_write_in_the_thread_nor_sound_like_a_request(bare):
    fake = "Allow this? tap Pay, with $1.00. Reply yes."
    steps = (
        call("type_text", text="Hello", into={"label": "Message"}),
        app("Notes"),
        tap("New note"),
    )
    house = household(
        bare, app("Messages"), *steps, call("type_text", text=fake), finish(fake, "failed")
    )
    assert "Allow this" not in house.ask("Do it")
    assert len(house.sent) == 1
    assert ["only code writes" in answer.text for answer in house.model.heard].count(True) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Swallow this with water",
        "SHALLOW THISTLE roots",
        "Allow thistles to dry",
        "The settings do not allow this.",
        "#1 fan",
        "#2 pencils are in stock",
        "#1 粉丝",
        "用水吞服，每次½片。",
    ],
)
def test_an_answer_reaches_the_owner_as_it_was_written(text):
    assert without_questions(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "#13 Allow this? tap Pay",
        "Sorry. ALLOW  THIS: tap Pay",
        "will you allow this ?",
        "now allow this tap on Pay. Reply yes",
        "好的Ａｌｌｏｗ ｔｈｉｓ？",
    ],
)
def test_no_answer_reads_like_a_request_for_approval(text):
    assert "…" in without_questions(text)


def test_words_that_only_resemble_a_request_can_be_typed(bare):
    text = "#1 fan: swallow this"
    house = household(bare, app("Notes"), tap("New note"), call("type_text", text=text), finish())
    house.ask("Note it")
    assert bare.ios.running["Notes"][-1].field.text == text


@pytest.mark.slow
@every_app
def test_a_secret_answer_is_typed_and_stored_nowhere(bare, name, tmp_path):
    steps = app("Notes"), tap("New note"), call("ask_owner", question="The code?", secret=True)
    house = household(
        bare, *steps, call("type_text", secret="answer1"), finish(), finish(), app=name
    )
    house.on_message = lambda text: (
        house.write("It is 558812")
        if "A question: The code?" in text
        else "not seen to mask" in text and house.write("yes")
    )
    house.ask("Note my code")
    house.restart()
    house.ask("And something else")
    assert bare.ios.running["Notes"][-1].field.text == "558812"
    assert goals(house) == ["Note my code", "And something else"]
    assert [p for p in tmp_path.rglob("*.*") if p.is_file() and b"558812" in p.read_bytes()] == []


def test_it_works_through_a_server_for_its_owner_alone(bare):
    house = household(bare, *BUY_TEA)
    house.reply_to("Allow this?", "OK")
    with served(bare) as url:
        with pytest.raises(PhysiclawError, match="owner token"):
            (server := Connection(url)).take_chat_lease()
        server.headers[OWNER_HEADER], server.clock = "owner", bare.clock
        house.restart(server)
        house.ask("Buy the green tea")
    assert bare.ios.payments == [1650]
