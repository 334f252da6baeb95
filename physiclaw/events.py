"""Tell whoever is listening what has happened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Listener = Callable[[dict[str, Any]], object]


class Events:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    def publish(self, event: dict[str, Any]) -> None:
        for listener in tuple(self._listeners):
            listener(event)

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """`listener` runs on the publisher's thread, so it must not wait."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)
