"""OpenAI's Chat Completions API, as Qwen, DeepSeek, Ollama and llama.cpp also serve it."""

from __future__ import annotations

import base64
import json
import secrets
from collections.abc import Sequence
from typing import Any

import openai

from physiclaw.brain.model import MISSHAPEN, RETRIES, Answer, Call, Endpoint, Reply
from physiclaw.control.access import Spec

_KNOWN = ("stop", "tool_calls", "function_call", "length", None)


def _messages(answers: Sequence[Answer]) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [
        {"role": "tool", "tool_call_id": answer.call.id, "content": answer.text}
        if answer.call
        else {"role": "user", "content": answer.text}
        for answer in answers
    ]
    for image in filter(
        None, (answer.image for answer in answers)
    ):  # a tool message holds no picture
        url = f"data:image/jpeg;base64,{base64.b64encode(image).decode()}"
        part = {"type": "image_url", "image_url": {"url": url}}
        messages.append({"role": "user", "content": [part]})
    return messages


def _call(written: dict[str, Any]) -> Call:
    """Mends `written` too, since some servers refuse a history that holds broken JSON."""
    function = written["function"]
    written["id"] = written.get("id") or f"call_{secrets.token_hex(4)}"
    arguments = function.get("arguments") or "{}"
    try:
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        function["arguments"] = "{}"
    return Call(written["id"], function.get("name") or "", arguments)


class Compatible:
    """These servers cache a prompt's unchanged beginning by themselves."""

    def __init__(self, endpoint: Endpoint, system: str, tools: Sequence[Spec]) -> None:
        self._endpoint = endpoint
        self._client = openai.OpenAI(
            api_key=endpoint.api_key,
            base_url=endpoint.base_url,
            timeout=endpoint.timeout_s,
            max_retries=RETRIES,
        )
        self._tools: list[Any] = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.schema},
            }
            for t in tools
        ]
        self._history: list[Any] = [{"role": "system", "content": system}]

    def send(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        self._history += _messages(answers)
        # OpenAI's own reasoning models refuse the older name, and other servers know only that.
        official = self._client.base_url.host == "api.openai.com"
        cap: dict[str, Any] = {"max_completion_tokens" if official else "max_tokens": most_tokens}
        try:
            completion = self._client.chat.completions.create(
                model=self._endpoint.model, messages=self._history, tools=self._tools, **cap
            )
            choice = completion.choices[0]
            # Whole, because DeepSeek wants its `reasoning_content` back.
            message = choice.message.to_dict(exclude_none=True, warnings=False)
            written: Any = message.get("tool_calls") or []
            calls = [_call(each) for each in written]
        except openai.APIStatusError as error:
            if error.status_code == 413 or error.code == "context_length_exceeded":
                return Reply("full")
            raise self._endpoint.failure(error.status_code, error.message) from None
        except openai.OpenAIError as error:
            raise self._endpoint.failure(None, error) from None
        except MISSHAPEN:
            raise self._endpoint.misshapen() from None
        if not calls:
            message.pop("tool_calls", None)
        self._history.append({"content": ""} | message | {"role": "assistant"})
        usage, reason = completion.usage, choice.finish_reason
        details = usage and usage.prompt_tokens_details
        # Where a server does not count, a limit must hold all the same.
        tokens = (usage and usage.total_tokens) or len(
            json.dumps([self._history, self._tools])
        ) // 3
        return Reply(
            "cut" if reason == "length" else "complete",
            choice.message.content or "",
            calls,
            tokens,
            (details and details.cached_tokens) or 0,
            choice.message.refusal or ("" if reason in _KNOWN else reason),
        )
