"""Keep the event loop free, since the emergency stop comes in through it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

T = TypeVar("T")


async def in_own_thread(work: Callable[[], T]) -> T:
    """It starts at once, even when waiting calls hold every thread of the shared pool."""
    return await to_thread.run_sync(work, limiter=CapacityLimiter(1))
