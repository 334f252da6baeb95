"""What the computer is waiting for from the phone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from physiclaw.bridge.page import Page
from physiclaw.bridge.pairing import Pairing
from physiclaw.clock import Clock


@dataclass
class Upload:
    """One request for a screenshot. Only a picture sent while it is open can answer it."""

    data: bytes | None = None


@dataclass
class Offer:
    """Text for the phone's clipboard. Its fetching is the only confirmation there is."""

    text: str
    fetched: bool = False


class Bridge:
    def __init__(self, folder: Path, clock: Clock) -> None:
        self.pairing = Pairing(folder)
        self.page = Page(clock)
        self.upload: Upload | None = None
        self.offer: Offer | None = None
        self.refusal = ""
        """Why a caller was last turned away, until one is let in or a new request is made."""
        self.urls: list[str] = []
        """Where the phone can reach us, likeliest first, and last by this computer's name."""

    def page_urls(self) -> list[str]:
        self.pairing.keep()
        return [f"{url}/bridge?token={self.pairing.token}" for url in self.urls]

    def shortcut_urls(self, base: str) -> dict[str, str]:
        """With the token, they go on working when the phone's address changes."""
        self.pairing.keep()
        names = "screenshot", "clipboard"
        return {name: f"{base}/api/bridge/{name}?token={self.pairing.token}" for name in names}

    @contextmanager
    def expecting_upload(self) -> Iterator[Upload]:
        self.upload, self.refusal = Upload(), ""
        try:
            yield self.upload
        finally:
            self.upload = None

    @contextmanager
    def offering(self, text: str) -> Iterator[Offer]:
        self.offer, self.refusal = Offer(text), ""
        try:
            yield self.offer
        finally:
            self.offer = None
