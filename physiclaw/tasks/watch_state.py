"""What a watch must not forget, whenever its process ends."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, PrivateAttr, model_validator

from physiclaw.files import read_record, write_atomically
from physiclaw.platforms.chats.bubbles import Message


class WatchState(BaseModel):
    version: Literal[2] = 2
    day: date = date.min
    tokens: int = 0
    owner: str = ""
    thread: list[Message] = []
    """The last messages that have been read."""
    inbox: list[Message] = []
    """Those of the owner's that are yet to be dealt with."""
    begun: str = ""
    """The errand under way, from its first step on."""
    outbox: list[str] = []
    """What is yet to be sent, each with its number."""
    number: int = 0
    yes_is_ambiguous: bool = False
    """A question has lapsed, or somebody else has written on our side, since the owner last did."""
    background: str = ""
    """For the next errand, if the last one ended by asking for help."""
    _path: Path = PrivateAttr()

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, fields: Any) -> Any:
        """It kept lines, which do not tell where a message begins. The last marks the place."""
        if not (isinstance(fields, dict) and fields.get("version", 1) == 1 and fields):
            return fields
        last = [Message(incoming, f"…{text}") for incoming, text in fields.get("thread", [])[-1:]]
        day = date.fromisoformat(str(fields.get("day", date.min)))
        return fields | {"version": 2, "thread": last, "day": day}

    @classmethod
    def load(cls, folder: Path) -> WatchState:
        state = read_record(folder / "watch.json", cls, "watch", "Delete the file.") or cls()
        state._path = folder / "watch.json"
        return state

    def save(self) -> None:
        write_atomically(self._path, self.model_dump_json().encode(), private=True)
