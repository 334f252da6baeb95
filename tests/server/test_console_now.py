"""The console shows what is true now, and nothing stale can be acted on."""

import signal
import threading

import httpx2
import pytest
from playwright.sync_api import expect

from harness.agents import agent_for
from harness.browsers import click_row, console, opened, press, row, start_task, visit
from harness.commands import run, serving, until
from harness.errands import app, tap
from harness.rigs import launch, served
from harness.screens import Buttons, Form, PasscodePad, open_shop
from harness.scripted import Scripted, call, finish
from physiclaw.calibration.procedure import Calibration
from physiclaw.control.contract import Contract
from physiclaw.errors import ApprovalError, ApprovalPendingError, CancelledError, PhysiclawError
from physiclaw.journal.trace import Trace
from physiclaw.tasks.jobs import Jobs

slow = pytest.mark.slow
NARROW = {"viewport": {"width": 390, "height": 700}}


class Counting(Buttons):
    """Each press shows."""

    def draw(self, canvas):
        super().draw(canvas)
        canvas.text(60, 700, f"Pressed {len(self.pressed)} times")


def everything_in(*folders):
    return b"".join(p.read_bytes() for f in folders for p in f.rglob("*") if p.is_file())


@slow
def test_a_picture_from_before_a_stopped_swipe_cannot_be_clicked(browser, wired):
    launch(wired, "Notes")
    stroke = wired.rig.arm.stroke

    def stopped(*arguments, **options):
        stroke(*arguments, **options)
        wired.rig.stop()

    wired.rig.arm.stroke = stopped
    with console(browser, wired) as (page, _):
        expect(row(page, "New note")).to_be_visible()
        press(page, "Scroll down")
        expect(page.locator("#report")).to_contain_text("emergency stop")
        press(page, "Clear the stop")
        expect(page.locator("#report")).to_be_hidden()
        expect(page.locator("#stale")).to_be_visible()
        expect(page.locator("main")).not_to_have_class("settling")
        presses, place = len(wired.twin.presses), page.locator("#screen img").bounding_box()
        page.mouse.click(place["x"] + 0.8 * place["width"], place["y"] + 0.5 * place["height"])
        press(page, "Look")
        expect(page.locator("#stale")).to_be_hidden()
        assert len(wired.twin.presses) == presses


def test_a_blank_place_is_not_pressed_once_its_row_is_another(bare):
    page = Buttons(bare.ios, "Anna", "Bert", "Carl")
    place = {"bbox": [0.8, 0.288, 0.804, 0.292], "view": bare.call("peek", {}).view}
    bare.call("tap", place)
    page.rows[1] = ("Dora", 0.5, 0.29)
    bare.ios.refresh()
    with pytest.raises(PhysiclawError, match="changed since that place was chosen"):
        bare.call("tap", place)
    assert bare.ios.gestures == ["tap"]


@slow
def test_a_second_tap_on_refuse_presses_nothing_and_look_keeps_the_request(browser, bare):
    shop = Buttons(bare.ios, "Total $5.00", "Pay")
    with console(browser, bare, **NARROW) as (page, _):
        click_row(page, "Pay")
        press(page, "Look")
        (refuse := page.get_by_role("button", name="Refuse")).hover()
        page.mouse.down(), page.mouse.up()
        expect(refuse).to_be_hidden()
        page.mouse.down(), page.mouse.up()
        expect(page.locator("#report")).to_contain_text("You refused")
        expect(page.locator("#report")).to_be_in_viewport()
        press(page, "Undo")
        expect(page.locator("#report")).to_be_hidden()
    assert (shop.pressed, bare.ios.gestures) == ([], [])


def test_a_refusal_holds_for_the_whole_button(bare):
    Buttons(bare.ios, "Total $5.00", "Pay for it now")
    with pytest.raises(ApprovalPendingError) as asked:
        bare.call(*tap("Pay for it now"))
    bare.answer(asked.value.approval, False)
    with pytest.raises(ApprovalError, match="the owner refused"):
        bare.call("double_tap", {"bbox": [0.42, 0.288, 0.424, 0.292]})


