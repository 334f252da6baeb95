"""Scrolling, dragging, relative targets, and what a press is said to have done."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.commands import run
from harness.rigs import served
from harness.screens import Buttons, Form
from physiclaw import PhysiclawError, connect
from physiclaw.control.bars import may_be_under_bar
from physiclaw.control.scroll_regions import regions
from physiclaw.listing import Box, Diff, Element, Listing
from physiclaw.listing.wording import SPINNING, still_changing
from physiclaw.phone.settling import Settling
from physiclaw.vision.wheels import Wheel


def text(label, x, y, half=0.05):
    return Element(0, "text", label, Box(x - half, y - 0.012, x + half, y + 0.012), 1)


def clubs(ios):
    names = [(name, 0.3, y) for name, y in (("Ash Club", 0.2), ("Birch Club", 0.3))]
    return Buttons(ios, *names, ("Join", 0.8, 0.2), ("Join", 0.8, 0.3))


def test_an_ambiguous_label_is_told_what_would_settle_it_and_that_does(bare):
    clubs(bare.ios)
    with pytest.raises(PhysiclawError, match="2 elements match") as refused:
        bare.call("tap", {"label": "Join"})
    assert 'right_of "Birch Club" for id 3' in refused.value.recovery
    with served(bare) as url:
        connect(url).tap("Join", right_of="Birch Club")
        connect(url).long_press("Join", index=0)
        run("tap", "Join", "--index", "-1", PHYSICLAW_URL=url)
        with pytest.raises(PhysiclawError, match="at index 2"):
            connect(url).tap("Join", index=2)
        with pytest.raises(PhysiclawError, match="shows 2 times"):
            connect(url).tap("Ash Club", left_of="Join")
    assert [round(y, 2) for _, y in bare.ios.touches] == [0.3, 0.2, 0.3]


def test_a_late_effect_is_allowed_for_and_then_reported_once(bare):
    page = Buttons(bare.ios, "Submit")
    assert "may be late" in bare.call("tap", {"label": "Submit"}).report
    assert "late effect" not in bare.call("peek", {}).text
    bare.ios.after(0, lambda: page.rows.append(("Thank you", 0.5, 0.6)))
    assert 'late effect: appeared: "Thank you"' in bare.call("peek", {}).text
    assert "late effect" not in bare.call("peek", {}).text


def test_a_toast_is_quoted_and_said_to_have_gone(bare):
    page = Buttons(bare.ios, "Save")

    def toast(*_):
        page.rows.append(("Could not be saved", 0.5, 0.85))
        bare.ios.after(1.5, page.rows.pop)

    page.touched = toast
    result = bare.call("tap", {"label": "Save"})
    assert 'has gone: "Could not be saved"' in result.report
    assert (result.changed, result.listing.find_all("Could not be saved")) == (True, [])


def verdicts(settling, changes, diff, *times):
    settling.begin()
    return [settling.verdict(changes, diff, waited_s) for waited_s in times]


def test_a_spinner_is_waited_for_longer_but_only_once():
    settling, spinner = Settling(), [Box(0.45, 0.5, 0.52, 0.53)]
    assert verdicts(settling, spinner, Diff(), 5, 8) == [None, SPINNING]
    assert verdicts(settling, spinner, Diff(), 0) == [SPINNING]
    assert verdicts(settling, [], Diff(), 0) + verdicts(settling, spinner, Diff(), 0) == ["", None]


def test_a_film_under_the_same_words_is_no_news_and_a_ticker_is_placed_and_waited_for_once():
    settling, film, ticker = Settling(), [Box(0, 0.2, 1, 0.8)], text("Goal", 0.5, 0.1)
    assert verdicts(settling, film, Diff(), 1, 2) == [None, ""]
    assert verdicts(settling, film, Diff(), 0.3) == [""]
    ticking, note = Diff(appeared=(ticker,)), still_changing(ticker.bbox)
    assert verdicts(settling, [ticker.bbox], ticking, 3, 5) == [None, note]
    assert verdicts(settling, [ticker.bbox], ticking, 0.3) == [note]
    assert verdicts(settling, [ticker.bbox, *film], ticking, 0.3) == [None]


def test_the_end_of_a_list_comes_with_the_listing_whose_ids_work(bare):
    bare.ios.notes = bare.ios.notes[:30]
    with served(bare) as url:
        (phone := connect(url)).open_app("Notes")
        with pytest.raises(PhysiclawError, match="reached the end") as ended:
            phone.scroll_to("Nowhere")
        (last,) = (e for e in ended.value.listing["elements"] if e["label"] == "Note 30")
        assert '"Note 30"' in ended.value.with_listing
        phone.tap(last["id"])
    assert bare.ios.screen.field.text == "Note 30"


def test_rows_that_load_with_nothing_to_show_for_it_are_waited_for(bare):
    ios, later = bare.ios, bare.ios.notes[20:40]
    ios.notes = ios.notes[:20]
    bare.call("open_app", {"name": "Notes"})
    ios.after(4.5, lambda: ios.notes.extend(later))
    assert bare.call("scroll_to", {"label": "Note 35"}).listing.find("Note 35").bbox.y < 0.88


def test_no_row_of_a_plain_list_is_swiped_sideways(bare):
    bare.call("open_app", {"name": "Settings"})
    touches = len(bare.ios.touches)
    with pytest.raises(PhysiclawError, match="no row on the screen"):
        bare.call("scroll_to", {"label": "Drinks", "direction": "right"})
    assert len(bare.ios.touches) == touches


@given(st.floats(0.1, 0.6), st.integers(4, 8), st.sampled_from([1, -1]))
def test_a_sheet_is_stroked_from_inside_and_by_less_than_its_height(top, count, way):
    rows = [text(f"Row {n}", 0.2, top + 0.05 * n) for n in range(count)]
    listing = Listing.of([replace(text("Order", 0.2, 0.07), blocked="covered"), *rows])
    for region in regions(listing, None, None, way, sideways=False):
        stroke = region.swipe(way)
        assert rows[0].bbox.top <= stroke.at.y <= rows[-1].bbox.bottom
        assert 0.05 < way * (stroke.at.y - stroke.end.y) < 0.05 * count


def test_a_row_among_a_bars_words_is_doubted_and_the_bars_own_are_not():
    rows = [text(f"Row {n}", 0.2, 0.34 + 0.06 * n) for n in range(11)]
    tab = text("Profile", 0.8, 0.93)
    assert may_be_under_bar(rows[-1].bbox, Listing.of([*rows, tab]))
    assert not may_be_under_bar(tab.bbox, Listing.of([*rows, tab]))
    assert not may_be_under_bar(rows[-1].bbox, Listing.of(rows))


@pytest.mark.parametrize(
    ("shown", "wanted", "rows"),
    [
        ("1999 2000 2001", "1985", -15),
        ("2001 2000 1999", "1985", 15),
        ("50 55 00 05", "15", -8),
        ("25 30 35", "5", -5),
        ("Feb Mar Apr", "November", 8),
        ("Oak Elm Ash", "Ash", 1),
        ("Oak Elm Ash", "Yew", None),
    ],
)
def test_a_wheels_order_tells_how_far_to_turn(shown, wanted, rows):
    column = [text(label, 0.5, 0.4 + 0.04 * n) for n, label in enumerate(shown.split())]
    assert Wheel(column, column[1]).rows_to(wanted) == rows


@pytest.mark.parametrize(("off_by", "is_picked"), [(0.005, True), (0.025, False), (-0.05, False)])
def test_a_value_that_is_not_in_the_wheels_slot_is_not_picked(bare, monkeypatch, off_by, is_picked):
    def wheel(chosen, y):
        rows = [text(f"{chosen + n}", 0.5, y + 0.05 * n) for n in (-1, 0, 1)]
        return [Wheel(rows, rows[1])]

    Buttons(bare.ios, "Alarm")
    looks = iter([wheel(7, 0.5)])
    found = lambda *_: next(looks, wheel(10, 0.5 + off_by))  # noqa: E731
    monkeypatch.setattr("physiclaw.control.tools.picking.find_wheels", found)
    try:
        said = bare.call("pick", {"label": "10"}).outcome
    except PhysiclawError as error:
        said = error.reason
    assert ('the wheel is on "10"' if is_picked else "can no longer be made out") in said


def test_a_drag_that_would_pay_waits_for_the_owner(bare):
    Buttons(bare.ios, "Total $20.00", ("Slide to pay", 0.5, 0.8))
    ends = {"start": {"bbox": [0.2, 0.79, 0.24, 0.81]}, "end": {"bbox": [0.8, 0.79, 0.84, 0.81]}}
    with pytest.raises(PhysiclawError, match="approval pending"):
        bare.call("drag", ends)
    assert bare.ios.touches == []


def test_return_on_a_checkout_waits_for_the_owner_and_a_field_can_be_emptied(bare):
    page = Form(bare.ios, ("Pay $20.00", 0.5, 0.5))
    with pytest.raises(PhysiclawError, match="approval pending"):
        bare.call("type_text", {"text": "abc", "into": {"label": "Amount"}, "submit": True})
    assert page.field.text == "abc"
    bare.call("type_text", {"clear": True})
    assert page.field.text == ""


def test_the_arm_rests_nearer_than_park_and_a_restart_knows_where(unread):
    rig, arm = unread.rig, unread.rig.arm
    unread.gate.call("tap", {"bbox": [0.8, 0.6, 0.9, 0.62]})
    rest = arm.position
    assert (arm.is_out_of_view, arm.parked) == (True, False)
    arm.close()
    arm.connect(attended=False)
    assert arm.position == rest
    unread.gate.park()
    assert arm.position == rig.tracker.profile.park


@pytest.mark.slow
def test_a_small_push_at_a_rest_is_noticed_as_at_park(wired):
    place = {"bbox": [0.8, 0.6, 0.9, 0.62]}
    wired.gate.call("tap", place)
    assert not wired.rig.arm.parked
    wired.twin.gantry.push(1.3)
    wired.twin.clock.sleep(0.3)
    assert "pushed by" in wired.gate.call("tap", place).text


def test_where_the_arm_rests_does_not_tell_a_secrets_last_key(unread):
    ios = unread.twin.ios
    ios.after(0, ios.lock)
    unread.twin.clock.sleep(1)
    assert unread.gate.call("unlock_phone", {}).outcome == "unlocked"
    assert unread.rig.arm.parked


def test_a_label_that_was_only_part_of_a_row_is_said_to_have_been(bare):
    bare.ios.notes = ["Call Ann today", *bare.ios.notes[:20]]
    bare.call("open_app", {"name": "Notes"})
    with pytest.raises(PhysiclawError, match='did show in "Call Ann today"'):
        bare.call("scroll_to", {"label": "Ann"})


def test_prices_that_repeat_do_not_decide_how_far_a_list_scrolled():
    def page(first):
        rows = [(f"Item {first + n}", f"${(first + n) % 7}.50", 0.1 + 0.06 * n) for n in range(14)]
        return Listing.of(e for a, b, y in rows for e in (text(a, 0.2, y), text(b, 0.8, y)))

    assert page(0).diff(page(10)).scrolled == 0.6


@pytest.mark.parametrize("off_at_s", [0, 0.8])
def test_a_label_that_only_blinks_off_has_not_gone(bare, off_at_s):
    page = Buttons(bare.ios, "Photos", "Uploading")
    bare.ios.after(off_at_s, page.rows.pop)
    bare.ios.after(off_at_s + 0.9, lambda: page.rows.append(("Uploading", 0.5, 0.29)))
    with pytest.raises(PhysiclawError, match="still on the screen"):
        bare.call("wait_for", {"label": "Uploading", "gone": True, "timeout_s": 5})


def test_a_drag_to_a_bare_box_is_refused_once_its_start_had_to_be_scrolled_clear(bare):
    listing = bare.call("open_app", {"name": "Notes"}).listing
    hidden = next(
        e for e in listing.elements if e.label and bare.phone.button.holds(*e.bbox.centre)
    )
    with pytest.raises(PhysiclawError, match="had to be scrolled"):
        bare.call("drag", {"start": {"id": hidden.id}, "end": {"bbox": [0.4, 0.2, 0.6, 0.22]}})
    assert bare.ios.gestures == ["tap", "swipe"]


def test_a_row_whose_words_are_under_assistive_touch_is_pressed_beside_it(bare):
    bare.call("open_app", {"name": "Notes"})
    listing = bare.call("peek", {}).listing
    words = next(e for e in listing.elements if e.label and bare.phone.button.holds(*e.bbox.centre))
    chevron = Element(0, "icon", "", replace(words.bbox, left=0.9, right=0.93), 1, name="forward")
    bare.phone.peek_again = lambda: Listing.of([*listing.elements, chevron])
    bare.call("tap", {"label": words.label})
    assert (bare.ios.gestures, bare.ios.screen.field.text) == (["tap", "tap"], words.label)
