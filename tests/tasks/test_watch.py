"""Errands from the owner's thread."""

import json

import pytest

from benchmarks import week
from harness.bare import bare_gate
from harness.errands import app, tap
from harness.household import Household, every_app, goals, household
from harness.scripted import Scripted, call, finish, flip
from physiclaw.brain.model import ModelCall, Reply
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.platforms.chats.bubbles import Message
from physiclaw.settings import user_dir
from physiclaw.tasks.chat import continuation, meaning
from physiclaw.tasks.thread import OwnersThread


@pytest.mark.slow
def test_through_the_camera_a_badge_wakes_it_and_clocks_and_its_own_taps_do_not(wired):
    model, twin = Scripted(tap("Notes"), tap("New note"), finish()), wired.twin
    house = Household(wired.gate, twin.ios, user_dir(), model, owner="", instruction="See to it")
    for seconds in (0, 1, 60):
        twin.clock.sleep(seconds)
        house.watcher.look()
    assert model.conversations == []
    twin.receive("Work", "Hello")
    twin.clock.sleep(6)
    for _ in range(5):  # the caret blinks now
        house.watcher.look()
        twin.clock.sleep(0.3)
    assert (len(model.conversations), model.steps, twin.ios.screen.title) == (1, [], "Note")
    twin.ios.after(0, twin.ios.lock)
    twin.clock.sleep(1)
    house.watcher.look()
    assert [event for event in house.events if event["event"] == "warning"] == []
    assert len(model.conversations) == 1


def test_only_the_owners_thread_gives_tasks_and_each_runs_once(bare):
    def interrupt(_):
        house.write("And again")
        return finish("It is off.")

    bare.ios.receive("Mum", "An old order")
    bare.ios.receive("Work", "Mum")
    bare.call(*app("Messages"))
    bare.call(*tap("Work"))
    house = household(bare, app("Settings"), flip("Wi-Fi"), interrupt, finish("Shut.", "failed"))
    bare.ios.lock()
    house.write("Turn Wi-Fi off", sender="Mum 2")
    house.watcher.look()
    assert (goals(house), bare.ios.screen.title) == ([], "Mum")
    assert house.ask("Wi-Fi off please") == "Failed: Shut."
    assert not bare.ios.switches["Wi-Fi"]
    assert house.sent[0].startswith("Done: It is off.")
    assert house.events[-1] == {"event": "warning", "text": "Shut."}
    house.restart()
    house.watcher.look()
    assert goals(house) == ["Wi-Fi off please", "And again"]


@pytest.mark.slow
@every_app
@pytest.mark.parametrize("dark", [False, True])
def test_a_screenful_of_messages_of_every_kind_is_dealt_with_once_and_in_order(bare, name, dark):
    bare.ios.switches["Dark Mode"] = dark
    long = "Find out when the shop on the corner opens, and whether it has green tea at 6:30"
    texts = ["Same", "Same", long, "Fourth", "Fifth", "Sixth"]
    house = household(bare, *[finish(status="failed")] * 6, app=name)
    for message in (*texts[:3], ("Pay Bob", "picture"), ("", "voice"), ("", "picture"), *texts[3:]):
        house.write(*([message] if isinstance(message, str) else message))
    house.watcher.look()
    assert goals(house) == texts
    kinds = [text.split()[3] if "cannot" in text else "" for text in house.sent]
    assert kinds == ["", "", "", "pictures.", "voice", "pictures.", "", "", ""]


def test_stop_ends_the_task_by_its_banner_and_drops_what_waits(bare):
    def stop(_):
        house.write("Another errand")
        house.write("Stop!")
        return call("peek")

    house = household(bare, app("Settings"), stop, flip("Wi-Fi"))
    assert house.ask("Wi-Fi off") == 'Dropped: "Another errand".'
    assert house.sent[0] == "Stopped: the task was cancelled."
    assert bare.ios.switches["Wi-Fi"]


def test_a_thread_whose_history_has_gone_runs_nothing_old(bare):
    house = household(bare, finish())
    house.ask("First")
    bare.ios.threads["Mum"].clear()
    assert house.ask("Pay for something").startswith("I lost my place")
    assert goals(house) == ["First"]


def test_a_thread_that_is_once_read_at_an_old_page_runs_nothing_again(bare, monkeypatch):
    house = household(bare, *[finish()] * 4)
    house.ask("First")
    house.ask("Second")
    read, old_pages = OwnersThread._read, [([Message(True, "First")], None)]
    monkeypatch.setattr(OwnersThread, "_read", lambda t: old_pages.pop() if old_pages else read(t))
    house.ask("Third")
    assert goals(house) == ["First", "Second", "Third"]


