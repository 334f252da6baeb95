import math

import httpx2
import pytest
from playwright.sync_api import expect

from harness.agents import agent_for
from harness.browsers import click_row, opened, press, row
from harness.rigs import served, twin_rig
from harness.scripted import Scripted, call, finish
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.routes import listening
from physiclaw.calibration import patterns
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError

MARKUP = '<img src=x onerror="throw 1">'


@pytest.mark.slow
def test_from_nothing_through_the_guide_to_a_tap_an_approval_and_the_stop(browser, user_dir):
    assert not any(user_dir.iterdir())
    with (
        twin_rig(1, calibrate=False, folder=user_dir) as wired,
        served(wired) as url,
        opened(browser, f"{url}/#token=owner") as page,
    ):
        twin = wired.twin
        expect(page.get_by_text("Framing, focus and light look good.")).to_be_visible()
        press(page, "Use this camera")
        press(page, "Find the board")
        start = twin.gantry.position
        with page.expect_response("**/jog"):
            press(page, "X +")
        assert abs(twin.gantry.position - start) == pytest.approx(
            5, abs=0.1 + twin.spec.backlash_mm
        )

        page.goto(f"{url}/#setup")  # it resumes at the first step that is not done
        page.reload()
        press(page, "Scan it with the twin's phone")
        for name, news in (("screenshot", "arrived."), ("clipboard", "The phone fetched")):
            press(page, "Next")
            expect(
                page.get_by_text(f"{wired.rig.bridge.urls[0]}/api/bridge/{name}")
            ).to_be_visible()
            press(page, "Test")
            expect(page.get_by_text(news)).to_be_visible()
        press(page, "Next")
        press(page, "Calibrate")
        for request in ("over the cross", "onto the orange circle"):
            expect(page.locator("#request")).to_contain_text(request)
            press(page, "Done")
        expect(page.get_by_alt_text("Calibration's error map")).to_be_visible()
        assert (user_dir / "profile.json").exists()
        twin.clock.sleep(5)
        press(page, "Next")
        page.get_by_role("link", name="Open the live screen").click()

        row(page, "Shop").hover()
        page.locator("#screen .box.lit").click()
        expect(page.locator("#report")).to_contain_text('Tapped "Shop"')
        assert twin.ios.screen.title == "Shop"
        twin.clock.sleep(3)
        click_row(page, "Not now")
        expect(page.locator("#report")).to_contain_text('Tapped "Not now"')
        click_row(page, "Pay")
        mark, picture = (page.locator(f"#approvals {x}").bounding_box() for x in (".touch", "img"))
        across = (mark["x"] + mark["width"] / 2 - picture["x"]) / picture["width"]
        down = (mark["y"] + mark["height"] / 2 - picture["y"]) / picture["height"]
        assert (across, down) == pytest.approx((0.5, 1 - 94 / 932), abs=0.02)
        assert twin.ios.screen.title == "Shop"
        press(page, "Approve")
        expect(page.locator("#report")).to_contain_text('Tapped "Pay"')
        assert twin.ios.screen.title == "Checkout"

        press(page, "Stop")
        expect(page.locator("#faults")).to_contain_text("emergency stop is on")
        presses = len(twin.presses)
        press(page, "Home")
        expect(page.locator("#report")).to_contain_text("emergency stop")
        assert len(twin.presses) == presses
        press(page, "Clear the stop")
        expect(page.locator("#faults")).to_be_hidden()

        twin.webcam.plugged = False
        with pytest.raises(PhysiclawError):
            wired.gate.call("peek", {})
        expect(page.locator("#faults")).to_contain_text("Camera: ")
        twin.webcam.plugged = True
        press(page, "Retry")
        expect(page.locator("#faults")).to_be_hidden()


@pytest.mark.slow
def test_task_is_watched_answered_and_reviewed_with_all_text_kept_as_text(browser, bare):
    bare.ios.notes[0] = MARKUP
    model = Scripted(
        call("open_app", name="Notes"), call("ask_owner", question=MARKUP), finish(MARKUP)
    )
    with served(bare, agent_for(model, wait_s=30)) as url, opened(browser, url) as page:
        page.get_by_label("Task", exact=True).fill(MARKUP)
        page.keyboard.press("Enter")
        expect(page.locator("#question")).to_contain_text(MARKUP)
        expect(row(page, MARKUP)).to_be_visible()
        page.locator("#answer").fill("the blue one")
        page.keyboard.press("Enter")
        expect(page.locator("#steps")).to_contain_text(f"Succeeded. {MARKUP}")
        assert "the blue one" in model.heard[-1].text

        page.get_by_role("link", name="Runs").click()
        expect(page.locator("#run-title")).to_have_text(MARKUP)
        expect(page.locator("#run-steps img")).to_have_count(2)
        expect(page.locator("#run-steps pre")).to_contain_text("Appeared: ")
        assert page.locator('img[src="x"]').count() == 0


