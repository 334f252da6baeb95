"""The USB cable. pyserial loads this module by name for `twin://` addresses."""

from __future__ import annotations

import errno
import itertools
import threading
import weakref
from collections.abc import Callable
from typing import Any

import serial

from physiclaw.clock import Clock
from physiclaw.sim.board.controller import Controller

serial.protocol_handler_packages.append("physiclaw.sim")
_CABLES: weakref.WeakValueDictionary[str, Cable] = weakref.WeakValueDictionary()
_NUMBERS = itertools.count()


class _Address(str):
    """It keeps its cable alive. A caller may hold nothing else, and the registry is weak."""

    cable: Cable


class Cable:
    """Faults are injected here: by `plugged`, and by hooks that see each write and each reply."""

    def __init__(self, controller: Controller, clock: Clock, *, fires_on_open: bool) -> None:
        self.controller, self.clock, self.fires_on_open = controller, clock, fires_on_open
        self.lock = threading.RLock()
        self.plugged = True
        self.holder: Serial | None = None
        self.on_write: Callable[[str], str] = lambda text: text
        self.on_reply: Callable[[str], str] = lambda line: line
        self.url = _Address(name := f"twin://{next(_NUMBERS)}")
        self.url.cable = _CABLES[name] = self

    def catch_up(self) -> None:
        with self.lock:
            self.controller.advance(self.clock.now())

    def unplug(self) -> None:
        """The board has its own supply, and carries on."""
        self.plugged, self.holder = False, None


class Serial(serial.SerialBase):
    def open(self) -> None:
        cable = _CABLES.get(str(self.port))
        if cable is None or not cable.plugged:
            raise serial.SerialException(errno.ENOENT, "no such device")
        with cable.lock:
            if cable.holder:
                raise serial.SerialException(errno.EAGAIN, "locked")
            cable.catch_up()
            cable.controller.output.clear()
            cable.controller.reboot(fires_coil=cable.fires_on_open)
            cable.holder = self
        self._cable, self._unread, self.is_open = cable, b"", True

    def close(self) -> None:
        if self.is_open and self._cable.holder is self:
            self._cable.holder = None
        self.is_open = False

    def _reconfigure_port(self) -> None:
        """There is no baud rate to set."""

    def _connected(self) -> Cable:
        if self._cable.holder is not self:
            raise serial.SerialException("device disconnected")
        self._cable.catch_up()
        return self._cable

    @property
    def in_waiting(self) -> int:
        with self._cable.lock:
            cable = self._connected()
            while cable.controller.output:
                self._unread += cable.on_reply(cable.controller.output.popleft()).encode("latin-1")
        return len(self._unread)

    def read(self, size: int = 1) -> bytes:
        # Like a real port, it returns as soon as there is a reply, which is most often at once.
        for share in (0.25, 0.75):
            if not self.in_waiting:
                self._cable.clock.sleep(share * (self.timeout or 0))
        count = min(size, self.in_waiting)
        data, self._unread = self._unread[:count], self._unread[count:]
        return data

    def write(self, data: Any) -> int:
        with self._cable.lock:
            text = self._connected().on_write(bytes(data).decode("latin-1"))
            self._connected().controller.receive(text)
        return len(data)
