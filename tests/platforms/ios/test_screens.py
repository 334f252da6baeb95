"""Real screens of iOS, as screenshots and through the twin's camera."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.rigs import screen_parser
from physiclaw import PhysiclawError
from physiclaw.listing import Box, Element, Listing, ScreenPoint, chat_field
from physiclaw.platforms.chats.apps import title
from physiclaw.platforms.ios.assistive_touch import find_button
from physiclaw.platforms.ios.chat_apps import MESSAGES
from physiclaw.platforms.ios.dock import find_dock
from physiclaw.platforms.ios.screens import recognised
from physiclaw.platforms.ios.words import prompt_advice
from physiclaw.platforms.pin_pad import passcode_keys
from physiclaw.sim.ios.system import Still
from physiclaw.vision.pictures import is_dim, read_picture

KINDS = {"home": "home", "lock": "lock", "alert": "alert", "keyboard": "keyboard"}
KINDS["messages"] = "keyboard"
# The middles of H, E, L and O on a picture of 314 × 677. They are model-labelled.
HELLO = {
    "keyboard_azerty_ios26": [(172, 520), (79, 480), (264, 520), (264, 480)],
    "keyboard_letters_ios18": [(188, 516), (78, 474), (282, 516), (266, 474)],
    "keyboard_letters_ios26": [(187, 510), (81, 467), (279, 510), (264, 467)],
    "keyboard_safari_ios26": [(187, 524), (81, 485), (279, 524), (264, 485)],
    "messages_compose_grey_arrow": [(188, 515), (79, 473), (282, 515), (266, 473)],
}


def real(shared, name):
    return read_picture(shared / "screens" / "ios" / f"{name}.webp")


def as_screenshot(picture):
    return recognised(screen_parser().see(picture).listing, picture)


def show(wired, picture):
    ios = wired.twin.ios
    ios.after(0, lambda: setattr(ios, "stack", [Still(ios, picture)]))
    wired.twin.clock.sleep(2)
    ios.touches.clear()
    return wired.gate.call("peek", {})


def text(label, x, y):
    return Element(0, "text", label, Box(x - 0.02, y - 0.01, x + 0.02, y + 0.01), 1)


@pytest.mark.slow
def test_each_system_screen_is_known_as_a_screenshot_and_through_the_camera(shared, wired):
    names = sorted(path.stem for path in shared.glob("screens/ios/*"))
    wanted = {name: KINDS.get(name.split("_")[0]) for name in names}
    assert len(wanted) >= 16
    assert {name: as_screenshot(real(shared, name)).screen for name in names} == wanted
    assert {name: show(wired, real(shared, name)).screen for name in names} == wanted


@pytest.mark.slow
def test_no_apps_screen_is_taken_for_the_lock_screen_or_for_home(shared):
    for folder in ("truth", "camera", "plain"):
        for path in shared.glob(f"screens/{folder}/*.[pwj][nep]*"):
            found = as_screenshot(read_picture(path)).screen
            assert found not in ("lock", "passcode", "switcher"), path
            assert (found == "home") == path.name.startswith("home"), path


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lock_screen_ios26", "lock_screen_media_ios26"])
def test_an_always_on_display_counts_as_asleep(shared, wired, name):
    for brightness, asleep in ((1, False), (0.3, True)):
        show(wired, (real(shared, name) * brightness).astype("B"))
        assert wired.body.is_dark() == asleep
    assert not is_dim(real(shared, "messages_compose_grey_arrow"))


@pytest.mark.slow
@pytest.mark.parametrize("name", HELLO)
def test_the_keys_for_hello_are_hit_on_each_real_keyboard(shared, wired, name):
    show(wired, real(shared, name))
    wired.gate.call("type_text", {"text": "hello", "method": "keys"})
    misses = (
        np.array(wired.twin.ios.touches[-5:]) * (314, 677) - np.array(HELLO[name])[[0, 1, 2, 2, 3]]
    )
    assert (np.abs(misses) < (9, 12)).all(), misses


@pytest.mark.slow
def test_send_refuses_a_real_grey_arrow_and_lands_on_it_once_it_is_blue(shared, wired):
    picture = real(shared, "messages_compose_grey_arrow")
    show(wired, picture)
    with pytest.raises(PhysiclawError, match="send icon is disabled"):
        wired.gate.call("tap", {"label": "Send"})
    assert wired.twin.ios.touches == []
    # No real blue arrow may be shared, so this one is coloured in.
    height, width = picture.shape[:2]
    ys, xs = np.ogrid[:height, :width]
    disc = np.hypot(xs - 0.914 * width, ys - 0.630 * height) < 0.032 * width
    picture[disc] = np.where(picture[disc][:, :1] < 45, (255, 255, 255), (255, 132, 10))
    show(wired, picture)
    wired.gate.call("tap", {"label": "Send"})
    assert wired.twin.ios.touches == [pytest.approx((0.914, 0.630), abs=0.015)]


@pytest.mark.slow
def test_the_real_question_about_pasting_says_what_to_set(shared, wired):
    assert "Paste from Other Apps" in show(wired, real(shared, "alert_allow_paste_ios26")).text
    assert not prompt_advice(as_screenshot(real(shared, "alert_location_ios26")))


def test_nothing_on_a_real_screen_draws_a_press_away_from_the_buttons_usual_place(shared):
    usual = ScreenPoint(0.1, 0.485)
    for path in shared.glob("screens/ios/*"):
        assert find_button(read_picture(path), usual) in (None, usual), path


@pytest.mark.parametrize("y", [0.09, 0.131, 0.145])
def test_a_threads_title_is_found_under_its_avatar_and_a_bubble_is_no_title(y):
    thread = Listing.of([text("M", 0.5, y - 0.03), text("Mum >", 0.5, y), text("Dad", 0.5, 0.19)])
    assert title(thread, "Mum", MESSAGES).label == "Mum >"
    assert not title(thread, "Dad", MESSAGES)


def test_a_title_is_told_from_the_bubbles_that_pass_behind_it():
    def thread(label, left, right):
        scraps = [Element(0, "text", "pon", Box(0.432, 0.065, 0.454, 0.091), 1)]
        return Listing.of([*scraps, Element(0, "text", label, Box(left, 0.132, right, 0.168), 1)])

    assert title(thread("Boop  ded't", 0.426, 0.704), "Boop", MESSAGES)
    assert not title(thread("Boop  X", 0.41, 0.59), "Boop", MESSAGES)


def pad(order, across=0.26, down=0.114, top=0.38):
    cells = [(number % 3 - 1 + (number == 9), number // 3) for number in range(10)]
    return {d: (0.5 + across * x, top + down * y) for d, (x, y) in zip(order, cells, strict=True)}


@given(st.sets(st.sampled_from("1234567890")), st.floats(0.22, 0.3), st.floats(0.1, 0.13))
def test_the_passcodes_grid_follows_from_a_few_keys_or_is_refused(read, across, down):
    true, letters = pad("1234567890", across, down), {"2": "2 ABC", "9": "9WXYZ"}
    keys = passcode_keys(Listing.of([text(letters.get(d, d), *true[d]) for d in read]))
    assert keys or len(read) < 5
    assert all(keys[d] == pytest.approx(true[d], abs=0.002) for d in keys)


@given(st.permutations("1234567890"))
def test_a_shuffled_pad_gives_no_grid(order):
    keys = passcode_keys(Listing.of([text(d, *at) for d, at in pad(order).items()]))
    assert bool(keys) == ("".join(order) == "1234567890")


@pytest.mark.parametrize("label", ["iMessage", "IMessage", "+iMessage信息", "Text Message • SMS"])
def test_the_field_of_a_thread_is_found_though_its_plus_was_missed(label):
    assert chat_field.empty_field(Listing.of([text(label, 0.2, 0.93)]), "Message")
    assert not chat_field.empty_field(Listing.of([text(label, 0.5, 0.17)]), "Message")


@pytest.mark.parametrize("period_pt", [11, 17, 23, 31, 46])
def test_moire_on_a_blank_page_is_no_dock(period_pt):
    ys, xs = np.indices((852, 393))
    waves = 205 + 12 * (np.sin(2 * np.pi * xs / period_pt) + np.sin(2 * np.pi * ys / period_pt))
    assert find_dock(np.dstack([waves] * 3).astype(np.float32)) == []