@pytest.mark.slow
def test_worked_by_keyboard_and_by_dragging_and_only_the_owner_approves(browser, bare):
    ios = bare.ios
    with served(bare) as url, opened(browser, url) as page:
        row(page, "Notes").focus()
        expect(page.locator("#screen .box.lit")).to_have_count(1)
        page.keyboard.press("Enter")
        expect(row(page, "New note")).to_be_enabled()
        screen = page.locator("#screen img").bounding_box()
        x = screen["x"] + screen["width"] / 2
        page.mouse.move(x, screen["y"] + screen["height"] * 0.7)
        page.mouse.down()
        page.mouse.move(x, screen["y"] + screen["height"] * 0.4)
        page.mouse.up()
        expect(page.locator("#report")).to_contain_text("Swiped up")
        assert ios.screen.offset > 200
        click_row(page, f"Note {round(ios.screen.offset / 48) + 8}")
        expect(row(page, "Done")).to_be_enabled()
        ios.screen.field.focused, ios.screen.field.text = True, ""
        ios.refresh()
        page.get_by_label("Text to type").fill("Delete")
        page.keyboard.press("Enter")
        click_row(page, "Delete")
        assert ios.screen.field.text == "Delete"

        press(page, "Approve")
        expect(page.locator("#toast")).to_contain_text("not the owner token")
        assert bare.approvals()
        page.locator("#token").fill("owner")
        press(page, "Unlock")
        press(page, "Refuse")
        expect(page.locator("#approvals")).to_be_hidden()
        assert not bare.approvals()


def test_other_machines_and_parents_get_the_page_but_none_of_its_data(bare):
    with served(bare, access_token="access", delegate_only=True) as url:
        http = httpx2.Client(base_url=url, trust_env=False, headers={"Host": "rig.test"})
        page = http.get("/")
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
        assert http.get("/console/..%2Fapp.py").status_code == 404
        for headers, status in (
            ({}, 401),
            ({"Authorization": "Bearer access"}, 403),
            ({"Authorization": "Bearer owner", "Physiclaw-Owner": "owner"}, 200),
        ):
            assert http.get("/api/console/look", headers=headers).status_code == status


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height", "scale"), [(375, 548, 2), (430, 739, 3)])
def test_phone_page_reports_true_touches_and_stays_put(browser, tmp_path, width, height, scale):
    clock = Clock()
    bridge, size = Bridge(tmp_path, clock), {"width": width, "height": height}
    phone = {"viewport": size, "device_scale_factor": scale, "is_mobile": True, "has_touch": True}
    with (
        listening(bridge, "127.0.0.1", 0),
        opened(browser, bridge.page_urls()[0], **phone) as page,
    ):
        shown = bridge.page.show(lambda size: patterns.Board(size).draw(size))
        assert shown.model_dump() == size | {"scale": scale}
        whole = {"x": 0, "y": 0, **size}
        assert page.locator("img").bounding_box() == whole

        touch = page.context.new_cdp_session(page)
        for fingers in (
            [lambda t: (200, 450 - 350 * t)],
            [lambda t: (180 - 150 * t, 300), lambda t: (200 + 150 * t, 300)],
        ):
            for step in range(9):
                points = [dict(zip("xy", finger(step / 8), strict=True)) for finger in fingers]
                kind = "touchMove" if step else "touchStart"
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert clock.wait_for(lambda: len(bridge.page.touches) == 3, 10)
        bridge.page.touches.clear()

        places = [(3, 4), (100.5, 200.25), (100.5, 200.25), (width - 2, height - 2)]
        for place in places:
            page.touchscreen.tap(*place)
        assert clock.wait_for(lambda: len(bridge.page.touches) == len(places), 10)
        assert max(map(math.dist, sorted(bridge.page.touches), places)) < 0.05
        view = "[visualViewport.scale, visualViewport.pageLeft, visualViewport.pageTop]"
        assert page.evaluate(view) == [1, 0, 0]
        assert page.locator("img").bounding_box() == whole
