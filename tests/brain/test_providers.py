"""Both real SDKs, against a server that enforces their APIs' rules."""

import json
import threading
import time

import httpx2
import pytest

from harness.commands import free_port_pair, until
from harness.model_server import KEY, BrokenRuleError, check_anthropic, check_openai, model_server
from harness.scripted import call, finish
from physiclaw.brain.providers import choose, model_at
from physiclaw.brain.trial import try_model
from physiclaw.control.contract import Contract
from physiclaw.errors import PhysiclawError
from physiclaw.settings import Settings, load_settings
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.task import Task

every_api = pytest.mark.parametrize("provider", ["anthropic", "deepseek", "openai"])
SETTINGS, YES = call("tap", label="Settings"), call("verdict", met=True, reason="It is open.")


@pytest.fixture
def drive(bare, monkeypatch):
    def drive(provider, *turns, **agent):
        with model_server(provider, *turns) as server:
            own = {f"PHYSICLAW_AGENT__{key.upper()}": str(value) for key, value in agent.items()}
            for name, value in (server.environment | own).items():
                monkeypatch.setenv(name, value)
            contract = Contract(goal="Open Settings")
            task = Task(Agent.of(load_settings()), bare, contract, lambda _: None)
            state = task.run()
        assert (server.broken, server.turns) == ([], [])
        assert KEY not in task.trace.path.read_text() + json.dumps(state)
        return state, server.requests

    return drive


@pytest.mark.slow
@every_api
def test_the_loop_rides_out_overload_timeouts_and_bad_calls(drive, bare, provider):
    state, requests = drive(
        provider,
        429, 529, "hang",
        {"calls": [call("tap", label="Shop")], "stop": "cut"},
        ("tap", '{"label": "Sh'),
        call("tap", colour="red"),
        call("no_such_tool"),
        {"calls": [SETTINGS, call("tap", label="General")], "text": "Both at once."},
        call("peek", image=True),
        {"text": "It is open."},
        YES,
        timeout_s=1,
    )  # fmt: skip
    assert (state["status"], bare.ios.screen.title) == ("succeeded", "Settings")
    assert bare.ios.gestures == ["tap"]
    history = json.dumps(requests[-2])
    for said in ("cut short", "not a JSON object", "colour", "no tool", "one call at a time"):
        assert said in history
    assert "base64" not in json.dumps(requests)
    assert "Both at once" not in json.dumps(requests[-1])  # the reviewer sees only evidence
    assert state["tokens"] > 8 * 1000
    assert provider != "anthropic" or all("cache_control" in each for each in requests)


@every_api
def test_pictures_are_sent_once_the_user_opts_in(drive, provider):
    state, requests = drive(provider, call("peek", image=True), finish(status="failed"), images=1)
    assert (state["status"], "base64" in json.dumps(requests[-1])) == ("failed", True)


@every_api
@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([{"calls": [SETTINGS], "stop": "refusal"}], "the model stopped"),
        ([529] * 5, "answered 529"),
        ([401], "answered 401"),
        ([{"instead": {"hello": "world"}}], "not in its API's format"),
        ([{"calls": [SETTINGS], "stop": "cut"}] * 4, "unusable"),
    ],
)
def test_a_model_that_will_not_serve_ends_the_run_with_nothing_pressed(
    drive, bare, provider, turns, reason
):
    state, _ = drive(provider, *turns)
    assert (state["status"], bare.ios.gestures) == ("failed", [])
    assert reason in state["summary"]


def test_every_other_stop_reason(drive, bare):
    shop = [call("tap", label="Shop")]
    state, requests = drive(
        "anthropic",
        {"text": "Thinking on.", "stop": "pause_turn"},
        SETTINGS,
        {"calls": shop, "stop": "schema_enforcement_failed"},
        {"calls": shop, "stop": "model_context_window_exceeded"},
        {"calls": shop, "stop": "something_new"},
    )
    assert (bare.ios.gestures, "something_new" in state["summary"]) == (["tap"], True)
    assert requests[1]["messages"][-1]["role"] == "assistant"
    assert requests[3] == requests[2] | {"max_tokens": requests[3]["max_tokens"]}
    assert len(requests[4]["messages"]) == 1
    assert "Settings" in json.dumps(requests[4]["messages"]).partition("latest actions")[2]


