"""OpenAI's Responses API. Its reasoning models take no tools through Chat Completions."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai

from physiclaw.brain.compatible import Compatible, data_url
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

_WITHOUT_REASONING = re.compile(r"(ft:)?(gpt-[34]|chatgpt)|.*-chat", re.IGNORECASE)


def _items(answers: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    for answer in answers:
        if answer.call:
            yield {"type": "function_call_output", "call_id": answer.call.id, "output": answer.text}
        else:
            yield {"role": "user", "content": answer.text}
    for image in filter(None, (answer.image for answer in answers)):
        yield {"role": "user", "content": [{"type": "input_image", "image_url": data_url(image)}]}


def _call(item: Any) -> ModelCall:
    arguments = item.arguments or "{}"
    with suppress(ValueError):
        arguments = json.loads(arguments)
    return ModelCall(item.call_id, item.name, arguments)


class Responses(SdkConversation):
    """Nothing is stored at OpenAI, so its reasoning comes to us encrypted, and goes back so."""

    sdk = openai

    def _tool(self, spec: Spec) -> dict[str, Any]:
        about = {"name": spec.name, "description": spec.description, "parameters": spec.schema}
        # Strict, which is the default here, would make the model fill in every optional argument.
        return about | {"type": "function", "strict": False}

    def _option_refused(self, detail: str) -> str | None:
        return "include" if re.search("encrypted.content", detail, re.IGNORECASE) else None

    def _exchange(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        endpoint = self._endpoint
        is_plain = "include" in endpoint.refused.options or _WITHOUT_REASONING.match(endpoint.model)
        self._history += _items(answers)
        response = self._client.responses.create(
            model=self._endpoint.model,
            instructions=self._system,
            input=self._history,
            tools=self._tools,
            parallel_tool_calls=False,
            max_output_tokens=max(16, most_tokens),
            store=False,
            include=openai.omit if is_plain else ["reasoning.encrypted_content"],
            reasoning={"effort": endpoint.effort} if endpoint.effort else openai.omit,
        )
        if response.error:
            raise ProviderError(self._endpoint, 502, response.error)
        output = list(response.output)
        calls = [_call(item) for item in output if item.type == "function_call"]
        parts = [part for item in output if item.type == "message" for part in item.content]
        # Reasoning that led to nothing is refused when it is sent back.
        while output and output[-1].type == "reasoning":
            output.pop()
        self._history += [item.to_dict(exclude_none=True, warnings=False) for item in output]
        why = (response.incomplete_details and response.incomplete_details.reason) or ""
        is_cut = why == "max_output_tokens"
        refusal = " ".join(part.refusal for part in parts if part.type == "refusal")
        usage = response.usage
        details = usage and usage.input_tokens_details
        return Reply(
            "cut" if is_cut else "complete" if output else "garbled",
            response.output_text,
            calls,
            (usage and usage.total_tokens) or tokens_in(self._history, self._tools),
            (details and details.cached_tokens) or 0,
            refusal or ("" if is_cut else why),
        )


class OpenAi:
    """Responses at OpenAI itself. Elsewhere Chat Completions, unless the server says not."""

    def __init__(self, endpoint: Endpoint, system: str, tools: Sequence[Spec]) -> None:
        self._given = endpoint, system, tools
        official = f".{urlsplit(endpoint.base_url).hostname}".endswith(".api.openai.com")
        self._chat = (Responses if official else Compatible)(*self._given)
        self._may_change = not official

    def models(self) -> list[str]:
        return self._chat.models()

    def close(self) -> None:
        self._chat.close()

    def send(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        may_change, self._may_change = self._may_change, False
        try:
            return self._chat.send(answers, most_tokens)
        except ProviderError as error:
            if not (may_change and "responses" in error.detail.lower()):
                raise
        self._chat = Responses(*self._given)
        return self._chat.send(answers, most_tokens)
