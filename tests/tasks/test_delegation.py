"""Tasks through the real command, and handed over by a parent."""

import json
import os
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest

import physiclaw
from harness.agents import agent_for
from harness.commands import COMMAND, refusal, run, until
from harness.errands import app, tap
from harness.mcp_clients import mcp_client, stdio
from harness.model_server import model_server
from harness.rigs import served
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError
from physiclaw.control.contract import Contract
from physiclaw.tasks.delegation import DELEGATED
from physiclaw.tasks.task import Task

ASK = call("ask_owner", question="Which app?")


def open_it(answer):
    return tap(answer.split()[-1])


def test_with_no_key_run_says_what_to_set_before_anything_is_built(user_dir):
    done = run("run", "--sim", "Open Settings")
    assert (refusal(done)[0], "ANTHROPIC_API_KEY" in done.stderr) == ("model", True)
    assert list(user_dir.iterdir()) == []


@pytest.mark.slow
def test_run_on_its_own_twin_asks_at_the_terminal_and_exits_0():
    with model_server("anthropic", ASK, tap("Settings"), finish("\x1b[2JOpen.")) as server:
        options = "--sim", "--check", "on: Wi-Fi", "--json"
        done = run("run", "Open an app", *options, stdin="Settings\n", **server.environment)
    state = json.loads(done.stdout)
    assert (done.returncode, state["status"], state["steps"]) == (0, "succeeded", 3)
    assert "The owner answers: Settings" in json.dumps(server.requests[1])
    assert ('2 tap {"label": "Settings"}' in done.stderr, "\x1b" in done.stderr) == (True, False)


@pytest.mark.slow
def test_ctrl_c_stops_cleanly_and_frees_the_rig(bare):
    with served(bare) as url, model_server("ollama", tap("Notes"), "hang") as server:
        process = subprocess.Popen(
            [*COMMAND, "run", "Dawdle", "--json"],
            env=os.environ | server.environment | {"PHYSICLAW_URL": url},
            stdout=subprocess.PIPE,
        )
        until(lambda: not server.turns)
        process.send_signal(signal.SIGINT)
        state = json.loads(process.communicate(timeout=30)[0])
        assert (process.returncode, state["status"]) == (1, "stopped")
        assert physiclaw.connect(url).home_screen().changed


@pytest.mark.slow
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_a_parent_starts_follows_answers_and_cancels(bare, transport):
    agent = agent_for(Scripted(ASK, open_it, finish(), ASK), wait_s=30)
    with (
        served(bare, agent, delegate_only=True) as url,
        mcp_client(f"{url}/mcp" if transport == "http" else stdio(PHYSICLAW_URL=url)) as parent,
    ):
        tools = parent.portal.call(parent.client.list_tools).tools
        assert sorted(tool.name for tool in tools) == sorted(DELEGATED)
        assert "only delegated" in parent("tap", label="Shop")
        assert "only the owner" in parent("start_task", goal="Buy", allowance="99")

        name = json.loads(parent("start_task", goal="Open one", criteria=["shows: New note"]))[
            "run"
        ]
        state = json.loads(parent("follow_task", run=name))
        assert (state["status"], state["question"]) == ("waiting", "Which app?")
        assert '"Settings"' in parent("capture_screen")
        assert "still under way" in parent("start_task", goal="Another")
        parent("answer_task", run=name, answer="Notes")
        state = json.loads(parent("follow_task", run=name, after=state["next"]))
        assert (state["status"], bare.ios.screen.title) == ("succeeded", "Notes")

        name = json.loads(parent("start_task", goal="Again"))["run"]
        assert json.loads(parent("cancel_task", run=name))["status"] == "stopped"


def test_over_rest_only_the_owner_gives_an_allowance(bare):
    steps = app("Shop"), call("wait_for", label="Not now"), tap("Not now"), tap("Pay"), finish()
    contract = {"goal": "Pay", "allowance": "20"}
    with served(bare, agent_for(Scripted(*steps))) as url:
        with pytest.raises(PhysiclawError, match="only the owner"):
            physiclaw.connect(url).call("start_task", contract)
        with httpx2.Client(base_url=f"{url}/api", trust_env=False) as http:
            assert http.post("/lease", json={"contract": contract}).status_code == 403
            reply = http.post(
                "/tools/start_task", json=contract, headers={"Physiclaw-Owner": "owner"}
            )
        state = (
            physiclaw.connect(url).call("follow_task", {"run": reply.json()["data"]["run"]}).data
        )
    assert (state["status"], bare.ios.screen.title) == ("succeeded", "Checkout")


def test_an_absent_owner_is_notified_of_questions_and_results(bare):
    class Inbox(BaseHTTPRequestHandler):
        def do_POST(self):
            got.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    got = []
    with HTTPServer(("127.0.0.1", 0), Inbox) as inbox:
        threading.Thread(target=inbox.serve_forever, daemon=True).start()
        agent = agent_for(Scripted(ASK), urls=[f"json://127.0.0.1:{inbox.server_port}"])
        Task(agent, bare, Contract(goal="Use hunter2"), lambda _: None).run()
        inbox.shutdown()
    assert [each["title"] for each in got] == ["physiclaw: a question", "physiclaw: needs_help"]
    assert "hunter2" not in json.dumps(got)
