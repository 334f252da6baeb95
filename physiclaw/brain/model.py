"""A conversation with a model, whoever serves it."""

from __future__ import annotations

import json
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from types import ModuleType
from typing import Any, Literal, Protocol

from physiclaw.control.protocol import Spec
from physiclaw.errors import PhysiclawError
from physiclaw.proxies import http_client

Stop = Literal["complete", "cut", "paused", "garbled", "full"]
"""Only a complete reply's calls may be run. A garbled or full one was not added to the history."""
REPLY_TOKENS = 16_384
"""Thinking counts against it."""
_RETRIES = 4
# A reply's limit is halved down to this, for a server that refuses it.
_LEAST_LIMIT = 4096
_ABOUT_LIMIT = re.compile(r"max_?(completion_|output_)?_?tokens|in the (completion|output)", re.I)
# OpenAI, DeepSeek, OpenRouter, llama.cpp and Ollama; Anthropic; Gemini; Moonshot; Qwen.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|prompt is too long"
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

    def close(self) -> None:
        """From any thread. No request is sent after it, not even another try."""


Model = Callable[[str, Sequence[Spec]], Conversation]
"""Starts a conversation from a system prompt and tools. Neither changes afterwards."""


@dataclass
class Refusals:
    """What a server has refused. Which options a model takes cannot all be told from its name."""

    options: set[str] = field(default_factory=set)
    reply_tokens: int = sys.maxsize
    """The most that may be asked for."""


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str
    timeout_s: float
    api_key: str = field(repr=False)
    effort: str = ""
    reply_tokens: int = REPLY_TOKENS
    context_tokens: int = 60_000
    refused: Refusals = field(default_factory=Refusals, compare=False)


def _message(detail: object) -> str:
    """The sentence in a provider's error, however deep it is wrapped."""
    if isinstance(detail, list) and detail:
        return _message(detail[0])
    if isinstance(detail, dict):
        inner = (detail[key] for key in ("error", "message", "detail") if detail.get(key))
        return _message(next(inner, ", ".join(map(str, detail.values()))))
    with suppress(ValueError):  # a gateway quotes its server's JSON
        if isinstance(detail, str) and detail.startswith("{"):
            return _message(json.loads(detail))
    return " ".join(str(getattr(detail, "message", detail)).split())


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
        message = _message(detail).replace(endpoint.api_key, "(key)")[:300]
        if status == HTTPStatus.BAD_REQUEST and re.search("effort|think", message, re.IGNORECASE):
            recovery = "Check that the model takes this `effort`, or leave that setting out."
        super().__init__("model", f"{endpoint.provider} {what}: {message}", recovery)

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

    def _option_refused(self, detail: str) -> str | None:
        """The one that this error is about, if the request can do without it."""
        return None

    def models(self) -> list[str]:
        """Those that the provider has, if it says."""
        with suppress(self.sdk.APIError, AttributeError, TypeError):
            return [str(each.id).removeprefix("models/") for each in self._client.models.list()]
        return []

    def close(self) -> None:
        self._client.close()

    def send(self, answers: Sequence[Answer], most_tokens: int) -> Reply:
        """A request that is refused for an option is sent again without it."""
        refused = self._endpoint.refused
        while True:
            limit = min(most_tokens, self._endpoint.reply_tokens, refused.reply_tokens)
            if isinstance(answer := self._attempt(answers, limit), Reply):
                return answer
            answers, is_bad_request = (), answer.status == HTTPStatus.BAD_REQUEST
            option = self._option_refused(answer.detail) if is_bad_request else None
            if option and option not in refused.options:
                refused.options.add(option)
            elif is_bad_request and limit > _LEAST_LIMIT and _ABOUT_LIMIT.search(answer.detail):
                refused.reply_tokens = limit // 2
            elif answer.is_too_long:
                return Reply("full")
            else:
                raise answer

    def _attempt(self, answers: Sequence[Answer], most_tokens: int) -> Reply | ProviderError:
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
        return failure
