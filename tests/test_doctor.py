import json
import socket

import cv2
import pytest

from benchmarks.rigs import twin_rig
from physiclaw.camera.framing import hints
from physiclaw.control.event_log import EventLog
from tests.commands import free_port_pair, refusal, run


@pytest.mark.slow
def test_doctor_names_a_fix_for_each_failure_and_reports_nothing_private(user_dir, tmp_path):
    (user_dir / "settings.toml").write_text(
        '[model]\napi_key = "sk-very-secret"\n[watch]\nowner = "Private Name"\n'
        '[camera]\nname = "no such camera"\n[arm]\nport = "no such port"\n'
    )
    error = {"phase": "target", "reason": "nearest: Balance 1234", "recovery": ""}
    EventLog.journal(user_dir).add(
        {"tool": "tap", "arguments": {"label": "Balance"}, "error": error}
    )
    port, report = free_port_pair(), tmp_path / "report.json"
    with socket.create_server(("127.0.0.1", port + 1)):
        done = run(
            "doctor", "--json", "--report", report, "--port", port, PHYSICLAW_SECRET_PIN=7391
        )
    rows = {row["check"]: row for row in json.loads(done.stdout)["checks"]}
    failed = {name for name, row in rows.items() if row["status"] == "failed"}
    assert (done.returncode, failed) == (1, {"ports", "camera", "serial", "profile"})
    assert all(row["fix"] for row in rows.values() if row["status"] != "ok")
    assert rows["model key"]["status"] == "ok"
    text = report.read_text()
    assert json.loads(text)["failures"][0]["phase"] == "target"
    assert not [word for word in ("very-secret", "Private", "Balance", "7391") if word in text]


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
