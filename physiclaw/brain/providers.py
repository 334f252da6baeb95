"""Choose the model from the settings."""

from __future__ import annotations

import os
from functools import partial
from urllib.parse import urlsplit

from physiclaw.brain.model import Endpoint, Model
from physiclaw.errors import PhysiclawError
from physiclaw.settings import ModelSettings, Settings, user_dir

DEFAULT_MODEL = "claude-sonnet-5-6"
# The variable that holds each provider's key, and its address where the SDK does not know it.
_PROVIDERS = {
    "anthropic": ("ANTHROPIC_API_KEY", None),
    "openai": ("OPENAI_API_KEY", None),
    "qwen": ("DASHSCOPE_API_KEY", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
    "deepseek": ("DEEPSEEK_API_KEY", "https://api.deepseek.com"),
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
    base_url = own.base_url or shared.base_url or address
    model = own.model or shared.model or DEFAULT_MODEL * (provider == "anthropic")
    key = own.api_key or shared.api_key or os.environ.get(variable, "").strip()
    if not model:
        raise PhysiclawError("model", f"no model is named for {provider}", f"Set `model` {where}.")
    try:
        url = urlsplit(base_url or "https://default")
    except ValueError:
        url = urlsplit("")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise PhysiclawError("model", "`base_url` is no address", "Begin it with http(s)://.")
    if not key and variable and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise PhysiclawError(
            "model",
            f"there is no API key for {provider}",
            f"Set {variable} in the environment, or `api_key` {where}. For a local model, set "
            '`provider = "ollama"` and `model` there.',
        )
    if not (key.isascii() and key.isprintable()):
        raise PhysiclawError("model", "the API key has a stray character", "Copy it again.")
    return Endpoint(provider, model, base_url, own.timeout_s, key or "no-key-needed")


def model_at(endpoint: Endpoint) -> Model:
    """Each SDK takes about a second to load, so only the one in use is."""
    if endpoint.provider == "anthropic":
        from physiclaw.brain.claude import Claude

        return partial(Claude, endpoint)
    from physiclaw.brain.compatible import Compatible

    return partial(Compatible, endpoint)
