"""A conversation with a model, whoever serves it."""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from types import ModuleType
from typing import Any, Literal, Protocol

from physiclaw.control.protocol import Spec
from physiclaw.errors import PhysiclawError
from physiclaw.proxies import http_client

Stop = Literal["complete", "cut", "paused", "garbled", "full"]
"""Only a complete reply's calls may be run. A garbled or full one was not added to the history."""
_RETRIES = 4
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


class ProviderError(PhysiclawError):
    """`status` is None if the server never answered. `detail` is in the provider's own words."""

    def __init__(self, endpoint: Endpoint, status: int | None, detail: object) -> None:
        self.status, self.detail = status, str(detail).replace(endpoint.api_key, "(key)")
        is_passing = self._is_rate_limit or (status or 0) >= HTTPStatus.INTERNAL_SERVER_ERROR
        recovery = {
            None: "Check the network and `base_url`, or raise `agent.timeout_s`.",
            401: "Check the API key, and that it is for this `base_url`.",
            402: "Check the account's credit.",
            403: "Check that the API key may use this model.",
            404: f"Check the setting `model` ({endpoint.model}), and `base_url`.",
        }.get(status, "Try again later." if is_passing else "Check that the model supports tools.")
        what = f"answered {status}" if status else "gave no usable answer"
        super().__init__("model", f"{endpoint.provider} {what}: {self.detail[:300]}", recovery)

    @property
    def _is_rate_limit(self) -> bool:
        return self.status == HTTPStatus.TOO_MANY_REQUESTS

    @property
    def is_too_long(self) -> bool:
        says_so = self.status and not self._is_rate_limit and _TOO_LONG.search(self.detail)
        return self.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or bool(says_so)


def tokens_in(*sent: object) -> int:
    """A guess on the high side. Where a server does not count, a limit must hold all the same."""
    return len(json.dumps(sent)) // 3


class SdkConversation(ABC):
    """Through Anthropic's SDK or OpenAI's, which name their options and their errors alike."""

    sdk: ModuleType

    def __init__(self, endpoint: Endpoint, system: str, tools: Sequence[Spec]) -> None:
        self._endpoint, self._system, self._tools = endpoint, system, list(map(self._tool, tools))
        self._history: list[Any] = []
        self._client = self.sdk.Client(
            api_key=endpoint.api_key,
            base_url=endpoint.base_url,
            timeout=endpoint.timeout_s,
            max_retries=_RETRIES,
            http_client=http_client(endpoint.base_url),
        )

    @abstractmethod
    def _tool(self, spec: Spec) -> dict[str, Any]: ...

    @abstractmethod
    def _exchange(self, answers: Sequence[Answer], most_tokens: int) -> Reply: ...

    def send(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        try:
            return self._exchange(answers, most_tokens)
        except ProviderError as error:
            failure = error
        except self.sdk.APIStatusError as error:
            failure = ProviderError(self._endpoint, error.status_code, error.body or error)
        except self.sdk.APIError as error:
            failure = ProviderError(self._endpoint, None, error)
        except (AttributeError, LookupError, TypeError, ValueError):  # no SDK checks the shape
            failure = ProviderError(self._endpoint, None, "the reply is not in its API's format")
            failure.recovery = "Check that `base_url` and `provider` go together."
        if failure.is_too_long:
            return Reply("full")
        raise failure
