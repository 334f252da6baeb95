"""Set focus and exposure by USB Video Class requests, where OpenCV cannot: on macOS."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import cv2

from physiclaw.camera.capture import Capture

_WRITE, _READ = 0x21, 0xA1
_SET, _CURRENT, _LEAST, _MOST = 0x01, 0x81, 0x82, 0x83
_MANUAL, _APERTURE_PRIORITY, _FULLY_AUTOMATIC = 1, 8, 2


class Pipe(NamedTuple):
    """The control pipe of a camera's video control interface."""

    request: Callable[[int, int, int, int, bytes], bytes]
    """Takes bmRequestType, bRequest, wValue, wIndex and data. Returns the bytes that were
    transferred, or raises OSError."""
    interface: int = 0
    close: Callable[[], object] = lambda: None


class _Control(NamedTuple):
    selector: int
    size: int


_MODE, _EXPOSURE = _Control(0x02, 1), _Control(0x04, 4)
_FOCUS, _AUTOFOCUS = _Control(0x06, 2), _Control(0x08, 1)


class UvcCapture:
    """A capture with working controls, which take the values that they do on V4L2."""

    def __init__(self, capture: Capture, pipe: Pipe, entity: int) -> None:
        self._capture, self._pipe, self._index = capture, pipe, entity << 8 | pipe.interface

    @classmethod
    def around(cls, capture: Capture, pipe: Pipe) -> UvcCapture | None:
        """The controls are on the first entity that knows both the exposure and its mode."""
        for entity in range(1, 5):
            with suppress(OSError):
                found = cls(capture, pipe, entity)
                found._read(_MODE)
                found._read(_EXPOSURE)
                return found
        pipe.close()
        return None

    def grab(self) -> bool:
        return self._capture.grab()

    def retrieve(self) -> tuple[bool, Any]:
        return self._capture.retrieve()

    def getBackendName(self) -> str:  # noqa: N802
        return self._capture.getBackendName()

    def release(self) -> None:
        self._pipe.close()
        self._capture.release()

    def get(self, control: int, /) -> float:
        with suppress(OSError):
            if control == cv2.CAP_PROP_FOCUS:
                return self._read(_FOCUS)
        return self._capture.get(control)

    def set(self, control: int, value: float, /) -> bool:
        try:
            if control == cv2.CAP_PROP_AUTOFOCUS:
                self._write(_AUTOFOCUS, bool(value))
            elif control == cv2.CAP_PROP_AUTO_EXPOSURE:
                self._set_mode(manual=value == _MANUAL)
            elif control in (cv2.CAP_PROP_FOCUS, cv2.CAP_PROP_EXPOSURE):
                which = _FOCUS if control == cv2.CAP_PROP_FOCUS else _EXPOSURE
                least, most = self._read(which, _LEAST), self._read(which, _MOST)
                self._write(which, min(most, max(least, round(value))))
            else:
                return self._capture.set(control, value)
        except OSError:
            return False
        return True

    def _set_mode(self, *, manual: bool) -> None:
        try:
            self._write(_MODE, _MANUAL if manual else _APERTURE_PRIORITY)
        except OSError:
            if manual:
                raise
            self._write(_MODE, _FULLY_AUTOMATIC)

    def _read(self, control: _Control, which: int = _CURRENT) -> int:
        room = bytes(control.size)
        answer = self._pipe.request(_READ, which, control.selector << 8, self._index, room)
        if len(answer) != control.size:
            raise OSError("the answer has the wrong length")
        return int.from_bytes(answer, "little")

    def _write(self, control: _Control, value: int) -> None:
        data = value.to_bytes(control.size, "little")
        self._pipe.request(_WRITE, _SET, control.selector << 8, self._index, data)