@slow
def test_calibration_cancelled_at_any_phase_stops_the_arm_and_keeps_the_profile(wired, monkeypatch):
    twin, profile = wired.twin, (wired.rig.folder / "profile.json").read_bytes()
    measure, moves = Calibration._measure, []
    move = wired.rig.arm.move
    wired.rig.arm.move = lambda to: (moves.append(to), move(to))[1]
    with served(wired) as url, httpx2.Client(base_url=f"{url}/api") as http:
        for phase in ("1/4", "2/4", "3/4", "4/4", "Markers"):

            def cancelling(self, phase=phase):
                def say(words, tell=self.say):
                    tell(words)
                    if words.startswith(phase):
                        http.post("/calibration/progress", json={"cancel": True})
                        moves.clear()

                object.__setattr__(self, "say", say)
                return measure(self)

            monkeypatch.setattr(Calibration, "_measure", cancelling)
            http.post("/calibration", json={})
            until(lambda: not http.post("/calibration/progress", json={}).json()["running"])
            error = http.post("/calibration/progress", json={}).json()["error"]
            assert (error["reason"], error["recovery"]) == (
                "it was cancelled",
                "The old profile was kept.",
            )
            assert len(set(moves)) <= 2, phase
            assert (wired.rig.folder / "profile.json").read_bytes() == profile
            assert wired.rig.bridge.page.picture() is None
            twin.clock.sleep(60)  # for the coil to cool


@slow
def test_an_open_run_follows_its_approval_and_is_saved_with_it(browser, bare, user_dir):
    Counting(bare.ios, "Total $5.00", "Help", "Pay")
    ask = call("ask_owner", question="Which card?")
    agent = agent_for(Scripted(tap("Help"), tap("Pay"), ask, finish()), wait_s=60)
    with console(browser, bare, agent=agent) as (page, _):
        start_task(page, "Pay")
        visit(page, "Runs")
        expect(page.locator("#run-steps")).to_contain_text("Approval pending")
        press(page, "Approve")
        page.locator("#answer").fill("the blue one")
        press(page, "Answer")
        expect(page.locator("#run-ending")).to_contain_text("Succeeded")
        expect(page.locator("#run-ending")).to_contain_text("Which card?")
        expect(page.locator("#run-ending")).to_contain_text("the blue one")
        expect(page.locator("#run-steps .tag")).to_have_text("approved")
        page.get_by_label("Name of the flow").fill("Paid")
        press(page, "Save as flow")
        expect(page.locator("#recorded")).to_contain_text("Saved")
    assert "Pay" in (user_dir / "flows/paid.flow.yaml").read_text()


@slow
def test_a_long_run_is_saved_whole_and_its_flow_shows_whole_and_can_be_deleted(
    browser, bare, user_dir
):
    screen = Counting(bare.ios, "Help")
    for _ in range(57):
        bare.call(*tap("Help"))
    with console(browser, bare, "runs") as (page, _):
        expect(page.locator("#run-steps > li")).to_have_count(50)
        page.get_by_label("Name of the flow").fill("Long")
        press(page, "Save as flow")
        expect(page.locator("#recorded")).to_contain_text("Saved")
        assert (saved := user_dir / "flows/long.flow.yaml").read_text().count("tap: Help") == 57
        screen.pressed.clear()
        visit(page, "Flows")
        press(page, "Run")
        expect(page.locator("#flow-ending")).to_contain_text("Succeeded")
        assert page.locator("#flow-steps li").count() >= 57
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Delete")
        expect(page.locator("#flow-list")).to_contain_text("None is saved")
    assert not saved.exists()


