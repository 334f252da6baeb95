"""Anthropic's Messages API."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import Any

import anthropic

from physiclaw.brain.model import Answer, ModelCall, Reply, SdkConversation, Stop
from physiclaw.control.protocol import Spec

_STOPS: dict[str | None, Stop] = {
    "tool_use": "complete",
    "end_turn": "complete",
    "stop_sequence": "complete",
    "max_tokens": "cut",
    "pause_turn": "paused",
    "schema_enforcement_failed": "garbled",
    "model_context_window_exceeded": "full",
}


def _blocks(answer: Answer) -> list[dict[str, Any]]:
    content: list[dict[str, Any]] = [{"type": "text", "text": answer.text}]
    if answer.image:
        data = base64.b64encode(answer.image).decode()
        source = {"type": "base64", "media_type": "image/jpeg", "data": data}
        content.append({"type": "image", "source": source})
    if not answer.call:
        return content
    result = {"tool_use_id": answer.call.id, "content": content, "is_error": answer.failed}
    return [{"type": "tool_result", **result}]


class Claude(SdkConversation):
    """Each thinking block is bound to all that came before it, so the history only ever grows."""

    sdk = anthropic

    def _tool(self, spec: Spec) -> dict[str, Any]:
        return {"name": spec.name, "description": spec.description, "input_schema": spec.schema}

    def _exchange(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        if answers:
            content = [block for answer in answers for block in _blocks(answer)]
            self._history.append({"role": "user", "content": content})
        effort = self._endpoint.effort
        message = self._client.messages.create(
            model=self._endpoint.model,
            max_tokens=most_tokens,
            system=self._system,
            tools=self._tools,
            tool_choice={"type": "auto", "disable_parallel_tool_use": True},
            cache_control={"type": "ephemeral"},
            messages=self._history,
            output_config={"effort": effort} if effort else anthropic.omit,
        )
        blocks, usage = list(message.content), message.usage
        cached = usage.cache_read_input_tokens or 0
        tokens = usage.input_tokens + (usage.cache_creation_input_tokens or 0) + usage.output_tokens
        stop, refusal = _STOPS.get(message.stop_reason, "garbled"), ""
        if message.stop_reason not in _STOPS:
            why = message.stop_details and message.stop_details.explanation
            refusal = f"{message.stop_reason} ({why})" if why else f"{message.stop_reason}"
        # A message that is empty, or ends in thinking, is refused when it is sent back.
        while blocks and blocks[-1].type in ("thinking", "redacted_thinking"):
            blocks.pop()
        if stop in ("garbled", "full") or not blocks:
            stop = "garbled" if stop == "complete" else stop
            return Reply(stop, "", (), tokens + cached, cached, refusal)
        self._history.append(message.model_copy(update={"content": blocks}).to_param())
        text = "\n".join(block.text for block in blocks if block.type == "text")
        calls = [ModelCall(b.id, b.name, b.input) for b in blocks if b.type == "tool_use"]
        return Reply(stop, text, calls, tokens + cached, cached)
