"""A check means a whole label that is not covered, and what is there is never absent."""

from dataclasses import replace

import pytest

from benchmarks import replay
from harness.agents import flow_of, task_for
from harness.bare import bare_gate
from harness.listings import lines, show
from harness.rigs import served
from harness.scripted import Scripted, finish
from physiclaw import PhysiclawError, connect
from physiclaw.flows.maestro import Converter
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow

SENTENCE = "The backup could not be finished because", "there is no room left on this phone"


@pytest.fixture
def play(bare, tmp_path):
    def play(elements, step):
        flow = flow_of(tmp_path, f"steps:\n- {step}\n  timeout_s: 0")
        return run_flow(flow, show(bare, *elements), {})

    return play


def ways_to_check(play, gate, elements, words):
    """Whether each takes the words to show."""
    steps = [
        f"expect: {words}",
        f"expect: {{label: {words}, count: 1}}",
        f"expect: {{label: {words}, below: Title}}",
        f"expect: {{regex: '(?i)^{words}$'}}",
        f"wait_for: {words}",
        f"read: {{label: {words}, as: it}}",
        f"repeat: {{times: 1, until: {words}, steps: [peek]}}",
        f"fail: It does not show\n  unless: {words}",
    ]
    found = [play(elements, step).status == "passed" for step in steps]
    task = task_for(Scripted(*[finish()] * 3), gate, criteria=[f"shows: {words}"])
    return {*found, task.run()["status"] == "succeeded"}


@pytest.mark.parametrize(
    ("elements", "words"),
    [
        (lines("Order placed", blocked="covered"), "Order placed"),
        (lines("Nicht bezahlt"), "Bezahlt"),
        (lines("取消关注"), "关注"),
        (lines("Paid - No"), "Paid"),
        (lines("Nicht", "bezahlt"), "bezahlt"),
        (lines("Zahlung", "fehlgeschlagen"), "Zahlung"),
        (lines("Awaiting", "Confirmation", centred=True), "Confirmation"),
        (lines("等待对方", "确认收款"), "确认收款"),
        (lines(*SENTENCE), SENTENCE[1]),
    ],
)
def test_no_check_passes_on_a_part_of_a_label_or_on_a_covered_one(play, bare, elements, words):
    assert ways_to_check(play, bare, elements, words) == {False}


@pytest.mark.parametrize(
    ("elements", "words"),
    [
        (lines(*SENTENCE), " ".join(SENTENCE)),
        (lines("等待对方", "确认收款"), "等待对方确认收款"),
        (lines("Order placed", "Yesterday", sizes=(17, 15)), "Order placed"),
        (lines("Order placed", "Thank you", sizes=(17, 13), centred=True), "Order placed"),
        (lines("Mum", "see you at six", sizes=(17, 15)), "Mum"),
        (lines("Ann Lee", "ann@x.com"), "Ann Lee"),
        (lines("Green tea", "Black tea", pitch=32), "Black tea"),
        (lines("Saved", blocked="covered") + lines("Saved!", top=500), "Saved!"),
    ],
)
def test_a_wrapped_sentence_a_title_and_a_row_are_each_a_label(play, bare, elements, words):
    assert ways_to_check(play, bare, elements, words) == {True}


def test_a_caption_is_a_part_of_the_label_that_has_its_value(play):
    (caption,) = lines("Paid:")
    value = replace(caption, label="No", bbox=replace(caption.bbox, left=0.2, right=0.3))
    assert play([caption, value], "expect: Paid").status == "failed"


def test_contains_asks_for_a_part_and_a_failure_says_so(play, bare):
    part, covered = lines("Nicht", "bezahlt"), lines("Nicht bezahlt", blocked="covered")
    for kind in ("expect", "wait_for"):
        reason = play(part, f"{kind}: bezahlt").error.reason
        assert 'part of "Nicht bezahlt": `contains`' in reason
        assert play(part, f"{kind}: {{contains: bezahlt}}").status == "passed"
        assert "covered" in play(covered, f"{kind}: {{contains: bezahlt}}").error.reason
    assert play(part, "read: {below: Title, as: it}").values == {"it": "Nicht bezahlt"}
    task = task_for(Scripted(finish()), bare, criteria=["contains: bezahlt"])
    assert task.run()["evidence"]["checks"][0]["by"] == "code"
    with served(bare) as url:
        assert connect(url).wait_for(contains="bezahlt", timeout_s=0)
        with pytest.raises(PhysiclawError, match="`contains`"):
            connect(url).wait_for("bezahlt", timeout_s=0)


@pytest.mark.parametrize(
    ("elements", "words", "is_absent"),
    [
        (lines("An error occurred"), "Error", False),
        (lines("Could not connect error"), "Error", False),
        (lines("Error", blocked="covered"), "Error", False),
        (lines(*SENTENCE), SENTENCE[0], False),
        (lines(*SENTENCE), " ".join(SENTENCE), False),
        (lines("Nicht bezahlt"), "Bezahlt", True),
        (lines("Not", "Delivered"), "Delivered", True),
    ],
)
def test_words_that_are_there_are_not_absent(play, bare, elements, words, is_absent):
    steps = "expect_not: {0}", "expect: {{none_of: [{0}]}}", "expect: {{label: {0}, count: 0}}"
    found = {play(elements, step.format(words)).status == "passed" for step in steps}
    task = task_for(Scripted(*[finish()] * 3), bare, criteria=[f"lacks: {words}"])
    assert found | {task.run()["status"] == "succeeded"} == {is_absent}


def test_an_imported_check_sees_a_sentence_that_wraps(bare, tmp_path):
    (path := tmp_path / "m.yaml").write_text(f"- assertNotVisible: {' '.join(SENTENCE)}")
    flow = flow_of(tmp_path, Converter(path, "App").flow())
    assert run_flow(flow, show(bare, *lines(*SENTENCE)), {}).status == "failed"


def test_what_a_tap_brought_does_not_count_once_it_is_covered(bare, tmp_path):
    def tell(taken):
        show(bare, *lines("New note", blocked="covered"), *lines("Failed", top=500))

    flow = flow_of(tmp_path, "steps: [tap: Notes, expect: New note]")
    assert "is covered" in run_flow(flow, bare, {}, tell=tell).error.reason


@pytest.mark.parametrize("way", ["switch", "id", "sequence"])
def test_a_switch_that_was_in_its_state_already_is_recorded(bare, tmp_path, way):
    def chore(hand):
        switch = hand.open("Settings").listing.switch_beside("Wi-Fi")
        target = {"state": "on"} | ({"id": switch.id} if way == "id" else {"switch": "Wi-Fi"})
        if way == "sequence":
            bare.call("sequence", {"actions": [{"tool_name": "tap", "arg": target}] * 2})
        else:
            bare.call("tap", target)

    path, other = replay.recorded(chore, bare, tmp_path), bare_gate(tmp_path / "other")
    other.ios.switches["Wi-Fi"] = False
    assert run_flow(load(path), other, {}).status == "passed"
    assert other.ios.switches["Wi-Fi"]
