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
    Endpoint,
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


def thinks(model: str) -> bool:
    """By its name, of OpenAI's own models. The server has the last word."""
    return bool(
        re.match(r"o\d|gpt-([5-9]|\d\d)(?!.*-chat)|codex", model.rpartition("/")[2].lower())
    )


def _extras(endpoint: Endpoint) -> dict[str, Any]:
    provider, effort = endpoint.provider, endpoint.effort
    extras: dict[str, Any] = {}
    if provider == "openrouter":
        extras["provider"] = {"require_parameters": True}  # or it may pick one that drops the tools
        if "claude" in endpoint.model.lower():
            extras["cache_control"] = {"type": "ephemeral"}
        return extras | ({"reasoning": {"effort": effort}} if effort else {})
    if provider == "qwen" and effort:
        return {"enable_thinking": effort != "none"}
    if provider in ("deepseek", "moonshot") and effort == "none":
        return {"thinking": {"type": "disabled"}}
    return {"reasoning_effort": effort} if effort else {}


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
        return {"type": "function", "function": {**about, "parameters": spec.schema}}

    def _option_refused(self, detail: str) -> str | None:
        return (
            "max_tokens" if "max_completion_tokens" in detail and self._takes_max_tokens else None
        )

    @property
    def _takes_max_tokens(self) -> bool:
        endpoint = self._endpoint
        is_openais = endpoint.provider == "openai" and thinks(endpoint.model)
        return not (is_openais or "max_tokens" in endpoint.refused.options)

    def _exchange(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        self._history = self._history or [{"role": "system", "content": self._system}]
        self._history += _messages(answers)
        completion = self._client.chat.completions.create(
            model=self._endpoint.model,
            messages=self._history,
            tools=self._tools,
            extra_body=_extras(self._endpoint),
            **{"max_tokens" if self._takes_max_tokens else "max_completion_tokens": most_tokens},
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
