"""What iOS does that an owner meets on the first day, on the twin."""

from dataclasses import replace

import pytest

from benchmarks import first_day
from harness.bare import bare_gate
from harness.rigs import caller, launch, twin_rig, without_perception
from harness.screens import Buttons
from physiclaw import PhysiclawError
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.phone.phone import Phone
from physiclaw.settings import Settings
from physiclaw.sim.ios.home import Switcher
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.spec import HANDSETS
from physiclaw.vision.parser import ScreenParser


def change(wired, **software):
    ios = wired.twin.ios
    ios.software = replace(ios.software, **software)
    return ios


def in_a_thread(wired):
    launch(wired, "Messages")
    wired.gate.call("tap", {"label": "Mum"})
    return wired.twin.ios.screen.field


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "language", "starts"),
    [(1, "en", ("home", "switcher", "locked")), (2, "zh", ("app", "spotlight"))],
)
def test_the_readmes_example_passes_wherever_the_phone_was_left(seed, language, starts):
    assert first_day.failures(seed, language, starts) == {}


def test_home_screen_never_ends_in_the_switcher(bare):
    bare.call("open_app", {"name": "Notes"})
    for gestures in (1, 0):
        assert bare.call("home_screen", {}).gestures == gestures
    bare.call("swipe", {"bbox": [0.4, 0.96, 0.6, 0.98], "direction": "up", "size": "l"})
    assert bare.ios.screen.title == "App Switcher"
    assert (bare.call("home_screen", {}).screen, list(bare.ios.running)) == ("home", ["Notes"])


@pytest.mark.slow
def test_force_quit_with_two_apps_open_closes_one_and_goes_home(wired):
    for name in ("Notes", "Settings"):
        launch(wired, name)
    assert wired.gate.call("force_quit", {}).screen == "home"
    assert list(wired.twin.ios.running) == ["Notes"]


def test_a_switcher_that_is_not_recognised_is_left_all_the_same(bare, monkeypatch):
    monkeypatch.setattr(Switcher, "kind", None)
    for name in ("Notes", "Settings"):
        bare.call("open_app", {"name": name})
    with pytest.raises(PhysiclawError, match="no app was closed"):
        bare.call("force_quit", {})
    assert bare.ios.screen.title == "Home"


def test_a_page_that_ignores_the_swipe_home_is_not_tapped_where_it_has_a_button(bare):
    page = Buttons(bare.ios, ("Play", 0.5, 0.93))
    bare.ios._goes_home = lambda *_: False
    with pytest.raises(PhysiclawError, match="did not come"):
        bare.call("home_screen", {})
    assert page.pressed == []


def test_force_quit_at_home_closes_nothing(bare):
    bare.call("open_app", {"name": "Notes"})
    bare.call("home_screen", {})
    assert (bare.call("force_quit", {}).gestures, list(bare.ios.running)) == (0, ["Notes"])


@pytest.mark.parametrize("seed", [0, 1])
def test_open_app_takes_the_app_and_not_the_web_or_the_last_query(tmp_path, seed):
    gate = bare_gate(tmp_path, seed)
    gate.ios.spotlight_query = "Notes"
    gate.call("open_app", {"name": "Weather"})
    assert (gate.ios.screen.title, gate.ios.spotlight_query) == ("Weather", "Weather")
    with pytest.raises(PhysiclawError, match="neither the home screen nor Spotlight"):
        gate.call("open_app", {"name": "Bank"})
    assert gate.ios.screen.title == "Spotlight"


def test_an_app_that_does_not_open_is_not_said_to_have(bare):
    bare.ios.launch = lambda _: None
    bare.ios.refresh()
    with pytest.raises(PhysiclawError, match="did not open"):
        bare.call("open_app", {"name": "Notes"})


def test_a_locked_phone_is_told_apart_before_any_swipe(bare):
    bare.ios.lock()
    bare.ios.receive("Mum", "Hello")
    with pytest.raises(PhysiclawError, match="is locked"):
        bare.call("open_app", {"name": "Notes"})
    assert bare.ios.touches == []


@pytest.mark.slow
def test_an_always_on_lock_screen_with_album_art_is_unlocked(wired):
    ios = change(wired, always_on=True, album_art=True)
    ios.after(0, ios.lock)
    wired.twin.clock.sleep(3)
    assert wired.gate.call("unlock_phone", {}).outcome == "unlocked"
    assert (ios.lock_screen, ios.wrong_passcodes) == (None, 0)


