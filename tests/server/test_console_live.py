"""Live, Runs, Flows and Jobs, off the straight path."""

import errno
import os
import random
import threading
from contextlib import suppress

import httpx2
import pytest
from playwright.sync_api import Error, expect

from benchmarks.web.packages import package
from harness.agents import agent_for, flow_of, task_for
from harness.browsers import click_row, console, press, row, start_task, visit
from harness.commands import run
from harness.errands import app, tap
from harness.model_server import model_server
from harness.screens import Buttons
from harness.scripted import Scripted, call, finish
from physiclaw.flows.running import run_flow
from physiclaw.journal.history import RunHistory
from physiclaw.journal.log import Journal
from physiclaw.settings import load_settings
from physiclaw.tasks.agent import Agent

pytestmark = pytest.mark.slow
FLOW = "inputs: {app: }\nsteps:\n- open_app: ${app}\n- {expect: General, timeout_s: 0}\n"


def report(page):
    return expect(page.locator("#report"))


@pytest.mark.parametrize("first", ["a reload", "many looks", "the token"])
def test_an_approval_presses_once_whatever_came_first(browser, bare, first):
    shop = Buttons(bare.ios, "Total $5.00", "Pay")
    with console(browser, bare, owner=first != "the token") as (page, server):
        click_row(page, "Pay")
        report(page).to_contain_text("waits for your approval")
        if first == "the token":
            page.locator("#token").fill("owner")
            press(page, "Unlock")
        for _ in range(12 * (first == "many looks")):
            server.gate.call("peek", {})
        page.reload()
        press(page, "Approve")
        report(page).to_contain_text('Tapped "Pay"')
        assert shop.pressed == ["Pay"]
        visit(page, "Runs")
        expect(page.locator("#run-steps > li")).to_have_count(1)
        expect(page.locator("#run-steps .tag")).to_have_text("approved")
        expect(page.locator("#run-steps .bad")).to_have_count(0)


def test_the_page_says_why_an_approval_pressed_nothing_and_a_refusal_can_be_undone(browser, bare):
    shop = Buttons(bare.ios, "Total $5.00", "Pay", "Help")
    with console(browser, bare) as (page, server):
        click_row(page, "Pay")
        report(page).to_contain_text("waits")
        server.gate.call("tap", {"label": "Help"})
        report(page).to_contain_text("another gesture ended it")
        click_row(page, "Pay")
        report(page).to_contain_text("waits")
        shop.rows[0] = ("Total $50.00", 0.5, 0.2)
        bare.ios.refresh()
        press(page, "Approve")
        report(page).to_contain_text("The screen had changed")
        expect(page.locator("#approvals")).to_contain_text("$50.00")
        press(page, "Refuse")
        report(page).to_contain_text("You refused")
        assert shop.pressed == ["Help"]
        press(page, "Undo")
        expect(page.locator("#answered")).to_be_hidden()
        click_row(page, "Pay")
        press(page, "Approve")
        report(page).to_contain_text("Tapped")
    assert shop.pressed == ["Help", "Pay"]


def test_a_click_during_a_gesture_is_answered_and_the_controls_show_it(browser, bare):
    go_on, act = threading.Event(), bare.phone.act
    bare.phone.act = lambda motion: (go_on.wait(30), act(motion))[1]
    with console(browser, bare) as (page, _):
        click_row(page, "Settings")
        expect(row(page, "Notes")).to_be_disabled()
        expect(page.locator("#doing")).to_have_text("The rig is busy with tap.")
        row(page, "Notes").dispatch_event("click")
        expect(page.locator("#toast")).to_contain_text("busy")
        go_on.set()
        report(page).to_contain_text("Tapped")
    assert (bare.ios.gestures, bare.ios.screen.title) == (["tap"], "Settings")


def test_a_restart_keeps_the_view_and_clears_the_notices(browser, unread):
    with console(browser, unread) as (page, server):
        expect(row(page, "Notes")).to_be_visible()
        server.stop()
        press(page, "Stop")
        expect(page.locator("#toast")).to_contain_text("does not answer")
        tracker, unread.rig._tracker = unread.rig._tracker, None  # as while a twin starts
        server.start()
        expect(page.locator("#chips")).to_contain_text("Calibration cannot be used")
        unread.rig._tracker = tracker
        for notice in ("#toast", "#faults", "#setup"):
            expect(page.locator(notice)).to_be_hidden()
        click_row(page, "Notes")
        report(page).to_contain_text("Tapped")
    assert unread.twin.ios.screen.title == "Notes"


def test_reports_are_in_a_persons_words_and_the_new_gestures_work(browser, bare):
    with console(browser, bare) as (page, _):
        page.get_by_label("Text to type").fill("Hello")
        press(page, "Type")
        report(page).to_contain_text("Click the field first")
        report(page).not_to_contain_text("`")
        click_row(page, "Settings")
        page.locator("#listing button", has_text="switch, on").first.click()
        report(page).to_have_text("Wi-Fi is now off.")
        press(page, "Home")
        click_row(page, "Notes")
        expect(row(page, "New note")).to_be_enabled()
        page.get_by_label("Words to find").fill("Note 30")
        press(page, "Find below")
        report(page).to_contain_text('Found "Note 30"')
        page.locator("#gesture").select_option("drag")
        before = bare.ios.screen.offset
        click_row(page, "Note 29")
        click_row(page, "Note 27")
        report(page).to_contain_text("Dragged")
    assert (bare.ios.switches["Wi-Fi"], bare.ios.screen.offset > before) == (False, True)


