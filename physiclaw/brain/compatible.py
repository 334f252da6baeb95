"""OpenAI's Chat Completions API, which nearly every other provider serves too."""

from __future__ import annotations

import base64
import json
import re
import secrets
from collections.abc import Sequence
from typing import Any

import openai

from physiclaw.brain.model import (
    Answer,
    ModelCall,
    ProviderError,
    Reply,
    SdkConversation,
    tokens_in,
)
from physiclaw.control.protocol import Spec

_KNOWN = ("stop", "tool_calls", "function_call", "length", None)
# DeepSeek's overload, OpenRouter's failed provider, and a call that Gemini could not write.
_WORTH_ANOTHER_TRY = re.compile("insufficient_system_resource|^error$|malformed", re.IGNORECASE)


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _without_lengths(schema: Any) -> Any:
    """llama.cpp writes `maxLength` out as a grammar, too large to build. The gate checks it."""
    if isinstance(schema, dict):
        kept = {k: v for k, v in schema.items() if k != "maxLength" or not isinstance(v, int)}
        return {key: _without_lengths(value) for key, value in kept.items()}
    return list(map(_without_lengths, schema)) if isinstance(schema, list) else schema


def _messages(answers: Sequence[Answer]) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [
        {"role": "tool", "tool_call_id": answer.call.id, "content": answer.text}
        if answer.call
        else {"role": "user", "content": answer.text}
        for answer in answers
    ]
    # A tool message holds no picture.
    for image in filter(None, (answer.image for answer in answers)):
        part = {"type": "image_url", "image_url": {"url": data_url(image)}}
        messages.append({"role": "user", "content": [part]})
    return messages


def _call(written: dict[str, Any]) -> ModelCall:
    """Mends `written` too, since some servers refuse a history that holds broken JSON."""
    function = written["function"]
    written["id"] = written.get("id") or f"call_{secrets.token_hex(4)}"
    arguments = function.get("arguments") or "{}"
    try:
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        function["arguments"] = "{}"
    return ModelCall(written["id"], function.get("name") or "", arguments)


class Compatible(SdkConversation):
    """These servers cache a prompt's unchanged beginning by themselves."""

    sdk = openai

    def _tool(self, spec: Spec) -> dict[str, Any]:
        about = {"name": spec.name, "description": spec.description}
        parameters = _without_lengths(spec.schema)
        return {"type": "function", "function": {**about, "parameters": parameters}}

    def _exchange(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        # Otherwise OpenRouter may pick a provider that drops the tools.
        routed = self._endpoint.provider == "openrouter"
        self._history = self._history or [{"role": "system", "content": self._system}]
        self._history += _messages(answers)
        completion = self._client.chat.completions.create(
            model=self._endpoint.model,
            messages=self._history,
            tools=self._tools,
            max_tokens=most_tokens,
            extra_body={"provider": {"require_parameters": True}} if routed else None,
        )
        if failure := getattr(completion, "error", None):  # OpenRouter's, under a 200
            status = failure.get("code")
            raise ProviderError(self._endpoint, status if isinstance(status, int) else 502, failure)
        choice = completion.choices[0]
        # Whole, because DeepSeek, Gemini and OpenRouter want their reasoning back.
        message = choice.message.to_dict(exclude_none=True, warnings=False)
        calls = [_call(each) for each in message.get("tool_calls") or []]
        usage, reason = completion.usage, choice.finish_reason
        failed = bool(_WORTH_ANOTHER_TRY.search(reason or ""))
        if not calls:
            message.pop("tool_calls", None)
        # Some servers refuse a history with an empty message in it.
        if said := not failed and bool(calls or choice.message.content):
            self._history.append({"content": ""} | message | {"role": "assistant"})
        details = usage and usage.prompt_tokens_details
        return Reply(
            "cut" if reason == "length" else "complete" if said else "garbled",
            choice.message.content or "",
            calls,
            (usage and usage.total_tokens) or tokens_in(self._history, self._tools),
            (details and details.cached_tokens) or 0,
            choice.message.refusal or ("" if failed or reason in _KNOWN else reason),
        )
