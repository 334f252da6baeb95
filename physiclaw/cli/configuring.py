"""`config`."""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import urlsplit

from physiclaw.cli.options import AsJson, printable
from physiclaw.settings import load_with_sources, models_dir, user_dir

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


def config(as_json: AsJson = False) -> None:
    """Show each setting, and where its value came from."""
    rows, path = described(), user_dir() / "settings.toml"
    if as_json:
        print(json.dumps({"file": str(path), "models": str(models_dir()), "settings": rows}))
        return
    print(f"# settings: {path}{'' if path.exists() else ' (not there yet)'}")
    print(f"# models: {models_dir()}")
    for name, row in rows.items():
        value = (
            "(not set)" if row["value"] is None else json.dumps(row["value"], ensure_ascii=False)
        )
        print(printable(f"{f'{name} = {value}':48}  # {row['source']}"))