def test_a_full_disk_shows_in_the_status_until_there_is_room(browser, unread, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with console(browser, unread) as (page, server), monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        presses = len(unread.twin.presses)
        click_row(page, "Notes")
        expect(page.locator("#faults")).to_contain_text("No space left")
        assert not httpx2.get(f"{server.url}/api/status").json()["ready"]
        assert len(unread.twin.presses) == presses
        patch.undo()
        expect(page.locator("#faults")).to_be_hidden()


def test_a_cancelled_task_takes_its_card_and_its_half_typed_answer_with_it(browser, bare):
    shop, ask = Buttons(bare.ios, "Total $5.00", "Pay"), call("ask_owner", question="The code?")
    agent = agent_for(Scripted(tap("Pay"), ask, ask), wait_s=60)
    with console(browser, bare, agent=agent) as (page, _):
        for waiting in ("#approvals", "#question"):
            start_task(page, "Do it")
            expect(page.locator(waiting)).to_be_visible()
            page.locator("#answer").evaluate("box => box.value = '4821'")
            press(page, "Cancel")
            expect(page.locator(waiting)).to_be_hidden()
        start_task(page, "Again")
        expect(page.locator("#question")).to_be_visible()
        expect(page.locator("#answer")).to_have_value("")
        press(page, "Cancel")
    assert shop.pressed == []


@pytest.mark.parametrize(
    ("turns", "words"),
    [
        ([401], "answered 401"),
        (["hang"] * 5, "no usable answer"),
        ([{"calls": [tap("Shop")], "stop": "cut"}] * 4, "unusable"),
    ],
)
def test_retry_runs_the_task_that_a_provider_failed(browser, bare, monkeypatch, turns, words):
    with model_server("anthropic", *turns, app("Notes"), finish(status="failed")) as provider:
        patience = {"PHYSICLAW_AGENT__TIMEOUT_S": "1" if "hang" in turns else "30"}
        for name, value in (provider.environment | patience).items():
            monkeypatch.setenv(name, value)
        with console(browser, bare, agent=Agent.of(load_settings())) as (page, _):
            start_task(page, "Open Notes")
            expect(page.locator("#faults")).to_contain_text(words)
            assert bare.ios.gestures == []
            page.reload()
            page.get_by_label("Task", exact=True).fill("Half typ")
            press(page, "Retry")
            expect(page.locator("#steps")).to_contain_text("Finish")
            expect(page.locator("#steps .start")).to_have_text("Open Notes")
    assert bare.ios.screen.title == "Notes"


def test_every_past_run_is_there_whole_a_page_at_a_time(browser, bare, tmp_path):
    for number in range(22):
        task_for(Scripted(finish(f"Reason {number}", "failed")), bare).run()
    run_flow(flow_of(tmp_path, FLOW), bare, {"app": "Notes"})
    task_for(Scripted(app("Settings"), finish("Opened")), bare, criteria=["shows: General"]).run()
    with console(browser, bare, "runs") as (page, _):
        expect(page.locator("#run-ending")).to_contain_text("Succeeded. Opened")
        expect(page.locator("#run-ending")).to_contain_text("Met: shows: General")
        mark, picture = (
            page.locator(f"#run-steps {x}").first.bounding_box() for x in (".touch", "img")
        )
        down = (mark["y"] + mark["height"] / 2 - picture["y"]) / picture["height"]
        assert down == pytest.approx(bare.ios.touches[-1][1], abs=0.02)
        runs = page.locator("#run-list a")
        runs.nth(1).click()
        expect(page.locator("#run-ending")).to_contain_text('does not show "General"')
        expect(runs).to_have_count(20)
        press(page, "Older")
        expect(runs).to_have_count(24)
        runs.last.click()
        expect(page.locator("#run-ending")).to_contain_text("Failed. Reason 0")


def test_the_journal_is_parsed_once_and_again_only_when_it_rotates(bare):
    index, path = RunHistory(bare.state.folder), Journal(bare.state.folder).path
    bare.call(*app("Notes"))
    assert [each.step_count for each in index.runs()] == [1]
    old = path.read_bytes()
    path.write_bytes(b"\n" * len(old))  # so that a second reading would lose the first step
    bare.call("home_screen", {})
    assert [each.step_count for each in index.runs()] == [2]
    path.rename(path.with_suffix(".previous.jsonl"))
    bare.call(*app("Notes"))
    assert [each.tool for each in index.runs()[0].steps()] == [
        "home_screen",
        "open_app",
    ]


def test_the_run_that_was_chosen_is_saved_and_then_runs_from_flows(browser, bare, user_dir):
    task_for(Scripted(app("Weather"), app("Settings"), finish()), bare).run()
    task_for(Scripted(app("Notes"), finish()), bare).run()
    with console(browser, bare, "runs") as (page, _):
        page.locator("#run-list a").nth(1).click()
        page.get_by_label('1. Open app "Weather"').uncheck()
        visit(page, "Live")
        visit(page, "Runs")
        page.get_by_label("Name of the flow").fill("Chosen")
        press(page, "Save as flow")
        expect(page.locator("#recorded")).to_contain_text("open_app: Settings")
        assert (user_dir / "flows/chosen.flow.yaml").read_text().count("open_app") == 1
        (user_dir / "flows/any.yaml").write_text(FLOW)
        visit(page, "Flows")
        page.get_by_label("app", exact=True).fill("Weather")
        press(page, "Run")
        expect(page.locator("#flow-text .failed")).to_contain_text("expect: General")
        assert bare.ios.screen.title == "Weather"
        visit(page, "chosen.flow.yaml")
        expect(page.locator("#flow-title")).to_have_text("Chosen")
        press(page, "Run")
        expect(page.locator("#flow-ending")).to_contain_text("Succeeded")
    assert bare.ios.screen.title == "Settings"


def test_random_clicks_reloads_stops_and_restarts_leave_a_page_that_tells_the_truth(
    browser, unread
):
    pick, ios = random.Random(1), unread.twin.ios
    ios.apps.pop("Shop")  # its carousel would draw without end
    ios.refresh()
    before, asked = len(ios.touches), []
    with console(browser, unread) as (page, server):
        page.on("request", lambda request: "/do/" in request.url and asked.append(request.url))
        click_row(page, "Notes")  # the random ones may all come while the page takes no click
        report(page).to_contain_text("Tapped")
        for _ in range(45):
            if (chance := pick.random()) < 0.08:
                server.stop()
                server.start()
            elif chance < 0.18:
                page.reload()
            elif chance < 0.24:
                press(page, "Stop")
            else:
                where = pick.choice(
                    ["#listing button"] * 3
                    + ["#faults button"] * 2
                    + ["#live .row button", "nav a", "#approvals button"]
                )
                if where == "#listing button":
                    visit(page, "Live")
                with suppress(Error):  # it may go before it is clicked
                    if count := (found := page.locator(f"{where}:visible")).count():
                        found.nth(pick.randrange(count)).click(force=True, timeout=500)
            page.wait_for_timeout(pick.choice([0, 100, 400]))
        http = httpx2.Client(base_url=f"{server.url}/api")
        visit(page, "Live")
        press(page, "Stop")
        expect(page.locator("#faults")).to_contain_text("emergency stop is on")
        assert http.get("/status").json()["stopped"]
        press(page, "Clear the stop")
        expect(page.locator("#faults")).to_be_hidden()
        expect(page.locator("#doing")).to_be_empty()
        assert http.get("/status").json()["ready"]
        steps = [
            s
            for r in http.get("/console/runs").json()
            for s in http.get(f"/console/runs/{r['name']}").json()
        ]
        shown = sum(
            len(s.get("touched", ())) + s.get("error", {}).get("reason", "").count("may have")
            for s in steps
        )
        assert 0 < len(ios.touches) - before <= shown
        assert len(steps) <= len(asked)
        ios.after(0, lambda: ios.stack.clear())
        press(page, "Look")
        click_row(page, "Notes")
        report(page).to_contain_text('Tapped "Notes"')


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_no_view_has_a_serious_fault_of_accessibility(
    browser, wired, user_dir, scheme, width, tmp_path
):
    (user_dir / "flows").mkdir()
    (user_dir / "flows/any.yaml").write_text(FLOW)
    run("job", "add", "--sim", "Tell me the weather", "--cron", "0 8 * * mon-fri")
    task_for(Scripted(tap("Settings"), finish("It is open.")), wired.gate).run()
    options = {
        "color_scheme": scheme,
        "viewport": {"width": width, "height": 900},
        "bypass_csp": True,
    }
    with console(browser, wired, **options) as (page, server):
        server.gate.state.policy = server.gate.state.policy.model_copy(update={"approve": "medium"})
        steps = ("camera", "board", "phone", "screenshot", "clipboard", "calibration", "tap")
        views = {
            "flows": "#flow-text li",
            "runs": "#run-steps img",
            "jobs": "#job-list button",
            "live": "#approvals img",
        }
        views = {f"setup/{step}": f'[data-step="{step}"] h2' for step in steps} | views
        page.add_script_tag(path=package("axe") / "axe.min.js")
        for view, ready in views.items():
            page.goto(f"{server.url}/#{view}")
            if view == "live":
                click_row(page, "General")
            expect(page.locator(ready).first).to_be_visible()
            faults = page.evaluate("axe.run()")["violations"]
            serious = [f for f in faults if f["impact"] in ("serious", "critical")]
            assert [
                (f["id"], f["nodes"][0]["html"], f["nodes"][0]["failureSummary"]) for f in serious
            ] == [], view
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            page.screenshot(path=tmp_path / f"{view.replace('/', '-')}.png", full_page=True)
        visit(page, "Jobs")
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Remove tell-me-the-weather")
        expect(page.locator("#job-list")).to_contain_text("There is no job")