@every_api
def test_a_long_task_goes_on_from_a_summary(drive, provider):
    wordy = {"calls": [SETTINGS], "text": "blah " * 4000}
    turns = wordy, call("tap", label="General"), {"text": "The hat is green."}, finish(), YES
    state, requests = drive(provider, *turns, context_tokens=4000)
    fresh = json.dumps(requests[3])
    assert (state["status"], "hat is green" in fresh, "blah" in fresh) == ("succeeded", True, False)


@pytest.mark.parametrize(
    ("provider", "check"), [("anthropic", check_anthropic), ("deepseek", check_openai)]
)
def test_the_stand_in_notices_a_rewritten_history(drive, provider, check):
    _, (_, request) = drive(provider, SETTINGS, finish(status="failed"))
    request["tools"].pop()
    with pytest.raises(BrokenRuleError):
        check(request, False)


def test_settings_fall_back_but_a_key_stays_with_its_provider(monkeypatch):
    def chosen(**sections):
        endpoint = choose(Settings.model_validate(sections))
        return endpoint.provider, endpoint.model, endpoint.api_key

    monkeypatch.setenv("ANTHROPIC_API_KEY", "env")
    shared = {"model": "big", "api_key": "shared"}
    assert chosen() == ("anthropic", "claude-sonnet-5-6", "env")
    assert chosen(model=shared, agent={"model": "small"}) == ("anthropic", "small", "shared")
    assert chosen(model=shared, agent={"provider": "Ollama", "model": "m"})[2] == "no-key-needed"
    assert chosen(model={"enabled": False}, agent={"enabled": True})[2] == "env"
    for agent, fix in (
        ({"provider": "deepseek", "model": "m"}, "DEEPSEEK_API_KEY"),
        ({"provider": "ollama"}, "no model is named"),
        ({"enabled": False}, "switched off"),
        ({"base_url": "localhost:8080"}, "http"),
    ):
        with pytest.raises(PhysiclawError, match=fix):
            chosen(model=shared, agent=agent)


def test_openai_itself_gets_the_responses_api_from_the_first_request(monkeypatch):
    asked = []

    def answer(request):
        asked.append(str(request.url))
        return httpx2.Response(401)

    client = httpx2.Client(transport=httpx2.MockTransport(answer))
    monkeypatch.setattr("physiclaw.brain.model.http_client", lambda _: client)
    model = {"provider": "openai", "model": "m", "api_key": KEY}
    with pytest.raises(PhysiclawError, match="401"):
        model_at(choose(Settings.model_validate({"model": model})))("", []).send([], 100)
    assert asked == ["https://api.openai.com/v1/responses"]


@pytest.mark.parametrize(
    ("provider", "status", "error"),
    [
        ("llamacpp", 400, {"type": "exceed_context_size_error", "message": "try increasing it"}),
        ("deepseek", 400, {"message": "This model's maximum context length is 131072 tokens."}),
        ("anthropic", 400, {"message": "prompt is too long: 210000 tokens > 200000 maximum"}),
        ("gemini", 400, {"message": "The input token count (9) exceeds the maximum allowed (8)."}),
        ("moonshot", 400, {"message": "Your request exceeded model token limit: 262144"}),
        ("ollama", 400, "the prompt is longer than the context length currently available"),
        ("ollama", 400, "the input exceeds the context window"),
        ("openrouter", 200, {"code": 400, "message": "The maximum context length is 8192."}),
    ],
)
def test_a_full_context_starts_a_fresh_conversation(drive, provider, status, error):
    full = {"status": status, "instead": {"error": error}}
    state, requests = drive(provider, SETTINGS, full, finish(), YES)
    assert (state["status"], "grew too long" in json.dumps(requests[2])) == ("succeeded", True)
    assert ("provider" in requests[0]) == (provider == "openrouter")


@every_api
@pytest.mark.parametrize("turn", [{}, {"stop": "cut"}])
def test_a_reply_with_only_thinking_is_no_claim_and_is_not_sent_back(drive, provider, turn):
    assert drive(provider, turn, SETTINGS, finish(), YES)[0]["status"] == "succeeded"


