"""Whole errands through each kind of client, judged by the twin's own state."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import mcp
import pytest

import physiclaw
from harness.commands import free_port_pair, refusal, run, until
from harness.mcp_clients import mcp_client, stdio
from harness.rigs import served, twin_rig
from harness.screens import open_shop
from physiclaw import PhysiclawError
from physiclaw.control.tools import EVERY_TOOL
from physiclaw.files import locked

PIN, MESSAGE = "739164", "妈妈，我晚点到 😀"
PUBLIC = [
    "peek", "screenshot", "tap", "double_tap", "long_press", "swipe", "home_screen", "go_back",
    "force_quit", "unlock_phone", "send_to_clipboard", "sequence",
]  # fmt: skip


@contextmanager
def python_client(url):
    phone = physiclaw.connect(url)

    def call(tool, **arguments):
        if "into" in arguments:
            arguments["into"] = arguments["into"]["label"]
        try:
            method = getattr(phone, tool)
            return (method(arguments["label"]) if tool == "tap" else method(**arguments)).text
        except PhysiclawError as error:
            return str(error)

    yield call


def errand(call, url, ios, clock):
    """Unlock, send a message, scroll to a note, and get as far as the Shop's PIN pad."""
    ios.after(0, ios.lock)
    clock.sleep(1)
    assert (call("unlock_phone")[:8], ios.lock_screen) == ("unlocked", None)

    call("open_app", name="Messages")
    call("tap", label="Mum")
    assert "partial" in call("type_text", text=MESSAGE, into={"label": "Message"})
    call("tap", label="Send")
    assert (ios.messages["Mum"], ios.pastes) == ([MESSAGE], 1)

    call("open_app", name="Notes")
    if "out of time" in call("scroll_to", label="Note 80"):
        call("scroll_to", label="Note 80")
    call("tap", label="Note 80")
    assert ios.screen.field.text == "Note 80"

    call("open_app", name="Shop")
    call("wait_for", label="Not now")
    call("tap", label="Not now")
    assert "approval pending" in call("tap", label="Pay")
    assert ios.screen.title == "Shop"
    assert "$12.50" in run("approve", stdin="y\n", PHYSICLAW_URL=url).stderr
    call("tap", label="Pay")


@pytest.mark.slow
def test_errand_over_stdio_through_camera_and_arm(monkeypatch, user_dir):
    monkeypatch.setenv("PHYSICLAW_SECRET_PIN", PIN)
    (user_dir / "owner-token").write_text("owner\n")
    with (
        twin_rig(4) as wired,
        served(wired) as url,
        mcp_client(stdio(PHYSICLAW_URL=url), mode="legacy") as call,
    ):
        ios, folder = wired.twin.ios, wired.rig.folder
        errand(call, url, ios, wired.twin.clock)
        traffic = (folder / "serial.jsonl").read_text()
        assert PIN not in call("type_text", secret="pin")
        assert ios.payments == [1250]

        assert (folder / "serial.jsonl").read_text() == traffic
        assert "touched" not in (folder / "journal.jsonl").read_text().splitlines()[-1]
        files = [path for root in (folder, user_dir) for path in root.rglob("*") if path.is_file()]
        assert [path for path in files if PIN.encode() in path.read_bytes()] == []


@pytest.mark.parametrize(
    "client", [python_client, lambda url: mcp_client(f"{url}/mcp")], ids=["python", "mcp over http"]
)
def test_same_errand_through_the_other_clients(client, bare, user_dir):
    (user_dir / "owner-token").write_text("owner\n")
    with served(bare) as url, client(url) as call:
        errand(call, url, bare.ios, bare.phone.clock)
        assert PIN not in call("type_text", secret="pin")
    assert bare.ios.payments == [1250]


@pytest.mark.slow
def test_mcp_sim_answers_before_it_loads_and_then_works(user_dir):
    with mcp_client(stdio("--sim", "--port", str(free_port_pair()))) as call:
        assert not (user_dir / "sim").exists()
        tools = call.portal.call(call.client.list_tools).tools
        assert set(PUBLIC) < {tool.name for tool in tools}
        while "still starting" in (text := call("peek")):
            pass
        assert '[text] "Settings"' in text
        pictured = call.portal.call(call.client.call_tool, "peek", {"image": True})
        assert [part.type for part in pictured.content] == ["text", "image"]


def test_every_tool_has_a_route_and_a_method(bare):
    with served(bare) as url:
        paths = httpx2.get(f"{url}/openapi.json", trust_env=False).json()["paths"]
    assert [name for name in bare.tools if f"/api/tools/{name}" not in paths] == []
    assert [name for name in EVERY_TOOL if not hasattr(physiclaw.Client, name)] == []


@pytest.mark.parametrize(("mode", "opted_in"), [("legacy", True), ("auto", True), ("auto", False)])
def test_elicitation_is_opt_in(bare, mode, opted_in):
    async def say_yes(*_):
        return mcp.types.ElicitResult(action="accept", content={"approve": True})

    open_shop(bare.phone)
    with (
        served(bare, elicitation=opted_in) as url,
        mcp_client(f"{url}/mcp", mode=mode, elicitation_callback=say_yes) as call,
    ):
        call("tap", label="Pay")
    assert bare.phone.ios.screen.title == ("Checkout" if opted_in else "Shop")