@pytest.mark.slow
@pytest.mark.parametrize("version", [18, 26])
def test_keys_type_capitals_digits_signs_and_spaces(wired, version):
    change(wired, version=version)
    field = in_a_thread(wired)
    typing = {"text": "Hi 5! OK", "into": {"label": "Message"}, "method": "keys"}
    wired.gate.call("type_text", typing)
    assert field.text == "Hi 5! OK"


def test_a_character_with_no_key_types_nothing(unread):
    field = in_a_thread(unread)
    with pytest.raises(PhysiclawError, match="nothing was typed"):
        caller(unread)("type_text", text="ok é", into={"label": "Message"}, method="keys")
    assert field.text == ""


def test_each_prompt_of_a_first_use_is_left_to_the_owner_with_what_to_set(unread):
    ios, field, call = change(unread, first_use=True), in_a_thread(unread), caller(unread)
    for advice in ("Tap Always Allow", "Paste from Other Apps"):
        with pytest.raises(PhysiclawError) as stopped:
            call("type_text", text="Hello", into={"label": "Message"})
        assert (advice in stopped.value.recovery, field.text) == (True, "")
        ios.after(0, lambda: ios.answer(True))
        unread.twin.clock.sleep(2)
    assert field.text == "Hello"


def test_a_fetch_of_30_s_is_waited_for(unread):
    change(unread, fetch_s=30)
    field, start = in_a_thread(unread), unread.twin.clock.now()
    caller(unread)("type_text", text="Hello", into={"label": "Message"})
    assert (field.text, unread.twin.clock.now() - start < 60) == ("Hello", True)


def test_a_new_profile_keeps_the_button_off_the_switches_and_above_the_keyboard(wired):
    button = wired.rig.tracker.profile.button_box
    assert button.right < 0.2
    assert button.bottom < 0.53


@pytest.mark.slow
def test_the_button_is_found_where_a_hand_or_the_keyboard_has_put_it(wired):
    ios, field = wired.twin.ios, in_a_thread(wired)
    ios.button = complex(ios.handset.width_pt - 39, 0.8 * ios.handset.height_pt)
    caller(wired)("type_text", text="Hello", into={"label": "Message"})
    assert (field.text, ios.button_now != ios.button) == ("Hello", True)
    ios.button, touches = complex(-100, 300), len(ios.touches)
    wired.twin.clock.sleep(0.3)
    with pytest.raises(PhysiclawError, match="AssistiveTouch cannot be seen"):
        caller(wired)("screenshot")
    assert len(ios.touches) == touches


@pytest.mark.slow
def test_a_switch_is_scrolled_out_from_under_the_button(wired):
    ios, flipped = wired.twin.ios, []
    names = [f"Option {number}" for number in range(30)]

    def rows():
        return [Row(n, lambda n=n: flipped.append(n), switch=n in flipped) for n in names]

    ios.after(0, lambda: setattr(ios, "stack", [Table(ios, "Options", rows)]))
    wired.twin.clock.sleep(1)
    row = wired.gate.call("peek", {}).listing.find("Option 4").bbox
    ios.button = complex(ios.handset.width_pt - 39, row.y * ios.handset.height_pt)
    wired.twin.clock.sleep(0.3)
    assert "was scrolled" in caller(wired)("tap", switch="Option 4", state="on")
    assert flipped == ["Option 4"]


@pytest.mark.slow
def test_a_phone_with_a_home_button_is_told_so_and_nothing_is_pressed():
    small = replace(HANDSETS[0], width_pt=375, height_pt=667, corner_pt=0, cutout=(-1, 0, 0))
    with twin_rig(0, handset=small) as wired:
        gate, touches = without_perception(wired).gate, len(wired.twin.ios.touches)
        for tool in ("home_screen", "force_quit", "unlock_phone", "open_app"):
            with pytest.raises(PhysiclawError, match="Home button"):
                gate.call(tool, {"name": "Notes"} if tool == "open_app" else {})
        assert len(wired.twin.ios.touches) == touches


@pytest.mark.slow
def test_an_app_is_opened_through_spotlight_with_no_icon_model(wired):
    plain = ScreenParser(None)
    gate = Gate(
        Phone(wired.rig, lambda: plain),
        phone_platform(),
        wired.rig.clock,
        wired.rig.folder,
        Settings(),
        {},
    )
    gate.call("open_app", {"name": "Weather"})
    assert wired.twin.ios.screen.title == "Weather"
