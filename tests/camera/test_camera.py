import ctypes
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from harness.resources import missing
from harness.rigs import twin_rig
from physiclaw.camera import devices, iokit, quality
from physiclaw.camera.devices import Identity, choose, prepared
from physiclaw.camera.optics import Optics
from physiclaw.camera.quality import Quality
from physiclaw.camera.uvc import Pipe, UvcCapture
from physiclaw.errors import PhysiclawError
from physiclaw.sim.ios.system import Still
from physiclaw.vision.pictures import resize

DESK = Identity(name="FaceTime HD", path="/dev/video0")
RIG = Identity(name="4K Webcam", vid=1, pid=2, path="/dev/video2")


def test_camera_is_chosen_by_identity():
    renumbered = RIG.model_copy(update={"path": "/dev/video4"})
    assert choose([renumbered, DESK], "", RIG) == renumbered
    assert choose([renumbered, RIG], "", RIG) == RIG
    assert choose([DESK, RIG], "4k", None) == RIG
    for cameras, known, reason in (([DESK], RIG, "cannot find"), ([DESK, RIG], None, "several")):
        with pytest.raises(PhysiclawError, match=f"{reason}.*FaceTime"):
            choose(cameras, "", known)


def test_opencv_itself_accepts_the_types_that_we_set():
    real, settings = cv2.VideoCapture(), []
    capture = SimpleNamespace(
        set=lambda *setting: settings.append(setting) or real.set(*setting),
        getBackendName=lambda: "DSHOW",
    )
    Optics().apply(capture)
    Optics(focus=120, exposure_s=1 / 64).apply(capture)
    assert settings[-1] == (cv2.CAP_PROP_EXPOSURE, -6)


BACKENDS = ["V4L2", "DSHOW", "AVFOUNDATION"]


def shows_the_present(wired):
    for x in (0, 30, -30):
        wired.twin.clock.sleep(2)
        wired.twin.gantry.position = complex(x, 0)
        u, v = wired.twin.webcam.scene.pixels_of([x - 14j], wired.twin.observe().pose)[0]
        asked, frame = wired.twin.clock.now(), wired.rig.camera.frame()
        assert frame.shape[:2] == (1080, 1920)
        assert np.ptp(frame[round(v), round(u)]) < 20  # the grey carriage
    return wired.twin.clock.now() - asked


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_frame_is_compressed_large_and_never_older_than_the_request(backend):
    with twin_rig(0, calibrate=False, backend=backend) as wired:
        wired.rig.start()
        assert shows_the_present(wired) < 0.3  # uncompressed, it takes a second


def test_a_frame_whose_stamp_shows_it_late_is_passed_over():
    with twin_rig(0, calibrate=False) as wired:
        wired.rig.start()
        wired.twin.webcam.latency_s = 0.6
        shows_the_present(wired)


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS[1:])
def test_calibration_locks_the_optics_and_learns_how_late_frames_without_a_stamp_are(backend):
    with twin_rig(0, backend=backend, latency_s=0.5) as wired:
        optics, controls = wired.rig.tracker.profile.optics, wired.twin.webcam.controls
        assert optics.locked
        assert (controls[cv2.CAP_PROP_AUTOFOCUS], controls[cv2.CAP_PROP_AUTO_EXPOSURE]) == (0, 1)
        assert 0.3 < optics.late_s <= 0.5
        wired.gate.call("tap", {"label": "Settings"})
        assert wired.twin.ios.screen.title == "Settings"


@pytest.mark.parametrize(("answers", "height"), [(True, 2160), (False, 1080)])
def test_macos_stays_at_1080p_unless_the_camera_takes_uvc_requests(answers, height):
    capture = Mock(getBackendName=lambda: "AVFOUNDATION")
    prepared(capture, lambda: Pipe(lambda *request: request[-1] if answers else b""))
    capture.set.assert_any_call(cv2.CAP_PROP_FRAME_HEIGHT, height)


