import json

import pytest

from harness.bare import bare_gate
from harness.resources import missing
from harness.rigs import caller, launch, restarted_rig
from harness.screens import open_shop
from physiclaw import PhysiclawError
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.errors import ApprovalPendingError
from physiclaw.settings import PolicySettings, Settings
from physiclaw.sim.ios.canvas import font


@pytest.mark.slow
def test_getting_about(wired):
    call, ios = caller(wired), wired.twin.ios
    start = wired.twin.clock.now()
    call("open_app", name="Weather")
    assert (ios.screen.title, wired.twin.clock.now() - start < 33) == ("Weather", True)
    call("force_quit")
    assert (ios.screen.title, ios.running) == ("Home", {})
    steps = [
        {"tool_name": "tap", "arg": label} for label in ("Settings", "General", "Nowhere", "Back")
    ]
    report = call("sequence", actions=steps).splitlines()
    assert [line[:10] for line in report[:4]] == [
        "1 tap ok —",
        "2 tap ok —",
        "3 tap FAIL",
        "screen: ch",
    ]
    call("go_back")
    assert ios.screen.title == "Settings"
    with pytest.raises(PhysiclawError, match="end of the list"):
        call("scroll_to", label="Nowhere")
    with pytest.raises(PhysiclawError, match="AssistiveTouch"):
        call("swipe", bbox=[0.08, 0.6, 0.12, 0.64], direction="up")
    call("pause")
    with pytest.raises(PhysiclawError, match="paused"):
        call("home_screen")
    wired.twin.phone_at += 2
    assert "The phone had moved" in call("resume")
    call("home_screen")
    assert ios.screen.title == "Home"


@pytest.mark.slow
def test_typing_reads_back_clears_and_never_pastes_a_stale_clipboard(monkeypatch):
    if font(20, True).getname() == font(20, False).getname():
        missing("a Chinese font, such as fonts-wqy-microhei")
    monkeypatch.setenv("PHYSICLAW_SECRET_WORD", "Swordfish")
    with restarted_rig(0) as wired:
        call, ios = caller(wired), wired.twin.ios
        launch(wired, "Notes")
        with pytest.raises(PhysiclawError, match="no field has a caret"):
            call("type_text", text="lost")
        call("tap", label="New note")
        assert ": verified" in call("type_text", text="买牛奶 and 12 eggs")

        with pytest.raises(ApprovalPendingError) as pending:
            call("type_text", secret="WORD", clear=True)
        wired.gate.answer(pending.value.approval, True)
        assert "Swordfish" not in call("type_text", secret="WORD", clear=True) + call("peek")
        assert (ios.screen.field.text, ios.clipboard) == ("Swordfish", "买牛奶 and 12 eggs")
        assert "Swordfish" not in (wired.rig.folder / "journal.jsonl").read_text()

        call("type_text", text="ok", clear=True, method="keys")
        ios.shortcuts.long_press = lambda: None
        with pytest.raises(PhysiclawError, match="did not fetch"):
            call("type_text", text="more")
        assert (ios.screen.field.text, ios.pastes) == ("ok", 1)


def test_unlocking_stops_after_two_failures_even_across_restarts(unread):
    ios, rig = unread.twin.ios, unread.rig
    ios.after(0, ios.lock)
    rig.clock.sleep(1)
    for reason in ("still locked", "still locked", "failed twice"):
        gate = Gate(
            unread.body, phone_platform(), rig.clock, rig.folder, Settings(), {"passcode": "222222"}
        )
        with pytest.raises(PhysiclawError, match=reason):
            gate.call("unlock_phone", {})
    assert ios.wrong_passcodes == 2


@pytest.mark.slow
def test_an_approval_covers_one_press_of_one_target_at_one_amount(wired):
    open_shop(wired.twin)
    call, ios, gate = caller(wired), wired.twin.ios, wired.gate
    pay = wired.gate.call("peek", {}).listing.find("Pay")

    def stopped(reason="approval pending", **target):
        with pytest.raises(PhysiclawError, match=reason):
            call("tap", **target)
        assert ios.screen.title == "Shop"

    stopped(id=pay.id)
    stopped(bbox=[0.08, pay.bbox.top, 0.1, pay.bbox.bottom])  # the button's far end
    steps = [{"tool_name": "long_press", "arg": list(pay.bbox)}] * 2
    assert "1 long_press FAIL (approval pending" in call("sequence", actions=steps)
    gate.answer(next(iter(gate.approvals())), True)
    ios.after(0, lambda: setattr(ios.screen, "cents", 9250))
    wired.twin.clock.sleep(1)
    stopped(r"pending.*\$92\.50", label="Pay")
    gate.answer(list(gate.approvals())[-1], True)
    call("tap", label="Pay")
    with pytest.raises(PhysiclawError, match="protected"):
        call("screenshot")
    ios.after(0, ios.back)
    wired.twin.clock.sleep(2)
    stopped(label="Pay")
    gate.answer(list(gate.approvals())[-1], False)
    stopped("refused", label="Pay")


@pytest.mark.slow
def test_carousel_is_kept_apart_from_the_effect(wired):
    open_shop(wired.twin)
    for _ in range(12):  # as a server does between calls
        wired.gate.look_while_idle()
        wired.twin.clock.sleep(0.5)
    added = wired.gate.call("tap", {"label": "Add"}).text
    assert 'appeared: "Total $16.50"\nvanished: "Total $12.50"\nid' in added
    assert "note: Changing by itself" in added
    entry = json.loads((wired.rig.folder / "journal.jsonl").read_text().splitlines()[-1])
    assert "Total $12.50" in str(entry["before"])
    assert "Total $16.50" in str(entry["after"])
    for _ in range(3):
        assert wired.gate.call("tap", {"bbox": [0.4, 0.55, 0.5, 0.6]}).changed is False


@pytest.mark.slow
def test_an_old_picture_never_answers_a_screenshot(wired):
    old = wired.twin.ios.screenshot()
    launch(wired, "Settings")
    wired.twin.ios.screenshot = lambda: old
    with pytest.raises(PhysiclawError, match="not what the camera"):
        wired.gate.call("screenshot", {})


def test_a_call_that_runs_long_stops_in_time_and_says_how_far_it_got(unread):
    unread.twin.ios.notes *= 9
    launch(unread, "Notes")
    start = unread.twin.clock.now()
    with pytest.raises(PhysiclawError, match=r"out of time \(gestures already made: \d+"):
        unread.gate.call("scroll_to", {"label": "Nowhere"})
    assert unread.twin.clock.now() - start < 45
    assert unread.rig.arm.is_out_of_view


def test_the_setting_lowers_the_bar_and_silence_is_a_no(tmp_path):
    gate = bare_gate(tmp_path, settings=Settings(policy=PolicySettings(approve="Medium")))
    gate.call("home_screen", {})
    for tool, arguments in (("tap", {"label": "Notes"}), ("send_to_clipboard", {"text": "x"})):
        with pytest.raises(PhysiclawError, match="approval pending"):
            gate.call(tool, arguments)
    first, second = gate.approvals()
    gate.answer(second, True)
    gate.call("send_to_clipboard", {"text": "x"})
    assert (gate.ios.clipboard, gate.ios.screen.title) == ("x", "Home")
    gate.clock.sleep(301)
    with pytest.raises(PhysiclawError, match="no such request"):
        gate.answer(first, True)
