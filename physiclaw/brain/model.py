"""A conversation with a model, whoever serves it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from physiclaw.control.protocol import Spec
from physiclaw.errors import PhysiclawError

Stop = Literal["complete", "cut", "paused", "garbled", "full"]
"""Only a complete reply's calls may be run. A garbled or full one was not added to the history."""
RETRIES = 4
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError)
"""What reading a reply raises if it is of another API. Neither SDK checks a reply's shape."""
# OpenAI; DeepSeek and OpenRouter; llama.cpp; Anthropic; Gemini; Moonshot; Qwen.
_TOO_LONG = re.compile(
    r"context_length_exceeded|maximum context length|context[ _]size|prompt is too long"
    r"|input token count.*exceeds|exceeded model token limit|range of input length",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ModelCall:
    id: str
    tool: str
    arguments: object
    """Whatever the model wrote, which need not be a JSON object."""


@dataclass(frozen=True)
class Answer:
    """The result of a call, or with no `call`, a message."""

    text: str
    call: ModelCall | None = None
    failed: bool = False
    image: bytes | None = None


@dataclass(frozen=True)
class Reply:
    stop: Stop
    text: str = ""
    calls: Sequence[ModelCall] = ()
    tokens: int = 0
    """Input, cached input and output."""
    cached: int = 0
    refusal: str = ""
    """Why the conversation cannot go on, if it cannot."""


class Conversation(Protocol):
    def send(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        """Append `answers`, calls' results first, and get the next reply."""


Model = Callable[[str, Sequence[Spec]], Conversation]
"""Starts a conversation from a system prompt and tools. Neither changes afterwards."""


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str
    timeout_s: float
    api_key: str = field(repr=False)

    def misshapen(self) -> PhysiclawError:
        reason = f"{self.provider} gave no usable answer: the reply is not in its API's format"
        return PhysiclawError("model", reason, "Check that `base_url` and `provider` go together.")

    def refusal(self, status: int, detail: str) -> Reply:
        """Raises, unless the server only means that the conversation has grown too long."""
        if status == 413 or (status != 429 and _TOO_LONG.search(detail)):
            return Reply("full")
        raise self.failure(status, detail) from None

    def failure(self, status: int | None, detail: object) -> PhysiclawError:
        """`status` is None if the server never answered."""
        recovery = {
            None: "Check the network and `base_url`, or raise `agent.timeout_s`.",
            401: "Check the API key, and that it is for this `base_url`.",
            402: "Check the account's credit.",
            403: "Check that the API key may use this model.",
            404: f"Check the setting `model` ({self.model}), and `base_url`.",
        }.get(status, "Try again later." if status == 429 or (status or 0) >= 500 else "")
        what = f"answered {status}" if status else "gave no usable answer"
        reason = f"{self.provider} {what}: {str(detail).replace(self.api_key, '(key)')[:300]}"
        return PhysiclawError("model", reason, recovery or "Check that the model supports tools.")
