from datetime import date

import pytest

from benchmarks.bare import bare_gate
from benchmarks.errands import app, tap
from benchmarks.scripted import Scripted, call, finish, flip
from physiclaw.brain.model import Call, Reply
from physiclaw.control.contract import Contract
from physiclaw.settings import WatchSettings, user_dir
from physiclaw.tasks.chat import Line, unread
from physiclaw.tasks.watch import Watcher
from tests.agents import agent_for

REPLY = call("type_text", text="Done", into={"label": "Message"}), tap("Send"), finish()


def watcher_for(model, gate, today=date.today, **settings):
    events = []
    settings, terms = WatchSettings(**settings), Contract(goal="See to it")
    watcher = Watcher(agent_for(model), gate, settings, terms, events.append, user_dir(), today)
    watcher.events = events
    return watcher


@pytest.mark.slow
def test_through_the_camera_a_badge_wakes_it_and_clocks_and_its_own_taps_do_not(wired):
    model, twin = Scripted(tap("Notes"), tap("New note"), finish()), wired.twin
    watcher = watcher_for(model, wired.gate)
    for seconds in (0, 1, 60):
        twin.clock.sleep(seconds)
        watcher.look()
    assert model.conversations == []
    twin.receive("Work", "Hello")
    twin.clock.sleep(1)
    for _ in range(5):  # the caret blinks now
        watcher.look()
        twin.clock.sleep(0.3)
    assert (len(model.conversations), model.steps, twin.ios.screen.title) == (1, [], "Note")

    twin.ios.after(0, twin.ios.lock)
    twin.clock.sleep(1)
    watcher.look()
    assert [event for event in watcher.events if event["event"] == "warning"] == []
    assert len(model.conversations) == 1


@pytest.mark.slow
def test_through_the_camera_the_owner_writes_to_a_locked_phone_and_gets_a_reply(wired):
    model, twin, ios = Scripted(*REPLY), wired.twin, wired.twin.ios
    twin.receive("Mum", "An old order")
    watcher = watcher_for(model, wired.gate, owner="Mum")
    watcher.look()
    for event in (ios.lock, lambda: ios.receive("Mum", "Say done")):
        ios.after(0, event)
        twin.clock.sleep(1)
        watcher.look()
    watcher.look()
    assert (ios.messages["Mum"], len(model.conversations)) == (["Done"], 1)
    assert '"Mum": "Say done"' in model.heard[0].text


def test_only_the_owners_thread_gives_tasks_and_each_runs_once(bare, tmp_path):
    def interrupt(_):
        ios.receive("Mum", "And again")
        return app("Messages")

    ios, model = bare.ios, Scripted(app("Settings"), flip("Wi-Fi"), interrupt, *REPLY, *REPLY)
    ios.receive("Work", "Mum")
    bare.call(*app("Messages"))
    bare.call(*tap("Work"))
    watcher = watcher_for(model, bare, owner="Mum")
    watcher.look()
    ios.lock()
    ios.receive("Mum 2", "Turn Wi-Fi off")
    watcher.look()
    assert (model.conversations, ios.screen.title) == ([], "Mum")

    ios.receive("Mum", "Wi-Fi off please")
    watcher.look()
    assert (ios.switches["Wi-Fi"], ios.messages["Mum"]) == (False, ["Done", "Done"])
    watcher_for(model, bare, owner="Mum").look()  # a restart
    assert len(model.conversations) == 2


def test_a_question_is_sent_in_the_thread_and_a_failure_gives_its_reason(bare):
    asking = call("type_text", text="Which tea?", into={"label": "Message"}), tap("Send")
    model = Scripted(
        call("ask_owner", question="Which tea?"), *asking, finish("Which tea?", "needs_help"),
        finish("The shop is shut", "failed"),
    )  # fmt: skip
    watcher = watcher_for(model, bare, owner="Mum")
    watcher.look()
    for message in ("Buy tea", "Green"):
        bare.ios.receive("Mum", message)
        watcher.look()
    assert "send the question in their thread" in model.heard[1].text
    assert bare.ios.messages["Mum"] == ["Which tea?"]
    assert watcher.events[-1] == {"event": "warning", "text": "The shop is shut"}


def test_the_daily_cap_holds_across_restarts_and_lifts_next_day(tmp_path):
    gate, costly = (
        bare_gate(tmp_path),
        Reply("complete", "", [Call("c", *finish(status="failed"))], 15_000),
    )
    model = Scripted(costly, costly)
    for day, runs in ((1, 1), (1, 1), (2, 2)):
        watcher = watcher_for(model, gate, lambda day=day: date(2027, 1, day), daily_tokens=20_000)
        watcher.look()
        gate.call("open_app", {"name": "Settings" if gate.ios.screen.title == "Notes" else "Notes"})
        watcher.look()
        assert len(model.conversations) == runs


@pytest.mark.parametrize(
    ("before", "now", "news"),
    [
        ("tea", "tea tea", ["tea"]),
        ("tea OK", "tea OK", []),
        ("OK tea", "cake OK tea", []),
        ("tea", "tea cake OK", ["cake"]),
        ("tea OK tea OK", "OK tea OK tea", ["tea"]),
        ("gone", "cake OK jam", ["jam"]),
    ],
)
def test_new_lines_are_told_from_old(before, now, news):
    before, now = ([Line(word.islower(), word) for word in side.split()] for side in (before, now))
    assert unread(before, now) == news


@pytest.mark.parametrize("why", ["leased", "paused"])
def test_a_message_that_comes_while_the_rig_is_busy_is_run_once_later(bare, why):
    watcher = watcher_for(model := Scripted(*REPLY), bare, owner="Mum")
    watcher.look()
    lease = bare.take_lease() if why == "leased" else ""
    bare.call("pause" if why == "paused" else "peek", {}, lease=lease)
    bare.ios.receive("Mum", "Say done")
    watcher.look()
    assert model.conversations == []
    bare.call("resume", {}, lease=lease)
    bare.end_lease(lease)
    for _ in range(3):
        watcher.look()
    assert (bare.ios.messages["Mum"], len(model.conversations)) == (["Done"], 1)
