import json
import shutil
import socket
from zipfile import ZipFile

import cv2
import pytest

from harness.bench import Bench
from harness.commands import free_port_pair, refusal, run
from harness.recording import arm_from
from harness.rigs import twin_rig
from physiclaw.calibration.profile import Profile
from physiclaw.camera.framing import hints
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.files import shipped
from physiclaw.journal.entry import JournalEntry
from physiclaw.journal.log import Journal
from physiclaw.journal.pictures import PictureStore
from physiclaw.sim.board.dialects import GRBLHAL


@pytest.mark.slow
def test_doctor_names_a_fix_for_each_failure_and_reports_nothing_private(user_dir, tmp_path):
    (user_dir / "settings.toml").write_text(
        '[model]\napi_key = "sk-very-secret"\nenabled = false\n[watch]\nowner = "Private Name"\n'
        '[camera]\nname = "no such camera"\n[arm]\nport = "no such port"\n'
    )
    error = TargetError("nearest: Balance 1234", "")
    Journal(user_dir).add(JournalEntry.now("tap", arguments={"label": "Balance"}, error=error))
    port = free_port_pair()
    with socket.create_server(("127.0.0.1", port + 1)):
        done = run(
            "doctor", "--json", "--report", "--port", port, cwd=tmp_path, PHYSICLAW_SECRET_PIN=7391
        )
    rows = {row["check"]: row for row in json.loads(done.stdout)["checks"]}
    failed = {name for name, row in rows.items() if row["status"] == "failed"}
    assert (done.returncode, failed) == (1, {"ports", "camera", "serial", "profile"})
    assert all(row["fix"] for row in rows.values() if row["status"] != "ok")
    assert rows["model key"]["status"] == "warning"
    with ZipFile(tmp_path / "physiclaw-report.zip") as archive:
        text = archive.read("report.json").decode()
    assert json.loads(text)["failures"][0]["phase"] == "target"
    assert not [word for word in ("very-secret", "Private", "Balance", "7391") if word in text]


@pytest.mark.slow
def test_the_reports_archive_replays_an_owners_fault_and_has_pictures_only_if_asked(
    user_dir, tmp_path
):
    bench = Bench(GRBLHAL, user_dir)
    arm = bench.ready_arm()
    bench.cable.on_reply = lambda line: "ALARM:1\r\n" if bench.gantry.power else line
    with pytest.raises(PhysiclawError, match="ALARM:1") as fault:
        arm.jog(4, 2, tap=True)
    shutil.copy(shipped("calibration/sample-profile.json"), user_dir / "profile.json")
    PictureStore(user_dir, 5).keep(b"a picture")
    (user_dir / "owner-token").write_text("private")

    def names(*options):
        run("doctor", *options, "--port", free_port_pair(), cwd=tmp_path)
        with ZipFile(tmp_path / "physiclaw-report.zip") as archive:
            return {name.partition("/")[0] for name in archive.namelist()}

    plain = {"report.json", "profile.json", "arm.json", "board.json", "serial.jsonl"}
    assert (names("--report", "--frames"), names("--report")) == (plain | {"pictures"}, plain)
    again = arm_from(tmp_path / "physiclaw-report.zip", tmp_path / "replay")
    assert Profile.load(tmp_path / "replay") == Profile.load(user_dir)
    again.connect(attended=True)
    with pytest.raises(PhysiclawError) as replayed:
        again.jog(4, 2, tap=True)
    assert replayed.value.reason == fault.value.reason


def test_config_shows_each_source_hides_keys_and_names_a_misspelt_one(user_dir):
    (user_dir / "settings.toml").write_text(
        '[arm]\nport = "COM3"\n[model]\napi_key = "sk-secret"\n'
    )
    rows = json.loads(run("config", "--json", PHYSICLAW_CAMERA__NAME="Brio").stdout)["settings"]
    assert rows["arm.port"] == {"value": "COM3", "source": "settings.toml"}
    assert rows["camera.name"] == {"value": "Brio", "source": "PHYSICLAW_CAMERA__NAME"}
    assert rows["policy.words"]["source"] == "default"
    assert rows["model.api_key"]["value"] == "(hidden)"
    (user_dir / "settings.toml").write_text('[arm]\nprot = "COM3"\n')
    assert "`arm.prot`; the nearest is `arm.port`" in refusal(run("config"))[1]


@pytest.fixture(scope="module")
def frame():
    with twin_rig(1, calibrate=False) as wired:
        wired.rig.camera.open()
        return wired.rig.camera.frame()


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda frame: frame, None),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 6), "focus"),
        (lambda frame: frame // 16, "screen"),
    ],
)
def test_camera_hints_name_what_is_wrong(frame, spoil, word):
    advice = " ".join(hints(spoil(frame))).lower()
    assert word in advice if word else not advice
