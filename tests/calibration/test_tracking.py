import re

import cv2
import numpy as np
import pytest

from benchmarks import bumps
from benchmarks.bumps import tap_error_mm
from harness.bench import Killed
from harness.resources import ROOT
from harness.rigs import screen_parser, twin_rig
from physiclaw.calibration import markers
from physiclaw.calibration.patterns import find_markers
from physiclaw.calibration.profile import PARK
from physiclaw.cli.wiring import wire
from physiclaw.errors import PhysiclawError
from physiclaw.settings import Settings
from physiclaw.sim.ios.canvas import GREY
from physiclaw.sim.ios.screen import Screen

# About the worst that the `bumps` benchmark finds.
MOST_MM = 0.75


def refused(wired, reason):
    wired.twin.clock.sleep(0.3)  # a press may go by a frame that is so old
    presses = len(wired.twin.presses)
    with pytest.raises(PhysiclawError, match=reason):
        tap_error_mm(wired, 0.4, 0.8)
    assert len(wired.twin.presses) == presses


@pytest.mark.slow
def test_each_disturbance_is_corrected_at_the_next_peek(wired):
    for number, (kind, news) in enumerate(
        zip(bumps.KINDS, ["camera", "camera", "phone", "carriage"], strict=True)
    ):
        bumps.disturb(wired.twin, kind, 0.7 + 2.6 * number)
        assert f"note: The {news} had" in wired.gate.call("peek", {}).text
        assert tap_error_mm(wired, 0.1, 0.9) < MOST_MM


@pytest.mark.slow
def test_bump_and_push_together_are_refused_until_a_check_finds_the_arm(wired):
    wired.twin.camera_shift += 8
    wired.twin.gantry.push(10 + 10j)
    refused(wired, "cannot be confirmed")
    refused(wired, "cannot be confirmed")
    wired.rig.calibrate(wired.helper, print, check=True)
    assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM


@pytest.mark.slow
def test_dark_page_works_until_the_phone_moves(wired):
    ios = wired.twin.ios
    ios.switches["Dark Mode"] = True
    ios.launch("Settings")
    ios.refresh()
    wired.twin.clock.sleep(1)
    assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM
    # By as much as the cells are set in from the edge, so that they pass for it.
    wired.twin.phone_at -= 16 * wired.twin.spec.handset.mm_per_pt
    assert "Presses are refused" in wired.gate.call("peek", {}).text
    refused(wired, "edge is unclear")
    ios.stack = []
    ios.refresh()
    wired.twin.clock.sleep(1)
    assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM


class FullOfText(Screen):
    """Its words run under AssistiveTouch."""

    def draw(self, canvas):
        self.draw_bar(canvas)
        for y in range(120, 760, 24):
            canvas.text(canvas.width - 270, y, "WHEN WORDS MAKE SO MANY", 18, GREY)


@pytest.mark.slow
def test_in_a_dark_room_a_dark_page_works_and_a_move_or_a_push_is_still_noticed():
    with twin_rig(3) as wired:
        twin, ios = wired.twin, wired.twin.ios
        assert (twin.room_light < 0.1, wired.rig.tracker.profile.body_mm) == (True, None)
        ios.switches["Dark Mode"] = True
        ios.after(0, ios.lock)
        twin.clock.sleep(1)
        assert wired.gate.call("unlock_phone", {}).report.startswith("unlocked")
        ios.after(0, lambda: ios.push(FullOfText(ios)))
        twin.gantry.push(6 + 4j)
        twin.clock.sleep(1)
        assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM
        for name, by in (("phone_at", 0.8j), ("phone_turn_deg", 0.8)):
            setattr(twin, name, (before := getattr(twin, name)) + by)
            refused(wired, "edge is unclear")
            setattr(twin, name, before)


@pytest.mark.slow
def test_a_rig_calibrated_by_day_works_at_dusk_and_asks_for_light_at_night(wired):
    wired.twin.room_light = 0.06
    assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM
    wired.twin.room_light = 0
    refused(wired, "light the room")


@pytest.mark.slow
def test_without_markers_a_shift_stops_the_rig_and_a_lost_arm_needs_a_check():
    with twin_rig(2, markers=False) as wired:
        twin = wired.twin
        for name, by in (("phone_at", 3j), ("camera_shift", 2), ("camera_nudge", 10)):
            setattr(twin, name, by)
            refused(wired, "shifted|unclear|camera has been moved")
            setattr(twin, name, 0j)
        assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM

        wired.rig.arm.move(wired.rig.tracker.profile.aim((0.5, 0.5)))
        twin.controller.reboot()
        twin.clock.sleep(2)
        refused(wired, "restarted")
        refused(wired, "position is unknown")
        assert not wired.rig.status()["ready"]
        presses = len(twin.presses)
        wired.rig.calibrate(wired.helper, print, check=True)
        assert len(twin.presses) - presses == 7

        twin.gantry.push(11)
        with pytest.raises(PhysiclawError, match="If the carriage was pushed"):
            wired.rig.calibrate(wired.helper, print, check=True)
        refused(wired, "position is unknown")
        wired.rig.calibrate(wired.helper, print, check=True)
        assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM


