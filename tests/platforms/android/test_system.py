"""Getting about the twin's sketch of Android, and typing on it."""

import string
from dataclasses import replace

import pytest

from harness.bare import bare_gate
from harness.rigs import caller, twin_rig
from physiclaw import Box, Element, Listing, PhysiclawError
from physiclaw.bridge.page import Page, PagePoint, PageSize
from physiclaw.calibration.board_fit import place_page_by_touches
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.clock import Clock
from physiclaw.sim.android.keyboard import _CORRECTIONS
from physiclaw.sim.android.launcher import Recents
from physiclaw.sim.android.phone import Android
from physiclaw.sim.ios.canvas import Canvas

both_bars = pytest.mark.parametrize("three_buttons", [False, True], ids=["gestures", "buttons"])


def android(folder, **software):
    return bare_gate(folder, platform="android", **software)


def in_a_note(folder, **software):
    gate = android(folder, **software)
    gate.ios.launch("Notes")
    gate.ios.refresh()
    gate.call("tap", {"label": "新建备忘录" if software.get("language") else "New note"})
    return gate, gate.ios.screen.field


@both_bars
def test_apps_are_found_on_a_page_in_the_drawer_and_by_search_and_left(tmp_path, three_buttons):
    gate = android(tmp_path, three_buttons=three_buttons)
    for name in ("Music", "Notes", "Files", "Weather"):
        gate.call("open_app", {"name": name.lower()})
        assert gate.ios.screen.title == name
    gate.call("force_quit", {})
    assert (gate.ios.screen.title, list(gate.ios.running)) == ("Home", ["Music", "Notes", "Files"])
    gate.call("open_app", {"name": "Settings"})
    gate.call("tap", {"label": "Display"})
    gate.call("go_back", {})
    assert gate.ios.screen.title == "Settings"
    with pytest.raises(PhysiclawError, match="neither the launcher nor its search"):
        gate.call("open_app", {"name": "Chess"})


def test_where_recents_shows_the_app_before_in_the_middle_that_one_stays(tmp_path, monkeypatch):
    def with_the_one_before_last(self, phone, begin=Recents.__init__):
        begin(self, phone)
        before = list(phone.running)[-2]
        phone.running[before] = phone.running.pop(before)

    monkeypatch.setattr(Recents, "__init__", with_the_one_before_last)
    gate = android(tmp_path)
    for name in ("Notes", "Settings"):
        gate.call("open_app", {"name": name})
    gate.call("force_quit", {})
    assert list(gate.ios.running) == ["Notes"]


def test_an_app_that_passes_for_the_launcher_is_closed_and_the_launcher_is_not(
    tmp_path, monkeypatch
):
    true = Android.kind.fget
    kind = property(lambda self: true(self) or "home")
    monkeypatch.setattr(Android, "kind", kind)
    gate = android(tmp_path)
    for name in ("Notes", "Settings"):
        gate.ios.launch(name)
    gate.ios.refresh()
    assert "swiped the app away" in gate.call("force_quit", {}).text
    assert "no app was in front" in gate.call("force_quit", {}).text
    assert list(gate.ios.running) == ["Notes"]


def test_a_lock_screen_that_is_not_recognised_is_not_called_unlocked(tmp_path, monkeypatch):
    monkeypatch.setattr(Android, "kind", None)
    gate = android(tmp_path)
    gate.ios.lock()
    gate.ios.refresh()
    assert "no status bar shows" in gate.call("unlock_phone", {}).text


def test_a_card_that_stays_is_not_reported_as_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(Recents, "swiped", lambda *_: None)
    gate = android(tmp_path)
    gate.call("open_app", {"name": "Notes"})
    with pytest.raises(PhysiclawError, match="not seen to close"):
        gate.call("force_quit", {})
    assert gate.ios.screen.title == "Home"


@both_bars
def test_a_pin_is_entered_and_a_pattern_is_refused(tmp_path, three_buttons):
    gate = android(tmp_path / "pin", three_buttons=three_buttons, always_on=three_buttons)
    gate.ios.lock()
    gate.ios.refresh()
    gate.call("unlock_phone", {})
    assert (gate.ios.lock_screen, gate.ios.wrong_passcodes) == (None, 0)
    gate = android(tmp_path / "pattern", three_buttons=three_buttons, pattern_lock=True)
    gate.ios.lock()
    gate.ios.refresh()
    with pytest.raises(PhysiclawError, match="only a PIN"):
        gate.call("unlock_phone", {})


