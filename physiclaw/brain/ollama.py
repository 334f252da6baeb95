"""Ollama's own chat API. Its OpenAI route drops the start of a long prompt without a word."""

from __future__ import annotations

import base64
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from physiclaw.brain.compatible import Compatible
from physiclaw.brain.model import Answer, ModelCall, Reply, tokens_in

# Beyond what a conversation may grow by: for the prompt, the tools and a reply.
_ROOM_TOKENS = 16_000


def _messages(answers: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    for answer in answers:
        if call := answer.call:
            about = {"tool_name": call.tool, "tool_call_id": call.id}
            yield {"role": "tool", "content": answer.text, **about}
        else:
            yield {"role": "user", "content": answer.text}
    for image in filter(None, (answer.image for answer in answers)):
        yield {"role": "user", "content": "", "images": [base64.b64encode(image).decode()]}


class Ollama(Compatible):
    def _exchange(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        endpoint = self._endpoint
        self._history = self._history or [{"role": "system", "content": self._system}]
        self._history += _messages(answers)
        body: dict[str, Any] = {"model": endpoint.model, "messages": self._history}
        body |= {"tools": self._tools, "stream": False, "truncate": False, "shift": False}
        context = endpoint.context_tokens + _ROOM_TOKENS
        body["options"] = {"num_ctx": context, "num_predict": most_tokens}
        if endpoint.effort:
            body["think"] = endpoint.effort != "none" and endpoint.effort
        root = endpoint.base_url.rstrip("/").removesuffix("/v1")
        reply = self._client.post(f"{root}/api/chat", body=body, cast_to=object)
        message, calls = reply["message"], []
        for each in message.get("tool_calls") or ():
            name = each.setdefault("id", f"call_{secrets.token_hex(4)}")
            calls.append(ModelCall(name, each["function"]["name"], each["function"]["arguments"]))
        if said := bool(calls or message.get("content")):
            self._history.append(message)
        counted = reply.get("prompt_eval_count", 0) + reply.get("eval_count", 0)
        return Reply(
            "cut" if reply.get("done_reason") == "length" else "complete" if said else "garbled",
            message.get("content", ""),
            calls,
            counted or tokens_in(self._history, self._tools),
        )
