"""The desktop under Xvfb. What was done is checked on disk or by xdotool, not in our listing."""

import os
import plistlib
import signal
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

import physiclaw
from harness.agents import task_for
from harness.commands import free_port_pair, run, until
from harness.desktops import display, xdotool
from harness.mcp_clients import mcp_client, stdio
from harness.rigs import screen_parser, served
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError
from physiclaw.cli.options import Device
from physiclaw.cli.wiring import wire
from physiclaw.control.contract import Contract
from physiclaw.desktop import host, link
from physiclaw.errors import ApprovalPendingError
from physiclaw.settings import Settings

TRUSTING = {"policy": {"approve": "never"}, "desktop": {"shell": True}}
LINES = "".join(f"Entry number {n}\n" for n in range(1, 61))
EDIT = """
steps:
  - click: Entry number 2
  - press_key: End
  - type_text: " by flow"
  - repeat:
      times: 5
      until: Entry number 60
      steps:
        - scroll: {direction: down, amount: 20, at: [0.1, 0.2, 0.2, 0.3]}
  - click: Entry number 60
  - press_key: End
  - type_text: ${text}
  - click: File
  - click: Save
  - expect_not: Save All
inputs: {text: " É, 中文 & $(x)"}
"""


@contextmanager
def desk(**settings):
    with wire(Settings(**settings), Device(desktop=True), parser=screen_parser) as wired:
        wired.start()
        yield wired


@pytest.fixture
def blank(tmp_path):
    with display(tmp_path, "640x480") as start:
        yield start


def error_of(work, *arguments, **options):
    with pytest.raises(PhysiclawError) as caught:
        work(*arguments, **options)
    return caught.value


@pytest.mark.slow
def test_flow_edits_a_file_in_a_real_editor(tmp_path):
    (text := tmp_path / "list.txt").write_text(LINES)
    (flow := tmp_path / "edit.yaml").write_text(EDIT, "utf-8")
    with display(tmp_path, "800x600") as start:
        xdotool("windowfocus", start("mousepad", text))
        assert run("flow", "run", "--desktop", flow).returncode == 3
        done = run("flow", "run", "--desktop", flow, PHYSICLAW_POLICY__APPROVE="high")
    assert done.returncode == 0, done.stderr
    edited = LINES.replace(" 2\n", " 2 by flow\n").replace("60\n", "60 É, 中文 & $(x)\n")
    assert text.read_text("utf-8") == edited


@pytest.mark.slow
def test_mcp_client_carries_a_sum_from_a_calculator_to_an_editor(tmp_path):
    (text := tmp_path / "list.txt").write_text(LINES)
    with display(tmp_path, "1280x720") as start:
        xdotool("windowmove", editor := start("mousepad", text), 500, 50)
        xdotool("windowfocus", start("galculator"))
        options = "--desktop", "--port", str(free_port_pair())
        with mcp_client(stdio(*options, PHYSICLAW_POLICY__APPROVE="high")) as use:
            for key in "7*6+9=":
                assert (said := use("click", label=key)).startswith("clicked"), said
            assert use("read_text", bbox=[0, 0.04, 0.26, 0.12]).startswith('"51"\n')
            use("press_key", key="ctrl+c")
            xdotool("windowfocus", editor)  # a window manager's job
            assert "nothing on the screen" in use("locate_element", label="number 60")
            use("scroll", direction="down", amount=30)
            assert use("locate_element", label="number 60").startswith('found "Entry number 60"')
            use("double_click", label="Entry number 60")
            use("press_key", key="Ctrl + End")
            assert ": verified" in use("type_text", text="Sum: ")
            use("press_key", key="ctrl+v")
            use("press_key", key="ctrl+s")
    assert text.read_text() == LINES + "Sum: 51"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "scale"), [("1920x1080", "1"), ("3840x2160", "1"), ("3840x2160", "2")]
)
def test_small_text_is_read_and_hit(tmp_path, size, scale):
    with display(tmp_path, size, GDK_SCALE=scale) as start, desk(**TRUSTING) as it:
        xdotool("windowmove", "--sync", start("galculator"), 1500, 700)
        it.gate.call("wait_for", {"label": "sqrt"})
        labels = {e.label for e in it.gate.latest.elements}
        assert {"File", "Edit", "View", "Calculator", "Help", "AC", *"0123456789"} <= labels
        it.gate.call("click", {"label": "AC"})
        x, y = (int(part[2:]) for part in xdotool("getmouselocation").split()[:2])
    # The key's middle, read off a capture at scale 1.
    assert ((x - 1500) / int(scale), (y - 700) / int(scale)) == pytest.approx((243, 113), abs=10)