@pytest.mark.parametrize(
    "text", [string.punctuation, "Jack, 1 Wow. SOS 7890 quiz", "你好世界", "Tea 2杯, ok"]
)
def test_text_is_typed_by_keys(tmp_path, text):
    gate, field = in_a_note(tmp_path)
    assert ": verified" in gate.call("type_text", {"text": text}).text
    assert field.text == text


def test_english_is_typed_when_the_keyboard_is_in_pinyin_and_does_not_say_so(tmp_path):
    gate, field = in_a_note(tmp_path)
    field._keyboard._is_pinyin, peek = True, gate.phone.peek
    looks = iter([True])

    def first_look_misses_the_language():
        listing = peek()
        if next(looks, False):
            return listing.of(e for e in listing.elements if e.label != "中")
        return listing

    gate.ios.refresh()
    gate.phone.peek = first_look_misses_the_language
    gate.call("type_text", {"text": "are"})
    assert field.text == "are"


def test_chinese_is_spelt_word_by_word_since_a_character_may_not_be_offered_alone(
    tmp_path, monkeypatch
):
    words = {"wo": ["我"], "wokai": ["我开"], "kaishi": ["开始"], "a": ["啊", "阿"]}
    monkeypatch.setattr("physiclaw.sim.android.keyboard._dictionary", lambda: words)
    gate, field = in_a_note(tmp_path)
    gate.call("type_text", {"text": "我开始"})
    assert field.text == "我开始"


def test_a_keyboard_is_closed_by_its_own_arrow_if_it_has_one(tmp_path):
    gate, _ = in_a_note(tmp_path)
    arrow = Element(0, "icon", "", Box(0.9, 0.66, 0.96, 0.68), 0.9, name="down")
    listing = Listing.of([*gate.phone.peek().elements, arrow])
    assert phone_platform("android").keyboard_closer(listing, None).name == "down"


def test_what_autocorrect_changed_is_not_verified(tmp_path):
    gate, field = in_a_note(tmp_path)
    said = gate.call("type_text", {"text": "teh end"}).text
    assert (field.text, "mismatch" in said) == ("the end", True)


@pytest.mark.parametrize("text", ["café", "one\ntwo", "ok 👍", "x" * 200, "A1" * 30])
def test_text_that_cannot_be_typed_is_refused_before_any_key(tmp_path, text):
    gate, _ = in_a_note(tmp_path)
    gate.ios.touches.clear()
    with pytest.raises(PhysiclawError, match="nothing was typed"):
        gate.call("type_text", {"text": text})
    assert not gate.ios.touches


def test_a_sign_that_the_keyboard_lacks_leaves_the_field_as_it_was(tmp_path):
    gate, field = in_a_note(tmp_path)
    gate.call("type_text", {"text": "keep"})
    with pytest.raises(PhysiclawError, match="0 characters were typed"):
        gate.call("type_text", {"text": "ab？", "clear": True})
    assert (field.text, field.selected) == ("keep", False)


def test_a_key_that_only_resembles_the_sign_is_passed_over(tmp_path):
    gate, field = in_a_note(tmp_path)
    read = gate.phone.read_keys
    gate.phone.read_keys = lambda row: [
        replace(key, label=".", conf=0.6) if key.label == "•" else key for key in read(row)
    ]
    gate.call("type_text", {"text": "~."})
    assert field.text == "~."


def test_a_full_field_loses_nothing_to_the_letter_that_is_tried(tmp_path):
    gate, field = in_a_note(tmp_path)
    gate.call("type_text", {"text": "full"})
    field._keyboard._press = lambda key: key == "Backspace" and field._press(key)
    with pytest.raises(PhysiclawError, match="not seen to take a letter"):
        gate.call("type_text", {"text": "more"})
    assert field.text == "full"


def test_with_no_pinyin_the_field_is_not_cleared_for_chinese(tmp_path):
    gate, field = in_a_note(tmp_path)
    gate.call("type_text", {"text": "keep me"})
    field._keyboard._change_language = lambda: None
    with pytest.raises(PhysiclawError, match="no pinyin"):
        gate.call("type_text", {"text": "你好", "clear": True})
    assert field.text == "keep me"


