"""Windows, macOS or Linux, with a mouse and a keyboard."""

from __future__ import annotations

from physiclaw.listing import Element, Listing


class DesktopPlatform:
    """Its keyboard is a real one, so nothing on the screen is a key."""

    def keyboard(self, listing: Listing) -> None:
        return None

    def keypad(self, listing: Listing) -> dict[str, Element]:
        return {}

    def takes_keys(self, listing: Listing) -> bool:
        return True