@pytest.mark.slow
def test_each_tool_has_its_risk_and_the_shell_is_off(blank):
    with desk() as it:
        for free, given in [("describe_scene", {}), ("scroll", {"direction": "up"})]:
            it.gate.call(free, given)
        for tool, given in [
            ("click", {"bbox": [0.1, 0.1, 0.2, 0.2]}),
            ("double_click", {"bbox": [0.1, 0.1, 0.2, 0.2]}),
            ("type_text", {"text": "a"}),
            ("press_key", {"key": "enter"}),
            ("open_url", {"url": "http://127.0.0.1/"}),
        ]:
            assert isinstance(error_of(it.gate.call, tool, given), ApprovalPendingError)
        assert xdotool("getmouselocation").startswith("x:320 y:240")
        assert "desktop.shell" in error_of(it.gate.call, "run_shell", {"command": "true"}).recovery
        for url in ("file:///etc/hostname", "javascript:1", "--help", "http://", "http://a/\nb"):
            assert error_of(it.gate.call, "open_url", {"url": url}).phase == "arguments"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("terms", "allowed"),
    [
        ({}, ["open_url", "run_shell"]),
        ({"no_spawn": True}, ["open_url"]),
        ({"no_network": True}, []),
    ],
)
def test_constraint_blocks_its_tools(blank, tmp_path, monkeypatch, terms, allowed):
    monkeypatch.setenv("BROWSER", f"sh -c 'touch {tmp_path}/open_url' %s")
    calls = {"open_url": {"url": "http://127.0.0.1/"}}
    calls["run_shell"] = {"command": f"touch {tmp_path}/run_shell"}
    with desk(**TRUSTING) as it:
        lease = it.gate.take_lease(Contract(goal="Try", **terms))
        for tool, given in calls.items():
            if tool in allowed:
                it.gate.call(tool, given, lease=lease)
            else:
                assert next(iter(terms)) in error_of(it.gate.call, tool, given, lease=lease).reason
    assert [tool for tool in calls if (tmp_path / tool).exists()] == allowed


