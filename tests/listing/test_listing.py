import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.listings import page, text
from physiclaw import Box, Element, Listing, PhysiclawError
from physiclaw.cli.acting import target_arguments


def switch(state, y):
    return Element(0, "icon", "", Box(0.8, y, 0.93, y + 0.03), 0.9, state)


def test_listing_has_exactly_the_agreed_form():
    icon = Element(7, "icon", "", Box(0.02, 0.06, 0.11, 0.1), 0.64)
    words = Element(7, "text", "Settings", Box(0.51, 0.55, 0.59, 0.63), 0.96)
    assert str(Listing.of([words, icon])) == (
        'id [kind] "label" [left,top,right,bottom] conf\n'
        '0 [icon] "" [0.020,0.060,0.110,0.100] 0.64\n'
        '1 [text] "Settings" [0.510,0.550,0.590,0.630] 0.96'
    )


def test_a_visual_line_reads_left_to_right_and_a_switch_gets_a_note():
    listing = Listing.of([text("below", 0.24), switch("on", 0.193), text("Wi-Fi", 0.2)])
    assert [e.label for e in listing.elements] == ["Wi-Fi", "", "below"]
    assert str(listing).endswith('0.96\nnote: switch 1 is on, beside "Wi-Fi"')


@given(st.text() | st.text('"\\\n\r\x85\u2028\u202e 0[]'))
def test_no_label_can_forge_a_row(label):
    _, row = str(Listing.of([text(label, 0.1)])).splitlines()
    quoted = re.fullmatch(r'0 \[text\] ("(?:[^"\\]|\\.)*") \[[\d.,]+\] 0\.96', row)[1]
    assert json.loads(quoted) == label


@pytest.mark.parametrize(
    "edges", [(0, 0, 1.1, 1), (-0.1, 0, 1, 1), (0.5, 0, 0.5, 1), (0, float("nan"), 1, 1)]
)
def test_box_off_the_screen_cannot_exist(edges):
    with pytest.raises(PhysiclawError, match="not a box"):
        Box(*edges)


@pytest.mark.parametrize(
    ("wanted", "seen"),
    [
        ("wi-fi", "Wi-Fi"),
        ("Sign  in", "Signin"),
        ("Ｐａｙ １２", "Pay 12"),
        ("Don't allow", "Don’t Allow"),
        ("Add Language", "Add Language..."),
        ("Wallet", "Wa1let"),
        ("Mail", "MaiI"),
        ("Notifications", "Notificatons"),
        ("立即 购买", "立即购买"),
        ("我的账户", "我的帐户"),
        ("华为京东自营官方旗舰店", "华为京东自营宫方旗舰店"),
    ],
)
def test_find_forgives(wanted, seen):
    assert page("Other", seen).find(wanted).label == seen


@pytest.mark.parametrize(
    ("wanted", "seen"),
    [
        ("Transfer $100 to savings", "Transfer $700 to savings"),
        ("Pay 1.50 now please", "Pay 150 now please"),
        ("Balance -500 today", "Balance 500 today"),
        ("Pay $20 to the shop", "Pay €20 to the shop"),
        ("Row 8", "Row 80"),
        ("Room 10", "Room 1 0"),
        ("购买三个月会员服务", "购买六个月会员服务"),
        ("确认向对方付款", "确认向对方收款"),
        ("允许访问所有照片", "不允许访问所有照片"),
        ("Subscribe to this channel", "Unsubscribe to this channel"),
        ("Choose plan A", "Choose plan B"),
        ("Lock", "Clock"),
        ("Pay", "Pay later"),
        ("1", "l"),
    ],
)
def test_find_never_takes_one_thing_for_another(wanted, seen):
    with pytest.raises(PhysiclawError, match=f"Nearest: .*{re.escape(seen)}"):
        page(seen).find(wanted)


@given(st.integers(0, 10**7), st.integers(0, 10**7))
def test_different_numbers_never_match(a, b):
    if a != b:
        with pytest.raises(PhysiclawError):
            page(f"Your order number is {a}").find(f"Your order number is {b}")


def test_find_prefers_the_exact_label_and_lists_equal_ones():
    listing = page("SETTINGS", "Settings", "Buy", "Buy")
    assert listing.find("Settings").id == 1
    with pytest.raises(PhysiclawError, match=r'2 \[text\] "Buy".*3 \[text\] "Buy"'):
        listing.find("buy")


def test_a_misread_twin_still_makes_a_label_ambiguous():
    with pytest.raises(PhysiclawError, match="2 elements match"):
        page("Emai!", "Email").find("Email")


def test_find_joins_a_wrapped_label():
    listing = Listing.of([text("Allow access to", 0.5), text("your photos", 0.523)])
    assert listing.find("Allow access to your photos").bbox == Box(0.1, 0.5, 0.4, 0.543)


def test_diff_names_what_happened():
    before = Listing.of([text("Total $12", 0.2), text("Undo", 0.3), switch("off", 0.5)])
    after = Listing.of([text("Total $13", 0.2), text("Undo", 0.8, 0.5), switch("on", 0.5)])
    assert str(before.diff(after)).splitlines() == [
        "screen: changed",
        "flipped: switch 1 is now on",
        'appeared: "Total $13"',
        'vanished: "Total $12"',
        'moved: "Undo"',
    ]


def test_diff_measures_a_scroll():
    diff = page("Ant", "Bee", "Cat", "Dog").diff(page("Cat", "Dog", "Eel", "Fox"))
    assert (diff.scrolled, diff.moved) == (0.12, ())
    assert [e.label for e in (*diff.vanished, *diff.appeared)] == ["Ant", "Bee", "Eel", "Fox"]


def test_diff_ignores_jitter_and_the_status_bar():
    before = Listing.of([text("9:41", 0.02), text("Notifications", 0.2)])
    assert not before.diff(Listing.of([text("9:42", 0.02), text("Notificatlons", 0.203)])).changed


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("0.1,0.2,0.3,.4", {"bbox": [0.1, 0.2, 0.3, 0.4]}),
        (" [0, 0, 1, 1] ", {"bbox": [0, 0, 1, 1]}),
        ("@12", {"id": 12}),
        ("@home", {"label": "@home"}),
        ("1,299", {"label": "1,299"}),
        ("[3]", {"label": "[3]"}),
    ],
)
def test_target_as_typed(typed, meaning):
    assert target_arguments(typed) == meaning


def test_a_tick_is_not_given_to_the_words_before_it_whose_own_tick_is_hidden():
    rows = [
        Element(0, "text", "Tea", Box(0.19, 0.44, 0.34, 0.47), 1),
        Element(0, "icon", "", Box(0.48, 0.44, 0.57, 0.47), 1, "off", "checkbox"),
        Element(0, "text", "Coffee", Box(0.59, 0.44, 0.84, 0.47), 1),
    ]
    listing = Listing.of(rows)
    assert (listing.switch_beside("Tea"), listing.switch_beside("Coffee").id) == (None, 1)
