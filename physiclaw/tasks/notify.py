"""Bring questions, approvals and results to an owner who is away."""

from __future__ import annotations

from collections.abc import Sequence

from physiclaw.errors import PhysiclawError


class Notifier:
    """With no `urls`, it says nothing to anyone."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._services = None
        if not urls:
            return
        try:
            import apprise
        except ImportError:
            recovery = 'Install the extra with pip install ".[notify]", or empty `notify.urls`.'
            raise PhysiclawError("settings", "notifications need Apprise", recovery) from None
        self._services = apprise.Apprise()
        for number, url in enumerate(urls, 1):
            if not self._services.add(url):  # it holds a token, so it is not quoted
                reason = f"Apprise does not understand entry {number} of `notify.urls`"
                raise PhysiclawError("settings", reason, "See Apprise's list of services.")

    def __bool__(self) -> bool:
        return self._services is not None

    def send(self, title: str, text: str) -> bool:
        """False if it was lost."""
        if self._services is None:
            return True
        # Named as text, it is escaped for the services that take markup.
        return bool(self._services.notify(text or title, f"physiclaw: {title}", body_format="text"))