@pytest.mark.slow
def test_shell_is_capped_and_sees_no_secret(blank, tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSICLAW_SECRET_PIN", "908172")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    with desk(**TRUSTING) as it:

        def shell(command, **more):
            return it.gate.call("run_shell", {"command": command, **more}).report

        said = shell("echo $OPENAI_API_KEY$PHYSICLAW_SECRET_PIN; cat; exit 3", stdin="908172 $(x)")
        assert said == 'exit code 3; output: "\\n(secret) $(x)"'
        assert shell("yes").startswith("stopped after 16000 bytes")
        slow = f"(sleep 1; touch {tmp_path}/late) & sleep 60"
        assert shell(slow, timeout_s=0.2).startswith("stopped after 0.2 s")
        assert shell(f"sleep 1.5; ls {tmp_path}/late").startswith("exit code 2")


@pytest.mark.slow
def test_three_kills_trip_the_breaker_and_retry_recovers(blank):
    with desk() as it, served(it) as url:
        client = physiclaw.connect(url)
        for after in ("running", "running", "failed"):
            os.kill(killed := client.status()["worker"]["pid"], signal.SIGKILL)

            def settled(after=after, killed=killed):
                worker = client.status()["worker"]
                return worker["state"] == after and (after == "failed" or worker["pid"] != killed)

            until(settled)
        assert "third time in a minute" in error_of(client.peek).reason
        assert run("retry", PHYSICLAW_URL=url).stdout.startswith("Ready")
        assert client.capture_screen().image


@pytest.mark.slow
def test_worker_that_hangs_is_replaced(blank, monkeypatch):
    with desk() as it:
        with monkeypatch.context() as patch:
            patch.setattr(link, "_ANSWER_S", 0.3)
            os.kill(it.devices.status()["worker"]["pid"], signal.SIGSTOP)
            assert "no answer" in error_of(it.gate.call, "peek", {}).reason
        until(lambda: it.devices.status()["ready"])
        assert it.gate.call("peek", {}).desk_pt == (640, 480)


@pytest.mark.slow
def test_pointer_in_a_corner_stops_everything_until_cleared(blank, tmp_path):
    middle = {"bbox": [0.4, 0.4, 0.6, 0.6]}
    with desk(**TRUSTING) as it:
        it.gate.call("click", {"bbox": [0, 0, 0.0001, 0.0001]})  # our own click stops short of it
        it.gate.call("click", middle)
        xdotool("mousemove", 639, 0)
        until(lambda: it.devices.status()["stopped"])
        assert error_of(it.gate.call, "run_shell", {"command": "true"}).phase == "stop"
        it.devices.clear_stop()
        assert "corner" in error_of(it.gate.call, "click", middle).reason
        xdotool("mousemove", 50, 50)
        assert error_of(it.gate.call, "click", middle).phase == "stop"
        assert xdotool("getmouselocation").startswith("x:50 y:50")
        it.devices.clear_stop()
        it.gate.call("click", middle)


@pytest.mark.slow
def test_brain_works_a_desktop_under_the_same_review(blank):
    blank("galculator")
    with desk(**TRUSTING) as it:
        model = Scripted(call("click", label="4"), finish(), call("click", label="2"), finish())
        state = task_for(model, it.gate, criteria=["shows: 42"]).run()
    assert (state["status"], model.steps) == ("succeeded", [])


@pytest.mark.parametrize(
    ("name", "fault"),
    [("absent", "does not exist"), (".", "is not a file"), ("text", "is not executable")],
)
def test_named_interpreter_is_checked(tmp_path, name, fault):
    (tmp_path / "text").touch()
    assert fault in error_of(host.interpreter, str(tmp_path / name)).reason


@pytest.mark.slow
def test_app_bundle_runs_the_worker_and_a_lacking_permission_is_explained(blank, tmp_path):
    """macOS is played by a program that answers as the worker would there."""
    (program := tmp_path / "Hands.app/Contents/MacOS/python").parent.mkdir(parents=True)
    program.parent.with_name("Info.plist").write_bytes(
        plistlib.dumps({"CFBundleExecutable": "python"})
    )
    reply = """echo '{"lacking": ["Accessibility"], "size": 0}'"""
    program.write_text(f"#!/bin/sh\nwhile read line; do {reply}; done")
    program.chmod(0o755)
    with desk(desktop={"python": str(tmp_path / "Hands.app")}) as it:
        assert it.devices.status()["permissions_lacking"] == ["Accessibility"]
        assert "Privacy & Security > Accessibility" in error_of(it.gate.call, "peek", {}).recovery
        program.write_text(f'#!/bin/sh\nexec {sys.executable} "$@"')
        it.devices.start(attended=True)
        assert (it.devices.status()["ready"], it.devices.status()["permissions_lacking"]) == (
            True,
            [],
        )


@pytest.mark.parametrize(("days_left", "warns"), [(-3, True), (4.9, True), (6.1, False)])
@pytest.mark.parametrize("shape", ["15.0", "15.1", "later"])
def test_sequoias_reminder(tmp_path, monkeypatch, shape, days_left, warns):
    monkeypatch.setattr(host.Path, "home", lambda: tmp_path)
    due = datetime.now(UTC).replace(tzinfo=None) + timedelta(days_left)
    record = {
        "15.0": (last := due - timedelta(30)),
        "15.1": {"kScreenCaptureApprovalLastAlerted": last},
        "later": {"kScreenCapturePrivacyHintDate": due},
    }[shape]
    (path := tmp_path / host._APPROVALS).parent.mkdir(parents=True)
    path.write_bytes(plistlib.dumps({sys.executable: record, "org.example": datetime(2020, 1, 1)}))
    assert bool(host.reminder("")) == warns


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "words"),
    [({"WAYLAND_DISPLAY": "wayland-0"}, "Wayland"), ({"PHYSICLAW_DESKTOP__MONITOR": 2}, "only 1")],
)
def test_doctor_says_why_the_desktop_cannot_work(blank, setting, words):
    done = run("doctor", "--desktop", "--port", free_port_pair(), **setting)
    assert (done.returncode, words in done.stdout, "camera" in done.stdout) == (1, True, False)
