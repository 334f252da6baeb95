import json
import threading
from importlib.metadata import version

import pytest
from PIL import Image

from harness.commands import free_port_pair, refusal, run, serving, until
from harness.resources import ROOT
from harness.rigs import served
from harness.screens import open_shop


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--sim") as http:
        yield http


def through(server, *arguments, **options):
    return run(*arguments, PHYSICLAW_URL=server.base_url, **options)


def touches(server):
    return server.get("/sim/state").json()["touches"]


@pytest.mark.slow
def test_commands_go_through_the_server(server):
    seen = json.loads(through(server, "peek", "--json").stdout)
    assert list(seen) == ["text", "elements", "changed", "view", "screen"]
    left, top, right, bottom = next(e["bbox"] for e in seen["elements"] if e["label"] == "Settings")
    assert '"Airplane Mode"' in through(server, "tap", "Settings").stdout
    assert left < touches(server)[-1]["x"] < right
    assert top < touches(server)[-1]["y"] < bottom
    assert '"Bluetooth"' in through(server, "screenshot").stdout
    assert refusal(through(server, "tap", "-0.1,0,1,1"))[0] == "target"
    assert json.loads(through(server, "tap", "--json", "Nowhere").stdout)["phase"] == "target"
    assert "Ready: FluidNC" in through(server, "status").stdout
    assert "swiped up" in through(server, "swipe", "0.4,0.7,0.5,0.8", "up", "--size", "s").stdout
    assert "is there" in through(server, "wait_for", "Wi-Fi", "--timeout-s", "2").stdout


@pytest.mark.slow
def test_stop_interrupts_a_call_latches_and_is_broadcast(server):
    before, replies = touches(server), []
    call = threading.Thread(
        target=lambda: replies.append(
            server.post("/api/tools/tap", json={"bbox": [0.6, 0.9, 0.7, 1]})
        )
    )
    with server.stream("GET", "/api/events") as events:
        call.start()
        while server.get("/api/status").json()["doing"] != "tap":
            pass
        assert server.post("/api/stop").json()["stopped"]
        assert 'data: {"stopped": true}' in events.iter_lines()
    call.join()
    assert (replies[0].status_code, replies[0].json()["phase"]) == (409, "stop")
    assert refusal(through(server, "peek"))[0] == "stop"
    assert touches(server) == before
    assert through(server, "stop", "--clear").returncode == 0
    assert through(server, "peek").returncode == 0


def test_status_names_what_awaits_approval(unread):
    open_shop(unread.twin)
    with served(unread) as url:
        run("tap", "Pay", PHYSICLAW_URL=url)
        (name,) = unread.gate.approvals()
        assert f"approve {name}`: tap" in run("status", PHYSICLAW_URL=url).stdout


@pytest.mark.slow
def test_calibration_check_goes_through_the_server(server):
    assert "The profile holds." in through(server, "calibrate", "--check").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "options", "status"),
    [
        ("tools/peek", {"headers": {"Host": "evil.example:8048"}}, 421),
        ("tools/peek", {"headers": {"Origin": "http://evil.example"}}, 403),
        ("tools/nothing", {}, 404),
        ("tools/tap", {"content": b"[1, 2"}, 422),
    ],
)
def test_wrong_request_gets_its_status(server, route, options, status):
    reply = server.post(f"/api/{route}", **options)
    assert (reply.status_code, bool(reply.json()["recovery"])) == (status, True)


@pytest.mark.slow
def test_server_with_no_hardware_stays_up_and_says_what_is_missing(user_dir):
    (user_dir / "settings.toml").write_text('[camera]\nname = "no such camera"')
    with serving(user_dir, until=lambda status: status["doing"] != "starting") as http:
        assert refusal(through(http, "peek"))[0] == "profile"
        assert refusal(through(http, "retry"))[0] == "profile"
        assert http.get("/api/status").json()["camera"]["state"] == "failed"
        assert http.get("/sim/state").status_code == 404


@pytest.mark.slow
def test_missing_parts_are_named(user_dir, tmp_path):
    assert refusal(run("peek", PHYSICLAW_URL="http://127.0.0.1:1"))[0] == "server"
    assert refusal(run("arm", "--port", tmp_path / "none", "move", "1", "1"))[0] == "arm"
    assert refusal(run("serve", "--sim-screen", ROOT / "LICENSE"))[0] == "picture"


@pytest.mark.slow
def test_calibrate_sim_leaves_a_real_profile_alone(user_dir):
    assert "4/4 Check: off by" in run("calibrate", "--sim-seed", "3").stdout
    assert [path.name for path in user_dir.iterdir()] == ["sim"]
    assert {"profile.json", "residuals.png"} <= {
        p.name for p in (user_dir / "sim/seed-3").iterdir()
    }


@pytest.mark.slow
def test_demo_runs_with_no_weights_and_says_so_in_one_line(tmp_path):
    done = run("demo", cwd=tmp_path, PHYSICLAW_MODELS=tmp_path / "none")
    assert done.returncode == 0
    assert "is now on" in done.stdout
    assert done.stderr.count("physiclaw models install") == 1
    assert Image.open(tmp_path / "demo.gif").n_frames > 10


def test_version():
    assert run("--version").stdout == f"physiclaw {version('physiclaw')}\n"


def test_a_stop_that_reaches_nothing_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    nowhere = f"http://127.0.0.1:{free_port_pair()}"
    done = run("stop", PHYSICLAW_DIR=tmp_path / "file/folder", PHYSICLAW_URL=nowhere)
    assert refusal(done)[1].startswith("nothing was stopped")


@pytest.mark.slow
def test_the_twins_stop_and_runs_outlast_it_and_a_second_server_touches_nothing(user_dir):
    def files():
        return {path: path.read_bytes() for path in user_dir.glob("sim/*/*.json*")}

    with serving(user_dir, "--sim") as first:
        through(first, "tap", "Settings")
        through(first, "stop")
        before = files()
        assert refusal(run("serve", "--sim", "--port", free_port_pair()))[0] == "stop"
        assert (first.get("/api/status").json()["stopped"], files()) == (True, before)
    with serving(user_dir, "--sim", until=lambda status: not status["doing"]) as second:
        assert (refusal(through(second, "peek"))[0], touches(second)) == ("stop", [])
        assert len(second.get("/api/console/runs").json()) == 1
        through(second, "stop", "--clear")
        until(lambda: second.get("/api/status").json()["ready"])
        before = files()
        assert run("calibrate", "--sim").returncode == 0
        assert files() == before
        assert through(second, "tap", "Notes").returncode == 0
        assert len(second.get("/api/console/runs").json()) == 2
