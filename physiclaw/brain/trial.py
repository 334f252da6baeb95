"""One real round trip with a model, for `doctor`. Nothing of the device goes into it."""

from __future__ import annotations

from contextlib import closing
from http import HTTPStatus

from rapidfuzz import fuzz

from physiclaw.brain import prompt
from physiclaw.brain.model import Answer, Endpoint, ProviderError, SdkConversation
from physiclaw.brain.providers import conversation_type
from physiclaw.control.tools import PHONE_TOOLS
from physiclaw.errors import PhysiclawError

_MOST_NAMED = 30


def try_model(endpoint: Endpoint) -> int:
    """With the real prompt and tools. Returns the tokens that it used."""
    specs = [tool.spec for tool in PHONE_TOOLS.values()]
    with closing(conversation_type(endpoint)(endpoint, prompt.SYSTEM, specs)) as chat:
        try:
            first = chat.send([Answer("This is a test. Call peek.")], endpoint.reply_tokens)
            if first.stop == "full":
                reason = f"the context of {endpoint.model} is too small for the prompt and tools"
                raise PhysiclawError("model", reason, "Give it a larger one, or use another model.")
            if not first.calls:
                reason = f"{endpoint.model} answered, but called no tool when it was asked to"
                raise PhysiclawError("model", reason, "Use a model that supports tools.")
            results = [Answer("The test is over. Say OK.", call) for call in first.calls]
            return int(first.tokens + chat.send(results, endpoint.reply_tokens).tokens)
        except ProviderError as error:
            raise _with_known_models(error, endpoint, chat) from None


def _with_known_models(
    error: ProviderError, endpoint: Endpoint, chat: SdkConversation
) -> PhysiclawError:
    if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.BAD_REQUEST):
        return error
    if not (names := chat.models()) or endpoint.model in names:
        return error
    names.sort(key=lambda name: -fuzz.WRatio(endpoint.model, name))
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return error.reworded(
        recovery=f"Set `model` to one of: {', '.join(names[:_MOST_NAMED])}{more}."
    )
