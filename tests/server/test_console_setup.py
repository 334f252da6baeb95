"""Set-up, off the straight path."""

import httpx2
import pytest
from playwright.sync_api import expect

from harness.browsers import click_row, console, press, visit
from harness.commands import free_port_pair
from harness.rigs import twin_rig
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.routes import listening
from physiclaw.calibration import patterns
from physiclaw.camera.devices import Identity
from physiclaw.clock import Clock

pytestmark = pytest.mark.slow
LAPTOP = Identity(name="Laptop")
PHONE = {"viewport": {"width": 393, "height": 659}, "device_scale_factor": 3, "is_mobile": True}


def with_a_second_camera(camera):
    """Both show the twin. Returns the list to which each opening of the rig's own is added."""
    webcam, opener, opened_as = camera.identity, camera._opener, []

    def open_either(identity):
        return opener(identity)[0], identity or LAPTOP

    def note(open_it=camera.open):
        open_it()
        opened_as.append(camera.identity.name)

    camera._opener, camera.connected, camera.open = open_either, lambda: [webcam, LAPTOP], note
    return opened_as


def choose(page, name):
    page.locator("#cameras .card", has_text=name).get_by_role("button").click()


def test_another_camera_changes_nothing_until_it_is_confirmed_and_there_is_a_way_back(
    browser, wired
):
    opened_as = with_a_second_camera(wired.rig.camera)
    with console(browser, wired, "setup/camera") as (page, _):
        choose(page, "Laptop")
        page.reload()
        press(page, "Cancel")
        expect(page.locator("#proposal")).to_be_hidden()
        assert (opened_as, wired.rig.calibrated) == ([], True)
        choose(page, "Laptop")
        press(page, "Change the camera")
        expect(page.locator("#chips")).to_contain_text("Calibration cannot be used")
        visit(page, "1. Camera done")
        choose(page, "Twin")
        expect(page.locator("#chips")).to_contain_text("Calibration ±")
        visit(page, "Live")
        click_row(page, "Settings")
        expect(page.locator("#report")).to_contain_text('Tapped "Settings"')
    assert (opened_as, wired.twin.ios.screen.title) == (["Laptop", "Twin"], "Settings")


def test_a_cancelled_calibration_leaves_no_other_camera_open_under_the_webcams_name(browser, wired):
    opened_as = with_a_second_camera(wired.rig.camera)
    wired.rig._camera_supervisor.stop()
    with console(browser, wired, "setup/calibration") as (page, _):
        press(page, "Calibrate")
        expect(page.locator("#request")).to_be_visible()
        press(page, "Cancel")
        expect(page.locator("#calibration-news")).to_contain_text("cancelled")
    assert opened_as == ["Laptop", "Twin"]


def test_after_a_cancel_with_no_markers_the_page_says_what_to_do_and_that_works(browser):
    with (
        twin_rig(1, markers=False) as wired,
        console(browser, wired, "setup/calibration") as (page, _),
    ):
        tracker = wired.rig.tracker
        tracker.profile = tracker.profile.model_copy(update={"error_mm": 9.87})
        tracker.profile.save(wired.rig.folder)
        press(page, "Calibrate")
        expect(page.locator("#request")).to_contain_text("over the cross")
        press(page, "Cancel")
        expect(page.locator("#faults")).to_contain_text("Check the profile")
        expect(page.locator("#chips li.bad")).to_contain_text("position unknown")
        press(page, "Check the profile")
        press(page, "Done")
        expect(page.locator("#calibration-news .good")).to_contain_text("worst check")
        expect(page.locator("#faults")).to_be_hidden()
        expect(page.locator("body")).not_to_contain_text("9.87")
        wired.twin.clock.sleep(5)
        visit(page, "Live")
        click_row(page, "Settings")
        expect(page.locator("#report")).to_contain_text("Tapped")
        assert wired.twin.ios.screen.title == "Settings"
        visit(page, "Set-up")
        expect(page.get_by_role("link", name="7. First tap done")).to_be_visible()


@pytest.mark.parametrize("button", ["Cancel", "Stop"])
@pytest.mark.parametrize(("step", "start"), [("calibration", "Calibrate"), ("clipboard", "Test")])
def test_every_wait_can_be_ended(browser, wired, step, start, button):
    wired.twin.clock.go_live()
    with console(browser, wired, f"setup/{step}", helped=False) as (page, server):
        press(page, start)
        expect(page.get_by_role("button", name="Cancel", exact=True)).to_be_visible()
        page.reload()
        press(page, button)
        # Left alone, it would wait for a minute or more.
        assert Clock().wait_for(lambda: not server.gate.activity.name, 10)
        expect(page.get_by_role("button", name="Cancel", exact=True)).to_be_hidden()


def test_a_shortcut_from_an_unknown_phone_is_told_why_and_so_is_the_console(browser, wired):
    bridge = wired.rig.bridge
    bridge.pairing.pair("192.0.2.7")
    wired.twin.clock.go_live()
    with console(browser, wired, "setup/clipboard", helped=False) as (page, _):
        press(page, "Test")
        assert Clock().wait_for(lambda: bridge.offer, 10)
        told = httpx2.get(f"{bridge.urls[0]}/api/bridge/clipboard").json()["error"]
        assert "not the paired phone" in told
        expect(page.locator('[data-step="clipboard"] .bad')).to_contain_text(told)


def test_retry_before_calibration_opens_the_board(browser):
    with twin_rig(1, calibrate=False) as wired, console(browser, wired, "setup/board") as (page, _):
        wired.twin.cable.plugged = False
        press(page, "Find the board")
        press(page, "Retry")
        expect(page.locator("#toast")).to_contain_text("still fails")
        wired.twin.cable.plugged = True
        press(page, "Retry")
        expect(page.locator("#board-found")).to_contain_text("is connected")
        assert wired.rig.status()["arm"]["state"] == "running"


def test_the_phones_page_tells_the_truth_across_restarts(browser, tmp_path):
    port, context = free_port_pair(), browser.new_context(**PHONE)
    page, words = context.new_page(), None
    with listening(first := Bridge(tmp_path, Clock()), "127.0.0.1", port):
        (code,) = first.page_urls()
    with listening(second := Bridge(tmp_path, Clock()), "127.0.0.1", port):
        page.goto(code)  # it was shown before the restart
        expect(words := page.locator("p")).to_contain_text("Paired")
        second.page.show(lambda size: patterns.message(size, words="An order"))
    expect(words).to_contain_text("does not answer")
    expect(page.locator("img")).to_be_hidden()
    (tmp_path / "pairing.json").unlink()
    with listening(third := Bridge(tmp_path, Clock()), "127.0.0.1", port):
        expect(words).to_contain_text("this code is an old one")
        assert ("old one" in third.page.refusal, third.pairing.paired) == (True, False)
        page.reload()
        expect(words).to_contain_text("scan the QR code")
    context.close()


def test_set_up_for_android_has_no_shortcuts(browser):
    with (
        twin_rig(0, platform="android", calibrate=False) as wired,
        console(browser, wired, "setup/phone") as (page, _),
    ):
        expect(page.get_by_text("open it in Chrome")).to_be_visible()
        expect(page.locator("#guide-menu")).not_to_contain_text("Shortcut")
        press(page, "Next")
        expect(page.get_by_role("heading", name="Calibrate", exact=True)).to_be_visible()