@every_api
@pytest.mark.parametrize("scheme", ["http", "socks5", "socks", "socks4"])
def test_no_proxy_comes_between_us_and_a_local_model(drive, monkeypatch, provider, scheme):
    monkeypatch.delenv("no_proxy")
    for name in ("HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{free_port_pair()}")
    assert drive(provider, finish(status="needs_help"))[0]["status"] == "needs_help"


@pytest.mark.parametrize(
    ("provider", "model", "refused"),
    [
        ("openai", "gpt-4o", 0),
        ("openai", "o3", 0),
        ("openai", "my-deployment", 1),
        ("llamacpp", "my-deployment", 1),
        ("deepseek", "short-winded", 1),
        ("moonshot", "kimi-k3", 0),
        ("openrouter", "anthropic/claude-sonnet-5-6", 0),
        ("ollama", "any", 0),
    ],
)
def test_each_model_gets_the_options_that_it_takes_and_refuses_at_most_once(
    drive, provider, model, refused
):
    state, requests = drive(provider, SETTINGS, finish(), YES, model=model)
    assert (state["status"], len(requests)) == ("succeeded", 3 + refused)


@pytest.mark.parametrize(
    ("provider", "effort", "sent"),
    [
        ("anthropic", "High", {"output_config": {"effort": "high"}}),
        ("openai", "low", {"reasoning": {"effort": "low"}}),
        ("gemini", "low", {"reasoning_effort": "low"}),
        ("moonshot", "none", {"thinking": {"type": "disabled"}}),
        ("ollama", "none", {"think": False}),
    ],
)
def test_effort_is_sent_in_each_providers_own_words(drive, provider, effort, sent):
    _, (request,) = drive(provider, finish(status="failed"), effort=effort)
    assert sent.items() <= request.items()


def test_an_error_is_the_providers_sentence(drive):
    refusal = {"status": 403, "instead": [{"error": {"code": 403, "message": "No\nentry."}}]}
    assert drive("gemini", refusal)[0]["summary"] == "gemini answered 403: No entry."


@pytest.mark.parametrize(("provider", "name"), [("gemini", "GOOGLE"), ("qwen", "QWEN")])
def test_the_variables_that_owners_have_set_are_read(monkeypatch, provider, name):
    monkeypatch.setenv(f"{name}_API_KEY", "theirs")
    assert choose(Settings(model={"provider": provider, "model": "m"})).api_key == "theirs"


def test_ollama_is_known_by_its_port():
    model = {"provider": "openai", "model": "m", "base_url": "http://localhost:11434/v1"}
    assert choose(Settings(model=model)).provider == "ollama"


def use(server, monkeypatch, **more):
    for name, value in (server.environment | more).items():
        monkeypatch.setenv(name, value)


def test_a_cancelled_task_tries_no_more_and_counts_what_it_sent(bare, monkeypatch):
    with model_server("deepseek", "hang", finish()) as server:
        use(server, monkeypatch, PHYSICLAW_AGENT__TIMEOUT_S="0.5")
        task = Task(Agent.of(load_settings()), bare, Contract(goal="Wait"), lambda _: None)
        threading.Thread(target=task.run).start()
        until(lambda: server.requests)
        task.cancel()
        time.sleep(1.5)  # the next try would have come by now
    assert (len(server.requests), task.state()["tokens"] > 1000) == (1, True)


def test_a_job_gets_the_model_that_the_settings_name_now(monkeypatch):
    with model_server("deepseek", finish()) as server:
        at_start = Agent.of(load_settings(), needs_model=False)
        use(server, monkeypatch)
        assert at_start.renewed(needs_model=True).model("", []).send([], 999).calls


@pytest.mark.parametrize("provider", ["anthropic", "openai", "ollama"])
def test_doctor_makes_a_round_trip_and_lists_the_models_for_a_wrong_name(monkeypatch, provider):
    with model_server(provider, call("peek"), {"text": "OK"}, 404, {"text": "No."}) as server:
        use(server, monkeypatch)
        assert try_model(choose(load_settings())) > 1000
        for says in ("one of: (large|small)-1", "called no tool"):
            with pytest.raises(PhysiclawError, match=says):
                try_model(choose(load_settings()))
    assert server.broken == []
