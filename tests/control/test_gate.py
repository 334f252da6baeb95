import pytest

from benchmarks import labels
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Listing
from physiclaw.settings import Settings
from physiclaw.sim.ios.table import Row, Table


def show(wired, names):
    ios = wired.twin.ios
    ios.stack = [Table(ios, "Basket", lambda: [Row(name, value="Later") for name in names])]
    ios.refresh()
    wired.twin.clock.sleep(1)


@pytest.mark.slow
def test_tap_by_label_then_id_changes_the_phone_and_says_how(wired):
    opened = wired.gate.call("tap", {"label": "settings"})
    assert (wired.twin.ios.screen.title, opened.changed) == ("Settings", True)
    wifi = [e for e in opened.elements if e.state][1]
    # A new gate is a new process: the id must still mean the row that was shown.
    flipped = Gate(
        wired.body, phone_platform(), wired.rig.clock, wired.rig.folder, Settings(), {}
    ).call("tap", {"id": wifi.id})
    assert wired.twin.ios.switches["Wi-Fi"] is False
    assert f"flipped: switch {wifi.id} is now off" in flipped.text
    idle = wired.gate.call("tap", {"bbox": [0.4, 0.8, 0.6, 0.9]})
    assert idle.changed is False
    assert wired.twin.ios.gestures[-3:] == ["tap"] * 3


def test_target_that_moved_is_followed_and_one_that_went_is_refused(unread):
    show(unread, ["Apples", "Bread", "Cheese"])
    seen = unread.gate.call("peek", {})
    bread = Listing(seen.elements).find("Bread")
    remove = next(
        e for e in seen.elements if e.label == "Later" and e.bbox.shares_line_with(bread.bbox)
    )
    touches = unread.twin.ios.touches

    show(unread, ["Bread", "Cheese", "Dates"])
    unread.gate.call("tap", {"id": remove.id, "view": seen.view})
    row = 48 / unread.twin.spec.handset.height_pt
    assert touches.pop() == pytest.approx((remove.bbox.x, remove.bbox.y - row), abs=0.012)

    show(unread, ["Apples", "Cheese", "Dates"])
    touches.clear()
    for target in ({"id": remove.id}, {"bbox": list(remove.bbox)}):
        with pytest.raises(PhysiclawError, match="has moved or changed"):
            unread.gate.call("tap", target | {"view": seen.view})
    assert touches == []


def test_bad_call_moves_nothing(unread):
    before, button = unread.twin.gantry.moved_at, unread.rig.tracker.profile.button
    for arguments, reason in (
        ({"bbox": [0, 0, 1.2, 1]}, "not a box"),
        ({"bbox": [0, 0, True, "1"]}, "valid number"),
        ({"bbox": [0, 0, 1]}, "at least 4"),
        ({"label": "Settings", "id": 1}, "exactly one"),
        ({"label": "Nowhere"}, "nothing on the screen"),
        ({"id": 99}, "no id 99"),
        ({"id": 0, "view": "old"}, "too old"),
        ({"bbox": list(button)}, "AssistiveTouch"),
    ):
        with pytest.raises(PhysiclawError, match=reason):
            unread.gate.call("tap", arguments)
    assert unread.twin.gantry.moved_at == before


@pytest.mark.slow
def test_screenshot_lists_the_phones_own_picture(wired):
    result = wired.gate.call("screenshot", {})
    below_banner = slice(400, None)
    assert (wired.body.picture[below_banner] == wired.twin.ios.screenshot()[below_banner]).all()
    wired.gate.call("tap", {"id": Listing(result.elements).find("Settings").id})
    assert wired.twin.ios.screen.title == "Settings"

    wired.twin.ios.shortcuts.single_tap = lambda: None
    with pytest.raises(PhysiclawError, match="did not upload"):
        wired.gate.call("screenshot", {})


@pytest.mark.slow
@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("screen", [7])
def test_labels_on_a_real_screen_are_hit_through_the_whole_loop(screen):
    assert {target["outcome"] for target in labels.case(screen)["targets"]} == {"inside"}