def test_no_key_is_pressed_once_the_keyboard_has_gone(tmp_path):
    gate, field = in_a_note(tmp_path)
    field._keyboard._press = lambda _: setattr(field, "focused", False)
    field._keyboard._change_language = lambda: None
    gate.ios.touches.clear()
    with pytest.raises(PhysiclawError):
        gate.call("type_text", {"text": "abcdef"})
    assert len(gate.ios.touches) == 1


@pytest.mark.parametrize("text", ["pack my box with five jugs", "你好世界" * 3])
def test_typing_that_runs_out_of_time_says_how_far_it_got(tmp_path, monkeypatch, text):
    gate, field = in_a_note(tmp_path)
    act = gate.phone.act

    def slowly(*motion, **how):
        gate.clock.sleep(9)
        return act(*motion, **how)

    monkeypatch.setattr(gate.phone, "act", slowly)
    with pytest.raises(PhysiclawError, match="ran out of time") as caught:
        gate.call("type_text", {"text": text})
    assert text.startswith(field.text)
    assert 0 < len(field.text) < len(text)
    assert f"; {len(field.text)} characters were typed" in caught.value.reason


def test_a_keyboard_that_always_shows_capitals_types_both_cases(tmp_path, monkeypatch):
    def in_capitals(self, x, y, words, size=17, *rest, draw=Canvas.text, **more):
        return draw(self, x, y, words.upper() if size == 22 else words, size, *rest, **more)

    monkeypatch.setattr(Canvas, "text", in_capitals)
    gate, field = in_a_note(tmp_path)
    field._insert("1")  # Shift is off after that, as in a password's field
    gate.call("type_text", {"text": "hunTer"})
    assert field.text == "1hunTer"


def test_a_word_that_autocorrect_split_is_not_verified(tmp_path, monkeypatch):
    monkeypatch.setitem(_CORRECTIONS, "alot", "a lot")
    gate, field = in_a_note(tmp_path)
    said = gate.call("type_text", {"text": "thanks alot now"}).text
    assert (field.text, ": partial" in said) == ("thanks a lot now", True)


def test_a_field_with_no_menu_is_cleared_by_backspace(tmp_path, monkeypatch):
    monkeypatch.setattr("physiclaw.sim.ios.typing.draw_edit_menu", lambda *_: None)
    gate, field = in_a_note(tmp_path)
    gate.call("type_text", {"text": "old words"})
    gate.call("type_text", {"text": "new", "clear": True, "close_keyboard": True})
    assert (field.text, field.focused) == ("new", False)


def test_the_owners_thread_says_that_it_needs_an_iphone():
    with pytest.raises(PhysiclawError, match="only on an iPhone"):
        phone_platform("android").chat_app("Messages", 0.1)


def test_a_browser_that_does_not_know_where_its_page_lies_is_refused():
    page, size = Page(Clock()), PageSize(width=360, height=680, scale=3)
    touches = [PagePoint(x, y) for x in (70, 290) for y in (30, 640)]
    page.on_screen.extend((at, (at.x / 360, (at.y + 96) / 800)) for at in touches)
    assert place_page_by_touches(page, size)([(0, 0)])[0] == pytest.approx((0, 0.12), abs=1e-6)
    page.on_screen.extend((at, (at.x / 360, at.y / 800)) for at in touches * 2)
    with pytest.raises(PhysiclawError, match="does not say where"):
        place_page_by_touches(page, size)


@pytest.mark.slow
def test_a_rig_is_calibrated_with_no_screenshot_and_types_through_its_camera():
    with twin_rig(1, platform="android") as wired:
        call, phone = caller(wired), wired.twin.ios
        handset = phone.handset
        true_mm = handset.width_pt * handset.mm_per_pt, handset.height_pt * handset.mm_per_pt
        assert wired.rig.tracker.profile.screen_mm == pytest.approx(true_mm, abs=0.8)
        assert "screenshot" not in {spec.name for spec in wired.gate.offered()}
        call("open_app", name="Notes")
        call("tap", label="New note")
        call("type_text", text="W{4}: 好")
        assert phone.screen.field.text == "W{4}: 好"
        call("force_quit")
        assert (phone.screen.title, phone.running) == ("Home", {})
