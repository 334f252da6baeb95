"""Choose the model from the settings."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from physiclaw import keychain
from physiclaw.brain.model import REPLY_TOKENS, Endpoint, Model
from physiclaw.errors import PhysiclawError
from physiclaw.proxies import LOOPBACK
from physiclaw.settings import ModelSettings, Provider, Settings, user_dir

DEFAULT_MODEL = "claude-sonnet-5-6"
# A local model's context takes memory, so its conversations are kept shorter.
_LOCAL_CONTEXT_TOKENS, _OLLAMA_PORT = 16_000, 11434
# Kimi thinks for longer than others, and its makers' own examples allow this much.
_KIMI_REPLY_TOKENS = 32_768
_OTHER_VARIABLES = {"gemini": "GOOGLE_API_KEY", "qwen": "QWEN_API_KEY", "moonshot": "KIMI_API_KEY"}
# The variable that holds each provider's key, and its address.
_PROVIDERS: dict[Provider, tuple[str, str]] = {
    "anthropic": ("ANTHROPIC_API_KEY", "https://api.anthropic.com"),
    "openai": ("OPENAI_API_KEY", "https://api.openai.com/v1"),
    "gemini": ("GEMINI_API_KEY", "https://generativelanguage.googleapis.com/v1beta/openai"),
    "qwen": ("DASHSCOPE_API_KEY", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
    "deepseek": ("DEEPSEEK_API_KEY", "https://api.deepseek.com"),
    "moonshot": ("MOONSHOT_API_KEY", "https://api.moonshot.cn/v1"),
    "openrouter": ("OPENROUTER_API_KEY", "https://openrouter.ai/api/v1"),
    "ollama": ("", "http://localhost:11434/v1"),
    "llamacpp": ("", "http://localhost:8080/v1"),
}


def choose(settings: Settings) -> Endpoint:
    """Raises, saying what to set, if there is no model to call."""
    own, shared = settings.agent, settings.model
    where = f"under [model] in {user_dir() / 'settings.toml'}"
    if (shared.enabled if own.enabled is None else own.enabled) is False:
        raise PhysiclawError("model", "the brain is switched off", "Set `agent.enabled = true`.")
    provider = own.provider or shared.provider or "anthropic"
    if provider != (shared.provider or "anthropic"):
        shared = ModelSettings()  # one provider's key must never be sent to another
    variable, address = _PROVIDERS[provider]
    if provider in ("anthropic", "openai"):  # as their SDKs do
        address = os.environ.get(f"{provider.upper()}_BASE_URL") or address
    base_url = own.base_url or shared.base_url or address
    model = own.model or shared.model or (DEFAULT_MODEL if provider == "anthropic" else "")
    key = own.api_key or shared.api_key or keychain.api_key(variable)
    key = key or keychain.api_key(_OTHER_VARIABLES.get(provider, variable))
    if not model:
        raise PhysiclawError("model", f"no model is named for {provider}", f"Set `model` {where}.")
    try:
        url = urlsplit(base_url)
    except ValueError:
        url = urlsplit("")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise PhysiclawError("model", "`base_url` is no address", "Begin it with http(s)://.")
    if not key and variable and url.hostname not in LOOPBACK:
        raise PhysiclawError(
            "model",
            f"there is no API key for {provider}",
            f"Run `physiclaw secret set {variable}`, or set that in the environment. For a local "
            f'model, set `provider = "ollama"` and `model` {where}.',
        )
    if not (key.isascii() and key.isprintable()):
        raise PhysiclawError("model", "the API key has a stray character", "Copy it again.")
    # Whatever it is called in the settings, Ollama must not get to cut a prompt.
    provider = "ollama" if url.netloc.endswith(f":{_OLLAMA_PORT}") else provider
    is_short = provider == "ollama" and "context_tokens" not in own.model_fields_set
    return Endpoint(
        provider, model, base_url, own.timeout_s, key or "no-key-needed",
        own.effort or shared.effort or "",
        _KIMI_REPLY_TOKENS if "kimi" in model.lower() else REPLY_TOKENS,
        _LOCAL_CONTEXT_TOKENS if is_short else own.context_tokens,
    )  # fmt: skip


def conversation_type(endpoint: Endpoint) -> Callable[..., Any]:
    """Each SDK takes about a second to load, so only the one in use is."""
    if endpoint.provider == "anthropic":
        from physiclaw.brain.claude import Claude

        return Claude
    if endpoint.provider == "openai":
        from physiclaw.brain.responses import OpenAi

        return OpenAi
    from physiclaw.brain.compatible import Compatible
    from physiclaw.brain.ollama import Ollama

    return Ollama if endpoint.provider == "ollama" else Compatible


def model_at(endpoint: Endpoint) -> Model:
    return partial(conversation_type(endpoint), endpoint)
