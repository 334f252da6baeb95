"""Reach a USB camera's control pipe on macOS, without root and while it streams.

The identifiers, and the places of methods in their tables, are those of Apple's IOUSBLib.h.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import byref, c_int32, c_uint8, c_uint16, c_uint32, c_void_p
from typing import Any

from physiclaw.camera.uvc import Pipe

_FRAMEWORK = "/System/Library/Frameworks/{0}.framework/{0}"
_PLUG_IN = "c244e858109c11d491d40050e4c6426f"
# The type of each plug-in, and the interface to ask it for.
_DEVICE = "9dc7b7809ec011d4a54f000a27052861", "5c8187d09ef311d48b45000a27052861"
_INTERFACE = "2d9786c69ef311d4ad51000a27052861", "73c97ae89ef311d4b1d0000a27052861"
_QUERY_INTERFACE, _RELEASE = 1, 3
_GET_VENDOR, _GET_PRODUCT, _CREATE_INTERFACE_ITERATOR = 13, 14, 28
_GET_INTERFACE_NUMBER, _CONTROL_REQUEST = 17, 24
# The class and subclass of video control, with any protocol and any alternate setting.
_VIDEO_CONTROL = 14, 1, 0xFFFF, 0xFFFF


class _Uuid(ctypes.Structure):
    """It is passed by value, and on arm64 that works only if each byte is a field."""

    _fields_ = [(f"byte{number}", c_uint8) for number in range(16)]


class _Request(ctypes.Structure):
    _fields_ = [
        ("bmRequestType", c_uint8),
        ("bRequest", c_uint8),
        ("wValue", c_uint16),
        ("wIndex", c_uint16),
        ("wLength", c_uint16),
        ("pData", c_void_p),
        ("wLenDone", c_uint32),
    ]


def _check(status: int) -> None:
    if status:
        raise OSError(f"IOKit answered {status & 0xFFFFFFFF:#x}")


class _Object(c_void_p):
    """A pointer to a pointer to a table of methods."""

    def call(self, place: int, *arguments: Any) -> int:
        table = ctypes.cast(self, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
        kind = ctypes.CFUNCTYPE(c_int32, c_void_p, *map(type, arguments))
        return int(kind(table[place])(self, *arguments))

    def number(self, place: int, kind: type[c_uint8 | c_uint16]) -> int:
        _check(self.call(place, ctypes.pointer(answer := kind())))
        return answer.value

    def close(self) -> None:
        self.call(_RELEASE)

    def request(self, kind: int, request: int, value: int, index: int, data: bytes) -> bytes:
        buffer = ctypes.create_string_buffer(data, len(data))
        fields = _Request(kind, request, value, index, len(data), ctypes.addressof(buffer), 0)
        _check(self.call(_CONTROL_REQUEST, c_uint8(0), ctypes.pointer(fields)))
        return buffer.raw[: fields.wLenDone]


class _IoKit:
    def __init__(self) -> None:
        self._io = ctypes.CDLL(_FRAMEWORK.format("IOKit"))
        self._core = ctypes.CDLL(_FRAMEWORK.format("CoreFoundation"))
        self._io.IOServiceMatching.restype = self._core.CFUUIDCreateFromUUIDBytes.restype = c_void_p

    def devices(self, kind: bytes) -> Iterator[_Object]:
        wanted, found = c_void_p(self._io.IOServiceMatching(kind)), c_uint32()
        _check(self._io.IOServiceGetMatchingServices(0, wanted, byref(found)))
        return self._objects(found, _DEVICE)

    def video_controls(self, device: _Object) -> Iterator[_Object]:
        wanted, found = ctypes.pointer((c_uint16 * 4)(*_VIDEO_CONTROL)), c_uint32()
        _check(device.call(_CREATE_INTERFACE_ITERATOR, wanted, ctypes.pointer(found)))
        return self._objects(found, _INTERFACE)

    def _objects(self, services: c_uint32, kind: tuple[str, str]) -> Iterator[_Object]:
        """Each that can be opened. The caller closes them."""
        try:
            while service := self._io.IOIteratorNext(services):
                with suppress(OSError):
                    yield self._open(c_uint32(service), *kind)
                self._io.IOObjectRelease(c_uint32(service))
        finally:
            self._io.IOObjectRelease(services)

    def _open(self, service: c_uint32, plug_in_type: str, interface: str) -> _Object:
        plug_in, found, score = _Object(), _Object(), c_int32()
        # CoreFoundation keeps one object for each UUID, so these do not pile up.
        names = [
            c_void_p(self._core.CFUUIDCreateFromUUIDBytes(None, _Uuid(*bytes.fromhex(name))))
            for name in (plug_in_type, _PLUG_IN)
        ]
        create = self._io.IOCreatePlugInInterfaceForService
        _check(create(service, *names, byref(plug_in), byref(score)))
        with closing(plug_in):
            wanted = _Uuid(*bytes.fromhex(interface))
            _check(plug_in.call(_QUERY_INTERFACE, wanted, ctypes.pointer(found)))
        return found


def open_pipe(vendor: int | None, product: int | None) -> Pipe | None:
    """None unless exactly one camera has these numbers, since two cannot be told apart."""
    found: list[_Object] = []

    def close() -> None:
        while found:
            found.pop().close()

    with suppress(OSError):
        iokit = _IoKit()
        devices = list(iokit.devices(b"IOUSBHostDevice")) or list(iokit.devices(b"IOUSBDevice"))
        matches = 0
        for device in devices:
            with closing(device), suppress(OSError):
                numbers = [device.number(place, c_uint16) for place in (_GET_VENDOR, _GET_PRODUCT)]
                if numbers == [vendor, product]:
                    matches += 1
                    found += iokit.video_controls(device)
        if matches == 1 and found:
            number = found[0].number(_GET_INTERFACE_NUMBER, c_uint8)
            return Pipe(found[0].request, number, close)
    close()
    return None
