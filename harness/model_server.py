"""A loopback stand-in for the APIs, which refuses what the real ones are documented to refuse."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789"
MODELS = ("large-1", "small-1")


class BrokenRuleError(Exception):
    pass


class RefusedError(Exception):
    """What a client cannot know beforehand, and has to put right."""


def require(condition, rule):
    if not condition:
        raise BrokenRuleError(rule)


def _seal(body, upto):
    prefix = [body.get("system"), body.get("tools"), body["messages"][:upto]]
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def check_anthropic(body, paused):
    require(body["model"] == "claude-sonnet-5-6", "unknown model")
    require(not {"temperature", "top_p", "top_k"} & set(body), "sampling settings")
    require(body.get("thinking", {"type": "adaptive"}) == {"type": "adaptive"}, "thinking is fixed")
    require(body.get("tool_choice", {}).get("type", "auto") == "auto", "forced tool_choice")
    require(not {"context_management", "compaction"} & set(body), "beta only")
    require(0 < body["max_tokens"] <= 21333, "max_tokens")
    messages = body["messages"]
    require(messages[-1]["role"] == "user" or paused, "assistant prefill")
    for number, message in enumerate(messages):
        blocks = message["content"]
        require(blocks and all(b.get("text", "x") for b in blocks), "empty content")
        earlier = messages[number - 1]["content"] if number else []
        asked = [b["id"] for b in earlier if b["type"] == "tool_use"]
        answered = [b["tool_use_id"] for b in blocks if b["type"] == "tool_result"]
        require(asked == answered, "each tool_use needs its tool_result in the next message")
        require(all(b["type"] == "tool_result" for b in blocks[: len(asked)]), "results go first")
        if message["role"] == "assistant":
            require(blocks[-1]["type"] != "thinking", "the final block cannot be thinking")
            require(blocks[0].get("signature") == _seal(body, number), "the history was changed")


def check_openai(body, _paused):
    owed = []
    for number, message in enumerate(body["messages"]):
        if message["role"] == "tool":
            require(owed and message["tool_call_id"] == owed.pop(0), "a result with no call")
            require(isinstance(message["content"], str), "tool messages hold text only")
            continue
        require(not owed, "a call with no result")
        if message["role"] == "assistant":
            require(message.get("reasoning_content") == _seal(body, number), "reasoning was lost")
            owed = [each["id"] for each in message.get("tool_calls", [])]
    require(not owed, "a call with no result")
    require("tool_choice" not in body, "no tool_choice")
    check_schemas(body)
    model, limit = body["model"], body.get("max_tokens") or body["max_completion_tokens"]
    if model in ("o3", "my-deployment") and "max_tokens" in body:
        raise RefusedError("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    if model == "short-winded" and limit > 8192:
        raise RefusedError("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]")
    require("kimi" not in model or limit >= 16_000, "its thinking would be cut short")
    require(not model.startswith("anthropic/") or "cache_control" in body, "nothing is cached")


def check_schemas(body):
    tools = json.dumps(body["tools"])
    require("maxLength" not in tools, "llama.cpp cannot build that grammar")
    require("$ref" not in tools and '"null"' not in tools, "Ollama drops those")
    require("exclusiveM" not in tools, "Gemini's schemas have no such bounds")


def check_ollama(body, _paused):
    check_schemas(body)
    fits = len(json.dumps(body)) // 4 < body.get("options", {}).get("num_ctx", 4096)
    require(fits and body["truncate"] is False, "the goal would be dropped in silence")
    require(body["stream"] is False, "it streams by default")
    for call in (c for message in body["messages"] for c in message.get("tool_calls", ())):
        require(isinstance(call["function"]["arguments"], dict), "arguments are an object")


def ollama_reply(_body, turn, tokens):
    calls = [{"function": {"name": n, "arguments": given}} for n, given in turn.get("calls", [])]
    return {
        "message": {"role": "assistant", "content": turn.get("text", ""), "tool_calls": calls},
        "done_reason": "length" if turn.get("stop") == "cut" else "stop",
        "prompt_eval_count": tokens, "eval_count": 20,
    }  # fmt: skip


def check_responses(body, _paused):
    require(body["store"] is False, "the history would be kept")
    require(all(tool["strict"] is False and "name" in tool for tool in body["tools"]), "tools")
    require(not (body["model"].startswith("gpt-4") and "include" in body), "nothing to encrypt")
    if body["model"] == "my-deployment" and "include" in body:
        raise RefusedError("Encrypted content is not supported with this model.")
    items, owed = body["input"], []
    for number, item in enumerate(items):
        if item.get("type") == "reasoning":
            require(item["encrypted_content"] == str(number), "reasoning was lost")
            following = items[number + 1].get("type") if items[number + 1 :] else None
            require(following in ("message", "function_call"), "reasoning needs its next item")
        elif item.get("type") == "function_call":
            require(items[number - 1].get("type"), "a call needs its reasoning")
            owed.append(item["call_id"])
        elif item.get("type") == "function_call_output":
            require(owed and item["call_id"] == owed.pop(0), "a result with no call")
    require(not owed, "a call with no result")


def responses_reply(body, turn, tokens):
    output = [{"type": "reasoning", "id": "r", "encrypted_content": str(len(body["input"]))}]
    if "text" in turn:
        content = [{"type": "output_text", "text": turn["text"], "annotations": []}]
        output.append({"type": "message", "id": "m", "role": "assistant", "content": content})
    for number, (name, given) in enumerate(turn.get("calls", [])):
        arguments = given if isinstance(given, str) else json.dumps(given)
        call = {"call_id": f"t{tokens}_{number}", "name": name, "arguments": arguments}
        output.append({"type": "function_call", **call})
    why = {"cut": "max_output_tokens", "refusal": "content_filter"}.get(turn.get("stop"))
    return {
        "id": "r", "object": "response", "output": output,
        "incomplete_details": why and {"reason": why}, "usage": {"total_tokens": tokens + 30},
    }  # fmt: skip


def anthropic_reply(body, turn, tokens):
    content = [
        {"type": "thinking", "thinking": "", "signature": _seal(body, len(body["messages"]))}
    ]
    content += [{"type": "text", "text": turn["text"]}] if "text" in turn else []
    for number, (name, given) in enumerate(turn.get("calls", [])):
        content.append(
            {"type": "tool_use", "id": f"t{tokens}_{number}", "name": name, "input": given}
        )
    stop = {"cut": "max_tokens"}.get(turn.get("stop"), turn.get("stop"))
    return {
        "id": "m", "type": "message", "role": "assistant", "model": body["model"],
        "content": content,
        "stop_reason": stop or ("tool_use" if turn.get("calls") else "end_turn"),
        "usage": {"input_tokens": 10, "output_tokens": 20, "cache_read_input_tokens": tokens,
                  "cache_creation_input_tokens": None},
    }  # fmt: skip


def openai_reply(body, turn, tokens):
    calls = [
        {
            "id": f"t{tokens}_{number}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": given if isinstance(given, str) else json.dumps(given),
            },
        }
        for number, (name, given) in enumerate(turn.get("calls", []))
    ]
    message = {"role": "assistant", "content": turn.get("text"), "tool_calls": calls or None}
    message["reasoning_content"] = _seal(body, len(body["messages"]))
    # It says "stop" even with calls present, as some servers do.
    reason = {"cut": "length", "refusal": "content_filter"}.get(turn.get("stop"), "stop")
    return {
        "id": "c", "object": "chat.completion", "created": 0, "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": tokens + 10, "completion_tokens": 20,
                  "total_tokens": tokens + 30},
    }  # fmt: skip


_APIS = {
    "messages": (check_anthropic, anthropic_reply),
    "completions": (check_openai, openai_reply),
    "chat": (check_ollama, ollama_reply),
    "responses": (check_responses, responses_reply),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, {"data": [{"id": name} for name in MODELS], "has_more": False})

    def do_POST(self):
        server, api = self.server, self.path.rpartition("/")[2]
        check, answer = _APIS[api]
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        if (server.provider, api) == ("openai", "completions") and b'"o3"' not in raw:
            message = "Function tools are not supported here. Please use /v1/responses instead."
            return self._send(400, {"error": {"message": message}})
        server.requests.append(body := json.loads(raw))
        try:
            require(self.headers["Authorization"] == f"Bearer {KEY}", "wrong key")
            check(body, server.paused)
        except RefusedError as refusal:
            return self._send(400, {"error": {"message": str(refusal)}})
        except BrokenRuleError as broken:
            server.broken.append(str(broken))
            return self._send(
                400, {"error": {"type": "invalid_request_error", "message": str(broken)}}
            )
        turn = server.turns.pop(0)
        if turn == "hang":
            return time.sleep(3)
        if isinstance(turn, int):
            return self._send(turn, {"error": {"type": "error", "message": f"not now, {KEY}"}})
        turn = {"calls": [turn]} if isinstance(turn, tuple) else turn
        server.paused = turn.get("stop") == "pause_turn" or (server.paused and "stop" in turn)
        reply = answer(body, turn, len(raw) // 4)
        return self._send(turn.get("status", 200), turn.get("instead", reply))

    def _send(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("retry-after-ms", "5")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def model_server(provider, *turns):
    """A turn is a call, an HTTP status, "hang", or a dict of `text`, `calls` and `stop`.

    The dict's `instead` replaces the reply, with `status`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.turns, server.requests, server.broken, server.paused = list(turns), [], [], False
        server.provider, server.block_on_close = provider, False
        server.environment = {
            "PHYSICLAW_MODEL__PROVIDER": provider,
            "PHYSICLAW_MODEL__MODEL": "" if provider == "anthropic" else "some-model",
            "PHYSICLAW_MODEL__BASE_URL": f"http://127.0.0.1:{server.server_port}",
            "PHYSICLAW_MODEL__API_KEY": KEY,
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