def test_macos_is_asked_for_the_camera_on_the_main_thread_even_if_none_is_chosen_yet(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(devices, "webcams", lambda: {DESK: 0, RIG: 1})
    monkeypatch.setattr(cv2, "VideoCapture", opened := Mock())
    with pytest.raises(PhysiclawError, match="several"):
        devices.open_webcam("", None)
    assert [call.args[0] for call in opened.call_args_list] == [2]


def test_uvc_requests_pass_through_a_c_library_laid_out_like_iokit(tmp_path, monkeypatch):
    if not shutil.which("gcc"):
        missing("gcc")
    source, library = Path(__file__).with_name("iokit_stand_in.c"), tmp_path / "iokit.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
    monkeypatch.setattr(iokit, "_FRAMEWORK", str(library))
    assert iokit.open_pipe(0x046D, 0x0001) is None
    capture = UvcCapture.around(Mock(), iokit.open_pipe(0x046D, 0x085E))
    assert capture.set(cv2.CAP_PROP_FOCUS, 900)
    assert capture.get(cv2.CAP_PROP_FOCUS) == 250  # the most that it has
    capture.release()
    assert ctypes.c_int.in_dll(ctypes.CDLL(str(library)), "open_objects").value == 0


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["plugged", "hung"])
def test_camera_comes_back_by_itself(wired, fault):
    webcam, events = wired.twin.webcam, []
    with wired.rig.events.listening(events.append):
        setattr(webcam, fault, fault == "hung")
        with pytest.raises(PhysiclawError, match="stopped sending"):
            wired.gate.call("peek", {})
        webcam.plugged = True
        wired.twin.clock.sleep(3)
    assert [event["state"] for event in events] == ["restarting", "running"]
    assert '"Settings"' in wired.gate.call("peek", {}).text
    assert webcam.controls[cv2.CAP_PROP_AUTOFOCUS] == 0


@pytest.mark.slow
def test_blurred_peek_is_retried_then_reported_and_so_is_a_dark_one(wired):
    twin, controls = wired.twin, wired.twin.webcam.controls
    twin.ios.launch("Settings")
    twin.ios.refresh()
    twin.clock.sleep(1)
    sharp = controls[cv2.CAP_PROP_FOCUS]
    controls[cv2.CAP_PROP_FOCUS] = sharp + 30
    twin.ios.after(0.7, lambda: controls.update({cv2.CAP_PROP_FOCUS: sharp}))
    listing = wired.body.peek()
    assert (listing.notes, listing.find("Bluetooth").label) == ((), "Bluetooth")

    controls[cv2.CAP_PROP_FOCUS] = sharp + 30
    assert quality.BLURRED in wired.body.peek().notes

    controls[cv2.CAP_PROP_FOCUS] = sharp
    twin.ios.stack = [Still(twin.ios, np.zeros((8, 4, 3), "B"))]
    twin.ios.refresh()
    twin.clock.sleep(1)
    assert wired.body.peek().notes == (quality.DARK,)


def test_glare_is_reported_and_real_screens_draw_no_complaint(shared):
    paths = list((shared / "screens").glob("camera/*.jpg"))
    assert [path.name for path in paths if Quality.of(cv2.imread(str(path))).advice] == []
    lit = cv2.circle(
        cv2.imread(str(sorted(paths)[0])), (300, 400), 150, (255, 255, 255), cv2.FILLED
    )
    assert Quality.of(lit).advice == [quality.GLARE]


@pytest.mark.parametrize(
    ("kernel", "blurred"),
    [
        (cv2.getGaussianKernel(11, 0.7) @ cv2.getGaussianKernel(11, 0.7).T, False),
        (cv2.getGaussianKernel(13, 2.2) @ cv2.getGaussianKernel(13, 2.2).T, True),
        (np.ones((1, 8)) / 8, True),
        (np.eye(6) / 6, True),
    ],
    ids=["in focus", "too soft to read well", "shaken sideways", "shaken aslant"],
)
def test_a_frame_is_blurred_once_reading_begins_to_fail(shared, kernel, blurred):
    screen = resize(cv2.imread(str(shared / "screens/plain/settings_general.png")), 472, 1024)
    assert Quality.of(cv2.filter2D(screen, -1, kernel)).blurred == blurred
