"""Between calls: watch what the page does by itself, and in the end park the arm."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.phone.rig import Rig

# A script calls again sooner than the first, and a model than the second.
_WATCH_FROM_S, _PARK_AFTER_S = 0.6, 30
_EVERY_S = 0.6


@contextmanager
def idling(gate: Gate, rig: Rig) -> Iterator[None]:
    ended = threading.Event()

    def run() -> None:
        while not ended.wait(_EVERY_S):
            idle_s = time.monotonic() - gate.called_at
            with suppress(PhysiclawError):  # the status says what is wrong
                # An arm that stands over the glass was left there by a fault or a person.
                if not rig.arm.is_out_of_view or gate.state.paused:
                    continue
                if _WATCH_FROM_S < idle_s < _PARK_AFTER_S:
                    gate.look_while_idle()
                elif idle_s > _PARK_AFTER_S and not rig.arm.parked:
                    gate.park()

    thread = threading.Thread(target=run, name="idling", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(5)