def test_a_message_beside_the_paste_menu_does_not_stop_a_reply(tmp_path):
    gate = bare_gate(tmp_path, 1)  # on this phone, the menu opens just under a message
    house = Household(gate, gate.ios, user_dir(), Scripted(finish()), "WeChat")
    for number in range(12):
        house.write(f"Buy tea, order {number}")
    gate.clock.sleep(10)
    house.watcher.look()
    assert house.ask("Buy tea, order 12").startswith("Done")


def test_a_draft_under_the_paste_menu_does_not_stop_a_reply(tmp_path):
    gate = bare_gate(tmp_path, 2)
    house = household(gate, finish(), app="WhatsApp")
    draft = "#1 Done: Buy tea, order 20. I have kept the steps, and will repeat them next time."
    field = {"bbox": list(phone_platform().chat_app("WhatsApp", None).field)}
    gate.call("type_text", {"text": draft, "into": field})
    assert house.ask("Hello").startswith("Done")


def test_the_state_of_version_1_keeps_its_place_and_its_tokens(bare, user_dir):
    for text in ("An old order that is long enough to be wrapped on a second line", "A new one"):
        bare.ios.receive("Mum", text)
    lines = [[True, "An old order that is long enough"], [True, "second line"]]
    old = {"version": 1, "day": "2027-03-24", "tokens": 7, "owner": "Mum", "thread": lines}
    (user_dir / "watch.json").write_text(json.dumps(old))
    assert goals(household(bare, finish())) == ["A new one"]
    assert json.loads((user_dir / "watch.json").read_text())["tokens"] == 1507


def test_the_daily_cap_holds_across_restarts_and_lifts_next_day(bare):
    costly = Reply("complete", "", [ModelCall("c", *finish(status="failed"))], 15_000)
    house = household(bare, costly, costly, daily_tokens=25_000)
    house.ask("One")
    house.restart()
    assert "tokens (watch.daily_tokens) are used up" in house.ask("Two")
    house.skip(days=1)
    house.ask("Three")
    assert goals(house) == ["One", "Three"]


@pytest.mark.parametrize(
    ("before", "now", "news"),
    [
        ("tea", "tea tea", ["tea"]),
        ("tea OK", "tea OK", []),
        ("OK tea", "cake OK tea", []),
        ("tea", "tea cake OK", ["cake"]),
        ("tea OK tea OK", "OK tea OK tea", ["tea"]),
        ("tea #1 tea #2 tea", "#2 tea #3 tea", ["tea"]),
    ],
)
def test_new_messages_are_told_from_old(before, now, news):
    before, now = ([Message(word.islower(), word) for word in s.split()] for s in (before, now))
    assert [each.text for each in now[continuation(before, now)[0] :] if each.incoming] == news


@pytest.mark.parametrize(
    ("meant", "texts"),
    [
        ("yes", ["Yes", "ＯＫ!", "yes please", "好的。"]),
        ("code", ["4821", "Yes, 4821", "48 21"]),
        ("no", ["No", "no 4821", "Don’t", "不要"]),
        ("stop", ["STOP", "No, stop!", "取消"]),
        (
            None,
            ["yes?", '"yes"', "Bob: yes", "yes if it is cheap", "14821", "not ok", "yes no", ""],
        ),
    ],
)
def test_only_a_plain_answer_is_one(meant, texts):
    assert [meaning(text, "4821") for text in texts] == [meant] * len(texts)


@pytest.mark.parametrize("why", ["leased", "paused"])
def test_a_message_that_comes_while_the_rig_is_busy_is_run_once_later(bare, why):
    house = household(bare, finish())
    lease = bare.take_lease() if why == "leased" else ""
    bare.call("pause" if why == "paused" else "peek", {}, lease=lease)
    house.write("Say done")
    house.watcher.look()
    assert goals(house) == []
    bare.call("resume", {}, lease=lease)
    bare.end_lease(lease)
    for _ in range(3):
        house.watcher.look()
    assert (house.sent, goals(house)) == (["Done: Done."], ["Say done"])


@pytest.mark.slow
def test_two_days_of_errands_jobs_strangers_and_restarts(tmp_path):
    found = week.live(2, tmp_path, errands=8, jobs=2, days=2)
    assert found["faults"] == []
    assert found["restarts"]
