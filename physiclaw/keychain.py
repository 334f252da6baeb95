"""Secrets and API keys: from the environment, or else from the system's keychain.

A keychain cannot list what it holds, so `keychain.json` has the names. No file of ours has a value.
"""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import BaseModel

from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record, write_atomically
from physiclaw.settings import user_dir

_SERVICE, _PREFIX = "physiclaw", "PHYSICLAW_SECRET_"


class _Names(BaseModel):
    version: Literal[1] = 1
    names: list[str] = []


def names() -> list[str]:
    recovery = "Delete the file, and set each secret again."
    return (read_record(user_dir() / "keychain.json", _Names, "secret", recovery) or _Names()).names


def _keep_names(kept: set[str]) -> None:
    content = _Names(names=sorted(kept)).model_dump_json().encode()
    write_atomically(user_dir() / "keychain.json", content)


def checked_name(name: str) -> str:
    name = name.strip().upper().removeprefix(_PREFIX).lower()
    if not re.fullmatch(r"\w{1,64}", name):
        reason = "a secret's name is up to 64 letters, digits and underscores"
        raise PhysiclawError("secret", reason, "Use one such as passcode or ANTHROPIC_API_KEY.")
    return name


@contextmanager
def _keyring() -> Iterator[Any]:
    """It is slow to load, and can make the system ask a question, so it waits until needed."""
    import keyring

    try:
        yield keyring
    except keyring.errors.KeyringError as error:
        raise PhysiclawError(
            "secret",
            f"the system's keychain is locked or missing ({type(error).__name__})",
            f"Unlock it, or use the environment: {_PREFIX}<NAME>, or an API key's own variable.",
        ) from None


def store(name: str, value: str) -> None:
    name, known = checked_name(name), names()
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, name, value)
    _keep_names({*known, name})


def remove(name: str) -> None:
    if (name := checked_name(name)) not in names():
        raise PhysiclawError("secret", "there is no secret of that name", "See `secret list`.")
    with _keyring() as keyring:
        if keyring.get_password(_SERVICE, name) is not None:
            keyring.delete_password(_SERVICE, name)
    _keep_names(set(names()) - {name})


def _stored(name: str) -> str:
    with _keyring() as keyring:
        return str(keyring.get_password(_SERVICE, name) or "")


def api_key(variable: str) -> str:
    in_environment, name = os.environ.get(variable, "").strip(), variable.lower()
    return in_environment or (_stored(name).strip() if name in names() else "")


def load_secrets() -> dict[str, str]:
    """What may be typed on the device, which an API key in the keychain may not."""
    found = {
        k.removeprefix(_PREFIX).lower(): v
        for k, v in os.environ.items()
        if k.startswith(_PREFIX) and v
    }
    try:
        for name in names():
            if name not in found and not name.endswith("_api_key") and (value := _stored(name)):
                found[name] = value
    except PhysiclawError as error:  # the rig is of use without them
        logging.getLogger(__name__).warning("Stored secrets are left out: %s.", error.reason)
    return found