@pytest.mark.slow
def test_without_markers_a_pushed_carriage_is_noticed_in_the_picture():
    with twin_rig(1, markers=False) as wired:
        twin, rig = wired.twin, wired.rig
        for by in (2, 2j, 12):  # the last is along the beam
            assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM
            twin.gantry.push(by)
            refused(wired, "does not show the carriage")
            assert not rig.status()["ready"]
            twin.gantry.push(-by)

        rig.tracker.profile = rig.tracker.profile.model_copy(update={"carriage_views": ()})
        refused(wired, "no way to notice a pushed carriage")
        rig.arm.locate(None)
        rig.calibrate(wired.helper, print, check=True)
        assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM


@pytest.mark.slow
def test_a_rig_whose_arm_cannot_be_made_out_needs_the_marker():
    with twin_rig(3, markers=False, calibrate=False, room_light=0) as wired:
        with pytest.raises(PhysiclawError, match="Fix the marker on the carriage"):
            wired.start()
        assert not (wired.rig.folder / "profile.json").exists()


@pytest.mark.slow
def test_after_a_crash_over_the_screen_a_person_is_asked_and_the_marker_finds_the_arm(wired):
    twin, old = wired.twin, wired.rig
    old.arm.move(old.tracker.profile.aim((0.6, 0.3)))
    old.arm.position, twin.cable.holder = None, None  # the process dies
    old.camera.close()
    twin.gantry.push(4 - 9j)
    with wire(Settings(), twin, old.folder, parser=screen_parser) as again:
        again.rig.start()
        refused(again, "not left at park")
        again.rig.start(attended=True)
        assert tap_error_mm(again, 0.4, 0.8) < MOST_MM
        assert not twin.gantry.hit_frame


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "end", "slide_mm", "recovers"),
    [((0.6, 0.9), PARK, 0, True), (PARK, (0.6, 0.9), 0, False), ((0.6, 0.9), PARK, 9, False)],
)
def test_a_host_killed_in_mid_move_is_replaced_only_if_the_move_ends_beside_the_glass(
    wired, start, end, slide_mm, recovers
):
    twin, old = wired.twin, wired.rig
    aim = old.tracker.profile.aim

    def die_once_it_is_queued(text):
        if text == "G4 P0\n":
            old.arm._board = twin.cable.holder = None
            raise Killed
        return text

    old.arm.move(aim(start))
    twin.cable.on_write, twin.cable.fires_on_open = die_once_it_is_queued, True
    with pytest.raises(Killed):
        old.arm.move(aim(end))
    twin.cable.on_write, touches = lambda text: text, list(twin.ios.touches)
    twin.phone_at -= slide_mm * (1 + 1j)
    old.camera.close()
    with wire(Settings(), twin, old.folder, parser=screen_parser) as again:
        again.rig.start()
        assert twin.ios.touches == touches
        if recovers:
            assert tap_error_mm(again, 0.4, 0.8) < MOST_MM
        else:
            refused(again, "not left at park")


def test_cable_pulled_at_park_is_reconnected_with_nobody_there(wired):
    twin = wired.twin
    twin.cable.unplug()
    refused(wired, "serial link failed")
    twin.clock.sleep(2)
    twin.cable.plugged = True
    twin.clock.sleep(8)
    assert tap_error_mm(wired, 0.4, 0.8) < MOST_MM


def test_printable_sheet_holds_the_five_markers():
    sheet = np.full((1500, 2100, 3), 255, "B")
    svg = (ROOT / "calibration/markers.svg").read_text()
    for left, top, cells in re.findall(r'translate\((\d+) (\d+)\) scale\(2\)" d="([^"]+)"', svg):
        for x, y in re.findall(r"M(\d) (\d)", cells):
            corner = np.array([int(left) + 2 * int(x), int(top) + 2 * int(y)]) * 10
            cv2.rectangle(sheet, corner, corner + 20, (0, 0, 0), cv2.FILLED)
    found = sorted(number for number, _ in find_markers(sheet, markers.FAMILY))
    assert found == [*markers.BED, markers.CARRIAGE]
