"""The settings as they may be shown."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from physiclaw.settings import load_with_sources

HIDDEN = "(hidden)"


def described() -> dict[str, dict[str, Any]]:
    """Each setting's value and source, with no credential in it."""
    settings, sources = load_with_sources()
    rows = {}
    for section, values in settings.model_dump(mode="json").items():
        for key, value in values.items():
            if value and (key in ("api_key", "urls") or (key == "base_url" and _signed(value))):
                value = HIDDEN
            name = f"{section}.{key}"
            rows[name] = {"value": value, "source": sources.get(name, "default")}
    return rows


def _signed(url: str) -> bool:
    try:
        return "@" in url or bool(urlsplit(url).query)
    except ValueError:
        return True