@slow
def test_retry_tells_the_model_what_was_done_and_gives_no_second_allowance(
    browser, bare, monkeypatch
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")

    class Failing(Scripted):
        failures = [PhysiclawError("model", "it is overloaded", "")]  # noqa: RUF012

        def send(self, *arguments):
            if bare.ios.gestures and self.failures:
                raise self.failures.pop()
            return super().send(*arguments)

    model = Failing(app("Notes"), finish(status="failed"))
    with console(browser, bare, agent=agent_for(model)) as (page, server):
        task = {"goal": "Write a note", "allowance": "$20"}
        httpx2.post(
            f"{server.url}/api/tools/start_task", json=task, headers={"Physiclaw-Owner": "owner"}
        )
        expect(page.locator("#faults")).to_contain_text("goes on from the steps")
        press(page, "Retry")
        expect(page.locator("#steps")).to_contain_text("Finish")
        assert 'open_app {"name": "Notes"}' in model.heard[-1].text
        assert "$20" not in model.heard[-1].text


@slow
def test_a_clicked_pin_and_a_typed_secret_are_kept_nowhere(browser, bare, user_dir):
    pad = PasscodePad(bare.ios)
    with console(browser, bare) as (page, server):
        for count, digit in enumerate("73", 1):
            click_row(page, digit)
            until(lambda count=count: len(pad.pressed) == count)
        expect(page.locator("#report")).to_contain_text("nothing is kept")
        form = Form(bare.ios, "Sign in", shown=lambda text: "•" * len(text))
        click_row(page, "Amount")
        expect(page.locator("#report")).to_contain_text("Tapped")
        page.get_by_label("Secret").check()
        page.get_by_label("Text to type").fill("owl")
        press(page, "Type")
        expect(page.locator("#report")).to_contain_text("nothing is kept")
        (sitting,) = httpx2.get(f"{server.url}/api/console/runs").json()
        steps = httpx2.get(f"{server.url}/api/console/runs/{sitting['name']}").json()
    assert (pad.pressed, form.field.text) == (["7", "3"], "owl")
    for step in (*steps[:2], steps[3]):
        assert (step["arguments"], step["recordable"]) == ({}, False)
        assert {"touched", "pictures"}.isdisjoint(step)
    assert b"owl" not in everything_in(bare.state.folder, user_dir)


@slow
def test_the_next_sentence_stays_and_one_that_failed_comes_back(browser, bare):
    form, go_on, act = Form(bare.ios, "Note"), threading.Event(), bare.phone.act
    with console(browser, bare) as (page, _):
        (box := page.get_by_label("Text to type")).fill("One")
        press(page, "Type")
        expect(page.locator("#report")).to_contain_text("Click the field first")
        expect(box).to_have_value("One")
        click_row(page, "Amount")
        expect(page.locator("#report")).to_contain_text("Tapped")
        bare.phone.act = lambda motion: (go_on.wait(30), act(motion))[1]
        press(page, "Type")
        expect(page.locator("#doing")).to_contain_text("type text")
        box.fill("Two")
        go_on.set()
        expect(page.locator("#report")).to_contain_text("Typed")
        expect(box).to_have_value("Two")
    assert form.field.text == "One"


@slow
def test_a_twin_to_set_up_and_a_frozen_server(browser, user_dir):
    def is_up(status):
        return status["doing"] != "starting"

    with (
        serving(user_dir, "--sim-set-up", until=is_up) as http,
        opened(browser, f"{http.base_url}/") as page,
    ):
        expect(page.get_by_role("heading", name="Choose the camera")).to_be_visible()
        expect(page.locator("#chips")).to_contain_text("Calibration none")
        http.process.send_signal(signal.SIGSTOP)
        try:
            press(page, "Stop")
            expect(page.locator("#toast")).to_contain_text("Switch the rig off")
            expect(page.locator("#chips")).to_have_text("Server not connected")
            expect(page.locator("#setup")).to_have_attribute("inert", "")
        finally:
            http.process.send_signal(signal.SIGCONT)
        expect(page.locator("#faults")).to_contain_text("emergency stop is on")
        expect(page.locator("#toast")).to_be_hidden()


@slow
def test_a_stop_while_the_twin_starts_does_not_end_the_server(user_dir):
    def is_moving(status):
        return status["arm"]["state"] == "running"

    with serving(user_dir, "--sim", until=is_moving) as http:
        assert not http.post("/api/stop").json()["ready"]
        until(lambda: not http.get("/api/status").json()["doing"])
        http.delete("/api/stop")
        until(lambda: http.get("/api/status").json()["ready"])


@slow
def test_a_board_unplugged_while_idle_shows_and_a_wrong_token_is_told(browser, unread):
    with console(browser, unread, "setup/board", owner=False) as (page, _):
        expect(ticked := page.get_by_role("link", name="2. Board done")).to_be_visible()
        unread.twin.cable.unplug()
        expect(page.locator("#faults")).to_contain_text("Arm: ")
        expect(ticked).to_be_hidden()
        run("job", "add", "--sim", "Hello", "--cron", "@daily")
        visit(page, "Jobs")
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Remove hello")
        page.locator("#token").fill("guess")
        press(page, "Unlock")
        expect(page.locator("#wrong-token")).to_be_visible()


def test_a_flow_marks_the_line_that_ended_it_until_it_is_edited(bare, user_dir):
    (flows := user_dir / "flows").mkdir()
    (user_dir / "part.yaml").write_text("steps:\n- home_screen\n- {expect: Nowhere, timeout_s: 0}")
    text = "steps:\n- {expect: Absent, timeout_s: 0, optional: true}\n- run_flow: ../part.yaml\n"
    (flows / "a.yaml").write_text(text)
    with served(bare) as url, httpx2.Client(base_url=f"{url}/api/console") as http:

        def shown():
            return http.get("/flows/a.yaml").json()["run"]

        assert http.post("/flows/a.yaml", json={}).is_success
        until(lambda: shown()["status"] == "failed")
        assert (shown()["where"], shown()["line"]) == ("part.yaml, line 3", 3)
        (flows / "a.yaml").write_text(f"# A comment\n{text}")
        assert (shown()["edited"], bool(shown()["line"])) == (True, False)
        (flows / "b.yaml").write_text("steps:\n- tap: Notes\n- type_text: {secret: card}")
        gestures = bare.ios.gestures[:]
        assert '"card" is not set' in http.post("/flows/b.yaml", json={}).json()["reason"]
        assert bare.ios.gestures == gestures


def test_a_running_job_shows_and_removing_it_stops_it_and_a_dead_task_is_not_running(
    bare, user_dir
):
    run("job", "add", "--sim", "Hello", "--at", "23:59")
    with Jobs(user_dir).changing() as jobs:
        jobs[0].is_running, jobs[0].due = True, None
    with served(bare) as url, httpx2.Client(base_url=f"{url}/api/console") as http:
        Trace(user_dir, "dead").add({"event": "start", "tokens": 0})
        bare.call("home_screen", {}, lease=bare.take_lease(Contract(goal="Die"), "dead"))
        bare.clock.sleep(200)
        bare.call("home_screen", {}, lease=(lease := bare.take_lease(jobs[0].contract, "one")))
        assert [each["status"] for each in http.get("/runs").json()] == ["running", "interrupted"]
        (job,) = http.get("/jobs").json()["jobs"]
        assert (job["run"], job["about"]) == ("one", '"Hello", once, running now')
        http.delete("/jobs/hello", headers={"Physiclaw-Owner": "owner"})
        with pytest.raises(CancelledError):
            bare.call("home_screen", {}, lease=lease)


def test_the_phones_routes_name_what_to_mend_and_the_newest_page_counts(wired):
    bridge = wired.rig.bridge
    with httpx2.Client(base_url=bridge.urls[0], params={"token": bridge.pairing.token}) as http:
        http.post("/bridge/state", params={"token": "old"})
        assert not bridge.refusal
        http.get("/api/bridge/screenshot")
        assert bridge.refusal.endswith("set Method to POST.")
        for tab, width in (("old", 800), ("new", 390), ("old", 800)):
            poll = {"width": width, "height": 700, "scale": 2, "shown": "", "tab": tab}
            http.post("/bridge/state", json=poll)
        assert bridge.page.size.width == 390


@pytest.mark.parametrize("wait_s", [1, 3, 4.5, 7, 20])
def test_a_carousel_that_has_turned_does_not_cost_a_second_approval(bare, wait_s):
    open_shop(bare)
    with pytest.raises(ApprovalPendingError) as asked:
        bare.call(*tap("Pay"))
    bare.clock.sleep(wait_s)
    bare.answer(asked.value.approval, True)
    bare.call(*tap("Pay"))
    assert bare.ios.screen.title == "Checkout"
