"""Which phone is ours."""

from __future__ import annotations

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from physiclaw.files import read_record, write_atomically


class _Record(BaseModel):
    version: Literal[1] = 1
    token: str = Field(default_factory=lambda: secrets.token_hex(12), min_length=16)
    address: str = ""


class Pairing:
    """The token travels in the QR code. Whoever last opened the page with it is the phone."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "pairing.json"
        recovery = "Delete the file and run `physiclaw calibrate --check` to pair again."
        self._record = read_record(self._path, _Record, "bridge", recovery) or _Record()

    def keep(self) -> None:
        """Before the token is shown, so that its code still works after a restart."""
        if not self._path.exists():
            self._save()

    @property
    def token(self) -> str:
        return self._record.token

    @property
    def paired(self) -> bool:
        return bool(self._record.address)

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())

    def is_phone(self, address: str) -> bool:
        return address == self._record.address

    def pair(self, address: str) -> None:
        if not self.is_phone(address):
            self._record.address = address
            self._save()

    def _save(self) -> None:
        write_atomically(self._path, self._record.model_dump_json().encode(), private=True)
