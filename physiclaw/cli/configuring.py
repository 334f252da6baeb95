"""`config`."""

from __future__ import annotations

import json

from physiclaw.cli.options import AsJson, printable
from physiclaw.settings import models_dir, user_dir
from physiclaw.setup.shown_settings import described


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
