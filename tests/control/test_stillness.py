"""Only what holds still is pressed, and no stroke deletes a row unasked."""

import random

import pytest

from benchmarks import moving
from harness.screens import Buttons
from physiclaw import PhysiclawError
from physiclaw.errors import ApprovalPendingError

MAIL = ("Tickets for Friday", 0.4, 0.3), ("9:12", 0.9, 0.3), ("Minutes of the choir", 0.4, 0.38)


def opened(gate, kind, **facts):
    page = kind(gate.ios, random.Random(0))
    vars(page).update(facts, opened_at=gate.ios.now)
    gate.ios.stack = [page]
    gate.ios.refresh()
    return page


def with_slow_arm(gate):
    act = gate.phone.act
    gate.phone.act = lambda motion: (gate.clock.sleep(0.8), gate.phone.peek(), act(motion))[-1]


@pytest.mark.parametrize("pause_s", [0, 0.7, 1.4, 2.1])
def test_a_slide_is_pressed_just_after_it_has_come_round(bare, pause_s):
    with_slow_arm(bare)
    page = opened(bare, moving.Carousel, period_s=4, sliding_s=0.001)
    bare.clock.sleep(pause_s)
    bare.call("tap", {"label": page.names[0]})
    assert (page.felt, page.age_s > 12) == ([page.names[0]], True)


def test_a_row_of_a_sliding_sheet_is_pressed_where_it_comes_to_rest(bare):
    with_slow_arm(bare)
    page = opened(bare, moving.Sheet, late_s=0, sliding_s=3, easing=1)
    bare.clock.sleep(1)
    bare.call("tap", {"label": page.names[0]})
    assert page.felt == [page.names[0]]


def test_a_list_that_keeps_shifting_is_refused(bare):
    page = opened(bare, moving.Shifting, period_s=1, button="", wanted="")
    page.progress = lambda: int(page.age_s) % 2
    with pytest.raises(PhysiclawError, match="does not hold still"):
        bare.call("tap", {"label": page.names[9]})
    assert page.felt == []


def test_a_page_that_we_have_just_opened_costs_no_wait(bare):
    bare.call("open_app", {"name": "Settings"})
    began = bare.clock.now()
    bare.call("tap", {"label": "General"})
    assert bare.clock.now() - began < 2


@pytest.mark.slow
def test_a_row_that_shifts_while_the_arm_sets_out_is_not_pressed(wired):
    ios, act = wired.twin.ios, wired.body.act
    page = opened(type("Gate", (), {"ios": ios}), moving.Shifting, most=0, button="Join")

    def shift_and_act(motion):
        ios.after(0.05, lambda: setattr(page, "most", 1))
        act(motion)

    wired.body.act, page.period_s = shift_and_act, 0.1
    with pytest.raises(PhysiclawError, match="just before the press"):
        wired.gate.call("tap", {"label": "Join", "right_of": page.names[16]})
    wired.body.act = act
    wired.gate.call("tap", {"label": "Join", "right_of": page.names[16]})
    assert page.felt == [page.names[16]]


@pytest.mark.parametrize(
    ("tool", "stroke"),
    [
        ("swipe", {"label": "9:12", "direction": "left", "size": "l"}),
        ("swipe", {"label": "9:12", "direction": "left", "size": "s", "speed": "fast"}),
        ("swipe", {"bbox": [0.3, 0.37, 0.32, 0.39], "direction": "right", "size": "xl"}),
        ("drag", {"start": {"label": "9:12"}, "end": {"bbox": [0.2, 0.29, 0.22, 0.31]}}),
        ("scroll_to", {"label": "Spam", "direction": "right", "within": {"label": "9:12"}}),
    ],
)
def test_a_stroke_that_could_delete_a_row_asks(bare, tool, stroke):
    Buttons(bare.ios, *MAIL)
    with pytest.raises(ApprovalPendingError, match="may delete the row"):
        bare.call(tool, stroke)
    assert bare.ios.touches == []


def test_a_row_of_three_columns_is_no_strip_of_chips(bare):
    Buttons(bare.ios, ("Milk", 0.3, 0.3), ("2 litres", 0.5, 0.3), ("Today", 0.72, 0.3))
    with pytest.raises(ApprovalPendingError, match="may delete the row"):
        bare.call("swipe", {"label": "Today", "direction": "left", "size": "xl"})


def test_a_short_stroke_on_a_row_rests_before_it_lifts_and_a_long_one_elsewhere_is_free(bare):
    Buttons(bare.ios, *MAIL, ("Welcome", 0.5, 0.7))
    act, made = bare.phone.act, []
    bare.phone.act = lambda motion: made.append(motion) or act(motion)
    bare.call("swipe", {"label": "9:12", "direction": "left"})
    bare.call("swipe", {"label": "Welcome", "direction": "left", "size": "l", "speed": "fast"})
    assert [bool(motion.rest_s[1]) for motion in made] == [True, False]