def test_only_the_owner_approves_and_only_a_token_gets_in_from_elsewhere(bare):
    open_shop(bare.phone)
    with served(bare, access_token="guest") as url:
        assert refusal(run("tap", "Pay", PHYSICLAW_URL=url))[1].startswith("approval pending")
        assert "Left pending" in run("approve", PHYSICLAW_URL=url).stdout
        assert "not the owner token" in refusal(run("approve", stdin="y\n", PHYSICLAW_URL=url))[1]
        assert len(bare.approvals()) == 1
        for token, status in (("", 401), ("Bearer wrong", 401), ("Bearer guest", 200)):
            headers = {"Host": "rig.local:8048", "Authorization": token}
            assert (
                httpx2.get(f"{url}/api/status", headers=headers, trust_env=False).status_code
                == status
            )


def test_a_lease_keeps_others_out_until_it_ends_or_lapses(bare):
    with served(bare) as url:
        holder, other = physiclaw.connect(url), physiclaw.connect(url)
        with holder.lease():
            assert holder.peek().elements
            with pytest.raises(PhysiclawError, match="leased"):
                other.peek()
        with other.lease():
            bare.phone.clock.sleep(121)
            assert holder.peek().elements
            with pytest.raises(PhysiclawError, match="lapsed"):
                other.peek()


def test_twenty_clients_never_interleave_gestures(unread):
    def double_tap(number):
        y = 0.5 + 0.02 * number
        try:
            physiclaw.connect(url).double_tap([0.3, y - 0.005, 0.4, y + 0.005])
        except PhysiclawError as error:
            return error.phase
        return number

    unread.gate.call("peek", {})
    touches = unread.twin.ios.touches
    touches.clear()
    with served(unread) as url, ThreadPoolExecutor(20) as pool:
        outcomes = list(pool.map(double_tap, range(20)))
    landed = [round((y - 0.5) / 0.02) for _, y in touches]
    assert len(landed) >= 4
    assert landed[::2] == landed[1::2]
    assert sorted(landed[::2]) == [n for n in outcomes if n not in ("busy", "time")]


@pytest.mark.slow
def test_status_and_stop_answer_during_a_swipe(unread):
    twin = unread.twin
    twin.clock.go_live()
    with served(unread) as url, ThreadPoolExecutor() as pool:
        phone = physiclaw.connect(url)
        swipe = pool.submit(phone.swipe, [0.3, 0.9, 0.4, 0.92], "up", "xxl", "slow")
        until(lambda: twin.gantry.power)
        assert phone.status()["doing"] == "swipe"
        phone.stop()
        assert twin.gantry.power == 0
        assert swipe.exception().phase == "stop"
    assert twin.to_points(twin.gantry.position).imag > 0.2 * twin.spec.handset.height_pt


@pytest.mark.slow
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_a_cancelled_call_presses_nothing_further(unread, transport):
    touches, pressed, go_on = unread.twin.ios.touches, threading.Event(), threading.Event()
    touches.clear()
    settle = unread.body.settle
    unread.body.settle = lambda: (pressed.set(), go_on.wait(30), settle())[-1]
    steps = {"actions": [{"tool_name": "tap", "arg": [0.3, 0.6, 0.4, 0.7]}] * 3}
    with served(unread) as url:
        with mcp_client(f"{url}/mcp" if transport == "http" else stdio(PHYSICLAW_URL=url)) as call:
            task = call.portal.start_task_soon(call.client.call_tool, "sequence", steps)
            assert pressed.wait(30)
            task.cancel()
            time.sleep(1)
            go_on.set()
            until(lambda: not unread.gate.activity.name)
        assert len(touches) == 1


def test_mcp_tools_say_whether_they_only_look_and_whether_they_can_destroy(bare):
    with served(bare) as url, mcp_client(f"{url}/mcp") as call:
        hints = {t.name: t.annotations for t in call.portal.call(call.client.list_tools).tools}
    looking = {name for name, hint in hints.items() if hint.read_only_hint}
    assert {"peek", "screenshot", "wait_for", "capture_screen"} <= looking
    assert not any(hints[name].destructive_hint for name in (*looking, "home_screen"))
    assert all(hints[name].destructive_hint for name in ("tap", "swipe", "type_text", "start_task"))


@pytest.mark.slow
def test_mcp_that_gets_no_camera_says_to_serve_from_a_terminal_and_lets_go_of_the_rig(user_dir):
    port = free_port_pair()
    with mcp_client(stdio("--port", str(port), PHYSICLAW_CAMERA__NAME="no such camera")) as call:
        assert "Run `physiclaw serve` from a terminal" in call("peek")
        with locked(user_dir) as is_free, socket.create_server(("127.0.0.1", port)):
            assert is_free
