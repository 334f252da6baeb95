"""Its settings and keys. Each is added to settings.toml, unless that sets it already."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterator
from typing import Any, get_args

import tomlkit

from physiclaw import keychain
from physiclaw.errors import PhysiclawError
from physiclaw.importing.importer import Importer, NotImportedError, bad_line
from physiclaw.settings import Provider, load_settings

_OUR_NAMES = {"google": "gemini", "kimi": "moonshot"}
_KEY_NAMES = {"qwen": "dashscope"}
_APPS = {"wechat": "WeChat", "微信": "WeChat", "whatsapp": "WhatsApp"}
_REASONS = {
    "server.port": "give it to `physiclaw serve --port`",
    "camera": "calibration chooses the size, and locks the exposure",
    "macros": "macros come over as flows, which are always on",
}


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        name = f"{prefix}{key.strip().lower()}"
        yield from _flat(value, f"{name}.") if isinstance(value, dict) else [(name, value)]


def _provider(name: str) -> str:
    name = _OUR_NAMES.get(name := name.strip().lower(), name)
    if name not in get_args(Provider):
        raise NotImportedError(f"{name} is no provider that can do tasks here")
    return name


class _Ours:
    """settings.toml, with its comments and its layout."""

    def __init__(self, importer: Importer) -> None:
        self._importer, path = importer, importer.home / "settings.toml"
        load_settings()  # one that cannot be read is not added to
        self._document = tomlkit.parse(
            path.read_text("utf-8-sig") if path.exists() else "version = 1\n"
        )
        self.values = dict(_flat(self._document.unwrap()))

    def add(self, what: str, name: str, value: str) -> None:
        if name in self.values:
            if str(self.values[name]).strip() != value:
                raise NotImportedError(f"settings.toml sets {name} already, which is kept")
            self._importer.present.append(f"{what} -> {name}")
            return
        section, key = name.split(".")
        heading = next((each for each in self._document if each.lower() == section), section)
        self._document.setdefault(heading, tomlkit.table())[key] = self.values[name] = value
        self._importer.write("settings.toml", tomlkit.dumps(self._document), private=True)
        self._importer.came.append(f"{what} -> {name}")


def bring(importer: Importer, contact: object) -> None:
    ours = _Ours(importer)
    for path in importer.find("config.toml"):
        with importer.trying(importer.name(path)):
            try:
                theirs = dict(_flat(tomllib.loads(importer.read(path))))
            except (tomllib.TOMLDecodeError, RecursionError) as error:
                raise PhysiclawError("import", str(error), "") from None
            _bring_settings(importer, ours, theirs)
    for path in importer.find("playbooks/channel/active.txt", "screen-layout/layout.json")[:1]:
        with importer.trying(importer.name(path)):
            name: object = (text := importer.read(path))
            try:
                if path.suffix.lower() == ".json":
                    name = dict(json.loads(text)).get("im_app")
            except (ValueError, TypeError, RecursionError) as error:
                raise bad_line(getattr(error, "lineno", 1), "it is no JSON object") from None
            if not (app := _APPS.get(str(name).strip().lower())):
                raise NotImportedError("it names neither WeChat nor WhatsApp")
            ours.add(f"{importer.name(path)}: the chat app", "watch.app", app)
    if isinstance(contact, str) and contact.strip():
        with importer.trying(what := "playbooks/placeholders.yml: CONTACT"):
            ours.add(what, "watch.owner", contact.strip())
    elif "watch.app" in ours.values and "watch.owner" not in ours.values:
        importer.left.append("the owner's thread: set `watch.owner` to its exact title")


def _bring_settings(importer: Importer, ours: _Ours, theirs: dict[str, Any]) -> None:
    chosen = ""
    if both := str(theirs.pop("agent.model", "")).strip():
        with importer.trying(what := "config.toml: agent.model"):
            provider, _, model = both.partition("/")
            provider = _provider(provider)
            has_own = any(name.startswith("model.") for name in ours.values)
            if has_own and str(ours.values.get("model.provider", "anthropic")).lower() != provider:
                raise NotImportedError("settings.toml has another provider, which is kept")
            ours.add(what, "model.provider", chosen := provider)
            ours.add(what, "model.model", model.strip())
    for name, value in theirs.items():
        with importer.trying(what := f"config.toml: {name}"):
            match name.split("."):
                case ["provider", key] if key.endswith("_api_key") and str(value).strip():
                    if (provider := _provider(key.removesuffix("_api_key"))) == chosen:
                        ours.add(what, "model.api_key", str(value).strip())
                    else:
                        _keep_key(importer, what, provider, str(value).strip())
                case ["providers", other, "base_url"]:
                    if _provider(other) != chosen:
                        raise NotImportedError("only the provider in use has a base_url here")
                    ours.add(what, "model.base_url", str(value).strip())
                case [section, *_]:
                    reason = _REASONS.get(name) or _REASONS.get(section, "it has no use here")
                    raise NotImportedError(reason)


def _keep_key(importer: Importer, what: str, provider: str, key: str) -> None:
    name = f"{_KEY_NAMES.get(provider, provider)}_api_key"
    if name in keychain.names():
        importer.present.append(f"{what} -> the keychain")
        return
    try:
        if not importer.dry_run:
            keychain.store(name, key)
    except PhysiclawError as error:
        raise NotImportedError(f"{error.reason}; set {name.upper()} in the environment") from None
    importer.came.append(f"{what} -> the keychain")
